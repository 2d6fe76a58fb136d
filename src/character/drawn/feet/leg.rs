//! One leg's points, and how far it can reach.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::base::math::{flat, rotation_by};
use crate::character::drawn::spring::smoothstep;
use crate::character::drawn::sway::soft_limit;

/// Shares of a leg's length. Past the first it stretches less than it is asked to, since a knee
/// snaps as it straightens, and it never gets to the second.
const STRETCH: [f64; 2] = [0.975, 0.997];
/// Likewise: the pelvis comes down for a leg that would be longer.
const EASY: f64 = 0.96;
/// The first limit is so much less for a foot in the air, which need not be exact.
const LOOSE: f64 = 0.11;
/// The share of that for a runner's planted foot, whose knee straightens faster than a walker's.
const RUNNER: f64 = 0.45;
/// Shares of its length again: it is drawn up no nearer to its hip than the first, and grazes the
/// ground rather than come nearer than the second.
const FOLD: f64 = 0.4;
const TIGHTEST: f64 = 0.25;
/// Likewise: a planted foot that it has had to lift by the first begins to leave its plant, and by the second has.
const TORN: [f64; 2] = [0.012, 0.08];
/// Radians.
const MAX_HEEL: f64 = 0.8;

/// In the terms of a [`Footing`](super::footing::Footing).
#[derive(Clone, Copy, Default)]
pub(crate) struct Leg {
    /// In model space.
    pub clip_ankle: DVec3,
    pub clip_hip: DVec2,
    /// Its height is that in model space.
    pub hip: DVec3,
    pub ankle: DVec3,
    /// From the ankle, as the clip has it.
    pub knee: DVec3,
    /// From the ankle: the points of the sole under the ankle and under the toe's joint, and that joint.
    pub sole: [DVec3; 2],
    pub toe: DVec3,
    /// Metres by which the clip has the sole off a level floor.
    pub clearance: f64,
    /// Metres that it could be lower by, once it is placed.
    pub spare: f64,
    /// From 0 on the ground to 1 in the middle of a swing.
    pub looseness: f64,
    /// From 0 to 1: how far it is a runner's leg, and how far one in the air.
    pub give: f64,
    pub flight: f64,
    /// Once it is placed: how far its heel has gone since the last tick, and the m/s of its ball.
    pub travel: Option<DVec2>,
    pub velocity: DVec2,
    /// The unit X/Z vector along which the foot would lie flat.
    pub heading: DVec2,
    pub is_on_its_ball: bool,
    /// From heel to ball, in metres. A foot that is a point gets a little.
    pub foot_length: f64,
    /// From hip to ankle, in metres: in the clip, and if it were straight.
    pub extension: f64,
    pub length: f64,
}

impl Leg {
    fn limits(&self) -> [f64; 2] {
        let [easy, most] = STRETCH.map(|share| (share * self.length).max(self.extension));
        [easy * (1.0 - LOOSE * self.looseness.max(RUNNER * self.give)), most]
    }

    /// From 0 to 1: how far a raised heel would help. The foot must be behind its hip, and not on tiptoe.
    fn trailing(&self) -> f64 {
        let behind =
            smoothstep(0.0, 0.15 * self.length, (self.hip - self.ankle).xz().dot(self.heading));
        behind * smoothstep(0.0, 0.8 * self.foot_length, self.toe.xz().dot(self.heading))
    }

    /// The greatest height of the model's origin at which the leg reaches with ease, once its hip has
    /// moved by `gain`.
    pub fn highest_origin(&self, gain: DVec2) -> f64 {
        let reach = (EASY * self.length).max(self.extension);
        let across =
            ((self.hip - self.ankle).xz() + gain).length_squared().min(0.7 * reach * reach);
        let by_heel = self.trailing() * self.toe.length() * MAX_HEEL / 2.0;
        self.ankle.y + by_heel + (reach * reach - across).sqrt() - self.hip.y
    }

    /// The least at which it is not folded too far.
    pub fn lowest_origin(&self) -> f64 {
        let in_clip = (self.hip.y - self.clip_ankle.y).min(FOLD * self.length);
        self.ankle.y - self.spare + in_clip - self.hip.y
    }

    /// The same over the ground that its foot is flat on.
    pub fn least_height(&self) -> f64 {
        FOLD * self.length - self.sole[0].y - self.hip.y
    }

    /// The height of its ankle, which keeps under its hip: a knee flips over as the two pass.
    fn unfolded(&self, origin: f64) -> f64 {
        let aside = (self.hip - self.ankle).xz().length_squared() / 4.0;
        let below = |share: f64| {
            let nearest = (share * self.length).min(self.extension);
            (nearest * nearest - aside).max(0.0).sqrt()
        };
        let (hip, ground) = (self.hip.y + origin, self.ankle.y - self.spare);
        let highest = (hip - below(FOLD)).max(self.clip_ankle.y + origin).max(ground);
        let tight = below(TIGHTEST) * self.looseness;
        self.ankle.y.min(if tight > 0.0 { highest.min(hip - tight) } else { highest })
    }

    /// With the model's origin at a height: where the ankle gets to, and the radians that the heel rises by.
    pub fn reach(&self, origin: f64, is_level: bool) -> (DVec3, f64) {
        let (hip, limits) = (self.hip + DVec3::Y * origin, self.limits());
        let distance = hip.distance(self.ankle);
        if distance <= limits[0] + 1e-9 {
            return (self.ankle.with_y(self.unfolded(origin)), 0.0);
        }
        let eased = soft_limit(distance, limits);
        let across = DVec3::Y.cross(flat(self.heading));
        let (toe, trailing) = (self.ankle + self.toe, self.trailing());
        let (mut ankle, mut heel) = (self.ankle, 0.0);
        if trailing > 0.0 {
            let (way, lever) = ((hip - ankle) / distance, across.cross(ankle - toe));
            let gain = lever.dot(way).max(0.3 * self.foot_length);
            heel = soft_limit((distance - eased) / gain, [MAX_HEEL / 2.0, MAX_HEEL])
                * trailing
                * (1.0 - self.looseness);
            ankle = toe - rotation_by(across * heel) * self.toe;
        }
        // What is still lacking lifts it off the ground. Over a level floor, which it cannot
        // be drawn into, a swinging foot goes toward its hip instead.
        let apart = (hip - ankle).xz().length_squared().min(0.9 * eased * eased);
        let lifted = ankle.with_y(ankle.y.max(hip.y - (eased * eased - apart).sqrt()));
        let torn = smoothstep(TORN[0], TORN[1], (lifted.y - ankle.y) / self.length);
        let inward = if is_level { self.looseness.max(self.flight).max(torn) } else { 0.0 };
        (lifted.lerp(hip + (ankle - hip).clamp_length_max(eased), inward), heel)
    }
}

//! This tick's pose as it stands in the world, before any foot is planted.
//!
//! Points are in the world's axes: along X and Z from the body's position, and up from the core's floor.

use std::f64::consts::PI;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::gait::Gaits;
use super::leg::Leg;
use super::swing::{STEP_TIME, Swing, Timing};
use crate::base::math::{Yaw, flat};
use crate::character::animator::locomotion::coming_travel;
use crate::character::def::foot_tracks::LegsPose;
use crate::character::drawn::adjustments::tilt_rotation;
use crate::character::drawn::context::{DrawContext, Snap};
use crate::character::drawn::ground::{Spot, Survey};
use crate::character::drawn::root::Root;
use crate::character::drawn::spring::smoothstep;
use crate::character::drawn::sway::Sway;
use crate::collision::SKIN;

/// Metres, for a 1.8 m person: a ball that is no higher than this over its heel bears the weight.
const FLAT: f64 = 0.004;
/// Radians: the most that a step of its own goes round the body by.
const MAX_PIVOT: f64 = 0.9;
/// In leg lengths: the least that such a step lands ahead of its hip, in a gait.
const AHEAD: f64 = 0.1;
/// Seconds, for a 1.8 m person: half of a plant. A take's foot lands ahead by what the body gains on it
/// in that time, up to so many leg lengths.
const HALF_PLANT: f64 = 0.22;
const MAX_GAIN: f64 = 0.45;
/// How many times as fast as now a take is expected to turn, until a foot lands.
const TURN_GAIN: f64 = 1.5;
/// Radians still to turn, and the share of its speed that its gaits miss.
const SHARP_TURN: f64 = 0.25;
const SHARP_DRIFT: f64 = 0.5;
/// In m/s²: no leg keeps its foot down if the square of its speed, over its length, is more.
const FASTEST_WALK: f64 = 9.8;
/// In m/s, for a 1.8 m person: where a walk turns into a run.
const RUNNING: [f64; 2] = [1.8, 3.2];
/// Of a swinging foot in m/s²: at rest, more for each m/s of the body, and at most.
const ACCELERATION: [f64; 3] = [70.0, 35.0, 230.0];

/// Where and how a swing ends.
#[derive(Default)]
pub(crate) struct Arrival {
    /// Its ankle, from where the body is now.
    pub foreseen: DVec2,
    /// From its clip.
    pub offset: DVec2,
    pub yaw: f64,
    /// The velocity that its clip would slide it at along the ground.
    pub skating: DVec2,
}

pub(crate) struct Footing<'a> {
    pub context: &'a DrawContext<'a>,
    pose: &'a LegsPose,
    pub sway: &'a Sway,
    /// From the body to the model, whose height is still that of the last tick.
    pub origin: DVec3,
    /// The height of the floor that its pelvis stands over, if it goes on as it has.
    pub base: f64,
    /// Of the body over its ground, and of the pelvis upward, in m/s.
    pub velocity: DVec2,
    pub climb: f64,
    /// The velocity that it is changing to, if that is sharply.
    coming: DVec2,
    /// The part of that velocity which its gaits do not step out, and the greater of their two speeds.
    pub drift: DVec2,
    pub speed: f64,
    /// From 0 at a walk to 1 at a run.
    pub running: f64,
    /// Its feet keep to the ground that they touch.
    pub holds: bool,
    /// Radians that its stride has still to turn by.
    to_turn: f64,
    /// It turns or changes speed too sharply for its gaits to keep up. Only then may a foot go out
    /// of turn, or it might never get back in step.
    pub is_upset: bool,
    pub(super) gaits: Gaits,
    pub survey: Survey,
    /// Metres that the feet's policy adds to the model's height.
    pub raise: f64,
    /// Its clips may have all its feet off the ground, as a run does.
    pub may_fly: bool,
    /// From model space to the world's axes: for the feet, and for the hips.
    stride: Yaw,
    hips: Yaw,
    /// From a clip to model space.
    twist: Yaw,
    /// The point that it leans about.
    pub pelvis: DVec3,
}

impl<'a> Footing<'a> {
    pub fn new(
        context: &'a DrawContext<'a>,
        sway: &'a Sway,
        root: &Root,
        Snap { raise, may_fly }: Snap,
        survey: Survey,
        pose: &'a LegsPose,
    ) -> Self {
        let stride = context.facing.and(sway.stride.value);
        let twist = Yaw::NONE.and(context.posture.aim.twist.into());
        let gaits = Gaits::playing(context);
        let stepped =
            stride.turn(twist.turn(gaits.velocity)) * context.animator.stride_stretch(context.def);
        let drift = root.velocity - stepped;
        let to_turn = context.posture.left_to_turn - sway.stride.value;
        let speed = root.velocity.length_squared().max(gaits.velocity.length_squared()).sqrt();
        let is_adrift = drift.length_squared() > (SHARP_DRIFT * speed) * (SHARP_DRIFT * speed);
        let is_upset = to_turn.abs() * context.captured.mix(1.0, 0.0) > SHARP_TURN || is_adrift;
        let DrawContext { def, animator, body, wish, .. } = *context;
        let coming = if is_upset && animator.action.is_none() {
            coming_travel(def, body, wish)
        } else {
            root.velocity
        };
        let must_run = root.velocity.length_squared() > FASTEST_WALK * def.leg_length;
        Self {
            coming,
            running: smoothstep(RUNNING[0], RUNNING[1], speed / def.pace),
            holds: def.looks.foot_planting && body.mode_pose().is_none(),
            drift,
            speed,
            to_turn,
            is_upset,
            context,
            pose,
            sway,
            origin: root.offset(),
            base: root.offset().y + SKIN - context.moved.y + root.climb * context.dt - raise,
            velocity: root.velocity,
            climb: root.climb,
            gaits,
            survey,
            raise,
            may_fly: may_fly || must_run,
            stride,
            hips: context.facing.and(sway.trunk.hips.into()),
            twist,
            pelvis: pose.pelvis.into(),
        }
    }

    /// A leg as its clip has it, with the stride stretched by a share of itself.
    #[inline]
    pub fn leg(&self, index: usize, stretch: f64) -> Leg {
        let (points, foot) = (&self.pose.legs[index], &self.context.def.rig.anatomy().feet[index]);
        let (hip, knee, ankle) =
            (points.hip.as_dvec3(), points.knee.as_dvec3(), points.ankle.as_dvec3());
        let (toe, heel, ball) =
            (points.toe.as_dvec3(), points.heel.as_dvec3(), points.ball.as_dvec3());
        let from_ankle = |point: DVec3| self.stride.turn_3d(point - ankle);
        Leg {
            clip_ankle: ankle,
            ankle: flat(self.place_foot(ankle.xz(), hip.xz(), stretch))
                .with_y(ankle.y + self.raise),
            sole: [from_ankle(heel), from_ankle(ball)],
            toe: from_ankle(toe),
            knee: from_ankle(knee),
            clearance: heel.y.min(ball.y) + self.raise,
            heading: self.heading(points.heading.into()),
            is_on_its_ball: ball.y < heel.y + FLAT * self.context.def.scale,
            foot_length: f64::from(foot.length).max(0.05 * self.context.def.leg_length),
            spare: 0.0,
            looseness: 0.0,
            flight: 0.0,
            give: self.running,
            travel: None,
            velocity: DVec2::ZERO,
            clip_hip: hip.xz(),
            hip: self.place_hip(hip),
            extension: points.extension.into(),
            length: points.length.into(),
        }
    }

    /// How the foot of an `index` comes down from a swing. If its feet hold, that is at rest on the ground.
    pub(super) fn arrival(&self, index: usize, leg: &Leg, swing: &Swing, stretch: f64) -> Arrival {
        let landing = self.gaits.landing(index).filter(|landing| match swing.timing {
            Timing::Clip => true,
            Timing::Own => landing.seconds <= swing.seconds_left,
            Timing::Hurried => false,
        });

        // It goes to where its clips will have it once the turn is over.
        // A take turns for longer than a step lasts, and steps round by itself.
        let (captured, soon) =
            (self.context.captured, self.sway.stride.velocity * swing.seconds_left * TURN_GAIN);
        let to_turn =
            captured.mix(self.to_turn, soon.clamp(self.to_turn.min(0.0), self.to_turn.max(0.0)));
        let most = if self.gaits.are_stepping() { PI } else { MAX_PIVOT };
        let ahead = Yaw::NONE.and(to_turn.clamp(-most, most));
        let mut offset = (ahead.turn(leg.ankle.xz()) - leg.ankle.xz()) * captured.mix(1.0, 0.0);
        let ankle = match landing {
            Some(landing) => {
                // What is not a gait has the foot about under its hip.
                let ankle =
                    leg.clip_hip.lerp(self.twist.turn(landing.ankle), self.gaits.share.min(1.0));
                // A take may go another way than the body, which then gains on the foot while it is down.
                let gain = (self.drift + (self.coming - self.velocity) * 0.5)
                    * (HALF_PLANT * self.context.def.pace);
                let gain = gain.clamp_length_max(MAX_GAIN * leg.length) * captured.share;
                offset += gain;
                ahead.turn(self.place_foot(ankle, leg.clip_hip, stretch)) + gain
            }
            None => {
                // It lands ahead by what the body gains on it in half of a step: ahead of its hip,
                // if its clip is nowhere near coming down.
                let mut gain = self.drift + self.coming - self.velocity;
                if swing.timing == Timing::Hurried {
                    (offset, gain) = ((leg.hip - leg.ankle).xz(), self.coming);
                }
                offset += (gain * (STEP_TIME * self.context.def.pace / 2.0))
                    .clamp_length_max(0.3 * leg.length);
                if swing.timing == Timing::Own && self.gaits.are_stepping() {
                    // Late in its clip's plant, it would only be left behind again.
                    let way = self.coming.normalize_or_zero();
                    let then =
                        (leg.ankle - leg.hip).xz() + offset - self.coming * swing.seconds_left;
                    offset += way * (AHEAD * leg.length - then.dot(way)).max(0.0);
                }
                leg.ankle.xz() + offset + (gain - self.coming) * swing.seconds_left
            }
        };
        let foreseen = ankle + self.travel_in(landing.map_or(swing.seconds_left, |it| it.seconds));
        if !self.holds {
            return Arrival { foreseen, yaw: self.easy_yaw(), ..Arrival::default() };
        }
        Arrival {
            foreseen,
            offset,
            skating: self.drift - leg.ankle.xz().perp() * self.turning(),
            yaw: self.easy_yaw()
                + (to_turn * captured.mix(0.5, 0.0)).clamp(-MAX_PIVOT / 2.0, MAX_PIVOT / 2.0),
        }
    }

    /// The ground at an offset from the body, unless all of it is level.
    #[inline]
    pub fn feel(&self, offset: DVec2) -> Option<Spot> {
        if self.survey.is_level { None } else { self.context.ground().under(offset) }
    }

    /// The most that a swinging foot accelerates by, in m/s².
    pub fn acceleration(&self) -> f64 {
        let [least, gain, most] = ACCELERATION;
        (least + gain * self.speed / self.context.def.pace).min(most)
    }

    /// How far the body will have gone.
    pub fn travel_in(&self, seconds: f64) -> DVec2 {
        let change = self.coming - self.velocity;
        if change == DVec2::ZERO {
            return self.velocity * seconds;
        }
        let whole = (change.length() / self.context.body.settings().acceleration).max(1e-9);
        let part = seconds.min(whole);
        self.coming * seconds - change * (part * (1.0 - part / (2.0 * whole)))
    }

    /// Radians a second at which its stride turns over its ground.
    pub fn turning(&self) -> f64 {
        if self.context.dt > 0.0 { self.sway.turned / self.context.dt } else { 0.0 }
    }

    /// The way that a foot points: as its clip has it, or else as the legs face.
    fn heading(&self, in_clip: DVec2) -> DVec2 {
        self.stride.turn(if in_clip == DVec2::ZERO { self.twist.turn(DVec2::Y) } else { in_clip })
    }

    /// Radians from its stride at which a foot is at ease: half way to where the hips face.
    pub fn easy_yaw(&self) -> f64 {
        (f64::from(self.sway.trunk.hips) - f64::from(self.sway.stride.value as f32)) / 2.0
    }

    fn place_foot(&self, ankle: DVec2, hip: DVec2, stretch: f64) -> DVec2 {
        let axis = self.twist.turn(self.gaits.axis);
        let stretched = ankle + axis * ((ankle - hip).dot(axis) * stretch);
        // The feet go out from under a lean.
        let outward = -self.sway.lean.value * self.pelvis.y;
        self.stride.turn(stretched) + outward + self.origin.xz()
    }

    fn place_hip(&self, hip: DVec3) -> DVec3 {
        let mut placed = self.hips.turn_3d(hip);
        if self.sway.trunk.lean != glam::Vec2::ZERO {
            let pelvis = self.hips.turn_3d(self.pelvis);
            placed = pelvis
                + tilt_rotation(self.context.facing.turn(self.sway.trunk.lean.into()))
                    * (placed - pelvis);
        }
        placed + self.origin.with_y(0.0)
    }
}

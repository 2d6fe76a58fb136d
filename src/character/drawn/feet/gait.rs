//! What the gaits that are playing say of each foot.

use glam::DVec2;

use crate::animation::playback::instance::Part;
use crate::animation::{MAX_FEET, Phase};
use crate::character::drawn::context::DrawContext;

/// Gaits that have less of the pose than this take no steps.
const STEPPING: f64 = 0.15;
/// Seconds: however slowly a gait plays, no foot is in the air for longer.
const LONGEST_SWING: f64 = 1.0;
/// In m/s, for a 1.8 m person: a take that is slower steps along no one line.
const BRISK: f64 = 0.5;
/// Seconds: a plant that ends this soon may be cut short.
const LEAVING: f64 = 0.2;

#[derive(Default)]
pub(super) struct Gaits {
    /// Their share of the pose.
    pub share: f64,
    /// The line along which they step, in model space before any twist, and as long as that share.
    pub axis: DVec2,
    /// The velocity that they would carry the body at, likewise.
    pub velocity: DVec2,
    feet: [Swings; MAX_FEET],
    /// For each foot, the share of those that have it down for only a moment more.
    leaving: [f64; MAX_FEET],
}

/// Sums over the gaits that have a foot in the air, each by its share.
#[derive(Clone, Copy, Default)]
struct Swings {
    share: f64,
    seconds: f64,
    ankle: DVec2,
}

/// When a foot comes down, and where its ankle is then in model space, before any twist.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub seconds: f64,
    pub ankle: DVec2,
}

impl Gaits {
    pub fn playing(context: &DrawContext) -> Self {
        let (def, mut gaits) = (context.def, Self::default());
        let feet = &def.rig.anatomy().feet;
        context.animator.controller.stack().base().for_each_loop(&def.rig, |part| {
            if let Some(take) = def.rig[part.clip].take() {
                let motion = take.motion_at(part.time);
                if motion.is_stepping && part.rate > 0.0 {
                    let velocity = motion.velocity.as_dvec2();
                    let way = (velocity / (BRISK * def.pace)).clamp_length_max(1.0);
                    gaits.add(part, velocity, way, (0..2).map(|side| take.phase(side, part.time)));
                }
                return;
            }
            let Some(gait) = def.rig.gait(part.clip) else { return };
            if !def.clips[part.clip.index()].takes_steps || part.rate == 0.0 {
                return;
            }
            let duration = def.rig[part.clip].duration();
            let phases = feet
                .iter()
                .map(|foot| gait.phase(foot.ankle, part.time, duration, part.rate < 0.0));
            gaits.add(part, gait.velocity(), gait.velocity().normalize_or_zero(), phases);
        });
        gaits
    }

    /// A clip that goes at a `velocity`, and steps along a `way`.
    #[inline]
    fn add(
        &mut self,
        part: Part,
        velocity: DVec2,
        way: DVec2,
        phases: impl Iterator<Item = Phase>,
    ) {
        let share = f64::from(part.weight);
        self.share += share;
        self.velocity += velocity * (share * part.rate);
        self.axis += way * share.copysign(way.dot(self.axis));
        for (index, phase) in phases.enumerate() {
            match phase {
                Phase::Swing { seconds, ankle } => {
                    let swings = &mut self.feet[index];
                    swings.share += share;
                    swings.seconds += share * (seconds / part.rate.abs()).min(LONGEST_SWING);
                    swings.ankle += ankle.as_dvec2() * share;
                }
                Phase::Plant { seconds } if seconds < LEAVING * part.rate.abs() => {
                    self.leaving[index] += share
                }
                Phase::Plant { .. } => {}
            }
        }
    }

    pub fn are_stepping(&self) -> bool {
        self.share >= STEPPING
    }

    pub fn is_leaving(&self, foot: usize) -> bool {
        self.leaving[foot] > self.share / 2.0
    }

    /// `None` unless most of them have the foot in the air.
    pub fn landing(&self, foot: usize) -> Option<Landing> {
        let Swings { share, seconds, ankle } = self.feet[foot];
        (self.are_stepping() && share > self.share / 2.0)
            .then(|| Landing { seconds: seconds / share, ankle: ankle / share })
    }
}

//! What the gaits that are playing say of each foot.

use glam::DVec2;

use crate::animation::{MAX_FEET, Phase};
use crate::character::drawn::context::DrawContext;

/// Gaits that have less of the pose than this take no steps.
const STEPPING: f64 = 0.15;
/// Seconds: however slowly a gait plays, no foot is in the air for longer.
const LONGEST_SWING: f64 = 1.0;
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
            let Some(gait) = def.rig.gait(part.clip) else { return };
            if !def.clips[part.clip.index()].takes_steps || part.rate == 0.0 {
                return;
            }
            let (share, duration) = (f64::from(part.weight), def.rig[part.clip].duration());
            let way = gait.velocity().normalize_or_zero();
            gaits.share += share;
            gaits.velocity += gait.velocity() * (share * part.rate);
            gaits.axis += way * share.copysign(way.dot(gaits.axis));
            for (index, foot) in feet.iter().enumerate() {
                match gait.phase(foot.ankle, part.time, duration, part.rate < 0.0) {
                    Phase::Swing { seconds, ankle } => {
                        let swings = &mut gaits.feet[index];
                        swings.share += share;
                        swings.seconds += share * (seconds / part.rate.abs()).min(LONGEST_SWING);
                        swings.ankle += ankle.as_dvec2() * share;
                    }
                    Phase::Plant { seconds } if seconds < LEAVING * part.rate.abs() => {
                        gaits.leaving[index] += share
                    }
                    Phase::Plant { .. } => {}
                }
            }
        });
        gaits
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

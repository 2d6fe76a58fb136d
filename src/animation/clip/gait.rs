//! The steps of a walk or a run.

use glam::{DVec2, Vec2};

use crate::animation::JointId;

/// The steps of a clip that loops.
#[derive(Clone, Debug, PartialEq)]
pub struct Gait {
    pub(super) velocity: DVec2,
    pub(super) plants: Vec<Plant>,
}

/// One stay of a foot on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plant {
    /// The ankle.
    pub foot: JointId,
    /// Seconds into the clip at which it comes down.
    pub start: f64,
    /// Seconds that it stays, which may run past the clip's end.
    pub length: f64,
    /// The X and Z of the ankle as it comes down, and as it leaves.
    pub(super) ends: [Vec2; 2],
}

impl Gait {
    /// The X and Z velocity at which its feet do not skate, in m/s.
    pub fn velocity(&self) -> DVec2 {
        self.velocity
    }

    /// Its plants, foot by foot and in the order of time. There is at least one.
    pub fn plants(&self) -> &[Plant] {
        &self.plants
    }

    /// What a foot is doing at a `time` of the clip.
    #[inline]
    pub(crate) fn phase(
        &self,
        foot: JointId,
        time: f64,
        duration: f64,
        is_backward: bool,
    ) -> Phase {
        let (mut phase, mut soonest) = (Phase::Plant { seconds: f64::INFINITY }, f64::INFINITY);
        for plant in self.plants.iter().filter(|plant| plant.foot == foot) {
            let since = time - plant.start + if time < plant.start { duration } else { 0.0 };
            if since < plant.length {
                return Phase::Plant {
                    seconds: if is_backward { since } else { plant.length - since },
                };
            }
            let seconds = if is_backward { since - plant.length } else { duration - since };
            if seconds < soonest {
                phase = Phase::Swing { seconds, ankle: plant.ends[usize::from(is_backward)] };
                soonest = seconds;
            }
        }
        phase
    }
}

/// Each lasts for so many more seconds of the clip.
pub(crate) enum Phase {
    Plant {
        seconds: f64,
    },
    /// With the X and Z of the ankle as it comes down.
    Swing {
        seconds: f64,
        ankle: Vec2,
    },
}

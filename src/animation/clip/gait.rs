//! The steps of a walk or a run.

use glam::DVec2;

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
}

//! What the animator reads and writes beside its own state.

use glam::{DVec2, Vec3Swizzles};

use crate::base::math::{flat, yaw_rotation};
use crate::body::Body;
use crate::character::EventQueue;
use crate::character::def::Definition;
use crate::character::input::wishes::HeldInput;

pub(crate) struct AnimatorContext<'a> {
    pub def: &'a Definition,
    pub input: &'a HeldInput,
    pub facing: &'a mut f64,
    pub body: &'a mut Body,
    pub events: &'a mut EventQueue,
}

impl AnimatorContext<'_> {
    /// A velocity in the world, with Z ahead of the character.
    pub(super) fn seen_from_model(&self, velocity: DVec2) -> DVec2 {
        (yaw_rotation(-*self.facing) * flat(velocity)).xz()
    }
}

//! Limb push: how the pose keeps a body off walls.

pub(super) mod memory;
pub(super) mod outline;
mod probe;
mod push;
mod squeeze;
pub(super) mod travel;

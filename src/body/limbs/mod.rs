//! Limb push. The bare core, the *lead*, decides where a body goes; limbs only add a bounded offset.

mod face;
pub(crate) mod outline;
mod planes;
pub(super) mod push;
mod walls;

//! In the air, whether rising or falling.

use super::mode::Mode;
use super::walk::Walk;
use crate::body::{BodySettings, Memory, Step};

pub(in crate::body) struct Fall;

impl Mode for Fall {
    fn name(&self) -> &str {
        "fall"
    }

    fn try_begin(&self, _: &mut Memory, step: &mut Step) -> bool {
        step.ground().is_none()
    }

    fn step(&self, memory: &mut Memory, step: &mut Step) {
        Walk.step(memory, step);
    }

    fn has_limb_push(&self, settings: &BodySettings) -> bool {
        settings.limb_push && settings.limb_push_in_air
    }
}

//! On the ground.

use super::mode::Mode;
use crate::body::{BodySettings, Memory, Step};

pub(in crate::body) struct Walk;

impl Mode for Walk {
    fn name(&self) -> &str {
        "walk"
    }

    fn try_begin(&self, _: &mut Memory, step: &mut Step) -> bool {
        step.ground().is_some()
    }

    fn step(&self, _: &mut Memory, step: &mut Step) {
        step.walk(step.wish());
        step.change_stance();
        step.jump_if_pressed();
        step.fall();
    }

    fn has_limb_push(&self, settings: &BodySettings) -> bool {
        settings.limb_push
    }
}

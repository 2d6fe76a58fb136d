//! Flying: no gravity, and steering along all three axes.

use super::mode::Mode;
use crate::body::{BodySettings, Memory, Step};

pub(in crate::body) struct Fly;

impl Mode for Fly {
    fn name(&self) -> &str {
        "fly"
    }

    fn try_begin(&self, _: &mut Memory, step: &mut Step) -> bool {
        step.input().fly
    }

    fn step(&self, _: &mut Memory, step: &mut Step) {
        let wish = step.wish();
        step.drift([wish.x, step.input().vertical, wish.y], step.settings().acceleration);
        step.change_stance();
    }

    fn has_limb_push(&self, settings: &BodySettings) -> bool {
        settings.limb_push && settings.limb_push_in_air
    }
}

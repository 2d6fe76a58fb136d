//! Double jumps, and more.

use super::measures::{has_footing, is_in_air};
use crate::body::{Ability, Memory, Offers, Step, Trick};

/// The ability `air_jump`: it jumps again in the air, and keeps its speed along X and Z.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AirJump {
    /// How often, between landings. Default: 1.
    pub count: u32,
}

impl Default for AirJump {
    fn default() -> Self {
        Self { count: 1 }
    }
}

impl Ability for AirJump {
    fn name(&self) -> &str {
        "air_jump"
    }

    fn act(&self, memory: &mut Memory, step: &mut Step) {
        let [used] = memory.numbers();
        if has_footing(step) {
            *used = 0.0;
        } else if is_in_air(step)
            && *used < self.count.into()
            && !step.can_jump()
            && step.take_jump()
        {
            *used += 1.0;
            step.jump(step.settings().jump_speed.max(step.velocity().y));
            step.end_mode();
        }
    }

    fn offer(&self, offers: &mut Offers) {
        let (speed, gravity) = (offers.settings().jump_speed, offers.settings().gravity);
        for _ in 0..self.count.min(8) {
            offers.in_air(Trick::Jump, speed * speed / (2.0 * gravity), 0.0);
        }
    }
}

//! A burst of speed.

use super::measures::{flat, has_footing, is_free, is_in_air, pace, scale_of};
use crate::body::{BodySettings, Memory, Mode, ModePose, Offers, Stance, Step, Trick};
use crate::glam::DVec2;

/// The mode `dash`: a press of its button sends it straight along its wish, or else ahead, with no
/// gravity. It is refused while it is not upright or has not cooled down, and a second time in the air.
/// A [lock](crate::body::BodyInput::is_locked) ends it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dash {
    /// In m/s. Default: 12.
    pub speed: f64,
    /// Its length in seconds. Default: 0.25.
    pub time: f64,
    /// Seconds from its end until the next. Default: 0.3.
    pub cooldown: f64,
}

impl Default for Dash {
    fn default() -> Self {
        Self { speed: 12.0, time: 0.25, cooldown: 0.3 }
    }
}

impl Mode for Dash {
    fn name(&self) -> &str {
        "dash"
    }

    fn try_begin(&self, memory: &mut Memory, step: &mut Step) -> bool {
        let [seconds_left, cooldown, is_used, x, z] = memory.numbers();
        *cooldown = (*cooldown - step.dt()).max(0.0);
        if has_footing(step) {
            *is_used = 0.0;
        }
        if !step.button().is_new {
            return false;
        }
        let is_able = (is_free(step) || is_in_air(step)) && step.stance() == Stance::Stand;
        if !is_able || *cooldown > 1e-9 || *is_used == 1.0 {
            step.refuse();
            return false;
        }
        (*seconds_left, *cooldown, *is_used) = (self.time * pace(step), self.cooldown, 1.0);
        [*x, *z] = step.heading().to_array();
        true
    }

    fn step(&self, memory: &mut Memory, step: &mut Step) {
        let [seconds_left, _, _, x, z] = memory.numbers();
        let way = DVec2::new(*x, *z);
        if step.input().is_locked {
            *seconds_left = 0.0;
        }
        // Only part of its last step is dash, so that it goes as far at every tick rate.
        let share = if *seconds_left < step.dt() { *seconds_left / step.dt() } else { 1.0 };
        let velocity = step.wish().lerp(way * self.speed * pace(step), share);
        *seconds_left -= step.dt();
        step.set_velocity(flat(velocity));
        step.coast();
        step.set_pose(ModePose::clip("dash").blend(0.08).facing(way));
        if *seconds_left <= 1e-9 {
            step.set_velocity(flat(step.wish()));
            step.end_mode();
        }
    }

    fn has_limb_push(&self, settings: &BodySettings) -> bool {
        settings.limb_push
    }

    fn offer(&self, offers: &mut Offers) {
        offers.in_air(Trick::Press, 0.0, self.speed * self.time * scale_of(offers.settings()));
    }
}

//! Jumping, with a jump buffer, coyote time and variable height.

use crate::base::check::tame_speed;
use crate::body::abilities::jump::Jump;
use crate::body::input::TIME_SLACK;
use crate::body::{BodyEvent, BodySettings, Step};

/// Seconds since a timer was restarted, while that is within `limit`.
fn age(timer: Option<f64>, restart: bool, limit: f64, dt: f64) -> Option<f64> {
    if restart {
        return Some(0.0);
    }
    timer.map(|seconds| seconds + dt).filter(|&seconds| seconds <= limit + TIME_SLACK)
}

impl Step<'_> {
    /// Whether a press of jump waits to be used: from this step, or from the jump buffer.
    pub fn is_jump_pressed(&self) -> bool {
        self.has_new_jump || self.jump.since_press.is_some()
    }

    /// Uses such a press up, and returns whether there was one.
    pub fn take_jump(&mut self) -> bool {
        std::mem::take(&mut self.has_new_jump) | self.jump.since_press.take().is_some()
    }

    /// Whether an ordinary jump would work: it is on the ground, or within coyote time of that.
    pub fn can_jump(&self) -> bool {
        let coyote_time = self.motor.settings().coyote_time;
        age(self.jump.since_ground, self.was_grounded, coyote_time, self.dt).is_some()
    }

    /// Jumps from wherever it is, at an upward speed in m/s. An early release cuts that short.
    pub fn jump(&mut self, speed: f64) {
        *self.jump =
            Jump { is_rising: true, is_released: self.input.release_jump, ..Jump::default() };
        self.was_grounded = false;
        self.motor.take_off(tame_speed(speed));
        self.events.push(BodyEvent::Jumped);
    }

    /// The ordinary jump, with its buffer, coyote time and early release. It goes before
    /// [`fall`](Self::fall).
    pub fn jump_if_pressed(&mut self) {
        let BodySettings { jump_buffer, coyote_time, jump_speed, jump_release, .. } =
            *self.motor.settings();
        let (jump, is_pressed) = (&mut *self.jump, std::mem::take(&mut self.has_new_jump));
        jump.since_press = age(jump.since_press, is_pressed, jump_buffer, self.dt);
        jump.since_ground = age(jump.since_ground, self.was_grounded, coyote_time, self.dt);
        jump.is_released = self.input.release_jump || jump.is_released && !is_pressed;

        // Until the step ends, its velocity is relative to any base that it is leaving.
        let base_speed = self.motor.base_velocity().y;
        if self.was_grounded {
            jump.ground_speed = base_speed;
        }
        if jump.since_press.is_some() && jump.since_ground.is_some() {
            jump.since_press = None;
            jump.since_ground = None;
            jump.is_rising = true;
            jump.ground_speed += self.motor.climb_rate(self.scene);
            self.motor.take_off(jump_speed + (jump.ground_speed - base_speed));
            self.events.push(BodyEvent::Jumped);
        }
        let carried = jump.ground_speed - base_speed;
        let own_speed = self.motor.velocity.vertical - carried;
        if own_speed <= 0.0 || self.motor.is_grounded() {
            jump.is_rising = false;
        } else if jump.is_released && std::mem::take(&mut jump.is_rising) {
            self.motor.velocity.vertical = carried + own_speed * jump_release;
        }
    }
}

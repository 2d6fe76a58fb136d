//! Jumping, with a jump buffer, coyote time and variable height.

use super::ability::{Ability, Memory};
use crate::body::context::StepContext;
use crate::body::input::TIME_SLACK;
use crate::body::{BodyEvent, BodySettings};

pub(super) struct Jump;

/// The value of a flag in the memory that is set.
const SET: Option<f64> = Some(1.0);

/// Seconds since a timer was restarted, while that is within `limit`.
fn age(timer: Option<f64>, restart: bool, limit: f64, dt: f64) -> Option<f64> {
    if restart {
        return Some(0.0);
    }
    timer.map(|seconds| seconds + dt).filter(|&seconds| seconds <= limit + TIME_SLACK)
}

impl Ability for Jump {
    fn name(&self) -> &'static str {
        "jump"
    }

    fn act(&self, memory: &mut Memory, step: &mut StepContext) {
        // The seconds since an unused press, and since it walked off the ground; whether jump has
        // been released, and whether that can still cut the rise short; and the upward speed of the
        // ground that it left. A jump is as high above that as above level ground.
        let [since_press, since_ground, released, rising, ground_speed, _] = memory;
        let BodySettings { jump_buffer, coyote_time, jump_speed, jump_release, .. } =
            *step.motor.settings();
        *since_press = age(*since_press, step.input.jump, jump_buffer, step.dt);
        *since_ground = age(*since_ground, step.was_grounded, coyote_time, step.dt);
        if step.input.release_jump {
            *released = SET;
        } else if step.input.jump {
            *released = None;
        }

        // Until the step ends, its velocity is relative to any base that it is leaving.
        let base_speed = step.motor.base_velocity().y;
        if step.was_grounded {
            *ground_speed = Some(base_speed);
        }
        if since_press.is_some() && since_ground.is_some() {
            let carried = ground_speed.unwrap_or(0.0) + step.motor.climb_rate(step.scene);
            *since_press = None;
            *since_ground = None;
            *rising = SET;
            *ground_speed = Some(carried);
            step.motor.take_off(jump_speed + (carried - base_speed));
            step.events.push(BodyEvent::Jumped);
        }
        let carried = ground_speed.unwrap_or(0.0) - base_speed;
        let own_speed = step.motor.velocity.vertical - carried;
        if own_speed <= 0.0 || step.motor.is_grounded() {
            *rising = None;
        } else if released.is_some() && rising.take().is_some() {
            step.motor.velocity.vertical = carried + own_speed * jump_release;
        }
    }
}

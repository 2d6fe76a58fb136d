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

    /// It remembers the seconds since an unused press, the seconds since it walked off the ground,
    /// whether jump has been released, and whether a release can still cut the rise short.
    fn act(
        &self,
        [since_press, since_ground, released, rising]: &mut Memory,
        step: &mut StepContext,
    ) {
        let BodySettings { jump_buffer, coyote_time, jump_speed, jump_release, .. } =
            *step.motor.settings();
        *since_press = age(*since_press, step.input.jump, jump_buffer, step.dt);
        *since_ground = age(*since_ground, step.was_grounded, coyote_time, step.dt);
        if step.input.release_jump {
            *released = SET;
        } else if step.input.jump {
            *released = None;
        }

        if since_press.is_some() && since_ground.is_some() {
            *since_press = None;
            *since_ground = None;
            *rising = SET;
            step.motor.take_off(jump_speed);
            step.events.push(BodyEvent::Jumped);
        }
        if step.motor.velocity.vertical <= 0.0 {
            *rising = None;
        } else if released.is_some() && rising.take().is_some() {
            step.motor.velocity.vertical *= jump_release;
        }
    }
}

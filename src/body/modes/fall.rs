//! In the air, whether rising or falling.

use super::mode::{Mode, ModeId};
use super::passes;
use crate::body::context::StepContext;
use crate::body::{BodySettings, Motor};

pub(super) struct Fall;

impl Mode for Fall {
    fn id(&self) -> ModeId {
        ModeId::Fall
    }

    fn is_active(&self, _: &Motor) -> bool {
        true
    }

    fn acceleration(&self, settings: &BodySettings) -> f64 {
        settings.air_acceleration
    }

    fn horizontal_pass(&self, step: &mut StepContext) {
        let BodySettings { air_acceleration, limb_push, limb_push_in_air, .. } =
            *step.motor.settings();
        step.motor.velocity.steer(step.input.velocity, air_acceleration, step.dt);
        passes::travel(step, limb_push && limb_push_in_air);
    }

    fn vertical_pass(&self, step: &mut StepContext) {
        passes::apply_gravity(step);
    }
}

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

    fn allows_limb_push(&self, settings: &BodySettings) -> bool {
        settings.limb_push && settings.limb_push_in_air
    }

    fn horizontal_pass(&self, step: &mut StepContext) {
        let acceleration = self.acceleration(step.motor.settings());
        step.motor.velocity.steer(step.input.velocity, acceleration, step.dt);
        passes::travel(step);
    }

    fn vertical_pass(&self, step: &mut StepContext) {
        passes::apply_gravity(step);
    }
}

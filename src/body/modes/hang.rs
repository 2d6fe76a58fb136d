//! Hanging from a bar or a ceiling.

use glam::DVec2;

use super::mode::{Mode, ModeId};
use crate::body::context::StepContext;
use crate::body::{BodyEvent, Motor, Stance};

pub(super) struct Hang;

fn holds_on(step: &StepContext) -> bool {
    step.input.stance == Stance::Hang && step.motor.grip().is_some()
}

impl Mode for Hang {
    fn id(&self) -> ModeId {
        ModeId::Hang
    }

    fn is_active(&self, motor: &Motor) -> bool {
        motor.stance() == Stance::Hang
    }

    fn try_begin(&self, step: &mut StepContext) -> bool {
        if step.input.stance != Stance::Hang || !step.motor.grab(step.scene) {
            return false;
        }
        step.motor.velocity.external = DVec2::ZERO;
        step.motor.velocity.vertical = 0.0;
        step.limbs.rest(step.input.limbs);
        step.events.push(BodyEvent::StanceChanged(Stance::Hang));
        true
    }

    fn allows_abilities(&self) -> bool {
        false
    }

    fn horizontal_pass(&self, step: &mut StepContext) {
        step.motor.keep_grip(step.scene);
        if holds_on(step) {
            let acceleration = self.acceleration(step.motor.settings());
            step.motor.velocity.steer(step.input.velocity, acceleration, step.dt);
            step.motor.slide_overhead(step.scene, step.dt);
        }
    }

    fn stance_pass(&self, step: &mut StepContext) {
        if !holds_on(step) {
            step.motor.let_go();
            step.events.push(BodyEvent::StanceChanged(Stance::Stand));
        }
    }
}

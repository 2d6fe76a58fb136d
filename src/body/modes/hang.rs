//! Hanging from a bar or a ceiling.

use glam::DVec2;

use super::mode::Mode;
use crate::body::{BodyEvent, Memory, Stance, Step};

pub(in crate::body) struct Hang;

fn holds_on(step: &Step) -> bool {
    step.input.stance == Stance::Hang && step.motor.grip().is_some()
}

impl Mode for Hang {
    fn name(&self) -> &str {
        "hang"
    }

    fn try_begin(&self, _: &mut Memory, step: &mut Step) -> bool {
        if step.input.stance != Stance::Hang || !step.motor.grab(step.scene) {
            return false;
        }
        step.motor.velocity.external = DVec2::ZERO;
        step.motor.velocity.impulse = DVec2::ZERO;
        step.motor.velocity.vertical = 0.0;
        step.limbs.rest(step.input.limbs);
        step.events.push(BodyEvent::StanceChanged(Stance::Hang));
        true
    }

    fn step(&self, _: &mut Memory, step: &mut Step) {
        step.motor.keep_grip(step.scene);
        if holds_on(step) {
            let acceleration = step.motor.settings().acceleration;
            step.motor.velocity.steer(step.wish, acceleration, step.dt);
            step.motor.slide_overhead(step.scene, step.dt);
        }
        if !holds_on(step) {
            step.motor.let_go();
            step.events.push(BodyEvent::StanceChanged(Stance::Stand));
        }
    }
}

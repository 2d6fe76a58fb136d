//! The modes that every body has: walking, falling, flying and hanging. It is in one at a time.

use glam::DVec2;

use super::mode::Mode;
use super::{BodyEvent, BodySettings, Memory, Motor, Name, Stance, Step};

// Movement modes: how a body moves now. It has one at a time.
//
// Every body has those that are here. Ladders, swimming and the like are in [`moves`](crate::moves).

/// The mode that has the body, unless one that was added to it does.
#[inline]
pub(super) fn basic(motor: &Motor) -> (&'static Name, &'static dyn Mode) {
    if motor.is_flying {
        (&Name::FLY, &Fly)
    } else if motor.stance() == Stance::Hang {
        (&Name::HANG, &Hang)
    } else if motor.is_grounded() {
        (&Name::WALK, &Walk)
    } else {
        (&Name::FALL, &Fall)
    }
}

pub(in crate::body) struct Walk;

impl Mode for Walk {
    fn name(&self) -> &str {
        "walk"
    }

    fn try_begin(&self, _: &mut Memory, step: &mut Step) -> bool {
        step.ground().is_some()
    }

    fn step(&self, _: &mut Memory, step: &mut Step) {
        step.walk(step.wish());
        step.change_stance();
        step.jump_if_pressed();
        step.fall();
    }

    fn has_limb_push(&self, settings: &BodySettings) -> bool {
        settings.limb_push
    }
}

pub(in crate::body) struct Fall;

impl Mode for Fall {
    fn name(&self) -> &str {
        "fall"
    }

    fn try_begin(&self, _: &mut Memory, step: &mut Step) -> bool {
        step.ground().is_none()
    }

    fn step(&self, memory: &mut Memory, step: &mut Step) {
        Walk.step(memory, step);
    }

    fn has_limb_push(&self, settings: &BodySettings) -> bool {
        settings.limb_push && settings.limb_push_in_air
    }
}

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

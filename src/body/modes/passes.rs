//! The passes that walking and falling share.

use glam::DVec2;

use crate::body::context::StepContext;
use crate::body::limbs::travel::travel_with_limbs;
use crate::body::{BodyEvent, Contact};
use crate::check::MAX_SPEED;
use crate::collision::SKIN;

/// Moves along X and Z by the velocity and the input's own travel.
pub(super) fn travel(step: &mut StepContext, limb_push: bool) {
    let StepContext { scene, input, dt, .. } = *step;
    let velocity = &mut step.motor.velocity;
    velocity.root_motion = if dt > 0.0 { input.travel / dt } else { DVec2::ZERO };
    let travel = (velocity.input + velocity.external) * dt + input.travel;
    let travel = step.motor.travel_less_push(travel);

    let was_squeezed = step.limbs.squeezed;
    match input.limbs.filter(|_| limb_push) {
        Some(outline) => travel_with_limbs(step, &outline, travel),
        None => step.motor.slide(scene, travel),
    }
    step.limbs.end_step(input.limbs);
    if step.limbs.squeezed && !was_squeezed {
        step.events.push(BodyEvent::Squeezed);
    }
}

/// Rises or falls freely, until a ceiling or a floor.
pub(super) fn apply_gravity(step: &mut StepContext) {
    let StepContext { scene, dt, was_grounded, .. } = *step;
    let motor = &mut *step.motor;
    let gravity = motor.settings().gravity;
    let start = motor.position();
    let speed_of = |floor: Contact| scene.velocity_at(floor.owner, start).y;

    let before = motor.velocity.vertical;
    motor.velocity.vertical = (before - gravity * dt).max(-MAX_SPEED);
    // The mean speed makes the path an exact parabola at every tick rate.
    let mut height = motor.rise_less_push((before + motor.velocity.vertical) / 2.0 * dt);
    if height > 0.0 && scene.has_movers() && !was_grounded {
        // A lift can overtake a body that is still rising.
        let floor = motor.sweeper(scene).floor_below(start, SKIN).and_then(|place| place.ground);
        if floor.is_some_and(|floor| speed_of(floor) > before) {
            height = -SKIN;
        }
    }

    let Some(contact) = motor.rise_or_fall(scene, height) else { return };
    if height > 0.0 {
        return step.events.push(BodyEvent::HitCeiling);
    }
    // To cross a gap within one step is not to have fallen.
    if !was_grounded || step.events.contains(&BodyEvent::Jumped) {
        let gained = 2.0 * gravity * (start.y - motor.position().y).max(0.0);
        let is_overtaken = before > 0.0 && gained < 1e-6;
        let fall = if is_overtaken { -before } else { (before * before + gained).sqrt() };
        step.events.push(BodyEvent::Landed { speed: (fall + speed_of(contact)).max(0.0) });
    }
}

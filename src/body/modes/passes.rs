//! The passes that walking and falling share.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::body::context::StepContext;
use crate::body::{BodyEvent, Contact};
use crate::check::MAX_SPEED;
use crate::collision::{Geometry, SKIN};

/// Moves along X and Z by the velocity and the input's own travel.
pub(super) fn travel(step: &mut StepContext) {
    let StepContext { scene, input, dt, .. } = *step;
    let velocity = &mut step.motor.velocity;
    velocity.root_motion = if dt > 0.0 { input.travel / dt } else { DVec2::ZERO };
    let travel = (velocity.input + velocity.external) * dt + input.travel;
    let travel = step.motor.travel_less_push(travel);
    let wish = input.velocity + step.motor.velocity.root_motion;
    step.motor.slide(scene, travel, wish);
    let is_pressed = |wall: &Contact| wish.dot(wall.normal.xz()) < -1e-6;
    if let Some(wall) = step.last_wall.filter(is_pressed).filter(|_| step.motor.wall.is_none()) {
        step.motor.keep_contact(scene, wall);
    }
}

/// Rises or falls freely, until a ceiling or a floor.
pub(super) fn apply_gravity(step: &mut StepContext) {
    let StepContext { scene, dt, was_grounded, .. } = *step;
    let motor = &mut *step.motor;
    let gravity = motor.settings().gravity;
    let start = motor.position();
    let speed_of = |floor: Contact| scene.velocity_at(floor.owner, start).y;

    // A ceiling can overtake a body that is not rising.
    if motor.was_pushed_down()
        && let Some(hit) = scene.sweep(&motor.core(), DVec3::Y * (2.0 * SKIN))
        && motor.is_walkable(-hit.normal)
        && speed_of(Contact::of(&hit)) < motor.velocity.vertical - 1e-6
    {
        motor.meet_ceiling(scene, Contact::of(&hit));
        step.events.push(BodyEvent::HitCeiling);
    }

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

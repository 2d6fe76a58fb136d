//! A horizontal pass with limb push.

use glam::{DVec2, Vec3Swizzles};

use super::outline::Outline;
use super::probe::WallProbe;
use super::push::LimbStep;
use crate::body::context::StepContext;
use crate::body::input::TIME_SLACK;
use crate::body::motor::slide::along_wall;

pub(in crate::body) fn travel_with_limbs(
    step: &mut StepContext,
    outline: &Outline,
    mut travel: DVec2,
) {
    let StepContext { scene, input, dt, .. } = *step;
    let StepContext { motor, limbs, .. } = step;
    let held = limbs.record(outline, dt / input.gait_cycle.max(TIME_SLACK));
    // Characters are no walls: one would push another by walking up to it.
    let scenery = scene.scenery();
    let probe_sweeper = motor.sweeper(&scenery);
    let probe = WallProbe::new(&probe_sweeper, &held);
    if probe.is_open(motor.position(), travel.length()) {
        limbs.end_squeeze();
        return motor.slide(scene, travel);
    }
    let push = LimbStep {
        sweeper: &motor.sweeper(scene),
        probe,
        wish: input.velocity + motor.velocity.root_motion,
        ease: motor.settings().ease_speed * dt,
    };

    let start = motor.place();
    let mut walls = push.walls(limbs, start, travel.length());
    for wall in push.hold(limbs, start, &walls, &mut travel) {
        motor.velocity.clip(|velocity| along_wall(velocity, wall.normal));
        motor.wall = Some(wall.contact);
    }
    motor.slide(scene, travel);

    if motor.is_grounded() || motor.settings().limb_push_in_air {
        let moved = (motor.position() - start.position).xz();
        if !limbs.squeezed && walls.iter().all(|wall| wall.stays_clear(outline, moved)) {
            return;
        }
        if motor.place() != start {
            walls = push.walls(limbs, motor.place(), 0.0);
        }
        push.push(limbs, motor, &walls, outline);
    }
}

//! The tick. Who runs each character's share of it, and when, is in [`schedule`].

pub(super) mod context;
pub(super) mod crowding;
mod external;
mod job;
mod mover_pass;
#[cfg(feature = "rayon")]
mod parallel;
pub(super) mod parts;
mod platforms;
mod schedule;
pub(super) mod threads;
pub(super) mod triggers;

use glam::DVec3;

use self::context::{Advance, Animate, Scratch, Stages};
use self::parts::WorldParts;
use self::threads::Threads;
use super::callback::Listener;
use crate::Result;
use crate::body::BodyEvents;
use crate::character::{Character, FeetContext, LayerFit, Measured};

/// Advances everything by `dt` seconds.
pub(super) fn tick(
    mut world: WorldParts,
    threads: &dyn Threads,
    owner: &mut Listener,
    dt: f64,
) -> Result<()> {
    // 1. Movers advance. They, and the game's own moving solids, carry or push bodies.
    world.begin_tick(dt);
    external::carry_and_push(&mut world, dt);
    platforms::advance(
        world.level,
        world.movers,
        world.characters,
        world.crowd,
        &mut world.buffers.movers,
        dt,
    );

    // 2. The animation advances. It pauses at each event, and the owner is called back.
    let animate: Animate = |character, update, room, dt| {
        if update.is_none() {
            let Character { animator, figure, feet, previous, .. } = character;
            previous.keep_pose(animator.controller.stack(), figure.aim, feet);
        }
        let ducks_to = update.is_none().then(|| room.duck_for(character)).flatten();
        let (animator, context) = &mut character.animator_mut();
        if update.is_some() {
            animator.resume(context);
        }
        let update = update.get_or_insert_with(|| animator.begin(context, ducks_to, dt));
        animator.next_event(context, update)
    };

    let advance: Advance = |character, plan, context, Scratch { pose, caches, changes, spare }| {
        let Character {
            def,
            input,
            animator,
            figure,
            body,
            feet,
            filter,
            crushes,
            triggers,
            events,
            previous,
        } = character;
        let (def, dt) = (&*def.0, plan.dt);

        // 3. The character turns; its pose gives the pose box.
        let mut measured = Measured::Unposed;
        if !plan.is_retry {
            figure.turn_by(plan.root_motion.yaw);
            figure.turn(def, input, animator, body, dt);
            let look = input.look.map(|target| target - feet.origin(body));
            measured = figure.measure(def, animator, look, pose, dt);
            if animator.controller.stack().shows_a_layer() {
                let scenery = &plan.scenery(context, body, crushes);
                let origin = feet.origin(body).y - body.position().y;
                LayerFit { def, animator, figure, body, scenery, origin }.fit(pose, dt);
            } else {
                figure.ceiling = None;
            }
        }

        // 4. Nearby solids are gathered, once.
        let request = plan.add_root_motion(figure.body_input(def, input, animator, body, dt));
        let scene = plan.gather(context, body, &request, crushes, caches);
        let scenery = &scene.scenery();

        // 5. The mode moves the body: horizontal pass and limb push, stance, vertical pass.
        let (start, mut happened) = (body.position(), BodyEvents::default());
        plan.confine(body, spare, |body| body.step_in(&scene, &request, dt, &mut happened))?;
        input.consume_presses();
        animator.after_step(def, body, &happened, scenery, dt);
        events.push_all(&happened);
        animator.advance_warp(def, body.position(), figure.facing, events);

        // 6. The feet snap.
        let moved = body.position() - start - DVec3::Y * body.motor.tucked;
        feet.snap(
            &FeetContext { def, animator, figure, body, previous, scenery, moved, dt },
            measured,
            pose,
        );

        // 7. Triggers fire; events go out.
        context.triggers.fire(body, filter.layers, triggers, events, changes);
        events.publish();
        Ok(())
    };
    schedule::run(world, Stages { animate, advance }, threads, owner, dt)
}

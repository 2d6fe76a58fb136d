//! The tick. Who runs each character's share of it, and when, is in [`schedule`].

pub(super) mod context;
pub(super) mod crowding;
mod job;
#[cfg(feature = "rayon")]
mod parallel;
pub(super) mod parts;
mod platforms;
mod schedule;
pub(super) mod threads;
pub(super) mod triggers;

use self::context::{Advance, Animate, Scratch, Stages};
use self::parts::WorldParts;
use self::threads::Threads;
use super::callback::Callback;
use crate::body::BodyInput;
use crate::character::{Character, FeetContext, Measured};

/// Advances everything by `dt` seconds.
pub(super) fn tick(mut world: WorldParts, threads: &dyn Threads, owner: &mut Callback, dt: f64) {
    // 1. Movers advance, and carry or push bodies.
    world.begin_tick(dt);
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
            previous.keep_pose(animator.controller.stack(), figure.aim, feet.fits());
        }
        let may_duck = update.is_none() && room.lets_duck(character);
        let (animator, context) = &mut character.animator_mut();
        if update.is_some() {
            animator.resume(context);
        }
        let update = update.get_or_insert_with(|| animator.begin(context, may_duck, dt));
        animator.next_event(context, update)
    };

    let advance: Advance = |character, plan, context, Scratch { pose, caches, changes }| {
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
        let (def, dt) = (&*def.0, context.dt);

        // 3. The character turns; its pose gives the pose box.
        let mut measured = Measured::Unposed;
        if !plan.is_retry {
            figure.turn(def, input, animator, dt);
            let look = input.look.map(|target| target - feet.origin(body));
            measured = figure.measure(def, animator, look, pose, dt);
        }

        // 4. Nearby solids are gathered, once.
        let request =
            BodyInput { travel: plan.root_motion, ..figure.body_input(def, input, animator, body) };
        let scene = plan.gather(context, body, &request, crushes, caches);
        let scenery = &scene.scenery();

        // 5. The mode moves the body: horizontal pass and limb push, stance, vertical pass.
        let start = body.position();
        let happened = plan.confine(body, |body| body.step_in(&scene, &request, dt))?;
        input.consume_presses();
        animator.after_step(def, body, &happened, scenery, dt);
        events.push_all(&happened);

        // 6. The feet snap.
        let moved = body.position() - start;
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
    schedule::run(world, Stages { animate, advance }, threads, owner, dt);
}

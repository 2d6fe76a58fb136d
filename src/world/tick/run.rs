//! The steps of a tick, in their order.
//!
//! What threads share out reads nothing that another character's job writes, so the result is the same
//! with any number of them.

use super::crowding::{member, refile};
use super::external;
use super::job::{Job, JobBuffer, Neighbours, TickContext};
use super::platforms::{self, MoverBuffers};
use super::threads::{Scratches, Threads};
use super::triggers::Triggers;
use crate::Result;
use crate::base::slots::{CharacterId, Slots};
use crate::character::Character;
use crate::collision::{Crowd, Geometry, Member, Movers};
use crate::world::callback::Listener;
use crate::world::hitbox_index::HitboxIndex;
use crate::world::swing;

/// A world as the tick borrows it, with any geometry that was lent for the tick in its level.
pub(super) struct WorldParts<'a> {
    pub level: &'a dyn Geometry,
    pub characters: &'a mut Slots<CharacterId, Character>,
    pub movers: &'a mut Movers,
    pub triggers: &'a Triggers,
    pub crowd: &'a mut Crowd,
    pub hitboxes: &'a mut HitboxIndex,
    pub buffers: &'a mut Buffers,
}

/// Kept between ticks, so that they allocate nothing.
#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Buffers {
    movers: MoverBuffers,
    jobs: JobBuffer,
    wielders: Vec<CharacterId>,
    pub scratches: Scratches,
    /// Those who block characters in the next tick, but whom nothing moves.
    pub bystanders: Vec<Member>,
}

/// Advances the movers, and all characters or `only` some, by `dt` seconds.
pub(super) fn tick(
    world: WorldParts,
    only: Option<&[CharacterId]>,
    threads: &dyn Threads,
    listener: &mut Listener,
    dt: f64,
) -> Result<()> {
    let WorldParts { level, characters, movers, triggers, crowd, hitboxes, buffers } = world;
    hitboxes.lend_all();
    for (id, character) in characters.iter_mut() {
        character.begin_tick(dt);
        refile(crowd, movers, id, character);
        if character.is_remote() && !character.filter.is_ghost() {
            buffers.bystanders.push(member(id, character));
        }
    }

    // 1. The game's own moving solids, and then the movers, carry and push bodies.
    external::carry_and_push(level, movers, characters, crowd, dt);
    platforms::advance(level, movers, characters, crowd, &mut buffers.movers, dt);
    for bystander in buffers.bystanders.drain(..) {
        crowd.set(bystander);
    }

    // 2. Each animation advances to its first event, or to the end of the tick.
    let context = &TickContext { level, revision: level.revision(), movers, triggers, dt };
    let scratches = &mut buffers.scratches;
    let mut jobs = buffers.jobs.lend(characters, only);
    threads.each(&mut jobs, context, crowd, scratches, Job::animate_and_move_if_ghost);
    jobs.retain(|job| !job.has_moved());

    // 3. The owner hears those events, on its own thread and in the order of ids.
    let mut result = Ok(());
    for job in &mut jobs {
        result = result.and(job.call_back(context, listener));
        job.publish(crowd);
    }

    // 4. Those who were put inside another step aside.
    let mut full_at = None;
    for job in &mut jobs {
        job.make_room(context, crowd, &mut full_at);
    }

    // 5. Those with nobody near their path all move at once.
    threads.each(&mut jobs, context, crowd, scratches, Job::move_if_alone);
    for job in jobs.iter().filter(|job| job.has_moved()) {
        job.publish(crowd);
    }

    // 6. The rest move one at a time, each against the others as they are by then.
    for job in jobs.iter_mut().filter(|job| !job.has_moved()) {
        job.advance(Neighbours::Crowd(crowd), context, &mut scratches.first);
        job.publish(crowd);
    }
    buffers.jobs.take_back(jobs);

    // 7. Blades strike, and the owner hears all other events.
    swing::strike(characters, hitboxes, &mut buffers.wielders);
    if listener.hear_the_rest(characters, level, movers) {
        hitboxes.lend_all();
    }
    hitboxes.keep_fresh(characters);
    result
}

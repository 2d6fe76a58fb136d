//! Runs each character's share of the [tick](super::tick), so that threads can share the work and
//! no two characters ever overlap.
//!
//! What threads are given reads nothing that another character's job writes, so the result is the
//! same however they share it out.

use super::context::{Company, Stages, TickContext};
use super::parts::WorldParts;
use super::threads::Threads;
use crate::Result;
use crate::world::callback::Listener;

pub(in crate::world) fn run(
    world: WorldParts,
    stages: Stages,
    threads: &dyn Threads,
    owner: &mut Listener,
    dt: f64,
) -> Result<()> {
    let WorldParts { level, characters, movers, triggers, crowd, buffers } = world;
    let context = &TickContext { level, movers, triggers, dt };
    let scratches = &mut buffers.scratches;
    let mut jobs = buffers.jobs.lend(characters, stages);

    threads.each(&mut jobs, context, crowd, scratches, |job, context, crowd, scratch| {
        job.animate(context, crowd);
        // One that collides with nobody need not wait, and is then fetched from memory only once.
        if job.is_ready_ghost() {
            job.move_if_alone(context, crowd, scratch);
        }
    });
    jobs.retain(|job| !job.has_moved());

    // The owner is called on its own thread, in the order of ids.
    let mut result = Ok(());
    for job in &mut jobs {
        job.call_back(context, crowd, owner);
        result = result.and(job.result.clone());
        job.publish(crowd);
    }
    let mut full_at = None;
    jobs.iter_mut().for_each(|job| job.make_room(context, crowd, &mut full_at));

    // Those with nobody near their path move at once. The rest go one at a time, each against the
    // others as they are by then.
    threads.each(&mut jobs, context, crowd, scratches, |job, context, crowd, scratch| {
        job.move_if_alone(context, crowd, scratch);
    });
    jobs.iter().filter(|job| job.has_moved()).for_each(|job| job.publish(crowd));
    for job in jobs.iter_mut().filter(|job| !job.has_moved()) {
        job.advance(Company::Among(crowd), context, &mut scratches.first);
        job.publish(crowd);
    }
    buffers.jobs.take_back(jobs);
    owner.hear_the_rest(characters, level, movers);
    result
}

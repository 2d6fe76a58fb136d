//! The tick, on rayon's threads.

use rayon::prelude::*;

use super::context::{Scratch, TickContext};
use super::job::Job;
use super::threads::{OneThread, Scratches, Threads, Work};
use super::tick;
use crate::collision::{Crowd, Geometry};
use crate::world::callback::Listener;
use crate::world::{CharacterId, EventContext, World, WorldCallback};
use crate::{Event, Result, check};

/// Fewer jobs than this are done before another thread would wake.
const LEAST_SHARE: usize = 64;
/// Shares for each thread, so that one that is held up can be helped out.
const SHARES: usize = 8;

impl<G: Geometry + Sync> World<G> {
    /// [`tick`](Self::tick), on the current rayon pool. The result is the same to the bit, with any
    /// number of threads. Needs the feature `rayon`.
    ///
    /// # Errors
    /// If `dt` is negative, NaN or infinite.
    pub fn par_tick(&mut self, dt: f64) -> Result<()> {
        self.par_tick_with(dt, &mut ())
    }

    /// [`par_tick`](Self::par_tick), with a callback. Its calls come on the caller's thread, in the
    /// order of ids.
    ///
    /// # Errors
    /// If `dt` is negative, NaN or infinite.
    pub fn par_tick_with(
        &mut self,
        dt: f64,
        callback: &mut (impl WorldCallback + ?Sized),
    ) -> Result<()> {
        let dt = check::time_step(dt)?;
        let (level, parts) = self.parts();
        Listener::of_animation(callback, |owner| tick(parts, &Pool { level }, owner, dt))
    }

    /// [`tick_with_events`](Self::tick_with_events), on the current rayon pool. The listener is
    /// called on the caller's thread.
    ///
    /// # Errors
    /// If `dt` is negative, NaN or infinite.
    pub fn par_tick_with_events(
        &mut self,
        dt: f64,
        mut listener: impl FnMut(&mut EventContext, Event),
    ) -> Result<Vec<CharacterId>> {
        let (dt, mut owner) = (check::time_step(dt)?, Listener::of_all(&mut listener));
        let (level, parts) = self.parts();
        let result = tick(parts, &Pool { level }, &mut owner, dt);
        result.and(Ok(self.carry_out(owner.queue)))
    }
}

struct Pool<'a> {
    /// The tick's own reference to the level cannot cross threads.
    level: &'a (dyn Geometry + Sync),
}

impl Threads for Pool<'_> {
    fn each(
        &self,
        jobs: &mut [Job],
        context: &TickContext,
        crowd: &Crowd,
        scratches: &mut Scratches,
        work: Work,
    ) {
        if jobs.len() < 2 * LEAST_SHARE || rayon::current_num_threads() == 1 {
            return OneThread.each(jobs, context, crowd, scratches, work);
        }
        let shares = (jobs.len() / LEAST_SHARE).min(SHARES * rayon::current_num_threads());
        scratches.others.resize_with(shares, Scratch::default);
        let TickContext { movers, triggers, dt, .. } = *context;
        let shares = jobs.par_chunks_mut(jobs.len().div_ceil(shares)).zip(&mut scratches.others);
        shares.with_max_len(1).for_each(|(jobs, scratch)| {
            let context = TickContext { level: self.level, movers, triggers, dt };
            jobs.iter_mut().for_each(|job| work(job, &context, crowd, scratch));
        });
    }
}

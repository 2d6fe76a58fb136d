//! Who runs the characters' jobs: the caller's thread, or several.

use super::job::{Job, Scratch, TickContext};
use crate::collision::Crowd;

#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Scratches {
    pub first: Scratch,
    #[cfg(feature = "rayon")]
    pub others: Vec<Scratch>,
}

type Work<'a> = fn(&mut Job<'a>, &TickContext, &Crowd, &mut Scratch);

pub(super) trait Threads {
    fn each<'a>(
        &self,
        jobs: &mut [Job<'a>],
        context: &TickContext,
        crowd: &Crowd,
        scratches: &mut Scratches,
        work: Work<'a>,
    );
}

pub(super) struct OneThread;

impl Threads for OneThread {
    fn each<'a>(
        &self,
        jobs: &mut [Job<'a>],
        context: &TickContext,
        crowd: &Crowd,
        scratches: &mut Scratches,
        work: Work<'a>,
    ) {
        for job in jobs {
            work(job, context, crowd, &mut scratches.first);
        }
    }
}

/// Rayon's current pool, with the tick's level in a form that can cross threads.
#[cfg(feature = "rayon")]
pub(super) struct Pool<'a>(pub &'a (dyn crate::collision::Geometry + Sync));

#[cfg(feature = "rayon")]
impl Threads for Pool<'_> {
    fn each<'a>(
        &self,
        jobs: &mut [Job<'a>],
        context: &TickContext,
        crowd: &Crowd,
        scratches: &mut Scratches,
        work: Work<'a>,
    ) {
        use rayon::prelude::*;

        /// Fewer jobs than this are done before another thread would wake.
        const LEAST_SHARE: usize = 64;
        /// Shares for each thread, so that one that is held up can be helped out.
        const SHARES: usize = 8;

        if jobs.len() < 2 * LEAST_SHARE || rayon::current_num_threads() == 1 {
            return OneThread.each(jobs, context, crowd, scratches, work);
        }
        let shares = (jobs.len() / LEAST_SHARE).min(SHARES * rayon::current_num_threads());
        scratches.others.resize_with(shares, Scratch::default);
        let TickContext { revision, movers, triggers, dt, .. } = *context;
        let shares = jobs.par_chunks_mut(jobs.len().div_ceil(shares)).zip(&mut scratches.others);
        shares.with_max_len(1).for_each(|(jobs, scratch)| {
            let context = TickContext { level: self.0, revision, movers, triggers, dt };
            for job in jobs {
                work(job, &context, crowd, scratch);
            }
        });
    }
}

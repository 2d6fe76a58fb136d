//! The tick, on rayon's threads.

use rayon::prelude::*;

use super::turn::{Stage, Turn};
use super::workers::{OneThread, Scratch, Scratches, Workers};
use super::{World, WorldCallback};
use crate::collision::{Crowd, Geometry};
use crate::{Result, check};

/// Fewer turns than this are done before another thread would wake.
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
        self.tick_on(Pool, check::time_step(dt)?, callback);
        Ok(())
    }
}

struct Pool;

impl<G: Sync> Workers<G> for Pool {
    fn each<'a>(
        &self,
        turns: &mut [Turn<'a>],
        stage: &Stage<G>,
        crowd: &Crowd,
        scratches: &mut Scratches,
        work: impl Fn(&mut Turn<'a>, &Stage<G>, &Crowd, &mut Scratch) + Sync,
    ) {
        if turns.len() < 2 * LEAST_SHARE || rayon::current_num_threads() == 1 {
            return OneThread.each(turns, stage, crowd, scratches, work);
        }
        let shares = (turns.len() / LEAST_SHARE).min(SHARES * rayon::current_num_threads());
        scratches.others.resize_with(shares, Scratch::default);
        let shares = turns.par_chunks_mut(turns.len().div_ceil(shares)).zip(&mut scratches.others);
        shares.with_max_len(1).for_each(|(turns, scratch)| {
            turns.iter_mut().for_each(|turn| work(turn, stage, crowd, scratch))
        });
    }
}

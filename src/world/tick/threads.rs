//! Who runs the characters' jobs: the caller's thread, or several.

use super::context::{Scratch, TickContext};
use super::job::Job;
use crate::collision::Crowd;

#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Scratches {
    pub first: Scratch,
    #[cfg(feature = "rayon")]
    pub others: Vec<Scratch>,
}

pub(in crate::world) type Work = fn(&mut Job, &TickContext, &Crowd, &mut Scratch);

pub(in crate::world) trait Threads {
    fn each(
        &self,
        jobs: &mut [Job],
        context: &TickContext,
        crowd: &Crowd,
        scratches: &mut Scratches,
        work: Work,
    );
}

pub(in crate::world) struct OneThread;

impl Threads for OneThread {
    fn each(
        &self,
        jobs: &mut [Job],
        context: &TickContext,
        crowd: &Crowd,
        scratches: &mut Scratches,
        work: Work,
    ) {
        jobs.iter_mut().for_each(|job| work(job, context, crowd, &mut scratches.first));
    }
}

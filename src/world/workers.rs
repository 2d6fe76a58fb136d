//! Who takes the characters' turns: the caller's thread, or several.

use super::triggers::Changes;
use super::turn::{Stage, Turn};
use crate::animation::Pose;
use crate::collision::Crowd;

/// Buffers for one turn at a time.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    pub pose: Pose,
    pub changes: Changes,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Scratches {
    pub first: Scratch,
    #[cfg(feature = "rayon")]
    pub others: Vec<Scratch>,
}

pub(super) trait Workers<G> {
    fn each<'a>(
        &self,
        turns: &mut [Turn<'a>],
        stage: &Stage<G>,
        crowd: &Crowd,
        scratches: &mut Scratches,
        work: impl Fn(&mut Turn<'a>, &Stage<G>, &Crowd, &mut Scratch) + Sync,
    );
}

pub(super) struct OneThread;

impl<G> Workers<G> for OneThread {
    fn each<'a>(
        &self,
        turns: &mut [Turn<'a>],
        stage: &Stage<G>,
        crowd: &Crowd,
        scratches: &mut Scratches,
        work: impl Fn(&mut Turn<'a>, &Stage<G>, &Crowd, &mut Scratch) + Sync,
    ) {
        turns.iter_mut().for_each(|turn| work(turn, stage, crowd, &mut scratches.first));
    }
}

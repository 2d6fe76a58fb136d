//! Takes a run back and plays it again, as a networked game would, to see that it ends the same.

use super::judge::Mismatch;
use super::stage::{Progress, Stage};
use crate::Result;
use crate::world::Snapshot;

/// One round in this many goes through bytes, which takes as long as loading the level.
const ROUNDS_TO_BYTES: u64 = 8;

#[derive(Clone, Debug)]
pub(super) struct Rollback {
    /// In a round.
    ticks: u64,
    snapshot: Snapshot,
    progress: Progress,
}

impl Rollback {
    pub fn new(ticks: u32, stage: &Stage) -> Self {
        Self {
            ticks: ticks.into(),
            snapshot: stage.world.snapshot(),
            progress: stage.progress.clone(),
        }
    }

    /// The run's last tick ends a round too, however short.
    pub fn after_tick(&mut self, stage: &mut Stage, last_tick: u64) -> Result<Option<Mismatch>> {
        let ticks = stage.progress.tick - self.progress.tick;
        if ticks < self.ticks && stage.progress.tick < last_tick {
            return Ok(None);
        }
        let (first, round) = (stage.world.state_hash(), stage.progress.tick / self.ticks);
        if round.is_multiple_of(ROUNDS_TO_BYTES) {
            let defs = stage.actors.iter().map(|actor| &actor.def);
            match Snapshot::from_bytes(&self.snapshot.to_bytes()?, defs) {
                Ok(snapshot) => self.snapshot = snapshot,
                Err(error) => {
                    return Ok(Some(("its bytes to open".into(), error.problem().into())));
                }
            }
        }
        stage.world.restore(&self.snapshot);
        stage.progress.clone_from(&self.progress);
        (0..ticks).try_for_each(|_| stage.step())?;

        stage.world.snapshot_into(&mut self.snapshot);
        self.progress.clone_from(&stage.progress);
        let second = stage.world.state_hash();
        let expected = || format!("state {first:016x} again, after a replay of {ticks} ticks");
        Ok((second != first).then(|| (expected(), format!("state {second:016x}"))))
    }
}

#[cfg(test)]
mod tests {
    use super::super::Scenario;
    use super::super::builder::default_actor;
    use super::*;
    use crate::collision::Level;

    #[test]
    fn a_round_that_the_runs_end_cuts_short_is_replayed() {
        let mut stage =
            Stage::new(&Scenario::new(Level::default()), vec![default_actor()]).unwrap();
        let mut rollback = Rollback::new(1000, &stage);
        // No cue does this, so the replay goes without it.
        stage.world[stage.progress.ids[0].unwrap()].launch([1.0, 0.0, 0.0]).unwrap();
        for tick in 1..=3 {
            stage.step().unwrap();
            assert_eq!(rollback.after_tick(&mut stage, 3).unwrap().is_some(), tick == 3);
        }
    }
}

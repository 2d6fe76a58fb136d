//! Takes a run back and plays it again, as a networked game would, to see that it ends the same.

use crate::collision::Solid;
use crate::{CharacterDef, Result, Snapshot, World};

/// One round in this many goes through bytes, which takes as long as loading the level.
const ROUNDS_TO_BYTES: u64 = 8;

/// What drives a world, and can go back to a bookmark.
pub(super) trait Game {
    fn world(&mut self) -> &mut World;
    fn defs(&self) -> Vec<&CharacterDef>;
    fn set_bookmark(&mut self);
    fn return_to_bookmark(&mut self);
    fn step(&mut self, caches: Caches) -> Result<()>;
}

/// Whether a tick may use kept solids, and let characters sleep.
#[derive(Clone, Copy)]
pub(super) enum Caches {
    On,
    Off,
}

impl Caches {
    pub fn tick(self, world: &mut World, dt: f64) -> Result<()> {
        match self {
            #[cfg(feature = "rayon")]
            Self::On => world.par_tick(dt),
            #[cfg(not(feature = "rayon"))]
            Self::On => world.tick(dt),
            // Beside a geometry that has no revision, the level has none either.
            Self::Off => world.tick_in(&Vec::<Solid>::new(), dt),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Rollback {
    /// In a round.
    ticks: u64,
    snapshot: Snapshot,
    /// The tick after which that was taken.
    saved_at: u64,
}

impl Rollback {
    pub fn new(ticks: u32, game: &mut dyn Game) -> Self {
        game.set_bookmark();
        Self { ticks: ticks.into(), snapshot: game.world().snapshot(), saved_at: 0 }
    }

    /// Returns what was expected and what was found, if they differ. The run's last tick ends a
    /// round too, however short.
    pub fn after_tick(
        &mut self,
        game: &mut dyn Game,
        tick: u64,
        last_tick: u64,
    ) -> Result<Option<(String, String)>> {
        let ticks = tick - self.saved_at;
        if ticks < self.ticks && tick < last_tick {
            return Ok(None);
        }
        let first = game.world().state_hash();
        if (tick / self.ticks).is_multiple_of(ROUNDS_TO_BYTES) {
            match Snapshot::from_bytes(&self.snapshot.to_bytes()?, game.defs()) {
                Ok(snapshot) => self.snapshot = snapshot,
                Err(error) => {
                    return Ok(Some(("its bytes to open".into(), error.problem().into())));
                }
            }
        }
        game.world().restore(&self.snapshot);
        game.return_to_bookmark();
        let is_odd = !(tick / self.ticks).is_multiple_of(2);
        let caches = if is_odd { Caches::Off } else { Caches::On };
        (0..ticks).try_for_each(|_| game.step(caches))?;

        game.world().snapshot_into(&mut self.snapshot);
        game.set_bookmark();
        self.saved_at = tick;
        let second = game.world().state_hash();
        let expected = || format!("state {first:016x} again, after a replay of {ticks} ticks");
        Ok((second != first).then(|| (expected(), format!("state {second:016x}"))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Idle(World, CharacterDef);

    impl Game for Idle {
        fn world(&mut self) -> &mut World {
            &mut self.0
        }

        fn defs(&self) -> Vec<&CharacterDef> {
            vec![&self.1]
        }

        fn set_bookmark(&mut self) {}

        fn return_to_bookmark(&mut self) {}

        fn step(&mut self, caches: Caches) -> crate::Result<()> {
            caches.tick(&mut self.0, 1.0 / 60.0)
        }
    }

    #[test]
    fn a_round_that_the_runs_end_cuts_short_is_replayed() {
        let mut game = Idle(World::default(), CharacterDef::mannequin());
        let hero = game.0.spawn(&game.1, [0.0; 3]).unwrap();
        let mut rollback = Rollback::new(1000, &mut game);
        // No step does this, so the replay goes without it.
        game.0[hero].launch([1.0, 0.0, 0.0]).unwrap();
        for tick in 1..=3 {
            game.step(Caches::On).unwrap();
            assert_eq!(rollback.after_tick(&mut game, tick, 3).unwrap().is_some(), tick == 3);
        }
    }
}

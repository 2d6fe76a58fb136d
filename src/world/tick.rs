//! The tick.

use super::turn::{Stage, Turn};
use super::workers::{OneThread, Workers};
use super::{World, WorldCallback};
use crate::collision::Geometry;
use crate::{Result, check};

impl<G: Geometry> World<G> {
    /// Advances every mover and character by `dt` seconds.
    ///
    /// # Errors
    /// If `dt` is negative, NaN or infinite.
    pub fn tick(&mut self, dt: f64) -> Result<()> {
        self.tick_with(dt, &mut ())
    }

    /// [`tick`](Self::tick), with a callback for when one-shots end.
    ///
    /// # Errors
    /// If `dt` is negative, NaN or infinite.
    pub fn tick_with(
        &mut self,
        dt: f64,
        callback: &mut (impl WorldCallback + ?Sized),
    ) -> Result<()> {
        self.tick_on(OneThread, check::time_step(dt)?, callback);
        Ok(())
    }

    /// What `workers` are given reads nothing that another character's turn writes, so the result
    /// is the same however they share it out.
    pub(super) fn tick_on(
        &mut self,
        workers: impl Workers<G>,
        dt: f64,
        callback: &mut (impl WorldCallback + ?Sized),
    ) {
        self.refile_characters();

        // Movers advance, and carry or push bodies.
        if !self.movers.is_empty() {
            self.characters.values_mut().for_each(|character| character.begin_tick(dt));
            self.advance_movers(dt);
        }
        let Self { level, characters, movers, triggers, crowd, scratches, .. } = self;
        let mut turns = self.turns.lend(characters);
        let stage = Stage { level: &*level, movers, triggers, dt };

        // Controllers advance, and call their owner back.
        workers.each(&mut turns, &stage, crowd, scratches, Turn::animate);
        turns.retain(|turn| !turn.has_moved());
        turns.iter_mut().for_each(|turn| turn.call_back(&stage, crowd, callback));
        turns.iter_mut().for_each(|turn| turn.make_room(&stage, crowd));

        // Each gets its pose box, steps its body, snaps its feet and fires triggers. Those near
        // others go one at a time, against the rest as they are then, so that no two ever overlap.
        workers.each(&mut turns, &stage, crowd, scratches, Turn::move_alone);
        turns.iter().for_each(|turn| turn.publish(crowd));
        for turn in &mut turns {
            turn.move_among_others(&stage, crowd, &mut scratches.first);
        }
        self.turns.take_back(turns);
    }
}

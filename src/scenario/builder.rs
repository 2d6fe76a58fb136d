//! The description of a run.

use std::path::PathBuf;

use super::actor::{ScriptedMover, default_actor};
use super::blocks::Edit;
use super::{Actor, Expect, Input};
use crate::base::check;
use crate::character::Move;
use crate::collision::{Level, Mover, Trigger, ZoneKind};
use crate::{Error, ErrorKind, Result};

pub(super) const MAX_TICKS: f64 = 1e7;

/// A level, characters with timed input, and what should come of it.
/// Its numbers are checked when it starts.
#[derive(Clone, Debug)]
#[must_use]
pub struct Scenario {
    pub(super) hz: f64,
    pub(super) seconds: f64,
    /// Ticks in a round; 0 for none.
    pub(super) rollback: u32,
    pub(super) level: Level,
    /// Earliest first.
    pub(super) edits: Vec<Edit>,
    pub(super) movers: Vec<ScriptedMover>,
    pub(super) triggers: Vec<Trigger>,
    pub(super) actors: Vec<Actor>,
    pub(super) expectations: Vec<Expect>,
    /// The file that it was read from, for its warnings.
    pub(super) file: Option<PathBuf>,
}

impl Scenario {
    /// Eight seconds at 60 Hz. Unless it is given characters, it has the mannequin, named `hero`.
    pub fn new(level: impl Into<Level>) -> Self {
        Self {
            hz: 60.0,
            seconds: 8.0,
            rollback: 0,
            level: level.into(),
            edits: Vec::new(),
            movers: Vec::new(),
            triggers: Vec::new(),
            actors: Vec::new(),
            expectations: Vec::new(),
            file: None,
        }
    }

    /// Sets the ticks in a second.
    pub fn hz(self, hz: f64) -> Self {
        Self { hz, ..self }
    }

    /// Sets its length in seconds. A run has `round(seconds × hz)` ticks.
    pub fn seconds(self, seconds: f64) -> Self {
        Self { seconds, ..self }
    }

    /// After every so many ticks, and the last, restores the world from a snapshot and plays those
    /// ticks again. The run fails unless it reaches the same state.
    /// The default of 0 is never.
    pub fn rollback(self, ticks: u32) -> Self {
        Self { rollback: ticks, ..self }
    }

    /// Adds a mover. Expectations find it by its name.
    pub fn mover(mut self, mover: Mover) -> Self {
        self.movers.push(ScriptedMover { mover, orders: Default::default() });
        self
    }

    /// Adds a trigger. Expectations find it by its name.
    pub fn trigger(mut self, trigger: Trigger) -> Self {
        self.triggers.push(trigger);
        self
    }

    /// Adds a character.
    pub fn actor(mut self, actor: Actor) -> Self {
        self.actors.push(actor);
        self
    }

    /// Adds input for the character that was added last.
    pub fn input(mut self, input: Input) -> Self {
        let actor = self.actors.pop().unwrap_or_else(|| default_actor(&self.implied_moves()));
        self.actor(actor.input(input))
    }

    /// Adds an expectation.
    pub fn expect(mut self, expect: Expect) -> Self {
        self.expectations.push(expect);
        self
    }

    /// To put a ladder or water in a scenario is to ask for its move.
    pub(super) fn implied_moves(&self) -> Vec<Move> {
        let has = |kind| {
            self.level.all_zones().any(|(_, zone)| zone.kind() == kind)
                || self
                    .movers
                    .iter()
                    .flat_map(|it| it.mover.zones())
                    .any(|zone| zone.kind() == kind)
        };
        let moves = [(ZoneKind::Ladder, Move::Ladder), (ZoneKind::Water, Move::Swim)];
        moves.into_iter().filter_map(|(kind, asked)| has(kind).then_some(asked)).collect()
    }

    pub(super) fn mover_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.movers.iter().map(|scripted| scripted.mover.name())
    }

    pub(super) fn trigger_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.triggers.iter().map(Trigger::name)
    }

    pub(super) fn ticks(&self) -> Result<u64> {
        let hz = check::in_range("hz", self.hz, 1e-3..=1e5)?;
        let ticks = (check::seconds("seconds", self.seconds)? * hz).round();
        if ticks > MAX_TICKS {
            let cause = format!("the run has {ticks} ticks; the limit is {MAX_TICKS}");
            return Err(Error::new(ErrorKind::TooLarge, cause, "lower `seconds` or `hz`")
                .for_key("seconds"));
        }
        Ok(ticks as u64)
    }
}

//! The description of a run.

use std::path::Path;

use super::edit::Edit;
use super::machine::Machine;
use super::{Actor, Expect, Input, Loader, Report, Run};
use crate::character::CharacterDef;
use crate::collision::{Level, Mover, Trigger};
use crate::{Error, ErrorKind, Result, check};

const MAX_TICKS: f64 = 1e7;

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
    /// Each with its time.
    pub(super) edits: Vec<(f64, Edit)>,
    pub(super) machines: Vec<Machine>,
    pub(super) triggers: Vec<Trigger>,
    pub(super) actors: Vec<Actor>,
    pub(super) expectations: Vec<Expect>,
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
            machines: Vec::new(),
            triggers: Vec::new(),
            actors: Vec::new(),
            expectations: Vec::new(),
        }
    }

    /// Reads a scenario file. A [`Loader`] can change its model, or read text.
    ///
    /// # Errors
    /// If a file cannot be read or has a mistake in it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Loader::default().load(path)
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
        self.machines.push(Machine { mover, orders: Default::default() });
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
        let actor = self.actors.pop().unwrap_or_else(default_actor);
        self.actor(actor.input(input))
    }

    /// Adds an expectation.
    pub fn expect(mut self, expect: Expect) -> Self {
        self.expectations.push(expect);
        self
    }

    /// Starts a run that the caller steps, to watch each tick.
    ///
    /// # Errors
    /// If a number is out of range, a name is unknown, or an expectation could never be tested.
    pub fn start(&self) -> Result<Run> {
        Run::new(self)
    }

    /// Starts a run for a player, who drives the first character through [`Run::input`]. That
    /// character is there throughout, its own input and all expectations are dropped, and the run
    /// lasts as long as any may.
    ///
    /// # Errors
    /// As for [`start`](Self::start).
    pub fn start_live(&self) -> Result<Run> {
        let mut live = self.clone().seconds((MAX_TICKS / self.hz).min(check::MAX_SECONDS));
        (live.expectations, live.rollback) = Default::default();
        if let Some(actor) = live.actors.first_mut() {
            (actor.inputs, actor.spawn, actor.despawn) = Default::default();
        }
        live.start()
    }

    /// Runs it to its end.
    ///
    /// # Errors
    /// As for [`start`](Self::start). A failed expectation is no error: see the report.
    pub fn run(&self) -> Result<Report> {
        self.start()?.finish()
    }

    /// Runs it, for a `#[test]`.
    ///
    /// # Panics
    /// If it cannot start or an expectation fails, with the explanation.
    #[track_caller]
    pub fn assert_passes(&self) {
        match self.run() {
            Ok(report) => assert!(report.passed(), "{report}"),
            Err(error) => panic!("{error}"),
        }
    }

    pub(super) fn mover_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.machines.iter().map(|machine| machine.mover.name())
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

pub(super) const DEFAULT_NAME: &str = "hero";

pub(super) fn default_actor() -> Actor {
    Actor::new(DEFAULT_NAME, &CharacterDef::mannequin())
}

/// Refuses an actor whose name one of those `before` it has.
pub(super) fn check_name(actor: &Actor, before: &[Actor]) -> Result<()> {
    check_unique("character", &actor.name, before.iter().map(|other| other.name.as_str()))
}

pub(super) fn check_unique<'a>(
    what: &str,
    name: &str,
    mut taken: impl Iterator<Item = &'a str>,
) -> Result<()> {
    if taken.all(|other| other != name) {
        return Ok(());
    }
    let cause = format!("two {what}s are named {name:?}");
    Err(Error::invalid(cause, "give each a `name` of its own").for_key("name"))
}

//! The names in a scenario.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Actor, Scenario};
use crate::{Error, Result};

/// The names that things of one kind have taken, each with the index of the first that has it.
#[derive(Default)]
pub(super) struct Names(FxHashMap<String, usize>);

impl Names {
    fn of<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut all = Self::default();
        for (index, name) in names.enumerate() {
            all.0.entry(name.to_owned()).or_insert(index);
        }
        all
    }

    /// Refuses a name that is taken.
    pub fn take(&mut self, what: &str, name: &str) -> Result<()> {
        if self.find(name).is_none() {
            self.0.insert(name.to_owned(), self.0.len());
            return Ok(());
        }
        let cause = format!("two {what}s are named {name:?}");
        Err(Error::invalid(cause, "give each a `name` of its own").for_key("name"))
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.0.get(name).copied()
    }

    /// `known` lists them in order, for the error.
    pub fn check_known<'a>(
        &self,
        what: &str,
        name: Option<&str>,
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<()> {
        match name.filter(|name| self.find(name).is_none()) {
            Some(name) => Err(Error::unknown(what, name, known).for_key(what)),
            None => Ok(()),
        }
    }
}

/// All that an expectation may name.
pub(super) struct Directory {
    pub actors: Names,
    pub movers: Names,
    pub triggers: Names,
}

impl Directory {
    /// No two of the actors have one name.
    pub fn new(actors: &[Actor], scenario: &Scenario) -> Self {
        Self {
            actors: Names::of(actors.iter().map(|actor| &*actor.name)),
            movers: Names::of(scenario.mover_names()),
            triggers: Names::of(scenario.trigger_names()),
        }
    }

    /// The indices of the actor with a name, or of all for no name.
    pub fn actors_named(&self, name: Option<&str>) -> Range<usize> {
        let one = |name| self.actors.find(name).map_or(0..0, |index| index..index + 1);
        name.map_or(0..self.actors.0.len(), one)
    }
}

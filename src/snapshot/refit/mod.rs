//! Fits a saved character to a definition that has changed since: its ids go by their names, what
//! is gone gives way to locomotion, and today's settings take the place of its kind's.

mod animator;
mod body;
pub(super) mod ids;
mod playback;

use self::ids::Ids;
use super::v3::{self, AnimationEvent};
use crate::animation::PlayId;
use crate::character::CharacterDef;
use crate::character::def::kind::Kind;

/// From one saved kind to a definition.
pub(super) struct Refit<'a> {
    pub def: &'a CharacterDef,
    from: Kind,
    to: &'a Kind,
    ids: Ids,
    is_unchanged: bool,
}

/// What a refit did to one character.
#[derive(Default)]
pub(super) struct Changes {
    pub notes: Vec<String>,
    /// The plays that could not go on.
    stopped: Vec<PlayId>,
    /// The end events that those owed.
    ends: Vec<AnimationEvent>,
}

impl Changes {
    pub fn has_stopped_a_play(&self) -> bool {
        !self.stopped.is_empty()
    }

    /// A save from before there were tables may not tell the `name`.
    fn note_gone(&mut self, what: &str, name: Option<&String>, outcome: &str) {
        self.notes.push(match name {
            Some(name) => format!("the {what} {name:?} is gone, so {outcome}"),
            None => format!("a {what} is not known, so {outcome}"),
        });
    }
}

impl<'a> Refit<'a> {
    pub fn new(from: Kind, def: &'a CharacterDef) -> Self {
        let to: &Kind = def.table();
        let renamed = Kind { name: to.name.clone(), folder: to.folder, ..from.clone() };
        Self { def, ids: Ids::between(&from, to), is_unchanged: renamed == *to, from, to }
    }

    /// Returns `None`, and keeps every bit, if the definition is as it was.
    pub fn apply(&self, saved: &mut v3::Character) -> Option<Changes> {
        if self.is_unchanged {
            return None;
        }
        let mut changes = Changes::default();
        self.body(saved, &mut changes);
        self.animator(&mut saved.animator, &mut changes);
        if let Some(gear) = &mut saved.gear {
            self.gear(gear);
        }
        self.drawn_stack(&mut saved.previous.stack);
        saved.events.retain_mut(|event| self.event(event));
        saved.pending_events.retain_mut(|event| self.event(event));
        Some(changes)
    }
}

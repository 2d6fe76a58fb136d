//! The kinds of character in a save, as it is written and as it is read.

use std::collections::{BTreeMap, BTreeSet};

use super::convert::Convert;
use super::pairing::{self, Choice};
use super::refit::Refit;
use super::{damaged, v3};
use crate::character::def::kind::Kind;
use crate::character::{Character, CharacterDef};
use crate::{Error, ErrorKind, Result};

/// The tables to write: one for each kind, however many characters are of it.
#[derive(Default)]
pub(crate) struct KindTables<'a> {
    pub tables: Vec<v3::Kind>,
    indices: BTreeMap<(&'a str, u64, u64), usize>,
}

impl<'a> KindTables<'a> {
    pub fn index_of(&mut self, def: &'a CharacterDef) -> usize {
        *self.indices.entry(pairing::key(def.table())).or_insert_with(|| {
            self.tables.push(def.table().convert());
            self.tables.len() - 1
        })
    }
}

/// Makes characters of today's definitions from those in a save.
pub(crate) struct Kinds<'a> {
    /// For each kind in the save, unless no definition has its skeleton.
    refits: Vec<Option<Refit<'a>>>,
    has_defs: bool,
    notes: BTreeSet<String>,
}

impl<'a> Kinds<'a> {
    pub(super) fn new(defs: &[&CharacterDef]) -> Self {
        Self { refits: Vec::new(), has_defs: !defs.is_empty(), notes: BTreeSet::new() }
    }

    pub(super) fn of_tables(saved: &[v3::Kind], defs: &[&'a CharacterDef]) -> Self {
        let mut kinds = Self::new(defs);
        let tables: Vec<Kind> = saved.convert();
        let choices = pairing::by_table(&tables, defs);
        for (table, choice) in tables.into_iter().zip(choices) {
            if let Some(choice) = choice {
                kinds.note_choice(&table.name, defs[choice.def], choice);
            }
            kinds.add(choice.map(|choice| Refit::new(table, defs[choice.def])));
        }
        kinds
    }

    /// Returns its index.
    pub(super) fn add(&mut self, refit: Option<Refit<'a>>) -> usize {
        self.refits.push(refit);
        self.refits.len() - 1
    }

    pub(super) fn note_choice(&mut self, saved_name: &str, def: &CharacterDef, choice: Choice) {
        if !saved_name.is_empty() && saved_name != def.name() {
            self.note(def, &format!("it stands in for {saved_name:?}, which was not given"));
        } else if choice.is_shared {
            self.note(def, "it stands in for another kind too, which was not given");
        } else if choice.is_guess {
            self.note(def, "it was chosen for its likeness to a saved kind: names would make sure");
        }
    }

    pub(super) fn note(&mut self, def: &CharacterDef, note: &str) {
        self.notes.insert(match def.name() {
            "" => format!("a kind with no name: {note}"),
            name => format!("kind {name:?}: {note}"),
        });
    }

    pub fn character(&mut self, kind: usize, mut saved: v3::Character) -> Result<Character> {
        let refit = self.refits.get(kind).ok_or_else(|| damaged("its kind is missing"))?;
        let Some(refit) = refit else {
            let cause = if self.has_defs {
                "the snapshot was made with another skeleton"
            } else {
                "no definition was given"
            };
            let cure = "give the definition of each kind of character that it was made with";
            return Err(Error::new(ErrorKind::OtherRig, cause, cure));
        };
        let def = refit.def;
        let changes = refit.apply(&mut saved);
        let mut character = Character::load(def, &saved).map_err(|it| damaged(it.problem()))?;
        if let Some(changes) = changes {
            character.settle(changes.has_stopped_a_play());
            for note in &changes.notes {
                self.note(def, note);
            }
        }
        Ok(character)
    }

    pub fn into_notes(self) -> Vec<String> {
        self.notes.into_iter().collect()
    }
}

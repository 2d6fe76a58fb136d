//! What a character can do beyond walking, crouching and hanging.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use surefoot::character::Move;
use surefoot::{CharacterDef, Stance};
use surefoot_film::shared::text::printable;

use super::model::Size;

#[derive(Default, Serialize)]
pub struct MoveFacts {
    /// Its modes and abilities.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    moves: Vec<String>,
    /// Prone, and its own.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    stances: BTreeMap<String, Size>,
}

impl MoveFacts {
    pub fn of(def: &CharacterDef) -> Self {
        let body = def.body_settings();
        let added = [Stance::Prone].into_iter().chain(Stance::CUSTOM.iter().copied());
        // A swimmer has that mode only to leave the water by.
        let is_whole = |name: &String| name != "mantle" || def.has_move(Move::Mantle);
        Self {
            moves: def.moves().names().map(ToString::to_string).filter(is_whole).collect(),
            stances: added
                .filter(|&stance| body.has_stance(stance))
                .map(|stance| (def.stance_name(stance).to_owned(), body.core(stance).into()))
                .collect(),
        }
    }

    pub fn print(&self, indent: &str, out: &mut impl Write) -> io::Result<()> {
        for (name, size) in &self.stances {
            writeln!(out, "{indent}In stance {}, it needs a gap {size}.", printable(name))?;
        }
        if !self.moves.is_empty() {
            writeln!(out, "{indent}Moves: {}", printable(&self.moves.join(", ")))?;
        }
        Ok(())
    }
}

//! A snapshot as bytes.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::triggers::Triggers;
use super::{CharacterId, Snapshot};
use crate::character::{Casting, Character, CharacterDef, SavedCharacter};
use crate::collision::{Meshes, Mover, MoverId, SavedMover, SavedTrigger, Trigger, TriggerId};
use crate::saving::{self, Content};
use crate::slots::SavedSlots;
use crate::{Error, ErrorKind, Result};

#[derive(Serialize, Deserialize)]
struct SavedWorld<'a, G> {
    level: G,
    characters: SavedSlots<CharacterId, SavedCharacter<'a>>,
    /// Those of the movers.
    meshes: Meshes,
    movers: SavedSlots<MoverId, SavedMover>,
    triggers: SavedSlots<TriggerId, SavedTrigger>,
}

impl<G: Serialize> Snapshot<G> {
    /// All of it but the characters' definitions, for a saved game or the network.
    ///
    /// # Errors
    /// If the level is of your own type, and its `Serialize` fails.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let Self { level, characters, movers, triggers } = self;
        let saved = SavedWorld {
            level,
            characters: characters.saved(Character::saved),
            meshes: Meshes::of(movers.values().map(Mover::object)),
            movers: movers.saved(Mover::saved),
            triggers: triggers.all().saved(Trigger::saved),
        };
        saving::seal(Content::World, &saved)
    }
}

impl<G: DeserializeOwned> Snapshot<G> {
    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this release or an earlier one. `defs`
    /// must hold each kind of character in it, in any order.
    ///
    /// # Errors
    /// If the bytes are damaged, of a newer format, or were made with another rig or type of level.
    pub fn from_bytes<'a>(
        bytes: &[u8],
        defs: impl IntoIterator<Item = &'a CharacterDef>,
    ) -> Result<Self> {
        let SavedWorld { level, characters, meshes, movers, triggers } =
            saving::open(Content::World, bytes)?;
        let mut casting = Casting::new(defs);
        let open = || {
            Ok(Self {
                level,
                characters: characters.open("character", |saved| saved.open(&mut casting))?,
                movers: movers.open("mover", |saved| saved.open(&meshes))?,
                triggers: Triggers::new(triggers.open("trigger", SavedTrigger::open)?),
            })
        };
        open().map_err(|error: Error| match error.kind() {
            ErrorKind::Malformed | ErrorKind::OtherRig => error,
            _ => saving::damaged(error.problem()),
        })
    }
}

//! A world.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::level::{MeshTable, save_slots};
use crate::base::digest::Digest;
use crate::base::slots::{CharacterId, MoverId, Slots};
use crate::character::{Character, CharacterDef};
use crate::collision::{Geometry, Mover, Trigger};
use crate::snapshot::{KindTables, Kinds, damaged, read_world, v3, write_world};
use crate::world::{Snapshot, Triggers, World};
use crate::{Error, ErrorKind, Result};

impl<G: Serialize> Snapshot<G> {
    /// All of it but the characters' definitions, for a saved game or the network.
    ///
    /// # Errors
    /// If the level is of your own type, and its `Serialize` fails.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        write_world(&self.level, &save(&self.characters, &self.movers, &self.triggers))
    }
}

impl<G: DeserializeOwned> Snapshot<G> {
    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this release or an earlier one. `defs`
    /// must hold each kind of character in it, in any order.
    ///
    /// They may have changed since. Clips, markers, states and the like are found by their names, and
    /// what is gone gives way to locomotion, which the [`notes`](Self::notes) then say. Settings are
    /// today's, but for those that the game set on a character itself.
    ///
    /// # Errors
    /// If the bytes are damaged, of a newer format, or were made with another skeleton or type of level.
    pub fn from_bytes<'a>(
        bytes: &[u8],
        defs: impl IntoIterator<Item = &'a CharacterDef>,
    ) -> Result<Self> {
        let (level, saved, kinds) = read_world(bytes, &Vec::from_iter(defs))?;
        Ok(load(saved, kinds)?.with_level(level))
    }
}

fn save(
    characters: &Slots<CharacterId, Character>,
    movers: &Slots<MoverId, Mover>,
    triggers: &Triggers,
) -> v3::World {
    let mut kinds = KindTables::default();
    v3::World {
        characters: save_slots(characters.iter(), characters.free.clone(), |character| {
            (kinds.index_of(character.def()), character.save())
        }),
        kinds: kinds.tables,
        meshes: MeshTable::of(movers.values().map(Mover::object)).save(),
        movers: save_slots(movers.iter(), movers.free.clone(), Mover::save),
        triggers: save_slots(triggers.all().iter(), triggers.all().free_ids(), Trigger::save),
    }
}

fn load(saved: v3::World, mut kinds: Kinds) -> Result<Snapshot<()>> {
    let v3::World { kinds: _, characters, meshes, movers, triggers } = saved;
    let load = || {
        let meshes = MeshTable::load(meshes)?;
        Ok(Snapshot {
            level: (),
            characters: Slots::load(characters, "character", |(kind, saved)| {
                kinds.character(kind, saved)
            })?,
            movers: Slots::load(movers, "mover", |saved| Mover::load(saved, &meshes))?,
            triggers: Triggers::new(Slots::load(triggers, "trigger", Trigger::load)?),
            notes: kinds.into_notes(),
        })
    };
    load().map_err(|error: Error| match error.kind() {
        ErrorKind::Malformed | ErrorKind::OtherRig => error,
        _ => damaged(error.problem()),
    })
}

impl<G: Geometry> World<G> {
    /// A hash of all that decides what it does and shows from now on, to find desyncs. Equal worlds have
    /// equal hashes on every machine, but only within one release of Surefoot.
    pub fn state_hash(&self) -> u64 {
        Digest::of(&[
            self.level.state_hash(),
            self.characters.hash_with(Character::state_hash),
            self.movers.all.hash_with(|mover| Digest::of(&mover.save())),
            self.triggers.hash_with(|trigger| Digest::of(&trigger.save())),
        ])
    }
}

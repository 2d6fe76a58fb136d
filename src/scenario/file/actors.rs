//! The `[[character]]` tables.

use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::inputs::InputReader;
use crate::character::{CharacterDef, CharacterSettings, Model, Move};
use crate::import::has_extension;
use crate::scenario::actor::DEFAULT_NAME;
use crate::scenario::names::Names;
use crate::scenario::{Actor, limits};
use crate::toml_file::Table;
use crate::{LoadOptions, Result};

const KEYS: &[&str] = &["name", "model", "at", "facing", "spawn", "despawn", "input"];

/// Reads and measures each model once, however many characters use it. No path is the mannequin.
#[derive(Default)]
struct Models {
    options: LoadOptions,
    /// Those that the level asks for.
    moves: Vec<Move>,
    /// Each with the bytes of its character file.
    loaded: FxHashMap<Option<PathBuf>, (Model, usize)>,
    /// By the model, and the overrides as bytes.
    kinds: FxHashMap<(Option<PathBuf>, Vec<u8>), CharacterDef>,
    settings_bytes: usize,
}

impl Models {
    fn def(&mut self, path: Option<PathBuf>, overrides: CharacterSettings) -> Result<CharacterDef> {
        let bytes = rmp_serde::to_vec_named(&overrides).expect("settings are plain data");
        let key = (path, bytes);
        if let Some(def) = self.kinds.get(&key) {
            return Ok(def.clone());
        }
        let (model, file_bytes) = match self.loaded.entry(key.0.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(load(key.0.as_deref(), &self.options)?),
        };
        self.settings_bytes += *file_bytes + key.1.len();
        limits::check_kinds(self.kinds.len() + 1, self.settings_bytes)?;
        let def = model.define(&overrides, &self.moves)?;
        self.kinds.insert(key, def.clone());
        Ok(def)
    }
}

fn load(path: Option<&Path>, options: &LoadOptions) -> Result<(Model, usize)> {
    let Some(path) = path else { return Ok((Model::mannequin(), 0)) };
    let model = Model::load(path, options)?;
    Ok((model, if has_extension(path, "toml") { options.read(path)?.len() } else { 0 }))
}

/// `model` replaces the one that each character names.
pub(super) fn read(root: &Table, model: Option<&Path>, moves: Vec<Move>) -> Result<Vec<Actor>> {
    let mut models = Models { options: root.options().clone(), moves, ..Models::default() };
    let model = model.map(Path::to_owned);
    let (mut actors, mut names) = (Vec::new(), Names::default());
    let tables = root.tables("character")?;
    root.read(|| limits::check_characters(tables.len()).map_err(|it| it.for_key("character")))?;
    for table in tables {
        table.allow(&[KEYS, CharacterSettings::KEYS].concat())?;
        let path = model.clone().or(table.path("model")?);
        let def = table.read(|| models.def(path, table.pick(CharacterSettings::KEYS)?))?;
        let actor = table.read(|| read_actor(&table, &def, actors.len(), &mut names))?;
        actors.push(actor);
    }
    if actors.is_empty() {
        actors.push(Actor::new(DEFAULT_NAME, &models.def(model, CharacterSettings::default())?));
    }
    Ok(actors)
}

fn read_actor(table: &Table, def: &CharacterDef, index: usize, names: &mut Names) -> Result<Actor> {
    let name = table.get("name")?.unwrap_or_else(|| match index {
        0 => DEFAULT_NAME.to_owned(),
        _ => format!("{DEFAULT_NAME}{}", index + 1),
    });
    let mut actor = Actor::new(name, def)
        .at(table.get("at")?.unwrap_or([0.0; 3]))
        .facing(table.get("facing")?.map_or(0.0, f64::to_radians));
    (actor.spawn, actor.despawn) = (table.get("spawn")?.unwrap_or(0.0), table.get("despawn")?);
    actor.line = Some(table.origin().1);
    names.take("character", &actor.name)?;
    actor.check()?;
    let reader = InputReader::new();
    for table in table.each_table("input") {
        let table = table?;
        let input = reader.read(&table, def)?;
        table.read(|| input.check_with_time(def))?;
        actor = actor.input(input);
    }
    Ok(actor)
}

//! The `[[character]]` tables.

use std::path::{Path, PathBuf};

use super::inputs;
use super::numbers::Numbers;
use crate::character::{CharacterDef, CharacterSettings, Model, Move};
use crate::scenario::Actor;
use crate::scenario::actor::DEFAULT_NAME;
use crate::scenario::names::Names;
use crate::toml_file::Table;
use crate::{LoadOptions, Result};

const KEYS: &[&str] = &["name", "model", "at", "facing", "spawn", "despawn", "input"];

/// Reads and measures each model once, however many characters use it. No path is the mannequin.
#[derive(Default)]
struct Models {
    options: LoadOptions,
    /// Those that the level asks for.
    moves: Vec<Move>,
    loaded: Vec<(Option<PathBuf>, Model)>,
    overridden: Vec<((usize, CharacterSettings), CharacterDef)>,
}

impl Models {
    fn def(&mut self, path: Option<PathBuf>, overrides: CharacterSettings) -> Result<CharacterDef> {
        let index =
            self.loaded.iter().position(|entry| entry.0 == path).unwrap_or(self.loaded.len());
        if index == self.loaded.len() {
            let load = |path| Model::load(path, &self.options);
            let model = path.as_deref().map_or_else(|| Ok(Model::mannequin()), load)?;
            self.loaded.push((path, model));
        }
        let key = (index, overrides);
        if let Some(known) = self.overridden.iter().find(|entry| entry.0 == key) {
            return Ok(known.1.clone());
        }
        let def = self.loaded[index].1.define(&key.1, &self.moves)?;
        self.overridden.push((key, def.clone()));
        Ok(def)
    }
}

/// `model` replaces the one that each character names.
pub(super) fn read(root: &Table, model: Option<&Path>, moves: Vec<Move>) -> Result<Vec<Actor>> {
    let mut models = Models { options: root.options().clone(), moves, ..Models::default() };
    let model = model.map(Path::to_owned);
    let (mut actors, mut names) = (Vec::new(), Names::default());
    for table in root.tables("character")? {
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
        .at(table.get("at")?.unwrap_or(Numbers([0.0; 3])))
        .facing(table.get("facing")?.map_or(0.0, f64::to_radians));
    (actor.spawn, actor.despawn) = (table.get("spawn")?.unwrap_or(0.0), table.get("despawn")?);
    names.take("character", &actor.name)?;
    actor.check()?;
    for table in table.tables("input")? {
        let input = inputs::read(&table, def)?;
        table.read(|| input.check(def))?;
        actor = actor.input(input);
    }
    Ok(actor)
}

//! The `[[character]]` tables.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::numbers::Numbers;
use crate::animation::Transition;
use crate::character::{CharacterDef, CharacterSettings, FADE, Model, TickInput};
use crate::scenario::actor::DEFAULT_NAME;
use crate::scenario::names::Names;
use crate::scenario::{Actor, Input};
use crate::toml_file::Table;
use crate::{LoadOptions, Result};

const KEYS: &[&str] = &["name", "model", "at", "facing", "spawn", "despawn", "input"];

/// Reads and measures each model once, however many characters use it. No path is the mannequin.
#[derive(Default)]
struct Models {
    options: LoadOptions,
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
        let def = self.loaded[index].1.define(&key.1)?;
        self.overridden.push((key, def.clone()));
        Ok(def)
    }
}

/// `model` replaces the one that each character names.
pub(super) fn read(root: &Table, model: Option<&Path>) -> Result<Vec<Actor>> {
    let mut models = Models { options: root.options().clone(), ..Models::default() };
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
        let input = read_input(&table)?;
        table.read(|| input.check(def))?;
        actor = actor.input(input);
    }
    Ok(actor)
}

fn read_input(table: &Table) -> Result<Input> {
    table.allow(&[
        "time",
        "move",
        "crouch",
        "hang",
        "jump",
        "play",
        "loop",
        "layer",
        "stop",
        "style",
        "seconds",
        "easing",
        "set",
        "face",
        "look",
        "force",
        "locks_movement",
        "facing",
        "teleport",
        "launch",
    ])?;
    let time = table.get("time")?.unwrap_or(0.0);
    let input = TickInput {
        velocity: table.get::<Numbers<2>>("move")?.map(Into::into),
        crouch: table.get("crouch")?,
        hang: table.get("hang")?,
        jump: table.get("jump")?,
        clip: table.get("play")?,
        looping: table.get("loop")?.unwrap_or(false),
        layer: table.get("layer")?,
        transition: read_transition(table)?,
        stop: table.get("stop")?,
        parameters: read_parameters(table)?,
        wished_facing: or_off::<f64>(table, "face")?.map(|yaw| yaw.map(f64::to_radians)),
        look: or_off::<Numbers<3>>(table, "look")?.map(|target| target.map(Into::into)),
        forced: table.get("force")?.unwrap_or(false),
        locks_movement: table.get("locks_movement")?,
        facing: table.get("facing")?.map(f64::to_radians),
        teleport: table.get::<Numbers<3>>("teleport")?.map(Into::into),
        launch: table.get::<Numbers<3>>("launch")?.map(Into::into),
    };
    Ok(Input::new(time, input))
}

fn read_transition(table: &Table) -> Result<Option<Transition>> {
    let (style, easing) = (table.get("style")?.unwrap_or_default(), table.get("easing")?);
    let transition = Transition::new(style, table.get("seconds")?.unwrap_or(FADE));
    let is_given = ["style", "seconds", "easing"].iter().any(|key| table.has(key));
    Ok(is_given.then(|| transition.eased(easing.unwrap_or_default())))
}

fn read_parameters(input: &Table) -> Result<Vec<(String, f64)>> {
    let Some(table) = input.table("set")? else { return Ok(Vec::new()) };
    let value = |name| table.require::<bool>(name).map(f64::from).or_else(|_| table.require(name));
    table.keys().map(|name| Ok((name.to_owned(), value(name)?))).collect()
}

/// A value, or `false` to turn it off.
fn or_off<T: DeserializeOwned>(table: &Table, key: &str) -> Result<Option<Option<T>>> {
    match table.get(key) {
        Ok(Some(false)) => Ok(Some(None)),
        _ => Ok(table.get(key)?.map(Some)),
    }
}

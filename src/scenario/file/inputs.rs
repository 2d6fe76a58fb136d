//! A character's `input` tables. Each key is a [`Command`].

use serde::de::DeserializeOwned;

use super::shapes::{corners, vector};
use crate::animation::{LayerId, Play, Transition};
use crate::character::{Action, Blade, CharacterDef, Command, HandTarget, Load, Warp};
use crate::scenario::Input;
use crate::scenario::actor::Errand;
use crate::toml_file::{Table, variant_names};
use crate::{Error, Result};

/// Seconds of a transition that does not say.
const FADE: f64 = 0.2;
/// The keys that are no command, but say more about one.
const DETAILS: &[&str] = &[
    "time",
    "go_to",
    "speed",
    "aim",
    "loop",
    "layer",
    "force",
    "locks_movement",
    "warp",
    "style",
    "seconds",
    "easing",
];

pub(super) struct InputReader {
    commands: Vec<&'static str>,
    keys: Vec<&'static str>,
}

impl InputReader {
    pub fn new() -> Self {
        let mut commands = variant_names::<Command>().to_vec();
        // A file writes the first as `play` and its details, and only a follower gives the others.
        commands.retain(|name| !["action", "end_route", "corners"].contains(name));
        Self { keys: [&commands, DETAILS].concat(), commands }
    }

    pub fn read(&self, table: &Table, def: &CharacterDef) -> Result<Input> {
        table.allow(&self.keys)?;
        let mut input = Input::at(table.get("time")?.unwrap_or(0.0));
        input.when.line = Some(table.origin().1);
        input.when.errand = table.read(|| read_errand(table))?;
        // Details are checked even where they have no command.
        let (aim, transition) = (vector(table, "aim")?, read_transition(table)?);
        let mut action = table.read(|| read_action(table, def, transition))?;

        let commands = &mut input.commands;
        for &key in self.commands.iter().filter(|key| table.has(key)) {
            let name = || table.require::<String>(key);
            let about_key = |error: Error| table.locate(error.for_key(key));
            // A file has degrees and names where a command has radians and ids.
            commands.push(match key {
                "facing" => Command::Facing(table.require::<f64>(key)?.to_radians()),
                "face" => Command::WishedFacing(or_off(table, key)?.map(f64::to_radians)),
                "look" => Command::LookTarget(or_off(table, key)?),
                "stance" => Command::Stance(def.find_stance(&name()?).map_err(about_key)?),
                "press" => Command::Press(name()?, aim),
                "drop" | "dash" | "get_up" | "end_mode" if !table.require::<bool>(key)? => continue,
                "get_up" => Command::GetUp,
                "end_mode" => Command::EndMode,
                "knock_down" => match table.get(key) {
                    Ok(Some(false)) => continue,
                    Ok(_) => Command::KnockDown(None),
                    Err(_) => {
                        Command::KnockDown(Some(def.rig().find_clip(&name()?).map_err(about_key)?))
                    }
                },
                "enable" | "disable" => {
                    let command = if key == "enable" { Command::Enable } else { Command::Disable };
                    for item in table.items(key) {
                        commands.push(command(item.require(key)?));
                    }
                    continue;
                }
                "left_hand" => Command::LeftHand(read_hand(table, key)?),
                "right_hand" => Command::RightHand(read_hand(table, key)?),
                "carry" => Command::Carry(read_load(table, def)?),
                "blade" => {
                    for blade in table.tables(key)? {
                        commands.push(blade.read(|| read_blade(&blade, def))?);
                    }
                    continue;
                }
                "drop" => Command::DropThrough,
                "dash" => Command::Dash,
                "stop" => {
                    let layer = def.rig().find_layer(&name()?).map_err(about_key)?;
                    Command::StopLayer(layer, transition.unwrap_or(Transition::blend(FADE)))
                }
                "play" => {
                    commands.extend(action.take().map(|action| Command::Action(action.into())));
                    continue;
                }
                "set" => {
                    commands.extend(read_parameters(table)?);
                    continue;
                }
                _ => table.variant(key)?,
            });
        }
        commands.shrink_to_fit();
        Ok(input)
    }
}

fn read_errand(table: &Table) -> Result<Option<Errand>> {
    let speed = table.get("speed")?;
    match table.get("go_to")? {
        Some(_) if table.has("move") => {
            Err(Error::invalid("the input has both `go_to` and `move`", "keep one").for_key("move"))
        }
        Some(goal) => Errand { goal, speed }.follower().map(|_| Some(Errand { goal, speed })),
        None if speed.is_some() => {
            let cure = "add a `go_to`, or give the velocity as `move`";
            Err(Error::invalid("`speed` has no `go_to`", cure).for_key("speed"))
        }
        None => Ok(None),
    }
}

fn read_action(
    table: &Table,
    def: &CharacterDef,
    transition: Option<Transition>,
) -> Result<Option<Action>> {
    let layer = find(table, "layer", |name| def.rig().find_layer(name))?.unwrap_or(LayerId::BASE);
    let (loops, forced) = (table.get("loop")? == Some(true), table.get("force")? == Some(true));
    let locks_movement = table.get("locks_movement")?;
    let warp = table.table("warp")?.map(|warp| warp.read(|| read_warp(&warp, def))).transpose()?;
    let Some(clip) = find(table, "play", |name| def.rig().find_clip(name))? else {
        let error = Error::invalid("`warp` has no clip", "name one to `play`").for_key("warp");
        return if warp.is_some() { Err(error) } else { Ok(None) };
    };
    let play = if loops { Play::looped(clip) } else { Play::once(clip) };
    Ok(Some(Action { transition, locks_movement, forced, warp, ..Action::new(play.on(layer)) }))
}

fn read_warp(table: &Table, def: &CharacterDef) -> Result<Warp> {
    table.allow(&["to", "marker", "joint", "facing", "max_distance", "max_speed"])?;
    Ok(Warp {
        target: table.require("to")?,
        marker: find(table, "marker", |name| def.rig().find_marker(name))?,
        joint: find(table, "joint", |name| def.rig().skeleton().find_joint(name))?,
        facing: table.get("facing")?.map(f64::to_radians),
        max_distance: table.get("max_distance")?,
        max_speed: table.get("max_speed")?,
    })
}

fn read_hand(input: &Table, key: &str) -> Result<Option<HandTarget>> {
    if let Ok(Some(false)) = input.get(key) {
        return Ok(None);
    }
    let Some(table) = input.table(key)? else { return Ok(None) };
    table.allow(&["model", "world"])?;
    table.read(|| match (table.get("model")?, table.get("world")?) {
        (Some(point), None) => Ok(Some(HandTarget::Model(point))),
        (None, Some(point)) => Ok(Some(HandTarget::World(point))),
        _ => Err(Error::invalid("a hand needs one target", "give it `model` or `world`")),
    })
}

fn read_load(input: &Table, def: &CharacterDef) -> Result<Option<Load>> {
    if let Ok(Some(false)) = input.get("carry") {
        return Ok(None);
    }
    let Some(table) = input.table("carry")? else { return Ok(None) };
    table.allow(&["min", "max", "joint"])?;
    table.read(|| {
        let [min, max] = corners(&table)?;
        let joint = find(&table, "joint", |name| def.rig().skeleton().find_joint(name))?;
        Ok(Some(Load { joint, ..Load::new(min, max) }))
    })
}

/// With no `joint`, it takes the window's blade away.
fn read_blade(table: &Table, def: &CharacterDef) -> Result<Command> {
    table.allow(&["window", "joint", "base", "tip", "radius"])?;
    let (base, tip) = (vector(table, "base")?.as_vec3(), vector(table, "tip")?.as_vec3());
    let blade = match find(table, "joint", |name| def.rig().skeleton().find_joint(name))? {
        Some(joint) => Some(Blade::new(joint, base, tip, table.require("radius")?)),
        None if table.keys().count() > 1 => {
            return Err(Error::invalid("the blade has no `joint`", "name the one that it is on"));
        }
        None => None,
    };
    Ok(Command::Blade(table.require("window")?, blade))
}

fn read_transition(table: &Table) -> Result<Option<Transition>> {
    if !["style", "seconds", "easing"].iter().any(|key| table.has(key)) {
        return Ok(None);
    }
    let (style, seconds) = (table.get("style")?, table.get("seconds")?);
    let transition = Transition::new(style.unwrap_or_default(), seconds.unwrap_or(FADE));
    table.read(|| transition.check())?;
    Ok(Some(transition.eased(table.get("easing")?.unwrap_or_default())))
}

fn read_parameters(input: &Table) -> Result<Vec<Command>> {
    let Some(table) = input.table("set")? else { return Ok(Vec::new()) };
    let mut commands = Vec::new();
    for name in table.keys() {
        let value = table.require::<bool>(name).map(f64::from).or_else(|_| table.require(name))?;
        commands.push(Command::Parameter(name.to_owned(), value));
    }
    Ok(commands)
}

/// Looks up the name that a key holds, if the table has that key.
fn find<T>(table: &Table, key: &str, look_up: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
    let Some(name) = table.get::<String>(key)? else { return Ok(None) };
    look_up(&name).map(Some).map_err(|error| error.for_key(key))
}

/// A value, or `false` to turn it off.
fn or_off<T: DeserializeOwned>(table: &Table, key: &str) -> Result<Option<T>> {
    match table.get(key) {
        Ok(Some(false)) => Ok(None),
        _ => table.get(key),
    }
}

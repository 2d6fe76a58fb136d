//! A character's `input` tables.

use serde::de::DeserializeOwned;

use super::shapes::vector;
use crate::Result;
use crate::animation::Transition;
use crate::character::{CharacterDef, FADE, Order, TickInput, Warp};
use crate::scenario::Input;
use crate::toml_file::Table;

pub(super) fn read(table: &Table, def: &CharacterDef) -> Result<Input> {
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
        "warp",
        "stance",
        "fly",
        "vertical",
        "drop",
        "dash",
        "press",
        "aim",
        "release",
        "velocity",
        "vertical_speed",
        "impulse",
        "move_by",
        "gravity_scale",
        "time_scale",
        "hit_stop",
    ])?;
    let time = table.get("time")?.unwrap_or(0.0);
    let input = TickInput {
        velocity: table.get::<[f64; 2]>("move")?.map(Into::into),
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
        look: or_off::<[f64; 3]>(table, "look")?.map(|target| target.map(Into::into)),
        forced: table.get("force")?.unwrap_or(false),
        locks_movement: table.get("locks_movement")?,
        facing: table.get("facing")?.map(f64::to_radians),
        teleport: table.get::<[f64; 3]>("teleport")?.map(Into::into),
        launch: table.get::<[f64; 3]>("launch")?.map(Into::into),
        warp: table.table("warp")?.map(|warp| warp.read(|| read_warp(&warp, def))).transpose()?,
        orders: table.read(|| read_orders(table, def))?,
    };
    Ok(Input { time, input: input.into(), line: Some(table.origin().1) })
}

fn read_orders(table: &Table, def: &CharacterDef) -> Result<Vec<Order>> {
    let stance = table.get::<String>("stance")?.map(|name| def.find_stance(&name));
    let point = |key| Ok::<_, crate::Error>(table.get::<[f64; 3]>(key)?.map(Into::into));
    let is_set = |key| Ok::<_, crate::Error>(table.get(key)? == Some(true));
    let aim = vector(table, "aim")?;
    let orders = [
        stance.transpose().map_err(|error| error.for_key("stance"))?.map(Order::Stance),
        table.get("fly")?.map(Order::Fly),
        table.get("vertical")?.map(Order::Vertical),
        is_set("drop")?.then_some(Order::Drop),
        is_set("dash")?.then_some(Order::Dash),
        table.get("press")?.map(|name| Order::Press(name, aim)),
        table.get("release")?.map(Order::Release),
        point("velocity")?.map(Order::Velocity),
        table.get("vertical_speed")?.map(Order::VerticalSpeed),
        point("impulse")?.map(Order::Impulse),
        point("move_by")?.map(Order::MoveBy),
        table.get("gravity_scale")?.map(Order::GravityScale),
        table.get("time_scale")?.map(Order::TimeScale),
        table.get("hit_stop")?.map(Order::HitStop),
    ];
    let mut orders: Vec<Order> = orders.into_iter().flatten().collect();
    orders.shrink_to_fit();
    Ok(orders)
}

fn read_warp(table: &Table, def: &CharacterDef) -> Result<Warp> {
    table.allow(&["to", "marker", "joint", "facing", "max_distance", "max_speed"])?;
    let mut warp = Warp::to(table.require::<[f64; 3]>("to")?);
    if let Some(name) = table.get::<String>("marker")? {
        warp =
            warp.at_marker(def.rig().find_marker(&name).map_err(|error| error.for_key("marker"))?);
    }
    if let Some(name) = table.get::<String>("joint")? {
        warp = warp
            .joint(def.rig().skeleton().find_joint(&name).map_err(|error| error.for_key("joint"))?);
    }
    if let Some(metres) = table.get("max_distance")? {
        warp = warp.max_distance(metres);
    }
    if let Some(speed) = table.get("max_speed")? {
        warp = warp.max_speed(speed);
    }
    Ok(table.get("facing")?.map(f64::to_radians).into_iter().fold(warp, Warp::facing))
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

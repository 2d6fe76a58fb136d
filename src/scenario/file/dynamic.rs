//! The `[[level.mover]]` and `[[level.trigger]]` tables.

use super::shapes::{self, MeshFiles, OBJECT_KEYS, PLACEMENT_KEYS, angles, vector};
use super::zones;
use crate::Result;
use crate::base::check;
use crate::collision::{Layers, Mover, Path, Trigger};
use crate::scenario::actor::{Order, ScriptedMover};
use crate::toml_file::Table;

const VELOCITY_KEYS: &[&str] = &["velocity", "spin"];
const PATH_KEYS: &[&str] = &["path", "repeat", "smooth", "rate"];

/// `what` and a number, unless the table has a name.
fn name(table: &Table, what: &str, index: usize) -> Result<String> {
    Ok(table.get("name")?.unwrap_or_else(|| format!("{what}{}", index + 1)))
}

pub(super) fn read_mover(
    table: &Table,
    index: usize,
    meshes: &mut MeshFiles,
) -> Result<ScriptedMover> {
    table.allow(
        &[&["name", "on_crush", "input"], OBJECT_KEYS, VELOCITY_KEYS, PATH_KEYS, zones::KEYS]
            .concat(),
    )?;
    let mover = Mover::new(shapes::object(table, meshes)?)
        .named(&name(table, "mover", index)?)
        .on_crush(table.get("on_crush")?.unwrap_or_default());
    let mut mover = zones::read(table)?.into_iter().fold(mover, Mover::with_zone);
    if PATH_KEYS.iter().any(|key| table.has(key)) {
        shapes::one_of(table, &[PATH_KEYS, VELOCITY_KEYS], "drive it by a path or by a velocity")?;
        mover = mover.following(read_path(table)?)?;
        mover.set_path_rate(table.get("rate")?.unwrap_or(1.0))?;
    } else {
        mover.set_velocity(vector(table, "velocity")?, angles(table, "spin")?)?;
    }

    let mut orders = Vec::new();
    for (index, table) in table.each_table("input").enumerate() {
        let table = table?;
        let (time, order) = table.read(|| read_order(&table))?;
        orders.push((index, (time, order, table.origin().1)));
    }
    orders.sort_by(|(_, a), (_, b)| a.0.total_cmp(&b.0));
    // Tried now, while a mistake can still be pointed at its own line.
    let mut trial = mover.clone();
    for &(index, (_, order, _)) in &orders {
        order.apply(&mut trial).map_err(|error| table.locate_in_list("input", index, error))?;
    }
    Ok(ScriptedMover { mover, orders: orders.into_iter().map(|order| order.1).collect() })
}

/// What a key leaves out is as it was in the key before, or else in the mover's own table.
fn read_path(mover: &Table) -> Result<Path> {
    let mut path = Path::new(mover.get("repeat")?.unwrap_or_default());
    let (mut position, mut rotation) = (vector(mover, "at")?, angles(mover, "rotation")?);
    for (index, key) in mover.tables("path")?.iter().enumerate() {
        key.allow(&["time", "at", "rotation"])?;
        let time = key.require("time")?;
        if index == 0 && time > 0.0 {
            path = path.key(0.0, position, rotation);
        }
        position = if key.has("at") { vector(key, "at")? } else { position };
        rotation = if key.has("rotation") { angles(key, "rotation")? } else { rotation };
        path = path.key(time, position, rotation);
    }
    Ok(if mover.get("smooth")?.unwrap_or(false) { path.smooth() } else { path })
}

fn read_order(table: &Table) -> Result<(f64, Order)> {
    table.allow(&[&["time", "rate"], VELOCITY_KEYS, PLACEMENT_KEYS].concat())?;
    let cure = "give `velocity` and `spin`, or `at` and `rotation`, or `rate`";
    let order = match shapes::one_of(table, &[VELOCITY_KEYS, PLACEMENT_KEYS, &["rate"]], cure)? {
        0 => Order::Velocity { linear: vector(table, "velocity")?, spin: angles(table, "spin")? },
        1 => table.require::<[f64; 3]>("at").and(shapes::placement(table)).map(Order::MoveTo)?,
        _ => Order::PathRate(table.require("rate")?),
    };
    Ok((check::seconds("time", table.get("time")?.unwrap_or(0.0))?, order))
}

pub(super) fn read_trigger(table: &Table, index: usize) -> Result<Trigger> {
    table.allow(&[&["name", "min", "max", "radius", "mask"], PLACEMENT_KEYS].concat())?;
    let cure = "give `min` and `max`, or `at` and `radius`";
    let trigger = match shapes::one_of(table, &[&["min", "max"], &["radius"]], cure)? {
        0 => shapes::corners(table).and_then(|[min, max]| Trigger::cuboid(min, max))?,
        _ => Trigger::sphere([0.0; 3], table.require("radius")?)?,
    };
    (trigger.named(&name(table, "trigger", index)?))
        .with_mask(table.get("mask")?.unwrap_or(Layers::ALL))
        .placed(shapes::placement(table)?)
}

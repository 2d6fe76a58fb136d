//! The `[level]` table.

use std::path::Path;

use glam::DVec3;

use super::shapes::{self, MeshFiles, OBJECT_KEYS, surface, vector};
use super::{blocks, dynamic, zones};
use crate::base::check;
use crate::collision::{Level, NodeId, Object, SurfaceId, Terrain};
use crate::scenario::Scenario;
use crate::scenario::names::Names;
use crate::toml_file::Table;
use crate::{Error, Result};

/// Metres through a bar that does not say.
const BAR_THICKNESS: f64 = 0.05;
/// Metres for each grey level of a heightmap that does not say.
const GREY_LEVEL: f64 = 0.01;

/// A scenario that has the level, with its movers and triggers, and nothing else yet.
pub(super) fn read(root: &Table) -> Result<Scenario> {
    let Some(table) = root.table("level")? else { return Ok(Scenario::new(Level::default())) };
    let keys =
        ["cell", "blocks", "map", "vox", "mesh", "bar", "terrain", "mover", "trigger", "surface"];
    table.allow(&[&keys, zones::KEYS].concat())?;
    let mut level = Level::from(table.read(|| blocks::read_cell(&table))?);
    if let Some(table) = table.table("terrain")? {
        *level.terrain_mut() = table.read(|| read_terrain(&table))?;
    }
    let mut meshes = MeshFiles::default();
    for table in table.tables("mesh")? {
        table.allow(OBJECT_KEYS)?;
        level.add_object(table.read(|| shapes::object(&table, &mut meshes))?);
    }
    for table in table.tables("bar")? {
        level.add_object(table.read(|| read_bar(&table))?);
    }
    for zone in zones::read(&table)? {
        level.add_zone(zone);
    }
    for table in table.tables("surface")? {
        table.allow(&["id", "grip"])?;
        table.read(|| level.set_grip(SurfaceId(table.require("id")?), table.require("grip")?))?;
    }

    let (level, edits) = blocks::read(&table, level)?;
    let mut scenario = Scenario { edits, ..Scenario::new(level) };
    let (mut movers, mut triggers) = (Names::default(), Names::default());
    for (index, table) in table.tables("mover")?.iter().enumerate() {
        let scripted = table.read(|| dynamic::read_mover(table, index, &mut meshes))?;
        table.read(|| movers.take("mover", scripted.mover.name()))?;
        scenario.movers.push(scripted);
    }
    for (index, table) in table.tables("trigger")?.iter().enumerate() {
        let trigger = table.read(|| dynamic::read_trigger(table, index))?;
        table.read(|| triggers.take("trigger", trigger.name()))?;
        scenario.triggers.push(trigger);
    }
    Ok(scenario)
}

fn read_bar(table: &Table) -> Result<Object> {
    table.allow(&["from", "to", "thickness", "surface"])?;
    let (from, to): ([f64; 3], [f64; 3]) = (table.require("from")?, table.require("to")?);
    let bar = Object::bar(from, to, table.get("thickness")?.unwrap_or(BAR_THICKNESS))?;
    Ok(bar.with_surface(surface(table)?))
}

fn read_terrain(table: &Table) -> Result<Terrain> {
    table.allow(&["origin", "tile", "heights", "file", "scale", "holes", "surface"])?;
    shapes::one_of(table, &[&["heights"], &["file"]], "give `heights` or `file`")?;
    let (origin, tile) = (vector(table, "origin")?, table.get("tile")?.unwrap_or(1.0));
    let scale: Option<f64> = table.get("scale")?;
    let mut terrain = match table.path("file")? {
        Some(path) => load_heightmap(table, &path, origin, tile, scale.unwrap_or(GREY_LEVEL))?,
        None => {
            let mut rows: Vec<Vec<f64>> = table.require("heights")?;
            let scale = check::finite("scale", scale.unwrap_or(1.0))?;
            for height in rows.iter_mut().flatten() {
                *height *= scale;
            }
            Terrain::from_heights(origin, tile, &rows)?
        }
    };
    for [x, z] in table.get::<Vec<[i32; 2]>>("holes")?.unwrap_or_default() {
        if !terrain.remove_node(NodeId { x, z }) {
            let cause = format!("the terrain has no node [{x}, {z}]");
            return Err(Error::invalid(cause, "count nodes of 8 tiles from 0").for_key("holes"));
        }
    }
    Ok(terrain.with_surface(surface(table)?))
}

#[cfg(feature = "heightmap")]
fn load_heightmap(
    table: &Table,
    path: &Path,
    origin: DVec3,
    tile: f64,
    scale: f64,
) -> Result<Terrain> {
    Terrain::from_png(&table.options().read(path)?, origin, tile, scale)
        .map_err(|error| error.about(path))
}

#[cfg(not(feature = "heightmap"))]
fn load_heightmap(_: &Table, _: &Path, _: DVec3, _: f64, _: f64) -> Result<Terrain> {
    Err(Error::lacks_feature("heightmap").for_key("file"))
}

//! The level's `vox`, `map` and `blocks`, which are built in that order.

use super::shapes::{self, surface, vector};
use crate::base::check;
use crate::collision::{Aabb, AsciiMap, Blocks, Level, SurfaceId};
use crate::scenario::blocks::{BlockBuilder, Edit};
use crate::toml_file::Table;
use crate::{Error, Result};

/// Metres across a side view that does not say.
const SIDE_WIDTH: f64 = 4.0;

/// No blocks yet, in the level's cells.
pub(super) fn read_cell(level: &Table) -> Result<Blocks> {
    if level.is_array("cell") {
        return Blocks::with_cell_size(level.require::<[f64; 3]>("cell")?);
    }
    level.get("cell")?.map_or(Ok(Blocks::default()), Blocks::new)
}

/// The level as the run starts, and the edits that follow, earliest first.
pub(super) fn read(owner: &Table, level: Level) -> Result<(Level, Vec<Edit>)> {
    let cell = level.blocks().cell_size();
    let mut builder = BlockBuilder::new(level);
    for table in owner.tables("vox")? {
        table.allow(&["file", "at", "surfaces"])?;
        table.read(|| add_vox(&table, &mut builder))?;
    }
    for table in owner.tables("map")? {
        let fill = |bounds, surface| builder.set(bounds, Some(surface));
        table.read(|| read_map(&table)?.boxes(cell, fill))?;
    }

    let mut timed = Vec::new();
    for (index, table) in owner.each_table("blocks").enumerate() {
        let table = table?;
        let (bounds, content) = read_block(&table)?;
        if let Some(time) = table.get("time")? {
            table.read(|| check::seconds("time", time))?;
            timed.push((time, table.origin().1, index, bounds, content));
        } else {
            table.read(|| builder.set(bounds, content))?;
        }
    }

    let level = builder.level().clone();
    timed.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut edits = Vec::with_capacity(timed.len());
    for (time, line, index, bounds, content) in timed {
        let edit = builder.edit(bounds, content, time, line);
        edits.push(edit.map_err(|error| owner.locate_in_list("blocks", index, error))?);
    }
    Ok((level, edits))
}

/// Its box, and its surface unless it clears.
fn read_block(table: &Table) -> Result<(Aabb, Option<SurfaceId>)> {
    table.allow(&["min", "max", "surface", "clear", "time"])?;
    let ([min, max], surface) = (shapes::corners(table)?, surface(table)?);
    Ok((Aabb { min, max }, (table.get("clear")? != Some(true)).then_some(surface)))
}

fn read_map(table: &Table) -> Result<AsciiMap> {
    table.allow(if table.has("layers") {
        &["layers", "at"]
    } else {
        &["side", "width", "layers", "at"]
    })?;
    let map = match (table.get::<String>("side")?, table.get::<Vec<String>>("layers")?) {
        (Some(side), _) => AsciiMap::side(side, table.get("width")?.unwrap_or(SIDE_WIDTH)),
        (None, Some(layers)) => AsciiMap::layers(layers),
        (None, None) => {
            return Err(Error::invalid("the map has no drawing", "add `side` or `layers`"));
        }
    };
    Ok(map.at(vector(table, "at")?))
}

#[cfg(feature = "vox")]
fn add_vox(table: &Table, builder: &mut BlockBuilder) -> Result<()> {
    let (path, at) = (table.require_path("file")?, check::point("at", vector(table, "at")?)?);
    let options = crate::VoxOptions::default();
    let options =
        if table.get("surfaces")? == Some(true) { options.with_surfaces() } else { options };
    let mut scene = Blocks::with_cell_size(builder.level().blocks().cell_size())?;
    scene.add_vox(&table.options().read(&path)?, options).map_err(|error| error.about(&path))?;

    let mut result = Ok(());
    scene.boxes_in(&scene.extent, |bounds, surface| {
        if result.is_ok() {
            result = builder.set(bounds.translated(at), Some(surface));
        }
    });
    result
}

#[cfg(not(feature = "vox"))]
fn add_vox(_: &Table, _: &mut BlockBuilder) -> Result<()> {
    Err(Error::lacks_feature("vox").for_key("file"))
}

//! The `[level]` table.

use super::Numbers;
use crate::collision::{AsciiMap, Blocks, Level, SurfaceId};
use crate::toml_file::Table;
use crate::{Error, Result};

/// Metres across a side view that does not say.
const SIDE_WIDTH: f64 = 4.0;

pub(super) fn read(root: &Table) -> Result<Level> {
    let Some(table) = root.table("level")? else { return Ok(Level::default()) };
    table.allow(&["cell", "blocks", "map"])?;
    Ok(table.read(|| read_blocks(&table))?.into())
}

fn read_blocks(level: &Table) -> Result<Blocks> {
    let mut blocks = match level.is_array("cell") {
        true => Blocks::with_cell_size(level.require::<Numbers<3>>("cell")?)?,
        false => level.get("cell")?.map_or(Ok(Blocks::default()), Blocks::new)?,
    };
    for table in level.tables("map")? {
        table.read(|| blocks.draw(&read_map(&table)?))?;
    }
    for table in level.tables("blocks")? {
        table.allow(&["min", "max", "surface", "clear"])?;
        let (min, max): (Numbers<3>, Numbers<3>) = (table.require("min")?, table.require("max")?);
        table.read(|| match table.get("clear")? {
            Some(true) => blocks.clear(min, max),
            _ => blocks.fill_with(min, max, surface(&table)?),
        })?;
    }
    Ok(blocks)
}

fn surface(table: &Table) -> Result<SurfaceId> {
    Ok(table.get("surface")?.map(SurfaceId).unwrap_or_default())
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
    Ok(map.at(table.get("at")?.unwrap_or(Numbers([0.0; 3]))))
}

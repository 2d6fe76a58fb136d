//! The `[[level.ladder]]` and `[[level.water]]` tables, and those of a mover.

use super::shapes::{self, PLACEMENT_KEYS, vector};
use crate::Result;
use crate::collision::Zone;
use crate::toml_file::Table;

pub(super) const KEYS: &[&str] = &["ladder", "water"];

/// Those of the level's table, or of a mover's.
pub(super) fn read(owner: &Table) -> Result<Vec<Zone>> {
    let mut zones = Vec::new();
    for table in owner.tables("ladder")? {
        table.allow(&[&["min", "max", "facing", "rung_spacing"], PLACEMENT_KEYS].concat())?;
        zones.push(table.read(|| read_ladder(&table)?.placed(shapes::placement(&table)?))?);
    }
    for table in owner.tables("water")? {
        table.allow(&[&["min", "max", "current"], PLACEMENT_KEYS].concat())?;
        zones.push(table.read(|| read_water(&table)?.placed(shapes::placement(&table)?))?);
    }
    Ok(zones)
}

fn read_ladder(table: &Table) -> Result<Zone> {
    let [min, max] = shapes::corners(table)?;
    let ladder = Zone::ladder(min, max, table.get("facing")?.map_or(0.0, f64::to_radians))?;
    table.get("rung_spacing")?.map_or(Ok(ladder), |metres| ladder.with_rung_spacing(metres))
}

fn read_water(table: &Table) -> Result<Zone> {
    let [min, max] = shapes::corners(table)?;
    Zone::water(min, max)?.with_direction(vector(table, "current")?)
}

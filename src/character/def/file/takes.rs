//! The capture that a character file names, with the ranges of it to use or skip.

use std::ops::RangeInclusive;

use crate::animation::Rig;
use crate::character::Takes;
use crate::toml_file::Table;
use crate::{Error, ErrorKind, Result};

pub(super) const KEY: &str = "motion_matching";
const MAX_FILES: usize = 2048;

pub(super) fn read(table: &Table) -> Result<Vec<Takes>> {
    let items = table.items(KEY);
    if items.len() > MAX_FILES {
        let cause = format!("it lists over {MAX_FILES} files");
        return Err(table.locate(Error::new(ErrorKind::TooLarge, cause, "list fewer").for_key(KEY)));
    }
    let (mut all, mut seconds) = (Vec::new(), 0.0);
    for item in &items {
        let takes = item.read(|| read_item(item))?;
        // Refused as soon as it is known, and not after every file has been read.
        seconds += takes.seconds();
        item.read(|| Takes::check_length(seconds))?;
        all.push(takes);
    }
    Ok(all)
}

fn read_item(item: &Table) -> Result<Takes> {
    if !item.is_table(KEY) {
        return load(item, KEY);
    }
    let table = item.tables(KEY)?.swap_remove(0);
    table.allow(&["file", "use", "skip"])?;
    let mut takes = load(&table, "file")?;
    type Choose = fn(Takes, &str, RangeInclusive<f64>) -> Result<Takes>;
    for (key, choose) in [("use", Takes::using as Choose), ("skip", Takes::skipping)] {
        let Some(by_take) = table.table(key)? else { continue };
        for take in by_take.keys() {
            for range in ranges(&by_take, take)? {
                takes =
                    choose(takes, take, range).map_err(|it| by_take.locate(it.for_key(take)))?;
            }
        }
    }
    Ok(takes)
}

fn load(table: &Table, key: &str) -> Result<Takes> {
    let path = table.require_path(key)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Takes::new(name, Rig::load_with(&path, table.options())?))
}

/// `true` for a whole take, one range, or a list of them.
fn ranges(table: &Table, take: &str) -> Result<Vec<RangeInclusive<f64>>> {
    let ranges = match (table.get::<bool>(take), table.get::<[f64; 2]>(take)) {
        (Ok(Some(true)), _) => vec![[0.0, f64::INFINITY]],
        (Ok(_), _) => Vec::new(),
        (_, Ok(one)) => Vec::from_iter(one),
        _ => table.require(take)?,
    };
    Ok(ranges.into_iter().map(|[from, to]| from..=to).collect())
}

//! Block levels drawn as text.

use glam::{DVec3, IVec3};

use super::{Blocks, SurfaceId};
use crate::{Error, ErrorKind, Result, check};

/// Blocks drawn with one character to a cell: `#` is solid, `1` to `9` are solid with that
/// [`SurfaceId`], and `.` or a space is empty. `@` is an empty cell that marks the origin: the
/// point `[0, 0, 0]` is at its least corner.
///
/// Common indentation and blank lines around the drawing are ignored, and short lines end in
/// empty cells.
///
/// ```
/// use surefoot::collision::{AsciiMap, Blocks};
///
/// let mut blocks = Blocks::new(0.625)?;
/// blocks.draw(&AsciiMap::side(
///     "
///     ....####....
///     ............
///     .@..........
///     ############
///     ",
///     4.0,
/// ))?;
/// assert!(blocks.get(blocks.cell_at([0.0, 1.3, 2.0])).is_some());
/// # Ok::<(), surefoot::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct AsciiMap {
    view: View,
    origin: DVec3,
}

#[derive(Clone, Debug)]
enum View {
    Side { text: String, width: f64 },
    Layers(Vec<String>),
}

/// A character other than an empty cell, and where it is in its drawing.
struct Mark {
    cell: IVec3,
    symbol: char,
}

impl AsciiMap {
    /// A view from the side, for tunnels and stairs: right is +Z and up is +Y. It is `width` metres
    /// wide in X, half to each side. With no `@`, the first column starts at z = 0, and the top of
    /// the last row is y = 0.
    pub fn side(text: impl Into<String>, width: f64) -> Self {
        Self { view: View::Side { text: text.into(), width }, origin: DVec3::ZERO }
    }

    /// Views from above, for rooms, one for each layer of cells from the bottom up: right is +X
    /// and down the page is +Z. With no `@`, the first character starts at x = 0 and z = 0, and
    /// the top of the first layer is y = 0.
    pub fn layers(layers: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            view: View::Layers(layers.into_iter().map(Into::into).collect()),
            origin: DVec3::ZERO,
        }
    }

    /// Moves the map's origin to a point, rounded to whole cells.
    pub fn at(self, origin: impl Into<DVec3>) -> Self {
        Self { origin: origin.into(), ..self }
    }

    fn marks(&self) -> Result<Vec<Mark>> {
        let mut marks = Vec::new();
        match &self.view {
            View::Side { text, .. } => {
                let rows = rows(text);
                let place = |column, row| IVec3::new(0, rows.len() as i32 - 2 - row, column);
                read_marks(&rows, place, &mut marks).map_err(|error| error.for_key("side"))?;
            }
            View::Layers(layers) => {
                for (layer, text) in (0..).zip(layers) {
                    let place = |column, row| IVec3::new(column, layer - 1, row);
                    read_marks(&rows(text), place, &mut marks).map_err(|error| {
                        error.within(format!("layer {}", layer + 1)).for_key("layers")
                    })?;
                }
            }
        }
        Ok(marks)
    }
}

impl Blocks {
    /// Adds the solid cells of a map. Its empty cells change nothing.
    ///
    /// # Errors
    /// If the map has an unknown character or two `@`, or the level would be too large.
    pub fn draw(&mut self, map: &AsciiMap) -> Result<()> {
        let (origins, solids): (Vec<_>, Vec<_>) =
            map.marks()?.into_iter().partition(|mark| mark.symbol == '@');
        if origins.len() > 1 {
            let cause = format!("the map has {} origins", origins.len());
            return Err(Error::new(ErrorKind::Malformed, cause, "keep one `@`"));
        }
        let size = self.cell_size();
        let shift = (check::point("at", map.origin)? / size).round()
            - origins.first().map_or(DVec3::ZERO, |mark| mark.cell.as_dvec3());
        let half_width = match map.view {
            View::Side { width, .. } => Some(check::in_range("width", width, size.x..=1e6)? / 2.0),
            View::Layers(_) => None,
        };

        let mut drawn = self.clone();
        for mark in solids {
            let mut min = (mark.cell.as_dvec3() + shift) * size;
            let mut max = min + size;
            if let Some(half) = half_width {
                (min.x, max.x) = (min.x - half, min.x + half);
            }
            drawn.fill_with(min, max, SurfaceId(mark.symbol.to_digit(10).unwrap_or(0) as u16))?;
        }
        *self = drawn;
        Ok(())
    }
}

fn rows(text: &str) -> Vec<&str> {
    let lines: Vec<&str> = text.trim_end().lines().map(str::trim_end).collect();
    let drawn = lines.iter().filter(|line| !line.is_empty());
    let indent = drawn.map(|line| line.len() - line.trim_start_matches([' ', '\t']).len()).min();
    let rows = lines.iter().skip_while(|line| line.is_empty());
    rows.map(|line| line.get(indent.unwrap_or(0)..).unwrap_or("")).collect()
}

fn read_marks(
    rows: &[&str],
    place: impl Fn(i32, i32) -> IVec3,
    marks: &mut Vec<Mark>,
) -> Result<()> {
    for (row, text) in (0..).zip(rows) {
        for (column, symbol) in (0..).zip(text.chars()) {
            match symbol {
                '.' | ' ' => {}
                '#' | '@' | '1'..='9' => marks.push(Mark { cell: place(column, row), symbol }),
                _ => {
                    let (row, column) = (row + 1, column + 1);
                    let cause = format!("row {row}, column {column} of the map is {symbol:?}");
                    let cure = "use `#` or 1 to 9 for solid, `.` for empty and `@` for the origin";
                    return Err(Error::new(ErrorKind::Malformed, cause, cure));
                }
            }
        }
    }
    Ok(())
}

//! Block levels drawn as text.

use glam::{DVec3, IVec3};

use crate::base::check;
use crate::collision::{Aabb, Blocks, SurfaceId};
use crate::{Error, ErrorKind, Result};

const MAX_MARKS: usize = 1 << 24;
const MAX_CELLS: usize = 1 << 26;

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
///     5.0,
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
    /// wide in X, with whole cells to each side. With no `@`, the first column starts at z = 0, and
    /// the top of the last row is y = 0.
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

    /// Moves the map's origin to a point in metres, which must be a corner of cells.
    pub fn at(self, origin: impl Into<DVec3>) -> Self {
        Self { origin: origin.into(), ..self }
    }

    fn marks(&self) -> Result<Vec<Mark>> {
        let mut marks = Vec::new();
        match &self.view {
            View::Side { text, .. } => {
                let rows = rows(text).count() as i32;
                let place = |column, row| IVec3::new(0, rows - 2 - row, column);
                read_marks(text, place, &mut marks).map_err(|error| error.for_key("side"))?;
            }
            View::Layers(layers) => {
                for (layer, text) in (0..).zip(layers) {
                    let place = |column, row| IVec3::new(column, layer - 1, row);
                    read_marks(text, place, &mut marks).map_err(|error| {
                        let error = error.within(format!("layer {}", layer + 1));
                        error.for_key(&layer.to_string()).for_key("layers")
                    })?;
                }
            }
        }
        Ok(marks)
    }

    /// Visits each run of like marks in a row, as a box in metres, exactly where the map puts it.
    pub(crate) fn boxes(
        &self,
        cell_size: DVec3,
        mut visit: impl FnMut(Aabb, SurfaceId) -> Result<()>,
    ) -> Result<()> {
        let marks = self.marks()?;
        let origins = marks.iter().filter(|mark| mark.symbol == '@');
        let origin_count = origins.clone().count();
        if origin_count > 1 {
            let cause = format!("the map has {origin_count} origins");
            return Err(Error::new(ErrorKind::Malformed, cause, "keep one `@`"));
        }
        let origin_cell = origins.map(|mark| mark.cell).next().unwrap_or_default();
        let origin = check::point("at", self.origin)?;
        let (along_row, width) = match self.view {
            View::Side { width, .. } => {
                (IVec3::Z, Some(check::in_range("width", width, 1e-3..=1e6)?))
            }
            View::Layers(_) => (IVec3::X, None),
        };
        let solid_marks = (marks.len() - origin_count) as f64;
        if width.is_some_and(|width| width / cell_size.x * solid_marks > MAX_CELLS as f64) {
            return Err(too_large());
        }

        let corner = |cell: IVec3| origin + (cell - origin_cell).as_dvec3() * cell_size;
        for run in marks.chunk_by(|a, b| a.symbol == b.symbol && a.cell + along_row == b.cell) {
            let (first, last) = (&run[0], &run[run.len() - 1]);
            if first.symbol == '@' {
                continue;
            }
            let mut bounds = Aabb::new(corner(first.cell), corner(last.cell + 1));
            if let Some(width) = width {
                (bounds.min.x, bounds.max.x) = (origin.x - width / 2.0, origin.x + width / 2.0);
            }
            visit(bounds, SurfaceId(first.symbol.to_digit(10).unwrap_or(0) as u16))?;
        }
        Ok(())
    }
}

impl Blocks {
    /// Adds the solid cells of a map. Its empty cells change nothing.
    ///
    /// # Errors
    /// If the map has an unknown character or two `@`, the cells cannot hold its origin or its
    /// width, or the level would be too large.
    pub fn draw(&mut self, map: &AsciiMap) -> Result<()> {
        let mut drawn = self.clone();
        map.boxes(self.cell_size(), |bounds, surface| {
            drawn.fill_rounded(bounds.min, bounds.max, surface)
        })?;
        // Unless these pass, something was rounded, and the drawing is dropped.
        self.check_origin(map.origin)?;
        if let View::Side { width, .. } = map.view {
            self.check_width(width)?;
        }
        *self = drawn;
        Ok(())
    }
}

/// Each line of the drawing, with its number in the text.
fn rows(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.trim_end().lines().map(str::trim_end).enumerate();
    lines.skip_while(|line| line.1.is_empty())
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn read_marks(text: &str, place: impl Fn(i32, i32) -> IVec3, marks: &mut Vec<Mark>) -> Result<()> {
    let drawn = rows(text).map(|row| row.1).filter(|line| !line.is_empty());
    let indent = drawn.map(indent_of).min_by_key(|indent| indent.len()).unwrap_or("");
    for (row, (line, text)) in (0..).zip(rows(text)).filter(|row| !row.1.1.is_empty()) {
        let fault = |cause: String, cure: &str| {
            Err(Error::new(ErrorKind::Malformed, format!("row {}{cause}", row + 1), cure)
                .on_row(line))
        };
        let Some(text) = text.strip_prefix(indent) else {
            return fault(" of the map mixes tabs and spaces".into(), "indent all rows alike");
        };
        for (column, symbol) in (0..).zip(text.chars()) {
            match symbol {
                '.' | ' ' => {}
                '#' | '@' | '1'..='9' if marks.len() < MAX_MARKS => {
                    marks.push(Mark { cell: place(column, row), symbol })
                }
                '#' | '@' | '1'..='9' => return Err(too_large()),
                _ => {
                    let cure = "use `#` or 1 to 9 for solid, `.` for empty and `@` for the origin";
                    let symbol =
                        crate::base::words::odd_space(symbol).unwrap_or(format!("{symbol:?}"));
                    return fault(format!(", column {} of the map is {symbol}", column + 1), cure);
                }
            }
        }
    }
    Ok(())
}

fn too_large() -> Error {
    let cause = format!("the map has over {MAX_MARKS} marks, or over {MAX_CELLS} solid cells");
    Error::new(ErrorKind::TooLarge, cause, "use larger cells, or `blocks` for large solids")
}

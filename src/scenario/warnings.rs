//! What a scenario says that will not happen as it is written.

use glam::DVec3;

use super::Scenario;
use super::edit::Edit;
use super::script::ticks_before;
use crate::collision::SKIN;
use crate::error::Printable;

/// More would bury the results, and mostly repeat one mistake.
const MAX_WARNINGS: usize = 10;

impl Scenario {
    /// What will not happen as it is written: blocks of a file that cells move, and input that is
    /// timed after the run's end. Each is text for a person, with its place and its cure.
    /// There are ten at most, and then one that counts the rest.
    pub fn warnings(&self) -> Vec<String> {
        let cell = self.level.blocks().cell_size();
        let blocks = self.moved_blocks.iter().filter_map(|&(line, edit)| {
            let cure = "write multiples of the cell, set a `cell` that divides these numbers, \
                        or make it a `[[level.mesh]]`";
            Some(self.warning(Some(line), &moved_by_cells(&edit, cell)?, cure))
        });
        let characters = self.actors.iter().flat_map(|actor| {
            let name = actor.name.as_str();
            actor.inputs.iter().map(move |input| ("character", name, input.time, input.line))
        });
        let movers = self.movers.iter().flat_map(|scripted| {
            let name = scripted.mover.name();
            scripted.orders.iter().map(move |&(time, _, line)| ("mover", name, time, Some(line)))
        });
        // A length that is out of range is an error at the start.
        let ticks = self.ticks().ok();
        let late = characters.chain(movers).filter_map(|(what, name, time, line)| {
            ticks.filter(|&ticks| ticks_before(time, self.hz) >= ticks)?;
            let end = self.seconds;
            let cause = format!(
                "the input of {what} {name:?} at {time} s never comes: the run ends at {end} s"
            );
            Some(self.warning(line, &cause, "raise `seconds`, or give it an earlier `time`"))
        });
        let mut all = blocks.chain(late);
        let mut warnings: Vec<_> = all.by_ref().take(MAX_WARNINGS).collect();
        let rest = all.count();
        warnings.extend((rest > 0).then(|| format!("and {rest} more")));
        warnings
    }

    fn warning(&self, line: Option<usize>, cause: &str, cure: &str) -> String {
        let place = match (&self.file, line) {
            (Some(file), Some(line)) => format!("{}:{line}: ", file.display()),
            (None, Some(line)) => format!("line {line}: "),
            (_, None) => String::new(),
        };
        format!("{}{cause}\n  help: {cure}", Printable(&place))
    }
}

/// What cells of this size make of a block, unless each face stays within the skin of its place.
pub(super) fn moved_by_cells(edit: &Edit, cell: DVec3) -> Option<String> {
    let (written, built) = (edit.corners, edit.corners_in_cells(cell));
    if let Some(axis) = (0..3).find(|&axis| built[0][axis] >= built[1][axis]) {
        let (name, min, max) = (AXES[axis], written[0][axis], written[1][axis]);
        let cell = cell[axis];
        return Some(format!(
            "the block does nothing: no cell of {cell} has its centre from {name} {min} to {max}"
        ));
    }
    let mut moves = Vec::new();
    for (corner, key) in ["min", "max"].into_iter().enumerate() {
        for (axis, name) in AXES.into_iter().enumerate() {
            let (from, to, cell) = (written[corner][axis], built[corner][axis], cell[axis]);
            if (from - to).abs() > SKIN {
                // To the micrometre, and with no negative zero.
                let to = (to * 1e6).round() / 1e6 + 0.0;
                moves.push(format!("`{key}` {name} {from} becomes {to} in cells of {cell}"));
            }
        }
    }
    (!moves.is_empty()).then(|| format!("the block's {}", moves.join(", and ")))
}

const AXES: [&str; 3] = ["x", "y", "z"];

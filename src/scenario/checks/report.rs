//! How a run's expectations came out.

use std::fmt;
use std::sync::Arc;

use glam::DVec3;

use crate::Printable;
use crate::character::Character;
use crate::collision::{Aabb, Geometry, SKIN};

/// Bytes of a name or a value that a failure keeps. One long name may be in very many.
const MAX_TEXT: usize = 400;
const COLUMNS_EACH_SIDE: i32 = 20;
const ROWS_BELOW: i32 = 2;
const ROWS_ABOVE: i32 = 10;
/// Rows in a standing character's height. A column is half as wide, as a letter is.
const ROWS_TALL: f64 = 7.2;

/// An expectation that was not met. It shows as its line, the tick, what was expected and what was
/// found, what had stopped the character, and a side view.
#[derive(Clone, Debug)]
pub struct Failure {
    pub(crate) origin: Arc<str>,
    pub(crate) character: Arc<str>,
    pub(crate) tick: u64,
    pub(crate) time: f64,
    pub(crate) expected: String,
    pub(crate) actual: String,
    /// What held the character back, a line for each.
    pub(crate) causes: Vec<String>,
    pub(crate) view: String,
}

impl Failure {
    /// With no causes and no view yet.
    pub(crate) fn new(
        origin: Arc<str>,
        character: Arc<str>,
        tick: u64,
        hz: f64,
        (expected, actual): Mismatch,
    ) -> Self {
        let (expected, actual) = (shortened(&expected), shortened(&actual));
        let (time, causes, view) = (tick as f64 / hz, Vec::new(), String::new());
        Self { origin, character, tick, time, expected, actual, causes, view }
    }

    /// The tick after which it first failed.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The name of the character that failed it; for a rollback, `the world`.
    pub fn character(&self) -> &str {
        &self.character
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = shortened(&self.character);
        let (origin, name) = (Printable(&self.origin), Printable(&name));
        writeln!(f, "{origin}: {name} failed at tick {} ({:.3} s)", self.tick, self.time)?;
        writeln!(f, "  expected: {}", Printable(&self.expected))?;
        writeln!(f, "  actual:   {}", Printable(&self.actual))?;
        self.causes.iter().try_for_each(|cause| writeln!(f, "  {}", Printable(cause)))?;
        self.view.lines().try_for_each(|line| writeln!(f, "    {line}"))
    }
}

pub(crate) fn shortened(text: &str) -> String {
    match text.floor_char_boundary(MAX_TEXT) {
        end if end < text.len() => format!("{}…", &text[..end]),
        _ => text.to_owned(),
    }
}

/// How a run's expectations came out. It shows as its failures and a count.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Report {
    /// One for each expectation and each character that it applies to.
    pub(crate) checks: usize,
    pub(crate) failures: Vec<Failure>,
}

impl Report {
    /// Whether every expectation was met.
    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }

    /// The expectations that were not, in the order that they failed.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.failures.iter().try_for_each(|failure| writeln!(f, "{failure}"))?;
        match self.checks {
            0 => write!(f, "no expectations"),
            checks => write!(f, "{} of {checks} expectations met", checks - self.failures.len()),
        }
    }
}

/// What was expected, and what was found.
pub(crate) type Mismatch = (String, String);

/// A slice as thick as the core, along the axis that the character most nearly faces.
pub(crate) fn side_view(level: &impl Geometry, character: &Character) -> String {
    let faces_x = libm::sin(character.facing()).abs() > std::f64::consts::FRAC_1_SQRT_2;
    let (along, axis_name) = if faces_x { (DVec3::X, 'X') } else { (DVec3::Z, 'Z') };
    let (core, pose_box, position) =
        (character.body().core(), character.pose_box(), character.position());
    let row_height = character.body().settings().stand.height / ROWS_TALL;
    let thickness = (DVec3::new(1.0, 0.0, 1.0) - along) * core.size() / 2.0;

    let mut view = String::new();
    for row in (-ROWS_BELOW..ROWS_ABOVE).rev() {
        for column in -COLUMNS_EACH_SIDE..=COLUMNS_EACH_SIDE {
            let offset = along * f64::from(column) / 2.0 + DVec3::Y * (f64::from(row) + 0.5);
            let middle = Aabb::around(position + offset * row_height, thickness);
            let cell = Aabb::around(
                middle.center(),
                thickness + (along / 2.0 + DVec3::Y) * (row_height / 2.0 - 4.0 * SKIN).max(0.0),
            );
            view.push(match () {
                () if core.overlaps(&middle) => '@',
                () if level.overlaps(&cell) => '#',
                () if pose_box.overlaps(&middle) => ':',
                () => '.',
            });
        }
        view.push('\n');
    }
    let DVec3 { x, y, z } = position;
    view + &format!(
        "@ core at [{x:.3}, {y:.3}, {z:.3}]   : pose box   # solid   +{axis_name} is right"
    )
}

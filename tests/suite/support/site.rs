//! A test level, described once and built from any kind of geometry.

use surefoot::World;
use surefoot::collision::{Aabb, Blocks, Level};
use surefoot::glam::DVec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Blocks,
}

impl Kind {
    pub const ALL: &[Self] = &[Self::Blocks];
}

#[derive(Clone)]
pub struct Site {
    kind: Kind,
    cell: DVec3,
    boxes: Vec<Aabb>,
}

impl Site {
    pub fn empty(kind: Kind) -> Self {
        Self { kind, cell: DVec3::splat(0.25), boxes: Vec::new() }
    }

    /// A floor at y = 0 that reaches 30 m from the origin.
    pub fn floor(kind: Kind) -> Self {
        Self::empty(kind).with([-30.0, -1.0, -30.0], [30.0, 0.0, 30.0])
    }

    pub fn cell(self, cell: impl Into<DVec3>) -> Self {
        Self { cell: cell.into(), ..self }
    }

    pub fn with(mut self, min: impl Into<DVec3>, max: impl Into<DVec3>) -> Self {
        self.boxes.push(Aabb::new(min, max));
        self
    }

    /// Steps that climb along +Z from `start`, and a landing 10 m long.
    pub fn stairs(self, start: f64, count: u32, rise: f64, run: f64) -> Self {
        (0..count).map(f64::from).fold(self, |site, step| {
            let end = start + f64::from(count) * run + 10.0;
            site.with([-20.0, step * rise, start + step * run], [20.0, (step + 1.0) * rise, end])
        })
    }

    pub fn moved(mut self, offset: DVec3) -> Self {
        self.boxes.iter_mut().for_each(|solid| *solid = solid.translated(offset));
        self
    }

    pub fn build(&self) -> World {
        let Kind::Blocks = self.kind;
        let mut blocks = Blocks::with_cell_size(self.cell).unwrap();
        for solid in &self.boxes {
            let on_grid = |corner: DVec3| {
                (corner / self.cell).abs_diff_eq((corner / self.cell).round(), 1e-6)
            };
            assert!(on_grid(solid.min) && on_grid(solid.max), "{solid:?} is off the grid");
            blocks.fill(solid.min, solid.max).unwrap();
        }
        World::new(Level::from(blocks))
    }

    /// Judged from the description, without the library's geometry.
    pub fn overlaps(&self, core: &Aabb) -> bool {
        self.boxes.iter().any(|solid| {
            (0..3).all(|axis| solid.min[axis] < core.max[axis] && core.min[axis] < solid.max[axis])
        })
    }
}

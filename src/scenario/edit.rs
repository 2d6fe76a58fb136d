//! A change to a level's blocks.

use glam::DVec3;

use crate::Result;
use crate::collision::{Blocks, SurfaceId};

#[derive(Clone, Copy, Debug)]
pub(super) struct Edit {
    pub corners: [DVec3; 2],
    /// `None` clears.
    pub content: Option<SurfaceId>,
}

impl Edit {
    /// The corners of the cells that it changes: those whose centres it holds, as in [`Blocks::fill`].
    pub fn corners_in_cells(&self, cell: DVec3) -> [DVec3; 2] {
        // In cells: a face that runs through centres takes them in.
        let (half, [min, max]) = (0.5 + 1e-7, self.corners);
        [(min / cell - half).ceil() * cell, (max / cell + half).floor() * cell]
    }

    pub fn apply(&self, blocks: &mut Blocks) -> Result<()> {
        let [min, max] = self.corners;
        match self.content {
            Some(surface) => blocks.fill_rounded(min, max, surface),
            None => blocks.clear_rounded(min, max),
        }
    }
}

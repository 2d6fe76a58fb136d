//! The built-in geometry.

use super::{Aabb, Blocks, Geometry, Solid};

/// The fixed geometry of a level.
#[derive(Clone, Debug, Default)]
pub struct Level {
    blocks: Blocks,
}

impl Level {
    /// Its blocks.
    pub fn blocks(&self) -> &Blocks {
        &self.blocks
    }

    /// Its blocks, to edit or replace.
    pub fn blocks_mut(&mut self) -> &mut Blocks {
        &mut self.blocks
    }

    /// A box that holds all of it, or `None` if it is empty.
    pub fn bounds(&self) -> Option<Aabb> {
        self.blocks.bounds()
    }
}

impl From<Blocks> for Level {
    fn from(blocks: Blocks) -> Self {
        Self { blocks }
    }
}

impl Geometry for Level {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        self.blocks.solids(region, visit);
    }
}

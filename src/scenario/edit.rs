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
    pub fn apply(&self, blocks: &mut Blocks) -> Result<()> {
        let [min, max] = self.corners;
        match self.content {
            Some(surface) => blocks.fill_with(min, max, surface),
            None => blocks.clear(min, max),
        }
    }
}

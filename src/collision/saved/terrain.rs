//! Terrain, node by node.

use crate::Result;
use crate::collision::{Terrain, TerrainNode};
use crate::snapshot::{Shared, v3};

impl TerrainNode {
    pub(in crate::collision) fn save(&self) -> v3::TerrainNode {
        v3::TerrainNode { id: self.id(), heights: self.heights().map(Vec::from).collect() }
    }
}

impl Terrain {
    pub(super) fn save(&self) -> v3::Terrain {
        v3::Terrain {
            origin: self.lattice.origin,
            tile: self.lattice.tile,
            surface: self.surface,
            nodes: self.nodes().into_iter().map(TerrainNode::save).collect(),
        }
    }

    pub(super) fn from_saved(saved: v3::Terrain) -> Result<Self> {
        let mut terrain = Self::new(saved.origin, saved.tile)?.with_surface(saved.surface);
        for v3::TerrainNode { id, heights } in saved.nodes {
            let node = terrain.new_node(id, &heights)?;
            terrain.nodes.edit().insert(id, Shared::new(node));
        }
        Ok(terrain)
    }
}

//! Terrain, node by node.

use glam::DVec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Result;
use crate::collision::{NodeId, SurfaceId, Terrain, TerrainNode};
use crate::saving::{Shared, refusal};

#[derive(Serialize, Deserialize)]
struct SavedTerrain {
    origin: DVec3,
    tile: f64,
    surface: SurfaceId,
    nodes: Vec<SavedNode>,
}

#[derive(Serialize, Deserialize)]
pub(in crate::collision) struct SavedNode {
    id: NodeId,
    heights: Vec<Vec<f64>>,
}

impl TerrainNode {
    pub(in crate::collision) fn saved(&self) -> SavedNode {
        SavedNode { id: self.id(), heights: self.heights().map(Vec::from).collect() }
    }
}

impl SavedTerrain {
    fn open(self) -> Result<Terrain> {
        let mut terrain = Terrain::new(self.origin, self.tile)?.with_surface(self.surface);
        for SavedNode { id, heights } in self.nodes {
            let node = terrain.new_node(id, &heights)?;
            terrain.nodes.edit().insert(id, Shared::new(node));
        }
        Ok(terrain)
    }
}

impl Serialize for Terrain {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (origin, tile, surface) = (self.lattice.origin, self.lattice.tile, self.surface);
        let nodes = self.nodes().into_iter().map(TerrainNode::saved).collect();
        SavedTerrain { origin, tile, surface, nodes }.serialize(to)
    }
}

impl<'de> Deserialize<'de> for Terrain {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        SavedTerrain::deserialize(from)?.open().map_err(refusal)
    }
}

//! The built-in level, in a snapshot and in its own `serde` form. Some formats, such as RON, can
//! hold the names of structs, so those are frozen too.

use std::collections::BTreeMap;

use glam::{DVec3, IVec3};
use serde::{Deserialize, Serialize};

use crate::collision::{Aabb, NodeId, SurfaceId};

#[derive(Serialize, Deserialize)]
#[serde(rename = "SavedSlots")]
pub(crate) struct Slots<K, T> {
    pub entries: Vec<(K, T)>,
    /// For each empty slot, the id that it will have.
    pub free: Vec<K>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "SavedBlocks")]
pub(crate) struct Blocks {
    pub cell_size: DVec3,
    pub extent: CellRange,
    pub chunks: Vec<(IVec3, Chunk)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct CellRange {
    pub min: IVec3,
    pub max: IVec3,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "SavedChunk")]
pub(crate) struct Chunk {
    pub columns: Runs<u64>,
    pub surfaces: Surfaces,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "SavedSurfaces")]
pub(crate) enum Surfaces {
    Uniform(SurfaceId),
    PerCell(Runs<SurfaceId>),
}

/// Values, each with how often it comes in a row.
#[derive(Serialize, Deserialize)]
pub(crate) struct Runs<T>(pub Vec<(T, u16)>);

#[derive(Serialize, Deserialize)]
#[serde(rename = "SavedTerrain")]
pub(crate) struct Terrain {
    pub origin: DVec3,
    pub tile: f64,
    pub surface: SurfaceId,
    pub nodes: Vec<TerrainNode>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "SavedNode")]
pub(crate) struct TerrainNode {
    pub id: NodeId,
    pub heights: Vec<Vec<f64>>,
}

/// Each mesh once, however many objects have it, by its hash.
#[derive(Serialize, Deserialize)]
pub(crate) struct Meshes(pub BTreeMap<u64, Mesh>);

#[derive(Serialize, Deserialize)]
#[serde(rename = "SavedMesh")]
pub(crate) struct Mesh {
    pub triangles: Vec<[DVec3; 3]>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "SavedForm")]
pub(crate) enum Form {
    Cuboid(Aabb),
    /// A key of the [`Meshes`].
    Mesh(u64),
}

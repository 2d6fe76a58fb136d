//! The built-in level, movers and triggers.
//!
//! A level's own `serde` form has no version, so its newest structs must read all that earlier releases
//! wrote: they only add fields after the others, each with a default. Formats such as RON hold the names
//! of structs as well.

use std::sync::Arc;

use glam::{DAffine3, DVec3, IVec3};
use serde::{Deserialize, Serialize};

use super::{Aabb, Meshes, OnCrush, Path, Placement, Slots, ZoneKind};
use crate::base::slots::{ObjectId, ZoneId};
use crate::collision::{Layers, NodeId, SurfaceId};

#[derive(Serialize, Deserialize)]
#[serde(rename = "SavedLevel")]
pub(crate) struct Level {
    pub blocks: Blocks,
    pub terrain: Terrain,
    pub meshes: Meshes,
    pub objects: Slots<ObjectId, Object>,
    #[serde(default)]
    pub zones: Option<Slots<ZoneId, Zone>>,
    #[serde(default)]
    pub grips: Vec<(SurfaceId, f64)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "SavedObject")]
pub(crate) struct Object {
    pub form: Form,
    pub surface: SurfaceId,
    pub placement: Placement,
    #[serde(default)]
    pub one_way: bool,
    #[serde(default)]
    pub mask: Option<Layers>,
    #[serde(default)]
    pub conveyor: DVec3,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "SavedZone")]
pub(crate) struct Zone {
    pub kind: ZoneKind,
    pub shape: Aabb,
    pub direction: DVec3,
    pub rung_spacing: f64,
    pub placement: Placement,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Mover {
    pub name: Arc<str>,
    pub object: Object,
    pub drive: Drive,
    pub on_crush: OnCrush,
    pub previous: Placement,
    pub elapsed: f64,
    #[serde(default)]
    pub zones: Vec<Zone>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Drive {
    Velocity { linear: DVec3, spin: DVec3 },
    Path { path: Path, time: f64, rate: f64 },
    Target(Placement),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Trigger {
    pub name: Arc<str>,
    pub volume: Volume,
    pub mask: Layers,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Volume {
    Solid(Shape),
    Sphere { center: DVec3, radius: f64 },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Shape {
    Cuboid(Aabb),
    Turned(DAffine3),
    Triangle([DVec3; 3]),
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

#[derive(Serialize, Deserialize)]
#[serde(rename = "SavedForm")]
pub(crate) enum Form {
    Cuboid(Aabb),
    /// A key of the [`Meshes`].
    Mesh(u64),
}

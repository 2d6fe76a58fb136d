//! The level and movers of version 2.
//!
//! A level's own `serde` form has no version, so these read version 1 too. They only add fields
//! after its own, each with a default. Formats such as RON hold the names of structs as well.

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Blocks, Drive, Form, Meshes, Slots, Terrain};
use crate::collision::{Aabb, Layers, OnCrush, Placement, SurfaceId, ZoneKind};
use crate::ids::{ObjectId, ZoneId};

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

//! A world of version 1, less its level. Version 2 only added fields to its movers, which have
//! defaults here.

use std::collections::BTreeMap;

use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};

use super::character::Character;
use super::values::{Aabb, Id, Layers, OnCrush, Path, Placement, SurfaceId, ZoneKind};

#[derive(Deserialize)]
pub(crate) struct World {
    pub characters: Slots<Id, Character>,
    /// Those of the movers.
    pub meshes: Meshes,
    pub movers: Slots<Id, Mover>,
    pub triggers: Slots<Id, Trigger>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "SavedSlots")]
pub(crate) struct Slots<K, T> {
    pub entries: Vec<(K, T)>,
    /// For each empty slot, the id that it will have.
    pub free: Vec<K>,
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
pub(crate) struct Mover {
    pub name: String,
    pub object: Object,
    pub drive: Drive,
    pub on_crush: OnCrush,
    pub previous: Placement,
    pub elapsed: f64,
    #[serde(default)]
    pub zones: Vec<Zone>,
}

#[derive(Serialize, Deserialize)]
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
pub(crate) enum Form {
    Cuboid(Aabb),
    /// A key of the [`Meshes`].
    Mesh(u64),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Zone {
    pub kind: ZoneKind,
    pub shape: Aabb,
    pub direction: DVec3,
    pub rung_spacing: f64,
    pub placement: Placement,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Drive {
    Velocity { linear: DVec3, spin: DVec3 },
    Path { path: Path, time: f64, rate: f64 },
    Target(Placement),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Trigger {
    pub name: String,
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

//! A world of version 1, less its level.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};

use super::character::Character;
use super::level::{Meshes, Slots};
use crate::collision::{Aabb, Layers, Path, Placement};
use crate::ids::{CharacterId, MoverId, TriggerId};
use crate::snapshot::v2::Mover;

#[derive(Deserialize)]
pub(crate) struct World {
    pub characters: Slots<CharacterId, Character>,
    /// Those of the movers.
    pub meshes: Meshes,
    pub movers: Slots<MoverId, Mover>,
    pub triggers: Slots<TriggerId, Trigger>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Drive {
    Velocity { linear: DVec3, spin: DVec3 },
    Path { path: Arc<Path>, time: f64, rate: f64 },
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

//! Boxes, sweeps and levels. Nothing here knows of animation.
//!
//! World space is in metres with Y up, and in `f64`: an `f32` cannot hold one tick's travel
//! ten kilometres from the origin.

mod aabb;
mod ascii;
mod axes;
mod blocks;
mod bvh;
mod catalog;
mod chunk;
mod crowd;
mod frustum;
mod geometry;
mod grid;
mod layers;
mod level;
mod mesh;
mod mover;
mod nearby;
mod object;
mod path;
mod placement;
mod ray;
mod saved;
mod scene;
mod separation;
mod solid;
mod terrain;
mod terrain_node;
mod trigger;

pub use aabb::Aabb;
pub use ascii::AsciiMap;
pub use blocks::Blocks;
use catalog::Bounded;
pub(crate) use catalog::Catalog;
pub(crate) use crowd::{Crowd, Member};
pub use frustum::Frustum;
pub use geometry::{Geometry, Hit};
use grid::Grid;
pub use layers::{CollisionFilter, Layers};
pub use level::Level;
pub use mesh::Mesh;
pub(crate) use mover::Movers;
pub use mover::{Mover, OnCrush};
pub(crate) use nearby::{Nearby, Shortlist};
pub use object::Object;
pub use path::{Path, Repeat};
pub use placement::Placement;
pub(crate) use saved::{Meshes, SavedMover, SavedTrigger};
pub(crate) use scene::{MAX_PASSING, Scene};
pub(crate) use separation::Push;
pub use separation::SKIN;
pub use solid::{Owner, Solid, SurfaceId};
pub use terrain::Terrain;
pub use terrain_node::{NodeId, TerrainNode};
pub use trigger::Trigger;

pub use crate::ids::{MoverId, ObjectId, TriggerId};

//! Boxes, sweeps and levels. Nothing here knows of animation.
//!
//! World space is in metres with Y up, and in `f64`: an `f32` cannot hold one tick's travel
//! ten kilometres from the origin.

mod broad;
pub(crate) mod dynamic;
pub(crate) mod level;
mod query;
pub(crate) mod shape;

pub use crate::base::slots::{MoverId, ObjectId, TriggerId, ZoneId};
pub(crate) use broad::bvh::Bvh;
pub(crate) use broad::cells::SMALLEST_CELL;
pub(crate) use broad::grid::{Catalog, Grid};
pub(crate) use broad::paged_catalog::PagedCatalog;
pub(crate) use dynamic::crowd::{Crowd, Member};
pub(crate) use dynamic::mover::Movers;
pub use dynamic::mover::{Mover, OnCrush};
pub use dynamic::path::{Path, Repeat};
pub use dynamic::trigger::Trigger;
pub use level::Level;
pub use level::blocks::Blocks;
pub use level::blocks::ascii::AsciiMap;
pub(crate) use level::blocks::chunk::CellRange;
pub use level::mesh::{Convex, Mesh};
pub use level::object::Object;
pub use level::terrain::Terrain;
pub use level::terrain::node::{NodeId, TerrainNode};
pub use level::zone::{Zone, ZoneKind};
pub(crate) use query::cache::{CachedLevel, SolidCache};
pub(crate) use query::combined::{Both, CastOn, Except};
pub use query::geometry::{Geometry, Traction};
pub(crate) use query::kept::{KeptSolids, SpareCaches};
pub use query::layers::{CollisionFilter, Layers};
pub use query::motion::{Motion, Track};
pub use query::revision::Revision;
pub(crate) use query::scene::{MAX_PASSING, Scene};
pub use shape::aabb::{Aabb, Frustum};
pub use shape::hit::Hit;
pub use shape::placement::Placement;
pub(crate) use shape::separation::Push;
pub use shape::separation::SKIN;
pub use shape::solid::{ExternalId, Owner, Solid, SurfaceId};
pub(crate) use shape::solid::{Passage, SolidFilter};
pub(crate) use shape::triangle::Triangle;

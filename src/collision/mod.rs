//! Boxes, sweeps and levels. Nothing here knows of animation.
//!
//! World space is in metres with Y up, and in `f64`: an `f32` cannot hold one tick's travel
//! ten kilometres from the origin.

mod aabb;
mod ascii;
mod blocks;
mod chunk;
mod geometry;
mod level;
mod separation;
mod solid;

pub use aabb::Aabb;
pub use ascii::AsciiMap;
pub use blocks::Blocks;
pub use geometry::{Geometry, Hit};
pub use level::Level;
pub use separation::SKIN;
pub use solid::{Solid, SurfaceId};

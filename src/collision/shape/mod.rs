//! Boxes and convex solids, and the exact tests between them.

pub(crate) mod aabb;
mod axes;
pub(crate) mod hit;
pub(crate) mod placement;
pub(crate) mod ray;
pub(crate) mod separation;
pub(crate) mod solid;
pub(crate) mod triangle;

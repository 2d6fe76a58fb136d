//! Geometry as snapshots hold it. What is read back is checked like any other input.

mod blocks;
mod fittings;
mod level;
mod objects;
mod terrain;

pub(crate) use fittings::{SavedMover, SavedTrigger};
pub(crate) use objects::Meshes;

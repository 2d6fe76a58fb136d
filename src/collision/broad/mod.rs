//! The broad phase: finds what is near a region.

pub(crate) mod boxes;
pub(crate) mod bvh;
mod cell_table;
pub(crate) mod cells;
pub(crate) mod grid;
pub(crate) mod paged_catalog;

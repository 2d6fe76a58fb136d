//! The broad phase: finds what is near a region.

pub(crate) mod boxes;
pub(crate) mod bvh;
pub(crate) mod catalog;
pub(crate) mod grid;

//! Geometry to and from its snapshot format. What is read back is checked like any other input.

mod blocks;
mod level;
mod movers;
mod objects;
mod terrain;
mod triggers;
mod zones;

pub(crate) use objects::MeshTable;

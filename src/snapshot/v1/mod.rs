//! Version 1, which the first release wrote. It is frozen: change nothing here but the migration.
//!
//! Fields whose names begin with `_` are of no more use, and the migration drops them. Structs that
//! version 2 has kept have `Serialize`, by which they go on to version 3.

pub(super) mod animation;
pub(super) mod character;
mod migrate;
pub(super) mod values;
pub(super) mod world;

pub(super) use character::{Body, Character};
pub(super) use world::World;

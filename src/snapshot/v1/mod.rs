//! Version 1, which the first release wrote. It is frozen: change nothing here but the migration.
//!
//! Public types such as `Event` and `Contact` appear as they are, since their `serde` forms are part
//! of the API. Fields whose names begin with `_` are of no more use, and the migration drops them.
//! Structs that version 2 has kept are written too, and so have `Serialize`.

pub(super) mod animation;
pub(super) mod character;
pub(super) mod level;
mod migrate;
pub(super) mod world;

pub(super) use character::{Body, Character};
pub(super) use world::World;

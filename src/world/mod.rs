//! Many characters in one level, the tick that moves them, and snapshots.
//!
//! Points, motions and radii are in metres, and `dt` in seconds.

mod borrowed;
mod callback;
mod dynamic;
mod fixed_step;
mod hitbox_index;
mod queries;
mod saved;
mod snapshot;
mod state;
mod swing;
mod tick;

pub use callback::{EventContext, WorldCallback};
pub use fixed_step::FixedStep;
pub use queries::{BoneHit, Impact, Targets};
pub use snapshot::Snapshot;
pub use state::World;
pub use swing::Blade;

pub use crate::ids::CharacterId;

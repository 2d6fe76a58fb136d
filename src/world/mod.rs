//! Many characters in one level, the tick that moves them, and snapshots.
//!
//! Points, motions and radii are in metres, and `dt` in seconds.

mod callback;
mod crowding;
mod fittings;
mod fixed_step;
mod hits;
mod moving;
#[cfg(feature = "rayon")]
mod parallel;
mod saved;
mod snapshot;
mod state;
mod tick;
mod triggers;
mod turn;
mod workers;

pub use callback::WorldCallback;
pub use fixed_step::FixedStep;
pub use hits::{BoneHit, Impact, Targets};
pub use snapshot::Snapshot;
pub use state::World;

pub use crate::ids::CharacterId;

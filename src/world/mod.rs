//! Many characters in one level, the tick that moves them, and snapshots.
//!
//! Points, motions and radii are in metres, and `dt` in seconds.

mod callback;
mod fixed_step;
mod history;
mod hitbox_index;
mod queries;
mod snapshot;
mod solo;
mod state;
mod swing;
mod tick;

pub use crate::base::slots::CharacterId;
pub use crate::character::Blade;
pub use callback::{EventContext, WorldCallback};
pub use fixed_step::FixedStep;
pub use history::{History, Past};
pub use queries::{BoneHit, Impact, Targets};
pub use snapshot::Snapshot;
pub(crate) use snapshot::check_same_ids;
pub(crate) use solo::{Solo, Surroundings};
pub use state::World;
pub use tick::options::Tick;
pub(crate) use tick::triggers::Triggers;

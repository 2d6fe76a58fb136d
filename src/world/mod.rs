//! Many characters in one level, and the tick that moves them.

mod callback;
mod crowding;
mod fittings;
mod fixed_step;
mod hits;
mod moving;
#[cfg(feature = "rayon")]
mod parallel;
mod state;
mod tick;
mod triggers;
mod turn;
mod workers;

pub use callback::WorldCallback;
pub use fixed_step::FixedStep;
pub use hits::{BoneHit, Impact, Targets};
pub use state::World;

pub use crate::ids::CharacterId;

//! Many characters in one level, and the tick that moves them.

mod callback;
mod fixed_step;
mod state;
mod tick;

pub use callback::WorldCallback;
pub use fixed_step::FixedStep;
pub use state::{CharacterId, World};

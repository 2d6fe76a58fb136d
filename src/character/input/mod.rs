//! What a game tells a character: by calls, or as data.

mod controls;
pub(super) mod held;
mod move_controls;
pub(super) mod order;
pub(super) mod tick_input;

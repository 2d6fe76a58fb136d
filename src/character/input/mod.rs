//! What a game tells a character: by calls, or as data.

pub(super) mod command;
mod controls;
pub(super) mod tick_input;
pub(crate) mod wishes;

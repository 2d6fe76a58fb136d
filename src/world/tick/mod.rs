//! The tick. What each character does in it is in [`job`].

pub(super) mod crowding;
mod external;
mod job;
mod mover_pass;
pub(super) mod options;
mod platforms;
pub(super) mod run;
mod threads;
pub(super) mod triggers;

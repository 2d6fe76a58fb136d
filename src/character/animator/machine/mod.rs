//! A state machine as data: it extends the built-in locomotion, or replaces it.

pub(crate) mod chart;
mod condition;
pub(crate) mod ids;
mod run;
pub(crate) mod state;

//! A state machine as data: it extends the built-in locomotion, or replaces it.

pub(crate) mod chart;
pub(crate) mod condition;
mod run;

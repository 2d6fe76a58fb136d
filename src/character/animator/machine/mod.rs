//! A state machine as data: it extends the built-in locomotion, or replaces it.

pub(crate) mod condition;
pub(crate) mod graph;
mod run;

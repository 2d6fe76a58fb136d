//! A state machine as data: it extends the built-in locomotion, or replaces it.

mod chart;
mod condition;
mod run;
mod settings;

pub(super) use chart::Chart;
pub use chart::{ParameterId, StateId};
pub(super) use run::Machine;
pub use settings::{ParameterSettings, StateSettings, TransitionSettings};

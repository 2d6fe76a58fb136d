//! Expectations, and how a run is held to them.

pub(crate) mod continuity;
pub(crate) mod cores;
pub(crate) mod expect;
pub(crate) mod invariants;
pub(crate) mod judge;
mod obstacle;
pub(crate) mod probe;
pub(crate) mod report;
pub(crate) mod schedule;
pub(crate) mod side_view;
pub(crate) mod stops;
mod untested;
mod validate;

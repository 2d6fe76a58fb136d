//! Expectations, and how a run is held to them.

pub(crate) mod continuity;
pub(crate) mod expect;
pub(crate) mod invariants;
pub(crate) mod judge;
mod looks;
mod obstacle;
pub(crate) mod reach;
pub(crate) mod report;
pub(crate) mod schedule;
pub(crate) mod stops;
mod validate;

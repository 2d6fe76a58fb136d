//! Sweeps, ray casts and overlap tests against many solids.

pub(crate) mod cache;
pub(crate) mod combined;
pub(crate) mod geometry;
pub(super) mod kept;
pub(crate) mod layers;
pub(crate) mod motion;
pub(super) mod revision;
pub(super) mod scene;

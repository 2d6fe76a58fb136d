//! What moves or detects movement: movers, triggers and the crowd.

pub(crate) mod crowd;
pub(crate) mod mover;
pub(crate) mod path;
pub(crate) mod trigger;

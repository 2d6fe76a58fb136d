//! The animation controller: what plays, for how long, and the events that it sends.

pub(crate) mod controller;
pub(crate) mod cues;
pub(crate) mod event;
pub(crate) mod instance;
pub(crate) mod mirror;
pub(crate) mod play;
pub(crate) mod seam;
pub(crate) mod update;
pub(crate) mod windows;

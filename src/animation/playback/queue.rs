//! What each layer owes its owner, and what waits to play on it.

use super::play::{Play, PlayId};
use super::transition::Transition;

/// What a layer owes, and what waits for it.
#[derive(Clone, Debug, Default)]
pub(crate) struct LayerQueue {
    /// The newest playback is a one-shot whose end event has not been queued.
    pub owes_end_event: bool,
    /// Seconds in which that one-shot then fades out, if it does.
    pub fade_out: Option<f64>,
    /// Waits for the newest playback to play out.
    pub queued: Option<Box<(PlayId, Play, Transition)>>,
}

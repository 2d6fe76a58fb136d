//! How a controller calls its owner back.

use serde::{Deserialize, Serialize};

use super::{AnimationController, ClipId, PlayId};

/// What a controller tells its owner. Every one-shot ends with exactly one of these.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AnimationEvent {
    /// A one-shot played to its end.
    #[non_exhaustive]
    Finished {
        /// The clip.
        clip: ClipId,
        /// What `play` returned for it.
        play: PlayId,
    },
    /// A one-shot was replaced before its end.
    #[non_exhaustive]
    Interrupted {
        /// The clip.
        clip: ClipId,
        /// What `play` returned for it.
        play: PlayId,
    },
}

/// The owner of an [`AnimationController`], for the length of one
/// [`update`](AnimationController::update).
///
/// A closure with these arguments is one, and `()` is one that ignores everything.
pub trait AnimationControllerCallback {
    /// Called at the moment of the event: a clip that is started here gets the rest of the
    /// update's time.
    fn on_event(&mut self, controller: &mut AnimationController, event: AnimationEvent);
}

impl<F: FnMut(&mut AnimationController, AnimationEvent)> AnimationControllerCallback for F {
    fn on_event(&mut self, controller: &mut AnimationController, event: AnimationEvent) {
        self(controller, event);
    }
}

impl AnimationControllerCallback for () {
    fn on_event(&mut self, _: &mut AnimationController, _: AnimationEvent) {}
}

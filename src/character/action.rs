//! A clip that the game plays in place of locomotion.

use crate::animation::{ClipId, Play, Transition};

/// A clip that a character plays in place of locomotion. A [`ClipId`] converts to a one-shot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Action {
    pub(super) play: Play,
    pub(super) transition: Option<Transition>,
    pub(super) locks_movement: Option<bool>,
    pub(super) forced: bool,
}

impl Action {
    /// An action that blends in quickly, and leaves the character free to move unless its
    /// character file says otherwise.
    pub fn new(play: impl Into<Play>) -> Self {
        Self { play: play.into(), transition: None, locks_movement: None, forced: false }
    }

    /// How it comes in.
    pub fn transition(self, transition: Transition) -> Self {
        Self { transition: Some(transition), ..self }
    }

    /// Whether the character ignores its wished velocity and jumps while this plays.
    pub fn locks_movement(self, locks: bool) -> Self {
        Self { locks_movement: Some(locks), ..self }
    }

    /// Plays it even under a roof that it does not fit.
    pub fn forced(self) -> Self {
        Self { forced: true, ..self }
    }
}

impl From<Play> for Action {
    fn from(play: Play) -> Self {
        Self::new(play)
    }
}

impl From<ClipId> for Action {
    fn from(clip: ClipId) -> Self {
        Self::new(clip)
    }
}

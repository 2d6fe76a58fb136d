//! A clip that the game plays in place of locomotion.

use crate::animation::{ClipId, Play, PlayId, Transition};

/// A clip that a character plays in place of locomotion. A [`ClipId`] converts to a one-shot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Action {
    pub(crate) play: Play,
    pub(crate) transition: Option<Transition>,
    pub(crate) locks_movement: Option<bool>,
    pub(crate) forced: bool,
}

impl Action {
    /// An action that blends in quickly. It leaves the character free to move, unless it has root
    /// motion or the character file says otherwise.
    pub fn new(play: impl Into<Play>) -> Self {
        Self { play: play.into(), transition: None, locks_movement: None, forced: false }
    }

    /// How it comes in.
    pub fn transition(self, transition: Transition) -> Self {
        Self { transition: Some(transition), ..self }
    }

    /// Whether the character ignores its wished velocity and jumps while this plays on the base
    /// layer.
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

/// What has the base layer in place of locomotion.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RunningAction {
    pub id: PlayId,
    /// `None` for a blend space.
    pub clip: Option<ClipId>,
    pub locks_movement: bool,
    pub forced: bool,
    pub holds: bool,
    /// It loops, so any root motion in it is the way that the character travels.
    pub is_gait: bool,
}

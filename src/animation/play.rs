//! What to play, and how to get there.

use serde::{Deserialize, Serialize};

use super::ClipId;
use crate::{Result, check};

/// Identifies one call of `play` on one controller, so that two plays of a clip can be told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayId(pub(super) u64);

/// A clip and how it runs. A bare [`ClipId`] converts to [`Play::once`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Play {
    pub(crate) clip: ClipId,
    pub(crate) looping: bool,
    pub(super) speed: f64,
    pub(super) start: Option<f64>,
}

impl Play {
    /// A one-shot: it plays to its end, holds that frame, and calls the owner back.
    pub fn once(clip: ClipId) -> Self {
        Self { clip, looping: false, speed: 1.0, start: None }
    }

    /// A clip that repeats until another replaces it.
    pub fn looped(clip: ClipId) -> Self {
        Self { looping: true, ..Self::once(clip) }
    }

    /// Seconds of clip for each second of time. A negative speed runs backward, from the end.
    pub fn speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// Starts this many seconds after the clip's first key.
    pub fn starting_at(self, seconds: f64) -> Self {
        Self { start: Some(seconds), ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        check_speed(self.speed)?;
        check::seconds("start time", self.start.unwrap_or(0.0)).map(drop)
    }
}

impl From<ClipId> for Play {
    fn from(clip: ClipId) -> Self {
        Self::once(clip)
    }
}

pub(super) fn check_speed(speed: f64) -> Result<f64> {
    check::in_range("playback speed", speed, -1e6..=1e6)
}

/// How the pose gets from what is showing to a new clip.
/// Any transition may interrupt any other, and the pose does not jump.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Transition {
    pub(super) seconds: f64,
    pub(super) freezes: bool,
    pub(super) waits: bool,
}

impl Transition {
    /// The new clip shows at once.
    pub const CUT: Self = Self::blend(0.0);

    /// Both clips keep running while the weight crosses over, linearly.
    pub const fn blend(seconds: f64) -> Self {
        Self { seconds, freezes: false, waits: false }
    }

    /// The outgoing pose is held, and blends into the new clip's first frame.
    /// Only then does the new clip start.
    pub const fn freeze_and_blend(seconds: f64) -> Self {
        Self { seconds, freezes: true, waits: false }
    }

    /// Lets the outgoing clip play out first (a loop, to the end of its cycle), so that a freeze
    /// holds its last frame.
    pub const fn after_end(self) -> Self {
        Self { waits: true, ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        check::seconds("transition time", self.seconds).map(drop)
    }
}

//! What to play.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::animation::blending::blend_space::check_position;
use crate::animation::{BlendSpaceId, ClipId, LayerId, RootMotion};
use crate::base::check;

/// Identifies one call of `play` on one controller, so that two plays of a clip can be told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayId(pub(super) u64);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Source {
    Clip(ClipId),
    Space(BlendSpaceId),
    /// What is under its layer shows through.
    Nothing,
}

/// A clip or a blend space, and how it runs. A bare [`ClipId`] converts to [`Play::once`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Play {
    pub(crate) source: Source,
    pub(crate) looping: bool,
    pub(crate) layer: LayerId,
    pub(crate) holds: bool,
    pub(crate) root_motion: Option<RootMotion>,
    pub(crate) speed: f64,
    pub(crate) start: Option<f64>,
    pub(crate) position: Vec2,
}

impl Play {
    pub(super) fn of(source: Source, looping: bool) -> Self {
        Self {
            source,
            looping,
            layer: LayerId::BASE,
            holds: false,
            root_motion: None,
            speed: 1.0,
            start: None,
            position: Vec2::ZERO,
        }
    }

    /// A one-shot: it plays to its end, and calls the owner back. On the base layer it then holds
    /// that frame; on any other it fades out as it faded in.
    pub fn once(clip: ClipId) -> Self {
        Self::of(Source::Clip(clip), false)
    }

    /// A clip that repeats until another replaces it.
    pub fn looped(clip: ClipId) -> Self {
        Self::of(Source::Clip(clip), true)
    }

    /// A blend space, which repeats. It starts at `position`, whose Y a line ignores. If it
    /// follows another, it keeps that one's footing.
    pub fn blend_space(space: BlendSpaceId, position: impl Into<Vec2>) -> Self {
        Self { position: position.into(), ..Self::of(Source::Space(space), true) }
    }

    /// Seconds of clip for each second of time. A negative speed runs backward, from the end.
    pub fn speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// Starts this many seconds after the clip's first key; a blend space, this many cycles in.
    pub fn starting_at(self, seconds: f64) -> Self {
        Self { start: Some(seconds), ..self }
    }

    /// Plays it on a layer other than the base.
    pub fn on(self, layer: LayerId) -> Self {
        Self { layer, ..self }
    }

    /// A one-shot stays on its last frame, where a layer would fade it out or a character would
    /// return to locomotion.
    pub fn holding(self) -> Self {
        Self { holds: true, ..self }
    }

    /// What becomes of its travel, in place of what [the rig says](crate::animation::Rig::set_root_motion).
    pub fn root_motion(self, how: RootMotion) -> Self {
        Self { root_motion: Some(how), ..self }
    }

    pub(crate) fn clip(&self) -> Option<ClipId> {
        match self.source {
            Source::Clip(clip) => Some(clip),
            Source::Space(_) | Source::Nothing => None,
        }
    }

    pub(crate) fn at(self, position: Vec2) -> Self {
        Self { position, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_speed(self.speed)?;
        check_position(self.position)?;
        check::seconds("start time", self.start.unwrap_or(0.0)).map(drop)
    }
}

impl From<ClipId> for Play {
    fn from(clip: ClipId) -> Self {
        Self::once(clip)
    }
}

pub(crate) fn check_speed(speed: f64) -> Result<f64> {
    check::in_range("speed", speed, -1e6..=1e6)
}

//! What to play, and how the pose gets to it from what is showing.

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

/// The pace of a [`Transition`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Easing {
    /// Even.
    #[default]
    Linear,
    /// It starts slowly.
    In,
    /// It ends slowly.
    Out,
    /// It starts and ends slowly.
    InOut,
}

impl Easing {
    /// The share of the way after a share of the time.
    pub(crate) fn at(self, share: f64) -> f64 {
        match self {
            Self::Linear => share,
            Self::In => share * share,
            Self::Out => share * (2.0 - share),
            Self::InOut => share * share * (3.0 - 2.0 * share),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Style {
    #[default]
    Blend,
    FreezeAndBlend,
    Inertial,
}

/// How the pose gets from what is showing to a new clip.
/// Any transition may interrupt any other, and the pose does not jump.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Transition {
    pub(crate) seconds: f64,
    pub(crate) style: Style,
    pub(crate) easing: Easing,
    pub(crate) waits: bool,
}

impl Transition {
    /// The new clip shows at once.
    pub const CUT: Self = Self::blend(0.0);

    pub(crate) const fn new(style: Style, seconds: f64) -> Self {
        Self { seconds, style, easing: Easing::Linear, waits: false }
    }

    /// Both clips keep running while the weight crosses over.
    pub const fn blend(seconds: f64) -> Self {
        Self::new(Style::Blend, seconds)
    }

    /// The outgoing pose is held, and blends into the new clip's first frame.
    /// Only then does the new clip start.
    pub const fn freeze_and_blend(seconds: f64) -> Self {
        Self::new(Style::FreezeAndBlend, seconds)
    }

    /// Only the new clip runs. Each joint starts where it is and as fast as it was going, and the
    /// difference dies away. This holds with any easing.
    pub const fn inertial(seconds: f64) -> Self {
        Self::new(Style::Inertial, seconds)
    }

    /// Changes its pace, which is otherwise even.
    pub const fn eased(self, easing: Easing) -> Self {
        Self { easing, ..self }
    }

    /// Lets the outgoing clip play out first (a loop, to the end of its cycle), so that a freeze
    /// holds its last frame.
    pub const fn after_end(self) -> Self {
        Self { waits: true, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::seconds("transition time", self.seconds).map(drop)
    }
}

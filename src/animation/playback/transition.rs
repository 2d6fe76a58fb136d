//! How the pose gets from what is showing to a new clip.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::base::check;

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
    pub(super) waits: bool,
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

//! Moves and stances as a character file writes them.

use serde::{Deserialize, Serialize};

/// A built-in move. A humanoid that lacks its clips borrows Surefoot's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Move {
    /// See [`Ladder`](crate::moves::Ladder). It needs no listing.
    Ladder,
    /// See [`Mantle`](crate::moves::Mantle).
    Mantle,
    /// See [`Swim`](crate::moves::Swim). It can mantle out of the water, and needs no listing.
    Swim,
    /// See [`Slide`](crate::moves::Slide).
    Slide,
    /// See [`Dash`](crate::moves::Dash).
    Dash,
    /// See [`WallSlide`](crate::moves::WallSlide).
    WallSlide,
    /// See [`WallJump`](crate::moves::WallJump). It slides down walls too.
    WallJump,
    /// See [`CrouchJump`](crate::moves::CrouchJump).
    CrouchJump,
    /// The [prone](crate::Stance::Prone) stance.
    Prone,
}

/// A stance of a game's own, such as a sneak or a guard.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StanceSettings {
    /// Of its core, in metres. Default: that of its tallest clip.
    pub height: Option<f64>,
    /// Of its core, in metres. Default: that of the standing one.
    pub width: Option<f64>,
    /// The name of its still clip. With no clips at all, it shows those of the crouch.
    pub idle: Option<String>,
    /// The names of its gaits.
    pub gaits: Vec<String>,
}

//! The built-in [modes](crate::body::Mode) and [abilities](crate::body::Ability). They use nothing
//! that a game's own cannot, and so also serve as examples.
//!
//! A character gets them from its [settings](crate::character::CharacterSettings::moves). A bare body
//! takes them in a list. Lengths and speeds are those of a body 1.8 m tall, and scale with its height.
//!
//! ```
//! use surefoot::body::{Body, BodySettings, Moves};
//! use surefoot::moves::{Dash, Mantle};
//!
//! let mut dash = Dash::default();
//! dash.speed = 20.0;
//! let mut body = Body::new(BodySettings::default(), [0.0, 0.0, 0.0])?;
//! body.set_moves(&Moves::default().with_mode(Mantle::default())?.with_mode(dash)?);
//! body.press("dash", [0.0; 3])?;
//! # Ok::<(), surefoot::Error>(())
//! ```

mod air_jump;
mod climb_over;
mod crouch_jump;
mod dash;
mod ladder;
mod ledge;
mod ledge_hang;
mod mantle;
mod measures;
mod slide;
mod swim;
mod wall;

use serde::{Deserialize, Serialize};

pub use air_jump::AirJump;
pub use crouch_jump::CrouchJump;
pub use dash::Dash;
pub use ladder::Ladder;
pub use ledge_hang::LedgeHang;
pub use mantle::Mantle;
pub use slide::Slide;
pub use swim::Swim;
pub(crate) use swim::{DIVER, DRAUGHT};
pub use wall::{WallJump, WallSlide};

/// A built-in move. A humanoid that lacks its clips borrows Surefoot's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Move {
    /// See [`Ladder`]. It needs no listing.
    Ladder,
    /// See [`Mantle`].
    Mantle,
    /// See [`Swim`]. It can mantle out of the water, and needs no listing.
    Swim,
    /// See [`Slide`].
    Slide,
    /// See [`Dash`].
    Dash,
    /// See [`WallSlide`].
    WallSlide,
    /// See [`WallJump`]. It slides down walls too.
    WallJump,
    /// See [`CrouchJump`].
    CrouchJump,
    /// The [prone](crate::Stance::Prone) stance.
    Prone,
    /// See [`LedgeHang`].
    LedgeHang,
}

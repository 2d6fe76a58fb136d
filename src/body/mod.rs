//! The solver: moves a box through a [`Geometry`](crate::collision::Geometry). It knows nothing of
//! animation, so it works alone, with any box. Positions are in metres, in the world.
//!
//! ```
//! use surefoot::body::{Body, BodyInput, BodySettings};
//! use surefoot::collision::Blocks;
//!
//! let mut blocks = Blocks::new(0.25)?;
//! blocks.fill([-4.0, -1.0, -4.0], [4.0, 0.0, 4.0])?;
//! blocks.fill([-4.0, 0.0, 2.0], [4.0, 3.0, 3.0])?;
//!
//! let mut body = Body::new(BodySettings::default(), [0.0, 0.0, 0.0])?;
//! for _ in 0..120 {
//!     body.step(&blocks, &BodyInput::moving([0.0, 3.0]), 1.0 / 60.0)?;
//! }
//! assert!(body.is_grounded() && body.wall().is_some());
//! # Ok::<(), surefoot::Error>(())
//! ```

mod escape;
mod event;
mod hang;
mod input;
mod limbs;
mod outline;
mod passes;
mod saved;
mod settings;
mod shove;
mod squeeze;
mod state;
mod survey;
mod vertical;
mod walk;
mod walker;

pub use event::{BodyEvent, BodyEvents};
pub use input::BodyInput;
pub(crate) use outline::DIRECTIONS;
pub use outline::Outline;
pub(crate) use settings::scale_for;
pub use settings::{BodySettings, Core, Stance};
pub(crate) use shove::{Footing, Resisted, Shove};
pub use state::Body;
pub use walker::Contact;

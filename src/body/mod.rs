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

pub(crate) mod added;
mod contact;
pub(crate) mod context;
mod event;
mod input;
pub(crate) mod limbs;
pub(crate) mod mode;
pub(crate) mod modes;
pub(crate) mod motor;
mod offers;
mod settings;
pub(crate) mod sleep;
mod state;
mod step;
mod touch;

pub use added::Moves;
pub use contact::Contact;
pub use context::pose::{Effector, ModePose};
pub use context::{Button, Memory, Step};
pub use event::{BodyEvent, BodyEvents, Name};
pub use input::BodyInput;
pub(crate) use limbs::outline::DIRECTIONS;
pub use limbs::outline::Outline;
pub use mode::{Ability, Mode};
pub(crate) use motor::Motor;
pub(crate) use motor::push::{Checkpoint, PushBlocked, PushRequest};
pub(crate) use offers::AirTrick;
pub use offers::{Attempt, Offers, Trick};
pub(crate) use settings::scale_for;
pub use settings::{BodySettings, Core, Stance};
pub use state::Body;
pub(crate) use state::SpareMoves;
pub use touch::Touch;

//! Joins an animation controller to a body: the pose box, the feet and locomotion.
//!
//! A [`CharacterDef`] is a rig with all that was measured from it. A [`Character`] is one of them
//! in a [`World`](crate::world::World). Positions are in metres, in the world.

pub(crate) mod aim;
pub(crate) mod animator;
pub(crate) mod crushes;
pub(crate) mod def;
pub(crate) mod drawn;
mod event;
mod event_queue;
pub(crate) mod feet;
pub(crate) mod figure;
pub(crate) mod input;
mod layer_fit;
mod overlaps;
mod pose;
mod proxy;
mod state;
mod tick;

pub use animator::action::Action;
pub use animator::machine::ids::{ParameterId, StateId};
pub(crate) use animator::warp::RootStep;
pub use animator::warp::Warp;
pub(crate) use crushes::Crushes;
pub use def::CharacterDef;
pub(crate) use def::file::Model;
pub use def::file::layers::{BlendSpaceSettings, LayerSettings};
pub use def::file::machine::{ParameterSettings, StateSettings, TransitionSettings};
pub use def::file::moves::{Move, StanceSettings};
pub use def::file::settings::{CharacterSettings, ClipSettings};
pub use def::guess::Guess;
pub use def::roles::Role;
pub use drawn::DrawTransform;
pub use event::{Event, EventKind};
pub(crate) use event_queue::EventQueue;
pub use feet::policy::FeetPolicy;
pub(crate) use figure::Measured;
pub use input::command::Command;
pub use input::tick_input::TickInput;
pub(crate) use overlaps::TriggerOverlaps;
pub use proxy::Proxy;
pub use state::Character;

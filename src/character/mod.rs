//! Joins an animation controller to a body: the pose box, the feet and locomotion.
//!
//! A [`CharacterDef`] is a rig with all that was measured from it. A [`Character`] is one of them
//! in a [`World`](crate::world::World). Positions are in metres, in the world.

mod aim;
mod animator;
mod crushes;
mod def;
mod drawn;
mod event;
mod event_queue;
mod feet;
mod figure;
mod hitboxes;
mod input;
mod layer_fit;
mod overlaps;
mod previous;
mod proxy;
mod saved;
mod state;

pub use animator::action::Action;
pub use animator::machine::ids::{ParameterId, StateId};
pub(crate) use animator::root_motion::RootStep;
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
pub(crate) use feet::context::FeetContext;
pub use feet::policy::FeetPolicy;
pub(crate) use figure::Measured;
pub(crate) use input::order::Order;
pub(crate) use input::tick_input::FADE;
pub use input::tick_input::TickInput;
pub(crate) use layer_fit::LayerFit;
pub(crate) use overlaps::TriggerOverlaps;
pub use proxy::Proxy;
pub use state::Character;

//! Joins an animation controller to a body: the pose box, the feet and locomotion.
//!
//! A [`CharacterDef`] is a rig with all that was measured from it. A [`Character`] is one of them
//! in a [`World`](crate::world::World). Positions are in metres, in the world.

pub(crate) mod aim;
pub(crate) mod animator;
pub(crate) mod def;
pub(crate) mod drawn;
mod event;
pub(crate) mod gear;
pub(crate) mod input;
mod layer_fit;
pub(crate) mod matching;
pub(crate) mod overlaps;
mod pose;
pub(crate) mod posture;
mod proxy;
mod remote;
mod sleep;
mod state;
mod tick;
mod turning_room;
mod view;

pub use crate::moves::Move;
pub use animator::action::Action;
pub use animator::machine::condition::{ParameterId, StateId};
pub(crate) use animator::warp::RootStep;
pub use animator::warp::Warp;
pub use def::CharacterDef;
pub(crate) use def::file::Model;
pub use def::file::parts::{
    BlendSpaceSettings, LayerSettings, ParameterSettings, StanceSettings, StateSettings,
    TransitionSettings,
};
pub use def::file::settings::{CharacterSettings, ClipSettings};
pub use def::guess::Guess;
pub use def::measure::FeetPolicy;
pub use def::roles::Role;
pub use drawn::feet::Footprint;
pub use drawn::transform::DrawTransform;
pub(crate) use event::EventQueue;
pub use event::{Event, EventKind};
pub use gear::{Blade, HandTarget, Load, Strike};
pub use input::command::Command;
pub use input::tick_input::TickInput;
#[doc(hidden)]
pub use matching::SearchProbe;
pub use matching::{Coverage, PlayingTake, Takes};
pub(crate) use overlaps::{Crushes, TriggerOverlaps};
pub(crate) use posture::Measured;
pub use proxy::Proxy;
pub use state::Character;
pub use view::View;

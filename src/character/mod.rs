//! Joins an animation controller to a body: the pose box, the feet and locomotion.
//!
//! A [`CharacterDef`] is a rig with all that was measured from it. A [`Character`] is one of them
//! in a [`World`](crate::world::World). Positions are in metres, in the world.

mod action;
mod bones;
mod borrow;
mod definition;
mod drag;
mod drawn;
mod event;
mod feet;
mod file;
mod foothold;
mod gaits;
mod hints;
mod identity;
mod locomotion;
mod machine;
mod measure;
mod pinches;
mod posture;
mod rigging;
mod roles;
mod saved;
mod settings;
mod silhouette;
mod sources;
mod state;
mod tick;

pub use action::Action;
pub use definition::CharacterDef;
pub use drawn::DrawTransform;
pub use event::{Event, EventKind};
pub use feet::FeetPolicy;
pub(crate) use file::Model;
pub(crate) use identity::Casting;
pub use machine::{ParameterId, ParameterSettings, StateId, StateSettings, TransitionSettings};
pub use rigging::{BlendSpaceSettings, LayerSettings};
pub use roles::Role;
pub(crate) use saved::SavedCharacter;
pub use settings::{CharacterSettings, ClipSettings};
pub use state::Character;
pub(crate) use tick::Measured;

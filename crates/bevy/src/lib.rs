#![doc = include_str!("../README.md")]

mod assets;
#[cfg(feature = "avian")]
mod avian;
mod callback;
mod character;
mod convert;
mod disabled;
mod follower;
#[cfg(feature = "ggrs")]
mod ggrs;
#[cfg(feature = "gizmos")]
mod gizmos;
mod joints;
mod level;
mod meshes;
mod mover;
mod pace;
mod placed;
mod plugin;
mod ride;
mod saved;
mod serial;
mod simulation;
mod surface;
mod tick;
mod timeline;
mod zone;

use bevy::prelude::*;
pub use surefoot;

pub use self::assets::{CharacterAsset, LevelAsset};
#[cfg(feature = "avian")]
pub use self::avian::{CharacterProxy, ProxyOf, SurefootAvianPlugin, collider_of};
pub use self::callback::AnimationCallback;
pub use self::character::{Character, CharacterEvent, CharacterInput, CharacterMoves};
pub use self::follower::{Follower, Navigators};
#[cfg(feature = "ggrs")]
pub use self::ggrs::SurefootGgrsPlugin;
#[cfg(feature = "gizmos")]
pub use self::gizmos::{SurefootGizmos, SurefootGizmosPlugin};
pub use self::level::LevelGeometry;
pub use self::mover::Mover;
pub use self::plugin::{SurefootPlugin, SurefootSystems};
pub use self::saved::{Respawned, SavedSimulation};
pub use self::simulation::Simulation;
pub use self::surface::LevelSurface;
pub use self::zone::LevelZone;

/// What most games use.
pub mod prelude {
    pub use crate::{
        AnimationCallback, Character, CharacterEvent, CharacterInput, CharacterMoves, Follower,
        LevelGeometry, LevelSurface, LevelZone, MANNEQUIN, Mover, Simulation, SurefootPlugin,
        SurefootSystems,
    };
}

/// The asset path of the built-in mannequin, as a [`CharacterAsset`] or as a glTF.
pub const MANNEQUIN: &str = "embedded://surefoot/mannequin.glb";

/// A mistake in a component is logged, and the game goes on.
fn report<T>(entity: Entity, result: surefoot::Result<T>) -> Option<T> {
    result.inspect_err(|error| error!("{entity}: {error}")).ok()
}

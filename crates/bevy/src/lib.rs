#![doc = include_str!("../README.md")]

mod assets;
#[cfg(feature = "avian")]
mod avian;
mod character;
mod convert;
mod disabled;
#[cfg(feature = "ggrs")]
mod ggrs;
#[cfg(feature = "gizmos")]
mod gizmos;
mod level;
mod plugin;
mod ride;
mod saved;
mod serial;
mod simulation;
mod tick;

use bevy::prelude::*;
pub use surefoot;

pub use self::assets::{CharacterAsset, LevelAsset};
#[cfg(feature = "avian")]
pub use self::avian::{CharacterProxy, ProxyOf, SurefootAvianPlugin, collider_of};
pub use self::character::callback::AnimationCallback;
pub use self::character::follower::{Follower, Navigators};
pub use self::character::{Character, CharacterEvent, CharacterInput, CharacterMoves};
#[cfg(feature = "ggrs")]
pub use self::ggrs::SurefootGgrsPlugin;
#[cfg(feature = "gizmos")]
pub use self::gizmos::{SurefootGizmos, SurefootGizmosPlugin};
pub use self::level::LevelGeometry;
pub use self::level::mover::Mover;
pub use self::level::surface::LevelSurface;
pub use self::level::zone::LevelZone;
pub use self::plugin::{SurefootPlugin, SurefootSystems};
pub use self::saved::{Respawned, SavedSimulation};
pub use self::simulation::Simulation;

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

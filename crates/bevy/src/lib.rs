#![doc = include_str!("../README.md")]

mod assets;
#[cfg(feature = "avian")]
mod avian;
mod callback;
mod character;
mod convert;
mod disabled;
mod follower;
#[cfg(feature = "gizmos")]
mod gizmos;
mod joints;
mod level;
mod meshes;
mod mover;
mod placed;
mod ride;
mod simulation;
mod surface;
mod tick;
mod timeline;
mod zone;

use std::path::{Path, PathBuf};

use bevy::asset::io::embedded::EmbeddedAssetRegistry;
use bevy::prelude::*;
pub use surefoot;

pub use self::assets::{CharacterAsset, LevelAsset};
#[cfg(feature = "avian")]
pub use self::avian::{CharacterProxy, ProxyOf, SurefootAvianPlugin, collider_of};
pub use self::callback::AnimationCallback;
pub use self::character::{Character, CharacterEvent, CharacterInput, CharacterMoves};
pub use self::follower::{Follower, Navigators};
#[cfg(feature = "gizmos")]
pub use self::gizmos::{SurefootGizmos, SurefootGizmosPlugin};
pub use self::level::LevelGeometry;
pub use self::mover::Mover;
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

/// Runs Surefoot in `FixedUpdate`. Add it after `AssetPlugin`, which `DefaultPlugins` has.
#[derive(Clone, Debug, Default)]
pub struct SurefootPlugin;

/// The plugin's systems, to order yours by.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SurefootSystems {
    /// In `FixedUpdate`: takes in what has changed, ticks, and triggers [`CharacterEvent`]s.
    /// With `SurefootAvianPlugin` it is in `FixedPostUpdate`, after Avian's step.
    Tick,
    /// After the fixed loop and before `Update`: writes transforms, between the last two ticks.
    Draw,
}

impl Plugin for SurefootPlugin {
    fn build(&self, app: &mut App) {
        let embedded = app.world().resource::<EmbeddedAssetRegistry>();
        embedded.insert_asset(
            PathBuf::new(),
            Path::new("surefoot/mannequin.glb"),
            surefoot::MANNEQUIN_GLB,
        );
        let tick = (tick::take_in(), tick::tick).chain();
        let tick = tick.run_if(not(resource_exists::<tick::TickedElsewhere>));
        let draw = (character::place, mover::place, joints::bind, joints::pose);
        app.add_plugins(assets::plugin)
            .init_resource::<Simulation>()
            .init_resource::<Navigators>()
            .init_resource::<zone::Zones>()
            .init_resource::<meshes::KeptMeshes>()
            .add_observer(character::forget)
            .add_observer(character::forget_moves)
            .add_observer(follower::stop)
            .add_observer(level::forget)
            .add_observer(joints::unbind)
            .add_systems(Last, meshes::keep.run_if(resource_exists::<Assets<Mesh>>))
            .add_systems(FixedUpdate, tick.in_set(SurefootSystems::Tick))
            .add_systems(FixedLast, mover::check_after_tick)
            .add_systems(Last, mover::measure_rides)
            .add_systems(
                RunFixedMainLoop,
                mover::record_frame.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
            )
            .add_systems(
                RunFixedMainLoop,
                draw.chain()
                    .in_set(SurefootSystems::Draw)
                    .in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
            );
    }
}

/// A mistake in a component is logged, and the game goes on.
fn report<T>(entity: Entity, result: surefoot::Result<T>) -> Option<T> {
    result.inspect_err(|error| error!("{entity}: {error}")).ok()
}

//! Characters and levels through the asset server.

mod alias;
mod drawn;
mod loader;

use std::marker::PhantomData;
use std::path::Path;

use bevy::asset::AssetTrackingSystems;
use bevy::prelude::*;
use surefoot::collision::Mesh;
use surefoot::{CharacterDef, LoadOptions};

pub use self::alias::Aliases;
use self::loader::Loader;
use crate::{Character, LevelGeometry};

/// A kind of character, from a model or a character file.
#[derive(Asset, TypePath, Clone, Debug, Deref)]
pub struct CharacterAsset(CharacterDef);

impl From<CharacterDef> for CharacterAsset {
    fn from(def: CharacterDef) -> Self {
        Self(def)
    }
}

/// All the triangles of a glTF scene, to collide with.
#[derive(Asset, TypePath, Clone, Debug, Deref)]
pub struct LevelAsset(Mesh);

impl From<Mesh> for LevelAsset {
    fn from(mesh: Mesh) -> Self {
        Self(mesh)
    }
}

pub fn plugin(app: &mut App) {
    app.add_plugins((register::<CharacterAsset>, register::<LevelAsset>))
        .add_systems(PreUpdate, drawn::reload.after(AssetTrackingSystems));
}

fn register<A: Load>(app: &mut App) {
    let asset_plugin = app.get_added_plugins::<AssetPlugin>().pop();
    let meta_check = asset_plugin.map(|plugin| plugin.meta_check.clone()).unwrap_or_default();
    let aliases = (alias::check::<A>, alias::load::<A>, alias::copy::<A>);
    app.init_asset::<A>()
        .register_asset_loader(Loader::<A>(PhantomData))
        .insert_resource(Aliases::<A>::new(meta_check))
        .add_systems(PreUpdate, aliases.chain().after(AssetTrackingSystems));
}

/// An asset that Surefoot reads.
trait Load: Asset + Clone {
    /// The component that holds its handle.
    type User: Component;

    fn used_by(user: &Self::User) -> Option<&Handle<Self>>;

    fn load(path: &Path, options: &LoadOptions) -> surefoot::Result<Self>;
}

impl Load for CharacterAsset {
    type User = Character;

    fn used_by(character: &Character) -> Option<&Handle<Self>> {
        Some(&character.0)
    }

    fn load(path: &Path, options: &LoadOptions) -> surefoot::Result<Self> {
        CharacterDef::load_with(path, options).map(Self)
    }
}

impl Load for LevelAsset {
    type User = LevelGeometry;

    fn used_by(geometry: &LevelGeometry) -> Option<&Handle<Self>> {
        if let LevelGeometry::Scene(handle) = geometry { Some(handle) } else { None }
    }

    fn load(path: &Path, options: &LoadOptions) -> surefoot::Result<Self> {
        Mesh::load_with(path, options).map(Self)
    }
}

/// The assets that have been loaded again.
pub fn reloaded<A: Asset>(events: &mut MessageReader<AssetEvent<A>>) -> Vec<AssetId<A>> {
    let id = |event: &AssetEvent<A>| {
        if let AssetEvent::Modified { id } = *event { Some(id) } else { None }
    };
    events.read().filter_map(id).collect()
}

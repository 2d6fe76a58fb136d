//! Characters and levels through the asset server.

use std::collections::HashMap;
use std::io;
use std::marker::PhantomData;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;
use surefoot::collision::Mesh;
use surefoot::{CharacterDef, LoadOptions};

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
    app.init_asset::<CharacterAsset>()
        .init_asset::<LevelAsset>()
        .register_asset_loader(Loader::<CharacterAsset>(PhantomData))
        .register_asset_loader(Loader::<LevelAsset>(PhantomData));
}

trait Load: Asset + Sized {
    fn load(path: &Path, options: &LoadOptions) -> surefoot::Result<Self>;
}

impl Load for CharacterAsset {
    fn load(path: &Path, options: &LoadOptions) -> surefoot::Result<Self> {
        CharacterDef::load_with(path, options).map(Self)
    }
}

impl Load for LevelAsset {
    fn load(path: &Path, options: &LoadOptions) -> surefoot::Result<Self> {
        Mesh::load_with(path, options).map(Self)
    }
}

/// It claims no extension, so that `.glb` stays Bevy's own. The asset's type selects it.
#[derive(TypePath)]
struct Loader<A>(PhantomData<A>);

impl<A: Load> AssetLoader for Loader<A> {
    type Asset = A;
    type Settings = ();
    type Error = BevyError;

    /// Surefoot reads without waiting, so it is run again after each file that it finds missing.
    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<A> {
        let (path, mut bytes) = (context.path().clone(), Vec::new());
        reader.read_to_end(&mut bytes).await?;
        let mut files = HashMap::from([(path.path().to_owned(), Arc::new(bytes))]);
        loop {
            let missing = Arc::new(Mutex::new(None));
            let (known, note) = (files.clone(), missing.clone());
            let options = LoadOptions::default().read_with(move |file| {
                known.get(file).map(|bytes| bytes.to_vec()).ok_or_else(|| {
                    *note.lock().unwrap_or_else(PoisonError::into_inner) = Some(file.to_owned());
                    io::ErrorKind::NotFound.into()
                })
            });
            let result = A::load(path.path(), &options);
            let Some(file) = missing.lock().unwrap_or_else(PoisonError::into_inner).take() else {
                return Ok(result?);
            };
            let beside =
                AssetPath::from_path_buf(tidy(&file)).with_source(path.source().clone_owned());
            files.insert(file, context.read_asset_bytes(beside).await?.into());
        }
    }
}

/// Without `.` and `..`, which only a source on disk understands.
fn tidy(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut tidy, part| {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            part => tidy.push(part),
        }
        tidy
    })
}

/// The assets that have been loaded again.
pub fn reloaded<A: Asset>(events: &mut MessageReader<AssetEvent<A>>) -> Vec<AssetId<A>> {
    let id = |event: &AssetEvent<A>| {
        if let AssetEvent::Modified { id } = *event { Some(id) } else { None }
    };
    events.read().filter_map(id).collect()
}

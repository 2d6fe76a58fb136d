//! Reloads what is drawn of a model, when its character or level has been reloaded.
//!
//! Bevy reloads a file's scenes and meshes only if the file has no asset of its own in use, or the
//! game holds its `Gltf`. One of ours has the same path, and so gets in the way.

use std::any::TypeId;

use bevy::asset::{AssetPath, UntypedAssetId};
use bevy::prelude::*;

use super::{CharacterAsset, LevelAsset, reloaded};

pub fn reload(
    mut characters: MessageReader<AssetEvent<CharacterAsset>>,
    mut levels: MessageReader<AssetEvent<LevelAsset>>,
    server: Res<AssetServer>,
    scenes: Option<Res<Assets<WorldAsset>>>,
    meshes: Option<Res<Assets<Mesh>>>,
) {
    let characters = reloaded(&mut characters).into_iter().map(AssetId::untyped);
    let levels = reloaded(&mut levels).into_iter().map(AssetId::untyped);
    // One whose `.meta` file names another loader never counts as loaded, and is not in the way.
    let loaded = characters.chain(levels).filter(|&id| server.is_loaded(id));
    let mut files: Vec<_> = loaded.filter_map(|id| server.get_path(id)).collect();
    files.dedup();
    for file in files.iter().filter(|&file| server.get_path_ids(file).iter().all(is_ours)) {
        let scenes = scenes.iter().flat_map(|scenes| scenes.ids()).map(AssetId::untyped);
        let meshes = meshes.iter().flat_map(|meshes| meshes.ids()).map(AssetId::untyped);
        let mut parts = scenes.chain(meshes).filter_map(|id| server.get_path(id));
        // To reload one part is to reload them all.
        if let Some(part) = parts.find(|part: &AssetPath| part.without_label() == *file) {
            server.reload(part);
        }
    }
}

fn is_ours(id: &UntypedAssetId) -> bool {
    [TypeId::of::<CharacterAsset>(), TypeId::of::<LevelAsset>()].contains(&id.type_id())
}

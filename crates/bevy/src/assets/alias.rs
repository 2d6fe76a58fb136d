//! Loads a model through an alias, an embedded file that holds its path, and copies it to the game's
//! handle. That is for when sharing a path with Bevy's own glTF loader does not work.

use std::path::{Path, PathBuf};

use bevy::asset::io::AssetSourceId;
use bevy::asset::io::embedded::{EMBEDDED, EmbeddedAssetRegistry};
use bevy::asset::meta::{AssetActionMinimal, AssetMetaMinimal};
use bevy::asset::{AssetMetaCheck, AssetPath, AssetServerMode};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};

use super::Load;
use super::loader::Loader;

const FOLDER: &str = "surefoot/aliases";

/// How each asset that a component has used is loaded.
#[derive(Resource)]
pub struct Aliases<A: Asset> {
    meta_check: AssetMetaCheck,
    routes: HashMap<AssetId<A>, Route<A>>,
}

enum Route<A: Asset> {
    /// The task says whether its `.meta` file names another loader.
    Undecided(Task<bool>),
    Direct,
    /// Bevy gives the file to that other loader alone, and the game's handle stays loading for ever.
    Alias(Handle<A>),
    /// Loaded directly, and reloaded by an alias too: Bevy forgets which buffers a path has read
    /// whenever it drops the `Gltf` of that path.
    Watched(Handle<A>),
}

impl<A: Asset> Aliases<A> {
    pub fn new(meta_check: AssetMetaCheck) -> Self {
        Self { meta_check, routes: HashMap::new() }
    }

    /// Whether an asset has yet to arrive, by either route.
    pub fn is_loading(&self, id: AssetId<A>, server: &AssetServer) -> bool {
        match self.routes.get(&id) {
            Some(Route::Alias(alias)) => !server.load_state(alias).is_failed(),
            _ => server.load_state(id).is_loading(),
        }
    }

    fn reads_meta(&self, path: &AssetPath<'static>) -> bool {
        match &self.meta_check {
            AssetMetaCheck::Always => true,
            AssetMetaCheck::Paths(paths) => paths.contains(path),
            AssetMetaCheck::Never => false,
        }
    }
}

pub fn is_alias(path: &AssetPath) -> bool {
    *path.source() == AssetSourceId::from(EMBEDDED) && path.path().starts_with(FOLDER)
}

/// Starts to read the `.meta` file of each asset that a component is first to use.
pub(super) fn check<A: Load>(
    mut aliases: ResMut<Aliases<A>>,
    users: Query<&A::User, Changed<A::User>>,
    server: Res<AssetServer>,
) {
    for handle in users.iter().filter_map(A::used_by) {
        let is_new = !aliases.routes.contains_key(&handle.id());
        let Some(path) = handle.path().filter(|_| is_new).cloned() else { continue };
        let may_be_stuck = aliases.reads_meta(&path) && server.load_state(handle).is_loading();
        let server = server.clone();
        let task = IoTaskPool::get().spawn(async move {
            let is_foreign = |loader| loader != Loader::<A>::type_path();
            may_be_stuck && named_loader(&server, &path).await.is_some_and(is_foreign)
        });
        aliases.routes.insert(handle.id(), Route::Undecided(task));
    }
}

/// `None` too if the `.meta` file cannot be read. Bevy reports that, and fails the asset.
async fn named_loader(server: &AssetServer, path: &AssetPath<'_>) -> Option<String> {
    let source = server.get_source(path.source()).ok()?;
    let reader = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => source.processed_reader().ok()?,
    };
    let bytes = reader.read_meta_bytes(path.path()).await.ok()?;
    match ron::de::from_bytes::<AssetMetaMinimal>(&bytes).ok()?.asset {
        AssetActionMinimal::Load { loader } => Some(loader),
        _ => None,
    }
}

/// Loads the aliases that are needed, and lets go of those that no longer are.
pub(super) fn load<A: Load>(
    mut aliases: ResMut<Aliases<A>>,
    server: Res<AssetServer>,
    embedded: Res<EmbeddedAssetRegistry>,
) {
    aliases.routes.retain(|&id, route| {
        let Some(path) = server.get_path(id) else { return false };
        let Route::Undecided(task) = route else { return true };
        let Some(has_other_loader) = check_ready(task) else { return true };
        let alias = || server.load(embed_alias(&path, &embedded));
        *route = if has_other_loader {
            info!("{path}: its .meta file names another loader, but it will load all the same");
            Route::Alias(alias())
        } else if server.watching_for_changes() && path.get_extension() == Some("gltf") {
            Route::Watched(alias())
        } else {
            Route::Direct
        };
        true
    });
}

fn embed_alias(path: &AssetPath, embedded: &EmbeddedAssetRegistry) -> AssetPath<'static> {
    let source = path.source().as_str().unwrap_or_default();
    let alias = Path::new(FOLDER).join(format!("{source}@{}", path.path().display()));
    embedded.insert_asset(PathBuf::new(), &alias, path.to_string().into_bytes());
    AssetPath::from_path_buf(alias).with_source(EMBEDDED)
}

/// Gives the game's handle whatever its alias has loaded, or loaded again.
pub(super) fn copy<A: Load>(
    aliases: Res<Aliases<A>>,
    mut assets: ResMut<Assets<A>>,
    mut events: MessageReader<AssetEvent<A>>,
) -> Result {
    let events: Vec<_> = events.read().collect();
    for (&id, route) in &aliases.routes {
        let (Route::Alias(alias) | Route::Watched(alias)) = route else { continue };
        let is_awaited = matches!(route, Route::Alias(_)) && !assets.contains(id);
        let is_due = is_awaited || events.iter().any(|event| event.is_modified(alias));
        if let Some(asset) = assets.get(alias).filter(|_| is_due).cloned() {
            assets.insert(id, asset)?;
        }
    }
    Ok(())
}

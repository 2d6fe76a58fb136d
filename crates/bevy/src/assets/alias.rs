//! Loads a model whose `.meta` file names another loader.
//!
//! Bevy then gives the file to that loader alone, and our handle stays loading for ever. So the model
//! is loaded through an alias, an embedded file that holds its path, and copied to that handle.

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

/// How each asset that a component has had to wait for is loaded.
#[derive(Resource)]
pub struct Aliases<A: Asset> {
    meta_check: AssetMetaCheck,
    routes: HashMap<AssetId<A>, Route<A>>,
}

enum Route<A: Asset> {
    /// The task says whether it needs an alias.
    Undecided(Task<bool>),
    Direct,
    Alias(Handle<A>),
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

/// Starts to read the `.meta` file of each asset that a component waits for.
pub(super) fn check<A: Load>(
    mut aliases: ResMut<Aliases<A>>,
    users: Query<&A::User, Changed<A::User>>,
    server: Res<AssetServer>,
) {
    for handle in users.iter().filter_map(A::used_by) {
        let Some(path) = handle.path().filter(|path| aliases.reads_meta(path)) else { continue };
        if server.load_state(handle).is_loading() && !aliases.routes.contains_key(&handle.id()) {
            let (server, path) = (server.clone(), path.clone());
            let task = IoTaskPool::get().spawn(async move {
                let loader = named_loader(&server, &path).await;
                loader.is_some_and(|loader| loader != Loader::<A>::type_path())
            });
            aliases.routes.insert(handle.id(), Route::Undecided(task));
        }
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
        if let Route::Undecided(task) = route {
            match check_ready(task) {
                Some(true) => *route = Route::Alias(server.load(embed_alias(&path, &embedded))),
                Some(false) => *route = Route::Direct,
                None => {}
            }
        }
        true
    });
}

fn embed_alias(path: &AssetPath, embedded: &EmbeddedAssetRegistry) -> AssetPath<'static> {
    info!(
        "{path}: its .meta file names another loader, which Bevy reports; it is loaded all the same"
    );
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
        let Route::Alias(alias) = route else { continue };
        let is_due = !assets.contains(id) || events.iter().any(|event| event.is_modified(alias));
        if let Some(asset) = assets.get(alias).filter(|_| is_due).cloned() {
            assets.insert(id, asset)?;
        }
    }
    Ok(())
}

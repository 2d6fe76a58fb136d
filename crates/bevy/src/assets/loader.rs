//! Reads a character or a level, and the files that it names, from the asset server.

use std::collections::HashMap;
use std::io;
use std::marker::PhantomData;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;
use surefoot::LoadOptions;

use super::{Load, alias};

/// It claims no extension, so that `.glb` stays Bevy's own. The asset's type selects it.
#[derive(TypePath)]
// A `.meta` file may name it by this path.
#[type_path = "bevy_surefoot::assets"]
pub struct Loader<A>(pub PhantomData<A>);

/// A file's bytes, or why it cannot be read.
type Contents = Result<Arc<Vec<u8>>, String>;

impl<A: Load> AssetLoader for Loader<A> {
    type Asset = A;
    type Settings = ();
    type Error = BevyError;

    /// Surefoot reads without waiting, so it is run again after each new file that it asks for.
    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<A> {
        let (mut path, mut bytes) = (context.path().clone(), Vec::new());
        reader.read_to_end(&mut bytes).await?;
        if alias::is_alias(&path) {
            path = AssetPath::try_parse(str::from_utf8(&bytes)?)?.into_owned();
            bytes = context.read_asset_bytes(&path).await?;
        }
        let mut files = HashMap::from([(path.path().to_owned(), Ok(Arc::new(bytes)))]);
        loop {
            let wanted = Arc::new(Mutex::new(None));
            let result = A::load(path.path(), &reading(files.clone(), wanted.clone()));
            let Some(file) = wanted.lock().unwrap_or_else(PoisonError::into_inner).take() else {
                return Ok(result?);
            };
            let beside =
                AssetPath::from_path_buf(tidy(&file)).with_source(path.source().clone_owned());
            // Surefoot is told of a failure too: it may try another name, and it words the error.
            let contents = context.read_asset_bytes(beside).await;
            files.insert(file, contents.map(Arc::new).map_err(|error| error.to_string()));
        }
    }
}

/// Reads from `files`, and notes the first file that is not among them. Any later one may have been
/// asked for only because that was missing.
fn reading(files: HashMap<PathBuf, Contents>, wanted: Arc<Mutex<Option<PathBuf>>>) -> LoadOptions {
    LoadOptions::default().read_with(move |file| match files.get(file) {
        Some(Ok(bytes)) => Ok(bytes.to_vec()),
        Some(Err(cause)) => Err(io::Error::other(cause.clone())),
        None => {
            wanted.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(file.to_owned());
            Err(io::ErrorKind::NotFound.into())
        }
    })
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

//! Where files come from, and which ones a model may name.

use std::io::{self, Read};
use std::path::{Component, Path};
use std::sync::Arc;

use crate::{Error, ErrorKind, Result};

const MAX_FILE_BYTES: u64 = 1 << 30;

type Reader = dyn Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync;
type Listener = dyn Fn(&Path) + Send + Sync;

/// How files are read. The default reads from disk, and keeps a model inside its own folder.
#[derive(Clone, Default)]
#[must_use]
pub struct LoadOptions {
    allows_outside: bool,
    reader: Option<Arc<Reader>>,
    listener: Option<Arc<Listener>>,
}

impl LoadOptions {
    /// Lets a model name buffers outside its own folder. A URL is refused all the same.
    pub fn allow_outside(self) -> Self {
        Self { allows_outside: true, ..self }
    }

    /// Takes every file from `read` and none from disk: for an archive, or an engine's assets.
    pub fn read_with(
        self,
        read: impl Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self { reader: Some(Arc::new(read)), ..self }
    }

    /// Tells `listen` of each file before it is read, such as to watch it for changes.
    pub fn on_read(self, listen: impl Fn(&Path) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listen)), ..self }
    }

    pub(crate) fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.read_at_most(path, MAX_FILE_BYTES)
    }

    pub(crate) fn read_at_most(&self, path: &Path, most: u64) -> Result<Vec<u8>> {
        if let Some(listen) = &self.listener {
            listen(path);
        }
        let Some(read) = &self.reader else { return read_disk(path, most) };
        let bytes = read(path).map_err(|source| Error::unreadable(path, &source))?;
        check_size(bytes.len() as u64, most).map_err(|error| error.in_file(path))?;
        Ok(bytes)
    }

    /// Reads a file that a model in `folder` names. `name` has forward slashes and no escapes.
    pub(super) fn read_beside(&self, folder: &Path, name: &str) -> Result<Vec<u8>> {
        let refuse =
            |why: &str, cure| Error::new(ErrorKind::Unsupported, format!("{name:?} {why}"), cure);
        // One letter before the colon is a drive. Two slashes start a network share.
        let scheme = name.split('/').next().and_then(|first| first.find(':'));
        if scheme.is_some_and(|length| length > 1) || name.starts_with("//") {
            return Err(refuse("is a URL", "download it, and put it beside the model"));
        }
        if !self.allows_outside && (scheme.is_some() || self.leaves(folder, Path::new(name))) {
            let cure = "put it beside the model; or, if you trust the model, pass `--allow-outside` \
                or use `LoadOptions::allow_outside`";
            return Err(refuse("is outside the model's folder", cure));
        }
        self.read(&folder.join(name))
    }

    /// The files in a file's folder, in order. A reader of the caller's lists none.
    #[cfg(feature = "ozz")]
    pub(super) fn files_beside(&self, file: &Path) -> Vec<std::path::PathBuf> {
        let folder = file.with_file_name(".");
        let entries = self.reader.is_none().then(|| folder.read_dir().ok()).flatten();
        let names = entries.into_iter().flatten().flatten().map(|entry| entry.file_name());
        let mut files: Vec<_> = names.map(|name| file.with_file_name(name)).collect();
        files.sort();
        files
    }

    /// By its own parts, or through a link.
    fn leaves(&self, folder: &Path, name: &Path) -> bool {
        let descend = |depth: usize, part| match part {
            Component::Normal(_) => Some(depth + 1),
            Component::CurDir => Some(depth),
            Component::ParentDir => depth.checked_sub(1),
            Component::RootDir | Component::Prefix(_) => None,
        };
        let is_linked_out = || {
            let real = |name: &Path| folder.join(name).canonicalize().ok();
            real(name).zip(real(Path::new("."))).is_some_and(|(file, own)| !file.starts_with(own))
        };
        name.components().try_fold(0, descend).is_none() || self.reader.is_none() && is_linked_out()
    }
}

impl std::fmt::Debug for LoadOptions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (f.debug_struct("LoadOptions").field("allows_outside", &self.allows_outside))
            .finish_non_exhaustive()
    }
}

/// The folder of a model, for the files that it names.
#[derive(Clone, Copy)]
pub(super) struct Folder<'a> {
    pub path: &'a Path,
    pub options: &'a LoadOptions,
}

impl<'a> Folder<'a> {
    pub fn of(file: &'a Path, options: &'a LoadOptions) -> Option<Self> {
        Some(Self { path: file.parent()?, options })
    }
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// A file's name without its extension.
pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Refuses a file of more than `most` bytes, which is a whole number of mebibytes.
pub(crate) fn check_size(bytes: u64, most: u64) -> Result<()> {
    if bytes <= most {
        return Ok(());
    }
    let cause = match most >> 30 {
        0 => format!("the file is over {} MiB", most >> 20),
        gibibytes => format!("the file is over {gibibytes} GiB"),
    };
    Err(Error::new(ErrorKind::TooLarge, cause, "split it up"))
}

#[cfg(any(feature = "heightmap", feature = "vox"))]
pub(super) fn read_file(path: &Path) -> Result<Vec<u8>> {
    read_disk(path, MAX_FILE_BYTES)
}

/// Reads a regular file: a pipe could block for ever, and a device never end.
fn read_disk(path: &Path, most: u64) -> Result<Vec<u8>> {
    let unreadable = |source: io::Error| Error::unreadable(path, &source);
    let metadata = std::fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(unreadable(io::Error::other("it is not a regular file")));
    }
    check_size(metadata.len(), most).map_err(|error| error.in_file(path))?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    std::fs::File::open(path)
        .and_then(|file| file.take(most).read_to_end(&mut bytes))
        .map_err(unreadable)?;
    Ok(bytes)
}

//! Files that a game has read itself.

use std::collections::HashMap;
use std::io;
use std::path::{Component, Path, PathBuf};

use surefoot::LoadOptions;

use crate::boundary::error::Result;
use crate::boundary::pointers::{SfText, array};

/// A file in memory. A call that is given any reads only those, and nothing from the disk.
#[repr(C)]
pub struct SfFile {
    /// What it is named by, such as `hero.glb`. The ending tells its format.
    pub path: SfText,
    /// What it holds.
    pub bytes: *const u8,
    /// How many those are.
    pub size: usize,
}

/// # Safety
/// `files` must point to `count` files, and each of them to its bytes.
pub(crate) unsafe fn options(files: *const SfFile, count: usize) -> Result<LoadOptions> {
    let mut contents = HashMap::new();
    // SAFETY: by this function's contract.
    for file in unsafe { array(files, count) }? {
        // SAFETY: likewise.
        let bytes = unsafe { array(file.bytes, file.size) }?;
        contents.insert(plain(Path::new(file.path.read()?)), bytes.to_vec());
    }
    if contents.is_empty() {
        return Ok(LoadOptions::default());
    }
    let missing = || io::Error::new(io::ErrorKind::NotFound, "it is not among the files given");
    Ok(LoadOptions::default()
        .read_with(move |path| contents.get(&plain(path)).cloned().ok_or_else(missing)))
}

/// With no `.` or `..` that can be done without.
fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            part => plain.push(part),
        }
    }
    plain
}

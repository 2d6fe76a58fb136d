//! Stands in for the `ozz` module when its feature is off.

use std::path::Path;

use super::LoadOptions;
use crate::animation::{Clip, Rig, Skeleton};
use crate::{Error, ErrorKind, Result};

fn refuse<T>(path: &Path) -> Result<T> {
    let cure = "turn on the feature `ozz`, which needs Rust 1.93: \
        RUSTC_BOOTSTRAP=1 cargo +1.93 build --features ozz";
    Err(Error::new(ErrorKind::Unsupported, "this build reads no ozz archives", cure).in_file(path))
}

pub(super) fn load_skeleton(path: &Path, _: &LoadOptions) -> Result<Skeleton> {
    refuse(path)
}

pub(super) fn load_clip(
    _: &Skeleton,
    path: &Path,
    _: Option<&Path>,
    _: &LoadOptions,
) -> Result<Clip> {
    refuse(path)
}

pub(super) fn load_rig(path: &Path, _: &LoadOptions) -> Result<Rig> {
    refuse(path)
}

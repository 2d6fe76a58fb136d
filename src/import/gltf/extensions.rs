//! The extensions that a file requires, against those that are read.

use super::document::Document;
use super::meshopt;
use super::root::Root;
use crate::{Error, ErrorKind, Result};

const READ: [&str; 2] = ["KHR_mesh_quantization", "KHR_animation_pointer"];
/// Draco is refused where a mesh needs it.
const READ_IN_LEVELS: [&str; 2] = ["EXT_mesh_gpu_instancing", "KHR_draco_mesh_compression"];
/// An extension with one of these words in its name moves no triangle.
const COSMETIC: [&str; 17] = [
    "audio",
    "hoverability",
    "image",
    "light",
    "lightmap",
    "lights",
    "material",
    "materials",
    "metadata",
    "selectability",
    "technique",
    "techniques",
    "texture",
    "textures",
    "unlit",
    "visibility",
    "xmp",
];

fn unread(json: &Root) -> impl Iterator<Item = &str> {
    let required = json.extensions_required.iter().map(String::as_str);
    required.filter(|name| !meshopt::EXTENSIONS.contains(name) && !READ.contains(name))
}

pub(super) fn warn_for_rig(document: &Document) {
    for name in unread(&document.json) {
        document.warn(format!("skipped the extension {name:?}"));
    }
}

/// A level of the wrong shape is worse than none.
pub(super) fn check_for_level(json: &Root) -> Result<()> {
    let is_cosmetic = |name: &str| name.split('_').any(|word| COSMETIC.contains(&word));
    let unknown = unread(json).filter(|name| !READ_IN_LEVELS.contains(name) && !is_cosmetic(name));
    let names: Vec<_> = unknown.take(8).map(|name| format!("{name:?}")).collect();
    if names.is_empty() {
        return Ok(());
    }
    let cause = format!("the level requires an extension that is not read: {}", names.join(", "));
    let cure =
        "export it without that; or, if it changes no shape, take it out of `extensionsRequired`";
    Err(Error::new(ErrorKind::Unsupported, cause, cure))
}

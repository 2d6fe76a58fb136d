//! The extensions that a file requires, against those that are read.

use super::document::Document;
use super::root::Root;
use super::{meshopt, vrm};
use crate::{Error, ErrorKind, Result};

const READ: [&str; 2] = ["KHR_mesh_quantization", "KHR_animation_pointer"];
/// Without its feature, Draco is refused where a mesh needs it.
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
    let is_read = |name| meshopt::EXTENSIONS.contains(&name) || READ.contains(&name);
    required.filter(move |name| !is_read(name) && !vrm::is_extension(name))
}

fn is_cosmetic(name: &str) -> bool {
    name.split('_').any(|word| COSMETIC.contains(&word))
}

pub(super) fn warn_for_rig(document: &Document) {
    // VRM's own materials call for such extensions.
    let is_vrm = vrm::is_vrm(&document.json);
    for name in unread(&document.json).filter(|name| !(is_vrm && is_cosmetic(name))) {
        document.warn(format!("skipped the extension {name:?}"));
    }
}

/// A level of the wrong shape is worse than none.
pub(super) fn check_for_level(json: &Root) -> Result<()> {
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

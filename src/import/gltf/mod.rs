//! glTF 2.0.
//!
//! The `gltf` crate supplies the JSON schema. Its readers panic on bad indices
//! and on some valid files, so every index and byte range is checked here.

mod accessor;
mod clips;
mod container;
mod document;
mod errors;
mod hierarchy;
mod meshopt;
mod primitive;
mod root;
mod scene;
mod skeleton;
mod skin;

use self::document::Document;
use self::hierarchy::Hierarchy;
use super::files::Folder;
use crate::Result;
use crate::animation::Rig;
use crate::collision::Mesh;

const OTHER_EXTENSIONS: [&str; 2] = ["KHR_mesh_quantization", "KHR_animation_pointer"];

/// `folder` holds the buffers that the file refers to.
pub(super) fn read_rig(bytes: &[u8], folder: Option<Folder>) -> Result<Rig> {
    let document = Document::parse(bytes, folder)?;
    let hierarchy = Hierarchy::new(&document.json)?;
    let (skeleton, joint_of_node) = skeleton::read(&document.json, &hierarchy)?;
    let clips = clips::read(&document, &skeleton, &joint_of_node)?;
    let mesh = skin::read(&document, &hierarchy, &joint_of_node)?;
    let is_read =
        |name: &str| [&meshopt::EXTENSIONS[..], &OTHER_EXTENSIONS].concat().contains(&name);
    for name in document.json.extensions_required.iter().filter(|name| !is_read(name)) {
        document.warn(format!("skipped the extension {name:?}"));
    }
    let mut rig = Rig::with_mesh(skeleton, clips, mesh)?;
    rig.warnings = document.warnings.into_inner();
    Ok(rig)
}

pub(super) fn read_mesh(bytes: &[u8], folder: Option<Folder>) -> Result<Mesh> {
    let document = Document::parse(bytes, folder)?;
    scene::read(&document, &Hierarchy::new(&document.json)?)
}

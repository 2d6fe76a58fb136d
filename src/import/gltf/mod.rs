//! glTF 2.0.
//!
//! The `gltf` crate supplies the JSON schema. Its readers panic on bad indices
//! and on some valid files, so every index and byte range is checked here.

mod accessor;
mod clips;
mod container;
mod deform;
mod document;
mod errors;
mod extensions;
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

/// `folder` holds the buffers that the file refers to.
pub(super) fn read_rig(bytes: &[u8], folder: Option<Folder>) -> Result<Rig> {
    let document = Document::parse(bytes, folder)?;
    let hierarchy = Hierarchy::new(&document.json)?;
    let (skeleton, joint_of_node) = skeleton::read(&document.json, &hierarchy)?;
    let clips = clips::read(&document, &skeleton, &joint_of_node)?;
    let mesh = skin::read(&document, &hierarchy, &joint_of_node)?;
    extensions::warn_for_rig(&document);
    let mut rig = Rig::with_mesh(skeleton, clips, mesh)?;
    rig.warnings = document.warnings.into_inner();
    Ok(rig)
}

pub(super) fn read_mesh(bytes: &[u8], folder: Option<Folder>) -> Result<Mesh> {
    let document = Document::parse(bytes, folder)?;
    extensions::check_for_level(&document.json)?;
    scene::read(&document, &Hierarchy::new(&document.json)?)
}

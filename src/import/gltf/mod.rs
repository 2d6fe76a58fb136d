//! glTF 2.0.
//!
//! The `gltf` crate supplies the JSON schema. Its readers panic on bad indices
//! and on some valid files, so every index and byte range is checked here.

mod accessor;
mod clips;
mod container;
mod deform;
mod document;
#[cfg(feature = "draco")]
mod draco;
mod extensions;
mod hierarchy;
mod meshopt;
mod primitive;
mod root;
mod scene;
mod skeleton;
mod skin;
mod vrm;

use self::document::Document;
use self::hierarchy::Hierarchy;
use super::files::Folder;
use super::rigid_body;
use crate::Result;
use crate::animation::Rig;
use crate::collision::Mesh;

/// `folder` holds the buffers that the file refers to.
pub(super) fn read_rig(bytes: &[u8], folder: Option<Folder>) -> Result<Rig> {
    let document = Document::parse(bytes, folder)?;
    let hierarchy = Hierarchy::new(&document.json)?;
    let humanoid = vrm::Humanoid::read(&document);
    let read = |body| {
        let (skeleton, joint_of_node) =
            skeleton::read(&document.json, &hierarchy, &humanoid, body)?;
        let mesh = skin::read(&document, &hierarchy, &joint_of_node)?;
        Ok((skeleton, mesh, joint_of_node))
    };
    let has_loose_parts = skeleton::has_loose_parts(&document.json, &hierarchy)?;
    let body = skeleton::apparent_body(&document.json);
    let (skeleton, mesh, joint_of_node) = rigid_body::read_either(body, has_loose_parts, read)?;
    let clips = clips::read(&document, &skeleton, &joint_of_node)?;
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

//! FBX, binary or text, through `ufbx`.

mod clips;
mod convert;
mod curves;
mod meshes;
mod scene;
mod skeleton;
mod skin;
mod timeline;

use self::scene::Content;
use self::skeleton::Joints;
use super::rigid_body::{self, Body};
use crate::Result;
use crate::animation::Rig;
use crate::collision::Mesh;

pub(super) fn read_rig(bytes: &[u8]) -> Result<Rig> {
    let scene = scene::load(bytes, Content::Rig)?;
    let moves = curves::moving_nodes(&scene);
    let read = |body| {
        let joints = Joints::read(&scene, &moves, body)?;
        let mesh = skin::read(&scene, &joints)?;
        Ok((joints.skeleton, mesh, joints.of_node))
    };
    let has_loose_parts = skeleton::has_loose_parts(&scene, &moves);
    let body = if scene.skin_clusters.is_empty() { Body::Rigid } else { Body::Skinned };
    let (skeleton, mesh, joint_of_node) = rigid_body::read_either(body, has_loose_parts, read)?;
    let clips = clips::read(&scene, &skeleton, &joint_of_node)?;
    let warnings = scene::warnings_for_rig(&scene);
    drop(scene);
    let mut rig = Rig::with_mesh(skeleton, clips, mesh)?;
    rig.warnings = warnings;
    Ok(rig)
}

pub(super) fn read_mesh(bytes: &[u8]) -> Result<Mesh> {
    // The scene is freed before the mesh is built, since both may be large.
    let (vertices, triangles) = meshes::read_level(&*scene::load(bytes, Content::Level)?)?;
    Mesh::new(&vertices, &triangles)
}

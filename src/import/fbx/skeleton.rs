//! Chooses the nodes that become joints, and their rest pose.

use glam::DMat4;
use ufbx::{Node, Scene};

use super::convert::{self, index, owner};
use super::meshes;
use crate::Result;
use crate::animation::{JointId, Skeleton, Transform};
use crate::import::rigid_body::Body;

pub(super) struct Joints {
    /// The bones and all their ancestors.
    pub skeleton: Skeleton,
    pub of_node: Vec<Option<JointId>>,
}

impl Joints {
    /// `moves` says of each node whether a take moves it.
    pub fn read(scene: &Scene, moves: &[bool], body: Body) -> Result<Self> {
        let mut is_bone = marked_bones(scene);
        let has_marked_bones = is_bone.contains(&true);
        let holds_mesh = with_ancestors(scene, is_rigid_part);
        for node in scene.nodes.iter().filter(|node| body == Body::Rigid && moves[index(node)]) {
            // Cameras move too, and so do the markers beside a captured skeleton.
            let is_plain = !has_marked_bones && node.camera.is_none() && node.light.is_none();
            is_bone[index(owner(node))] |= is_plain || holds_mesh[index(node)];
        }
        let mut is_bound = vec![false; scene.nodes.len()];
        for node in bound_nodes(scene) {
            is_bound[index(node)] = true;
        }
        let needed = with_ancestors(scene, |node| {
            let carries_body = body == Body::Rigid && is_rigid_part(node);
            is_bone[index(node)] || is_bound[index(node)] || carries_body
        });

        let bind_pose = bind_pose(scene, moves);
        let mut builder = Skeleton::builder();
        let mut of_node = vec![None; scene.nodes.len()];
        for node in scene.nodes.iter().filter(|node| needed[index(node)] && !node.is_root) {
            let parent = node.parent.as_ref().and_then(|parent| of_node[index(parent)]);
            let rest = bind_pose[index(node)].unwrap_or(convert::transform(&node.local_transform));
            let joint = builder.add(node.element.name.to_string(), parent, rest)?;
            builder.set_origin(joint, index(node), is_bone[index(node)]);
            of_node[index(node)] = Some(joint);
        }
        Ok(Self { skeleton: builder.build(), of_node })
    }
}

/// Whether a take moves a rigid part by a node that the bones alone would leave out.
pub(super) fn has_loose_parts(scene: &Scene, moves: &[bool]) -> bool {
    let is_bone = marked_bones(scene);
    let is_joint = with_ancestors(scene, |node| is_bone[index(node)]);
    let holds_mesh = with_ancestors(scene, is_rigid_part);
    (0..moves.len()).any(|node| moves[node] && holds_mesh[node] && !is_joint[node])
}

/// For each node, whether the file calls it a bone or binds a skin to it.
fn marked_bones(scene: &Scene) -> Vec<bool> {
    let mut is_bone = vec![false; scene.nodes.len()];
    let named = scene.nodes.iter().filter(|node| node.bone.is_some()).map(|node| &**node);
    for node in named.chain(bound_nodes(scene)) {
        is_bone[index(owner(node))] = true;
    }
    is_bone
}

fn bound_nodes(scene: &Scene) -> impl Iterator<Item = &Node> {
    scene.skin_clusters.iter().filter_map(|cluster| cluster.bone_node.as_deref())
}

fn is_rigid_part(node: &Node) -> bool {
    node.mesh.as_ref().is_some_and(|mesh| meshes::deformer(mesh).is_none())
}

/// For each node, whether it or one beneath it is chosen.
fn with_ancestors(scene: &Scene, is_chosen: impl Fn(&Node) -> bool) -> Vec<bool> {
    let mut all: Vec<bool> = scene.nodes.iter().map(|node| is_chosen(node)).collect();
    for node in scene.nodes.iter().rev() {
        if let Some(parent) = &node.parent {
            all[index(parent)] |= all[index(node)];
        }
    }
    all
}

/// For each node that a take `moves`, its place in its parent when its skin was bound, if that is
/// known. Such a node is saved wherever the editor's playhead was, often in mid-stride.
pub(super) fn bind_pose(scene: &Scene, moves: &[bool]) -> Vec<Option<Transform>> {
    let stated = stated_matrices(scene);
    let (mut in_world, mut pose) = (vec![DMat4::IDENTITY; moves.len()], vec![None; moves.len()]);
    for node in &scene.nodes {
        let above = node.parent.as_ref().map_or(DMat4::IDENTITY, |own| in_world[index(own)]);
        let bound = stated[index(node)];
        in_world[index(node)] = bound.unwrap_or(above * convert::matrix(&node.node_to_parent));
        let bound = if moves[index(node)] { bound } else { None };
        pose[index(node)] = bound.and_then(|own| like_saved(node, above.inverse() * own));
    }
    pose
}

/// In the scene's space. A skin's own matrices outrank a stored pose, which may be stale.
fn stated_matrices(scene: &Scene) -> Vec<Option<DMat4>> {
    let poses = scene.poses.iter().filter(|pose| pose.is_bind_pose);
    let of_poses =
        poses.flat_map(|pose| &pose.bone_poses).map(|own| (&own.bone_node, &own.bone_to_world));
    let clusters = scene.skin_clusters.iter();
    let of_skins = clusters.filter_map(|own| Some((own.bone_node.as_ref()?, &own.bind_to_world)));
    let mut all = vec![None; scene.nodes.len()];
    for (node, matrix) in of_poses.chain(of_skins) {
        let unscaled = || convert::matrix(&node.node_to_parent).inverse();
        let matrix = convert::matrix(matrix)
            * if node.is_scale_helper { unscaled() } else { DMat4::IDENTITY };
        all[index(convert::owner(node))] = Some(matrix);
    }
    all
}

/// `None` if its scale is not the saved one: the model was then resized after it was bound.
fn like_saved(node: &Node, local: DMat4) -> Option<Transform> {
    let saved = convert::transform(&node.local_transform);
    if !local.is_finite() || !local.determinant().is_normal() {
        return None;
    }
    let (scale, rotation, translation) = local.to_scale_rotation_translation();
    let fits = scale.as_vec3().distance(saved.scale) <= 0.01 * saved.scale.length();
    fits.then(|| Transform {
        translation: translation.as_vec3(),
        rotation: rotation.as_quat(),
        ..saved
    })
}

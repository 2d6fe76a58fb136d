//! The rest pose.

use glam::DMat4;
use ufbx::{Node, Scene};

use super::convert::{self, index};
use crate::animation::Transform;

/// For each node that a take `moves`, its place in its parent when its skin was bound, if that is
/// known. Such a node is saved wherever the editor's playhead was, often in mid-stride.
pub(super) fn bind_pose(scene: &Scene, moves: &[bool]) -> Vec<Option<Transform>> {
    let stated = stated_matrices(scene);
    let (mut in_world, mut pose) = (vec![DMat4::IDENTITY; moves.len()], vec![None; moves.len()]);
    for node in &scene.nodes {
        let above = node.parent.as_ref().map_or(DMat4::IDENTITY, |own| in_world[index(own)]);
        let bound = stated[index(node)];
        in_world[index(node)] = bound.unwrap_or(above * convert::matrix(&node.node_to_parent));
        let bound = bound.filter(|_| moves[index(node)]);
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

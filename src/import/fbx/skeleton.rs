//! Chooses the nodes that become joints.

use ufbx::{Node, Scene};

use super::convert::{self, index, owner};
use super::{meshes, rest};
use crate::Result;
use crate::animation::{JointId, Skeleton};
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
        bound_nodes(scene).for_each(|node| is_bound[index(node)] = true);
        let needed = with_ancestors(scene, |node| {
            let carries_body = body == Body::Rigid && is_rigid_part(node);
            is_bone[index(node)] || is_bound[index(node)] || carries_body
        });

        let bind_pose = rest::bind_pose(scene, moves);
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
    named.chain(bound_nodes(scene)).for_each(|node| is_bone[index(owner(node))] = true);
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

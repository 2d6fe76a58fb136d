//! Chooses the nodes that become joints.

use gltf::json::animation::Property;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Node};

use super::container::item;
use super::hierarchy::{self, Hierarchy};
use super::root::Root;
use super::vrm::{self, Humanoid};
use crate::Result;
use crate::animation::{JointId, Skeleton};
use crate::import::rigid_body::Body;

/// The skeleton, and each node's joint if it has one.
///
/// It holds the bones and all their ancestors, which may be scaled, turned or animated too.
pub(super) fn read(
    json: &Root,
    tree: &Hierarchy,
    humanoid: &Humanoid,
    body: Body,
) -> Result<(Skeleton, Vec<Option<JointId>>)> {
    let (in_skin, moves) = (marked(json, skin_joints(json))?, marked(json, animated(json))?);
    // Each part of a rigid body needs a joint to carry it.
    let is_needed = |node: usize, body| {
        let is_part = json.nodes[node].mesh.is_some() && tree.in_scene[node];
        in_skin[node] || body == Body::Rigid && (moves[node] || is_part)
    };
    let is_bone = |node: usize| body == Body::Rigid && moves[node] && !humanoid.is_face[node];
    let mut is_bone: Vec<_> = (0..moves.len()).map(|node| in_skin[node] || is_bone(node)).collect();
    for node in humanoid.nodes() {
        is_bone[node] = true;
    }
    let needed = with_ancestors(tree, |node| is_bone[node] || is_needed(node, body));

    // The joints of the skins come first, so that their ids do not depend on what else is a joint.
    let is_first = with_ancestors(tree, |node| is_needed(node, apparent_body(json)));
    let nodes = tree.order.iter().filter(|&&node| needed[node]);
    let (first, later): (Vec<usize>, Vec<usize>) = nodes.partition(|&&node| is_first[node]);

    let mut builder = Skeleton::builder();
    let mut joint_of_node = vec![None; json.nodes.len()];
    for &index in first.iter().chain(&later) {
        let node = &json.nodes[index];
        let parent = tree.parents[index].and_then(|parent| joint_of_node[parent]);
        let joint = builder
            .add(node.name.clone().unwrap_or_default(), parent, hierarchy::transform(node))
            .map_err(|error| error.within(format!("nodes[{index}]")))?;
        builder.set_origin(joint, index, is_bone[index]);
        joint_of_node[index] = Some(joint);
    }
    let mut skeleton = builder.build();
    skeleton.skin_joints = first.len();
    skeleton.declared = humanoid.declared(&joint_of_node);
    skeleton.declared_forward = vrm::forward(json);
    Ok((skeleton, joint_of_node))
}

/// What its body seems to be, before its meshes are weighed.
pub(super) fn apparent_body(json: &Root) -> Body {
    if json.skins.is_empty() { Body::Rigid } else { Body::Skinned }
}

/// Whether a clip moves a rigid part by a node that the skins alone would leave out.
pub(super) fn has_loose_parts(json: &Root, tree: &Hierarchy) -> Result<bool> {
    let is_bone = marked(json, skin_joints(json))?;
    let is_joint = with_ancestors(tree, |node| is_bone[node]);
    let holds_part = with_ancestors(tree, |node| {
        json.nodes[node].mesh.is_some() && json.nodes[node].skin.is_none()
    });
    let is_loose = |node: usize| holds_part.get(node) == Some(&true) && !is_joint[node];
    let channels = json.animations.iter().flat_map(|animation| &animation.channels);
    let mut moved = channels.filter(|it| it.target.path != Valid(Property::MorphTargetWeights));
    Ok(moved.any(|channel| is_loose(channel.target.node.value())))
}

fn skin_joints(json: &Root) -> impl Iterator<Item = Index<Node>> {
    json.skins.iter().flat_map(|skin| &skin.joints).copied()
}

fn animated(json: &Root) -> impl Iterator<Item = Index<Node>> {
    let channels = json.animations.iter().flat_map(|animation| &animation.channels);
    channels.map(|channel| channel.target.node)
}

/// For each node, whether it is among these.
fn marked(json: &Root, nodes: impl Iterator<Item = Index<Node>>) -> Result<Vec<bool>> {
    let mut all = vec![false; json.nodes.len()];
    for node in nodes {
        item(&json.nodes, node, "nodes")?;
        all[node.value()] = true;
    }
    Ok(all)
}

/// For each node, whether it or one beneath it is chosen.
fn with_ancestors(tree: &Hierarchy, is_chosen: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut all: Vec<bool> = (0..tree.parents.len()).map(is_chosen).collect();
    for &node in tree.order.iter().rev() {
        if let Some(parent) = tree.parents[node] {
            all[parent] |= all[node];
        }
    }
    all
}

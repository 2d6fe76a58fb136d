//! Chooses the nodes that become joints.

use super::errors::item;
use super::hierarchy::{self, Hierarchy};
use super::root::Root;
use crate::Result;
use crate::animation::{JointId, Skeleton};

/// The skeleton, and each node's joint if it has one.
///
/// It holds the bones and all their ancestors, which may be scaled, turned or animated too.
pub(super) fn read(json: &Root, tree: &Hierarchy) -> Result<(Skeleton, Vec<Option<JointId>>)> {
    let skin_joints = json.skins.iter().flat_map(|skin| &skin.joints);
    let channels = json.animations.iter().flat_map(|animation| &animation.channels);
    let bones: Vec<_> = if json.skins.is_empty() {
        channels.map(|channel| &channel.target.node).collect()
    } else {
        skin_joints.collect()
    };
    let mut is_bone = vec![false; json.nodes.len()];
    for &node in bones {
        item(&json.nodes, node, "nodes")?;
        is_bone[node.value()] = true;
    }

    let mut needed = is_bone.clone();
    for &node in tree.order.iter().rev() {
        // With no skin, the body is rigid parts, and each needs a joint to carry it.
        needed[node] |=
            json.skins.is_empty() && json.nodes[node].mesh.is_some() && tree.in_scene[node];
        if let Some(parent) = tree.parents[node] {
            needed[parent] |= needed[node];
        }
    }

    let mut builder = Skeleton::builder();
    let mut joint_of_node = vec![None; json.nodes.len()];
    for &index in tree.order.iter().filter(|&&node| needed[node]) {
        let node = &json.nodes[index];
        let parent = tree.parents[index].and_then(|parent| joint_of_node[parent]);
        let joint = builder
            .add(node.name.clone().unwrap_or_default(), parent, hierarchy::transform(node))
            .map_err(|error| error.within(format!("nodes[{index}]")))?;
        builder.set_origin(joint, index, is_bone[index]);
        joint_of_node[index] = Some(joint);
    }
    Ok((builder.build(), joint_of_node))
}

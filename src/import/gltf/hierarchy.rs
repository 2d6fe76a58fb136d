//! The node tree, checked for cycles and shared children.

use glam::{DMat4, Mat4, Quat, Vec3};
use gltf::json::Node;

use super::container::{item, malformed};
use super::root::Root;
use crate::Result;
use crate::animation::Transform;

pub(super) struct Hierarchy {
    pub parents: Vec<Option<usize>>,
    /// Every node, breadth first: neighbours seldom depend on each other, so a processor can
    /// overlap their matrix products.
    pub order: Vec<usize>,
    /// Whether a node is in the file's default scene. With no scenes, all are.
    pub in_scene: Vec<bool>,
}

impl Hierarchy {
    pub fn new(json: &Root) -> Result<Self> {
        let children = |node: usize| json.nodes[node].children.iter().flatten();
        let count = json.nodes.len();
        let mut parents = vec![None; count];
        for node in 0..count {
            for &child in children(node) {
                item(&json.nodes, child, "nodes")?;
                if parents[child.value()].replace(node).is_some() {
                    return Err(malformed(format!("nodes[{child}] has two parents")));
                }
            }
        }

        let scene = match json.scene {
            Some(scene) => Some(item(&json.scenes, scene, "scenes")?),
            None => json.scenes.first(),
        };
        let mut in_scene = vec![scene.is_none(); count];
        for &root in scene.iter().flat_map(|scene| &scene.nodes) {
            item(&json.nodes, root, "nodes")?;
            in_scene[root.value()] = true;
        }

        let mut order: Vec<usize> = (0..count).filter(|&node| parents[node].is_none()).collect();
        let mut next = 0;
        while let Some(&node) = order.get(next) {
            for child in children(node) {
                in_scene[child.value()] |= in_scene[node];
                order.push(child.value());
            }
            next += 1;
        }
        if order.len() < count {
            return Err(malformed("`nodes` has a cycle: a node is its own ancestor"));
        }
        Ok(Self { parents, order, in_scene })
    }
}

/// A node's place in its parent, even if it shears or flattens, which a [`Transform`] loses.
pub(super) fn matrix(node: &Node) -> DMat4 {
    let parts = transform(node).matrix();
    let Some(exact) = node.matrix.map(|own| Mat4::from_cols_array(&own).as_dmat4()) else {
        return parts;
    };
    // The parts are kept where they fit, so that saved games meet the same vertices to the bit.
    let fits =
        |axis| (parts.col(axis) - exact.col(axis)).length() <= 1e-5 * exact.col(axis).length();
    if (0..3).all(fits) { parts } else { exact }
}

pub(super) fn transform(node: &Node) -> Transform {
    let Some(matrix) = node.matrix else {
        return Transform {
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        };
    };
    let (scale, rotation, translation) =
        Mat4::from_cols_array(&matrix).as_dmat4().to_scale_rotation_translation();
    // A zero scale, which hides a node, leaves no rotation to recover.
    let rotation = if rotation.is_finite() { rotation.as_quat() } else { Quat::IDENTITY };
    Transform { translation: translation.as_vec3(), rotation, scale: scale.as_vec3() }
}

//! Morphs and skins a level's vertices, as a viewer shows them at rest.

use glam::{DMat4, DVec3, Mat4, Vec3};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::{Index, Mesh, Node, Skin};

use super::container::{item, malformed};
use super::document::Document;
use super::primitive::attribute;
use crate::Result;

/// A node's own morph weights replace its mesh's.
pub(super) fn morph_weights<'a>(node: &'a Node, mesh: &'a Mesh) -> &'a [f32] {
    node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default()
}

pub(super) fn morph(
    document: &Document,
    source: &Primitive,
    weights: &[f32],
    positions: &mut [Vec3],
) -> Result<()> {
    document.reserve(weights.len() as u64, size_of::<f32>())?;
    for (target, &weight) in source.targets.iter().flatten().zip(weights) {
        if weight == 0.0 {
            continue;
        }
        let Some(offsets) = target.positions else { continue };
        let offsets = document.floats::<3>(offsets)?;
        if offsets.len() != positions.len() {
            return Err(malformed("a morph target and its positions differ in number"));
        }
        for (position, offset) in positions.iter_mut().zip(offsets) {
            *position += Vec3::from(offset) * weight;
        }
    }
    Ok(())
}

/// For each joint of a skin, the matrix from the mesh to the scene. `nodes` has each node's.
pub(super) fn palette(
    document: &Document,
    skin: Index<Skin>,
    nodes: &[DMat4],
) -> Result<Vec<DMat4>> {
    let skin = item(&document.json.skins, skin, "skins")?;
    let matrix = |(&joint, inverse): (&Index<Node>, Mat4)| {
        item(&document.json.nodes, joint, "nodes")?;
        Ok(nodes[joint.value()] * inverse.as_dmat4())
    };
    document.reserve(skin.joints.len() as u64, size_of::<DMat4>())?;
    skin.joints.iter().zip(super::skin::inverse_binds(document, skin)?).map(matrix).collect()
}

/// Where the joints put the positions in the scene. `None` if the primitive has no weights.
pub(super) fn skin(
    document: &Document,
    source: &Primitive,
    palette: &[DMat4],
    positions: &[Vec3],
) -> Result<Option<Vec<DVec3>>> {
    let (Some(first), Some(_)) = (palette.first(), attribute(source, Semantic::Weights(0))) else {
        return Ok(None);
    };
    let mut sums = vec![(DVec3::ZERO, 0.0); document.reserve(positions.len() as u64, 56)?];
    for (joints, weights) in super::skin::weight_sets(source) {
        let (joints, weights) = (document.integers::<4>(joints)?, document.floats::<4>(weights)?);
        if joints.len() != positions.len() || weights.len() != positions.len() {
            return Err(malformed("joints, weights and positions differ in number"));
        }
        for (index, (sum, total)) in sums.iter_mut().enumerate() {
            let pairs = joints[index].into_iter().zip(weights[index].map(f64::from));
            for (joint, weight) in pairs.filter(|pair| pair.1 > 0.0) {
                let matrix = palette.get(joint as usize).ok_or_else(|| {
                    let count = palette.len();
                    malformed(format!("a vertex uses joint {joint} of a skin that has {count}"))
                })?;
                *sum += matrix.transform_point3(positions[index].into()) * weight;
                *total += weight;
            }
        }
    }
    // As in a rig, a vertex with no weight follows the first joint.
    let place = |((sum, total), &own): ((DVec3, f64), &Vec3)| {
        if total > 0.0 { sum / total } else { first.transform_point3(own.into()) }
    };
    Ok(Some(sums.into_iter().zip(positions).map(place).collect()))
}

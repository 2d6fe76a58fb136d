//! Skinned meshes, and rigid meshes that ride on a joint.

use std::ops::Range;

use glam::{DMat4, Mat4, Vec3};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::{Accessor, Index, Node, Skin};

use super::container::{item, malformed};
use super::deform;
use super::document::Document;
use super::hierarchy::{self, Hierarchy};
use super::primitive::{self, attribute};
use crate::Result;
use crate::animation::{Binding, JointId, MeshPart, SkinnedMesh, Vertex};
use crate::import::influences::{self, Influences};

/// What moves a mesh, as indices into the palette.
enum Driver {
    Skin(Range<usize>),
    Rigid(usize),
}

pub(super) fn read(
    document: &Document,
    tree: &Hierarchy,
    joint_of_node: &[Option<JointId>],
) -> Result<SkinnedMesh> {
    let json = &document.json;
    let mut mesh = SkinnedMesh::default();
    let mut skins = Vec::new();
    for (index, skin) in json.skins.iter().enumerate() {
        let start = mesh.bindings.len();
        let bindings = read_bindings(document, skin, joint_of_node);
        mesh.bindings.extend(bindings.map_err(|error| error.within(format!("skins[{index}]")))?);
        skins.push(start..mesh.bindings.len());
    }

    let carriers = carriers(&json.nodes, tree, joint_of_node);
    for (index, node) in json.nodes.iter().enumerate().filter(|node| tree.in_scene[node.0]) {
        let Some(source) = node.mesh else { continue };
        let driver = match (node.skin, carriers[index]) {
            (Some(skin), _) => {
                item(&json.skins, skin, "skins")?;
                Driver::Skin(skins[skin.value()].clone())
            }
            (None, Some((joint, offset))) => {
                mesh.bindings.push(Binding { joint, inverse_bind: offset.as_mat4() });
                Driver::Rigid(mesh.bindings.len() - 1)
            }
            (None, None) => continue,
        };
        influences::check_bindings(mesh.bindings.len())?;
        let shape = item(&json.meshes, source, "meshes")?;
        if deform::morph_weights(node, shape).iter().any(|&weight| weight != 0.0) {
            document.warn("skipped default morph weights, so sizes are those of the base mesh");
        }
        for primitive in &shape.primitives {
            let part = read_part(document, primitive, &driver);
            match part.map_err(|error| error.within(format!("meshes[{source}]")))? {
                Some(part) => mesh.parts.push(part),
                None => document.warn(if primitive::draco(primitive).is_some() {
                    "skipped Draco meshes, so sizes are guessed from the joints"
                } else {
                    "skipped mesh parts that have no triangles"
                }),
            }
        }
    }
    Ok(mesh)
}

fn read_bindings(
    document: &Document,
    skin: &Skin,
    joint_of_node: &[Option<JointId>],
) -> Result<Vec<Binding>> {
    document.reserve(skin.joints.len() as u64, size_of::<Binding>())?;
    let matrices = inverse_binds(document, skin)?;
    let joints = skin.joints.iter().filter_map(|node| joint_of_node[node.value()]);
    Ok(joints.zip(matrices).map(|(joint, inverse_bind)| Binding { joint, inverse_bind }).collect())
}

pub(super) fn inverse_binds(document: &Document, skin: &Skin) -> Result<Vec<Mat4>> {
    let matrices = match skin.inverse_bind_matrices {
        Some(accessor) => document.floats(accessor)?.iter().map(Mat4::from_cols_array).collect(),
        None => vec![Mat4::IDENTITY; skin.joints.len()],
    };
    if matrices.len() < skin.joints.len() {
        return Err(malformed("it has fewer inverse bind matrices than joints"));
    }
    Ok(matrices)
}

/// For each node, the nearest joint at or above it, and the node's place in that joint's frame.
fn carriers(
    nodes: &[Node],
    tree: &Hierarchy,
    joint_of_node: &[Option<JointId>],
) -> Vec<Option<(JointId, DMat4)>> {
    let mut carriers = vec![None; nodes.len()];
    for &node in &tree.order {
        carriers[node] = match joint_of_node[node] {
            Some(joint) => Some((joint, DMat4::IDENTITY)),
            None => (tree.parents[node].and_then(|parent| carriers[parent]))
                .map(|(joint, above)| (joint, above * hierarchy::matrix(&nodes[node]))),
        };
    }
    carriers
}

fn read_part(document: &Document, source: &Primitive, driver: &Driver) -> Result<Option<MeshPart>> {
    let Some(triangles) = primitive::read(document, source)? else { return Ok(None) };
    document.reserve(triangles.positions.len() as u64, 2 * size_of::<Vertex>())?;
    let first_binding = match driver {
        Driver::Skin(range) => range.start as u16,
        Driver::Rigid(binding) => *binding as u16,
    };
    let vertex = |position| Vertex {
        position,
        normal: Vec3::ZERO,
        bindings: [first_binding; 4],
        weights: [1.0, 0.0, 0.0, 0.0],
    };
    let mut vertices: Vec<Vertex> = triangles.positions.into_iter().map(vertex).collect();
    if let Some(normals) = attribute(source, Semantic::Normals) {
        // Normals only light it, and exporters leave NaN in those of flat triangles.
        let normals = document.floats(normals).unwrap_or_else(|error| {
            document.warn(format!("skipped normals: {}", error.problem()));
            Vec::new()
        });
        for (vertex, normal) in vertices.iter_mut().zip(normals) {
            vertex.normal = normal.into();
        }
    }
    if let Driver::Skin(palette) = driver {
        read_weights(document, source, palette, &mut vertices)?;
    }
    let color = match source.material {
        Some(material) => {
            item(&document.json.materials, Index::new(material.value() as u32), "materials")?
                .color()
        }
        None => None,
    };
    let color = color.unwrap_or([1.0; 4]);
    let is_prop = matches!(driver, Driver::Rigid(_)) && !document.json.skins.is_empty();
    Ok(Some(MeshPart {
        vertices,
        triangles: triangles.indices,
        color,
        is_prop,
        is_beside_skin: is_prop,
    }))
}

/// The accessors of each set of joints and of its weights.
pub(super) fn weight_sets(
    source: &Primitive,
) -> impl Iterator<Item = (Index<Accessor>, Index<Accessor>)> {
    (0..).map_while(|set| {
        attribute(source, Semantic::Joints(set)).zip(attribute(source, Semantic::Weights(set)))
    })
}

/// Keeps each vertex's four largest weights, from however many sets there are.
fn read_weights(
    document: &Document,
    source: &Primitive,
    palette: &Range<usize>,
    vertices: &mut [Vertex],
) -> Result<()> {
    let mut largest = vec![Influences::default(); vertices.len()];
    for (joints, weights) in weight_sets(source) {
        let (joints, weights) = (document.integers::<4>(joints)?, document.floats::<4>(weights)?);
        if joints.len() != vertices.len() || weights.len() != vertices.len() {
            return Err(malformed("joints, weights and positions differ in number"));
        }
        for ((largest, joints), weights) in largest.iter_mut().zip(joints).zip(weights) {
            for (weight, joint) in weights.into_iter().zip(joints) {
                largest.add(joint, weight);
            }
        }
    }
    for (vertex, largest) in vertices.iter_mut().zip(largest) {
        if let Some(joint) = largest.joints().into_iter().find(|&own| own as usize >= palette.len())
        {
            let count = palette.len();
            return Err(malformed(format!(
                "a vertex uses joint {joint} of a skin that has {count}"
            )));
        }
        largest.apply(palette.start, vertex);
    }
    Ok(())
}

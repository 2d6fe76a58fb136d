//! Skinned meshes, and rigid meshes that ride on a joint.

use glam::Vec3;
use rustc_hash::FxHashMap;
use ufbx::{Mesh, Node, Scene, SkinDeformer};

use super::convert::{self, index};
use super::meshes::{self, deformer};
use super::scene::damaged;
use super::skeleton::Joints;
use crate::animation::{Binding, MeshPart, SkinnedMesh, Vertex};
use crate::import::influences::{self, Influences};
use crate::{Error, Result};

const MAX_TRIANGLES: usize = 1 << 21;

pub(super) fn read(scene: &Scene, joints: &Joints) -> Result<SkinnedMesh> {
    meshes::check_size(scene, MAX_TRIANGLES)?;
    let has_skin = meshes::instances(scene).any(|(_, mesh)| deformer(mesh).is_some());
    let mut all = SkinnedMesh::default();
    for (node, mesh) in meshes::instances(scene) {
        let place = |error: Error| error.within(format!("mesh {:?}", node.element.name));
        let Some(points) = bind(node, mesh, joints, &mut all.bindings).map_err(place)? else {
            continue;
        };
        let is_prop = has_skin && deformer(mesh).is_none();
        for faces in mesh.material_parts.iter().filter(|faces| faces.num_triangles > 0) {
            let material = node.materials.get(faces.index as usize);
            let color = material.and_then(|material| color(material)).unwrap_or([1.0; 4]);
            let (vertices, triangles) = read_part(mesh, faces, &points);
            all.parts.push(MeshPart {
                vertices,
                triangles,
                color,
                is_prop,
                is_beside_skin: is_prop,
            });
        }
    }
    Ok(all)
}

/// Adds a mesh's bindings, and gives its points without normals. `None` if no joint carries it.
fn bind(
    node: &Node,
    mesh: &Mesh,
    joints: &Joints,
    bindings: &mut Vec<Binding>,
) -> Result<Option<Vec<Vertex>>> {
    let (skin, first) = (deformer(mesh), bindings.len());
    let clusters = skin.map_or(&[][..], |skin| &skin.clusters);
    // Points with no weight stay with the mesh's node, or failing that with the first bone.
    let own = carry(node, joints).or_else(|| {
        let bone = clusters.first()?.bone_node.as_ref()?;
        let to_bone = convert::matrix(&bone.node_to_world).inverse();
        let offset = (to_bone * convert::matrix(&node.geometry_to_world)).as_mat4();
        let inverse_bind = Some(offset).filter(|offset| offset.is_finite()).unwrap_or_default();
        Some(Binding { joint: joints.of_node[index(bone)]?, inverse_bind })
    });
    let Some(own) = own else { return Ok(None) };
    influences::check_bindings(first + clusters.len() + 1)?;
    bindings.extend(clusters.iter().map(|cluster| {
        let joint = cluster.bone_node.as_ref().and_then(|bone| joints.of_node[index(bone)]);
        let inverse_bind = convert::matrix(&cluster.geometry_to_bone).as_mat4();
        joint.map_or(own, |joint| Binding { joint, inverse_bind })
    }));
    bindings.push(own);
    if !bindings[first..].iter().all(|binding| binding.inverse_bind.is_finite()) {
        return Err(damaged("it is bound by a matrix that is not finite"));
    }

    let point = |(point, &position): (usize, &ufbx::Vec3)| {
        let mut vertex = Vertex {
            position: convert::vector(position).as_vec3(),
            normal: Vec3::ZERO,
            bindings: [(bindings.len() - 1) as u16; 4],
            weights: [1.0, 0.0, 0.0, 0.0],
        };
        skin.map(|skin| influences_on(skin, point)).unwrap_or_default().apply(first, &mut vertex);
        let is_finite = vertex.position.is_finite() && vertex.weights[0].is_finite();
        is_finite.then_some(vertex).ok_or_else(|| damaged(format!("vertex {point} is not finite")))
    };
    mesh.vertices.iter().enumerate().map(point).collect::<Result<_>>().map(Some)
}

/// Binds a node's mesh to the nearest joint at or above it.
fn carry(node: &Node, joints: &Joints) -> Option<Binding> {
    let (mut node, mut offset) = (node, convert::matrix(&node.geometry_to_node));
    loop {
        if let Some(joint) = joints.of_node[index(node)] {
            return Some(Binding { joint, inverse_bind: offset.as_mat4() });
        }
        offset = convert::matrix(&node.node_to_parent) * offset;
        node = node.parent.as_ref()?;
    }
}

fn influences_on(skin: &SkinDeformer, point: usize) -> Influences {
    let mut largest = Influences::default();
    if let Some(vertex) = skin.vertices.get(point) {
        // They come largest first.
        let weights = skin.weights.iter().skip(vertex.weight_begin as usize);
        for weight in weights.take(vertex.num_weights.min(4) as usize) {
            largest.add(weight.cluster_index, weight.weight as f32);
        }
    }
    largest
}

/// The faces of one material. A point becomes one vertex for each normal that it has.
fn read_part(
    mesh: &Mesh,
    part: &ufbx::MeshPart,
    points: &[Vertex],
) -> (Vec<Vertex>, Vec<[u32; 3]>) {
    let (mut vertices, mut known) = (Vec::new(), FxHashMap::default());
    let mut vertex_at = |corner: usize| {
        let (point, normals) = (mesh.vertex_indices[corner], &mesh.vertex_normal);
        let normal = normals.indices.get(corner).and_then(|&at| normals.values.get(at as usize));
        let normal = normal.map_or(Vec3::ZERO, |&own| convert::vector(own).as_vec3());
        let normal = normal.normalize_or_zero();
        *known.entry((point, normal.to_array().map(f32::to_bits))).or_insert_with(|| {
            vertices.push(Vertex { normal, ..points[point as usize] });
            vertices.len() as u32 - 1
        })
    };
    let faces = part.face_indices.iter().map(|&face| mesh.faces[face as usize]);
    let corners = meshes::triangles(mesh, faces);
    let triangles = corners.into_iter().map(|corners| corners.map(&mut vertex_at)).collect();
    (vertices, triangles)
}

fn color(material: &ufbx::Material) -> Option<[f32; 4]> {
    let base = &material.pbr.base_color;
    let rgba = [base.value_vec4.x, base.value_vec4.y, base.value_vec4.z, 1.0].map(|c| c as f32);
    (base.has_value && rgba.iter().all(|channel| channel.is_finite())).then_some(rgba)
}

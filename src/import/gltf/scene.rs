//! A scene's triangles, to collide with.

use glam::{DMat4, Quat};
use gltf::json::mesh::Primitive;
use gltf::json::{Index, Node};

use super::container::item;
use super::deform;
use super::document::Document;
use super::hierarchy::{self, Hierarchy};
use super::primitive::{self, Triangles};
use crate::animation::Transform;
use crate::collision::Mesh;
use crate::{Error, ErrorKind, Result};

pub(super) fn read(document: &Document, tree: &Hierarchy) -> Result<Mesh> {
    let json = &document.json;
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    let mut matrices = vec![DMat4::IDENTITY; json.nodes.len()];
    for &index in &tree.order {
        let above = tree.parents[index].map_or(DMat4::IDENTITY, |parent| matrices[parent]);
        matrices[index] = above * hierarchy::matrix(&json.nodes[index]);
    }
    for &index in &tree.order {
        let node = &json.nodes[index];
        if !tree.in_scene[index] {
            continue;
        }
        let Some(source) = node.mesh else { continue };
        let place = |error: Error| error.within(format!("meshes[{source}]"));
        let at_node = |error: Error| error.within(format!("nodes[{index}]"));
        let copies = instances(document, node).map_err(at_node)?;
        let palette = node.skin.map(|skin| deform::palette(document, skin, &matrices));
        let palette = palette.transpose().map_err(at_node)?.unwrap_or_default();
        let mesh = item(&json.meshes, source, "meshes")?;
        for primitive in &mesh.primitives {
            let part = read_part(document, node, primitive).map_err(place)?;
            let Some(mut part) = part else { continue };
            Mesh::check_size(
                triangles.len().saturating_add(part.indices.len().saturating_mul(copies.len())),
            )?;
            document.reserve((part.positions.len() as u64 + 1) * copies.len() as u64, 48)?;
            let weights = deform::morph_weights(node, mesh);
            deform::morph(document, primitive, weights, &mut part.positions).map_err(place)?;
            let skinned =
                deform::skin(document, primitive, &palette, &part.positions).map_err(place)?;
            // Joints alone place a skin: its node's own transform does not apply.
            let (frame, points) = match skinned {
                Some(points) => (DMat4::IDENTITY, points),
                None => (matrices[index], part.positions.iter().map(|at| at.as_dvec3()).collect()),
            };
            for copy in &copies {
                let (first, matrix) = (vertices.len() as u32, frame * *copy);
                triangles.extend(part.indices.iter().map(|corners| corners.map(|at| first + at)));
                vertices.extend(points.iter().map(|&at| matrix.transform_point3(at)));
            }
        }
    }
    if triangles.is_empty() {
        let cure = "export the level's meshes with it";
        return Err(Error::new(ErrorKind::Unsupported, "the scene has no triangles", cure));
    }
    Mesh::new(&vertices, &triangles)
}

/// `None` for points and lines. What cannot be read is refused: a level with holes is worse than none.
fn read_part(document: &Document, node: &Node, source: &Primitive) -> Result<Option<Triangles>> {
    match (primitive::read(document, source)?, primitive::draco(source)) {
        (None, Some(_)) if node.skin.is_some() => {
            let cure = "export the level without Draco compression, or without its skins";
            Err(Error::new(ErrorKind::Unsupported, "it is a skin in Draco", cure))
        }
        #[cfg(feature = "draco")]
        (None, Some(extension)) => super::draco::read(document, extension).map(Some),
        #[cfg(not(feature = "draco"))]
        (None, Some(_)) => Err(Error::lacks_feature("draco")),
        (plain, _) => Ok(plain),
    }
}

/// Where a node's mesh stands in its frame: once, or as `EXT_mesh_gpu_instancing` lists.
fn instances(document: &Document, node: &Node) -> Result<Vec<DMat4>> {
    let extension =
        node.extensions.as_ref().and_then(|all| all.others.get("EXT_mesh_gpu_instancing"));
    let accessor =
        |name: &str| Some(Index::new(extension?["attributes"][name].as_u64()?.try_into().ok()?));
    let vectors = |name| accessor(name).map_or(Ok(Vec::new()), |index| document.floats::<3>(index));
    let (translations, scales) = (vectors("TRANSLATION")?, vectors("SCALE")?);
    let rotations =
        accessor("ROTATION").map_or(Ok(Vec::new()), |index| document.floats::<4>(index))?;
    let count = translations.len().max(rotations.len()).max(scales.len()).max(1);
    let matrix = |index: usize| {
        Transform {
            translation: translations.get(index).copied().unwrap_or_default().into(),
            rotation: rotations.get(index).copied().map_or(Quat::IDENTITY, Quat::from_array),
            scale: scales.get(index).copied().unwrap_or([1.0; 3]).into(),
        }
        .matrix()
    };
    Ok((0..document.reserve(count as u64, size_of::<DMat4>())?).map(matrix).collect())
}

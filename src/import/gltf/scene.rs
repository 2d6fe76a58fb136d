//! A scene's triangles, to collide with.

use glam::DMat4;

use super::document::Document;
use super::hierarchy::{self, Hierarchy};
use super::{item, primitive};
use crate::collision::Mesh;
use crate::{Error, ErrorKind, Result};

pub(super) fn read(document: &Document, tree: &Hierarchy) -> Result<Mesh> {
    let json = &document.json;
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    let mut matrices = vec![DMat4::IDENTITY; json.nodes.len()];
    for &index in &tree.order {
        let node = &json.nodes[index];
        let above = tree.parents[index].map_or(DMat4::IDENTITY, |parent| matrices[parent]);
        matrices[index] = above * hierarchy::matrix(node);
        let Some(source) = node.mesh.filter(|_| tree.in_scene[index]) else { continue };
        for part in &item(&json.meshes, source, "meshes")?.primitives {
            let place = |error: Error| error.within(format!("meshes[{source}]"));
            let Some(part) = primitive::read(document, part).map_err(place)? else { continue };
            Mesh::check_size(triangles.len() + part.indices.len())?;
            let first = vertices.len() as u32;
            triangles.extend(part.indices.iter().map(|corners| corners.map(|at| first + at)));
            let placed =
                part.positions.iter().map(|&at| matrices[index].transform_point3(at.into()));
            vertices.extend(placed);
        }
    }
    if triangles.is_empty() {
        let cure = "export the level's meshes with it, and without Draco compression";
        return Err(Error::new(ErrorKind::Unsupported, "the scene has no plain triangles", cure));
    }
    Mesh::new(&vertices, &triangles)
}

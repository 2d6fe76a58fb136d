//! A scene's triangles, to collide with.

use glam::{DMat4, DVec3};
use ufbx::Scene;

use super::scene::damaged;
use super::{convert, meshes};
use crate::{Error, ErrorKind, Result};

/// With the scene and the tree that is built from them, more would not fit in 2 GiB.
const MAX_TRIANGLES: usize = 1 << 22;

/// Vertices in metres, and three indices for each triangle.
pub(super) fn read(scene: &Scene) -> Result<(Vec<DVec3>, Vec<[u32; 3]>)> {
    meshes::check_size(scene, MAX_TRIANGLES)?;
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (node, mesh) in meshes::instances(scene) {
        // Joints alone place a skin.
        let frame = if mesh.skinned_is_local {
            convert::matrix(&node.geometry_to_world)
        } else {
            DMat4::IDENTITY
        };
        let (first, points) = (vertices.len(), &mesh.skinned_position);
        vertices
            .extend(points.values.iter().map(|&at| frame.transform_point3(convert::vector(at))));
        if !vertices[first..].iter().all(|vertex| vertex.is_finite()) {
            return Err(damaged(format!(
                "{:?} has a vertex that is not finite",
                node.element.name
            )));
        }
        let is_mirrored = frame.determinant() < 0.0;
        for corners in meshes::triangles(mesh, mesh.faces.iter().copied()) {
            let [a, b, c] = corners.map(|corner| first as u32 + points.indices[corner]);
            triangles.push(if is_mirrored { [a, c, b] } else { [a, b, c] });
        }
    }
    if triangles.is_empty() {
        let cure = "export the level's meshes with it, as polygons";
        return Err(Error::new(ErrorKind::Unsupported, "the scene has no triangles", cure));
    }
    Ok((vertices, triangles))
}

//! A scene's meshes as triangles, for a skin or to collide with.

use std::collections::BTreeSet;

use glam::{DMat4, DVec3};
use ufbx::{ElementType, Face, Mesh, Node, Scene, SkinDeformer};

use super::convert::{self, index};
use super::scene::damaged;
use crate::{Error, ErrorKind, Result};

/// Of the squares of the polygons' corners, which is what splitting them can cost.
const MAX_SPLITTING: u64 = 1 << 29;
/// With the scene and the tree that is built from them, more would not fit in 2 GiB.
const MAX_TRIANGLES: usize = 1 << 22;

/// The nodes that have a mesh, each with it. Of levels of detail, only the finest is there.
pub(super) fn instances(scene: &Scene) -> impl Iterator<Item = (&Node, &Mesh)> {
    let is_coarse = coarse_levels(scene);
    let shown = scene.nodes.iter().filter(move |node| !is_coarse[index(node)]);
    shown.filter_map(|node| Some((&**node, node.mesh.as_deref()?)))
}

/// For each node, whether it is in a level of detail other than the finest. Levels are the children of
/// a LOD group, finest first, or else siblings that are named `Rock_LOD0`, `Rock_LOD1` and so on.
fn coarse_levels(scene: &Scene) -> Vec<bool> {
    let mut is_coarse = vec![false; scene.nodes.len()];
    for node in &scene.nodes {
        let levels = || node.children.iter().filter(|child| !child.is_scale_helper);
        let is_group = node.all_attribs.iter().any(|it| it.type_ == ElementType::LodGroup);
        // Names outrank the order, which some exporters do not keep.
        let is_finest = |child: &Node| named_level(child).is_some_and(|(_, level)| level == 0);
        let finest_names: BTreeSet<&str> =
            levels().filter(|it| is_finest(it)).filter_map(|it| Some(named_level(it)?.0)).collect();
        for (place, child) in levels().enumerate() {
            let is_spare = if !is_group {
                named_level(child)
                    .is_some_and(|(name, level)| level > 0 && finest_names.contains(name))
            } else if finest_names.is_empty() {
                place > 0
            } else {
                !is_finest(child)
            };
            is_coarse[index(child)] = is_spare;
        }
        // Parents come first.
        if node.parent.as_ref().is_some_and(|parent| is_coarse[index(parent)]) {
            is_coarse[index(node)] = true;
        }
    }
    is_coarse
}

/// `Rock_` and 1, of `Rock_LOD1`.
fn named_level(node: &Node) -> Option<(&str, u32)> {
    let name: &str = &node.element.name;
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let (start, mark) = stem.split_at_checked(stem.len().checked_sub(3)?)?;
    let level = name[stem.len()..].parse().ok()?;
    mark.eq_ignore_ascii_case("lod").then_some((start, level))
}

/// The skin that moves a mesh, if it has one.
pub(super) fn deformer(mesh: &Mesh) -> Option<&SkinDeformer> {
    mesh.skin_deformers.iter().find(|skin| !skin.clusters.is_empty()).map(|skin| &**skin)
}

/// Refuses over `most` triangles or vertices. A small file can place one mesh many times.
pub(super) fn check_size(scene: &Scene, most: usize) -> Result<()> {
    let (mut count, mut splitting) = (0, 0u64);
    for (_, mesh) in instances(scene) {
        let sizes = [mesh.num_triangles, mesh.num_faces, mesh.num_vertices];
        count += sizes.into_iter().fold(mesh.material_parts.len(), usize::max);
        if count > most {
            let cause = format!("the meshes have over {most} triangles or vertices");
            return Err(Error::new(ErrorKind::TooLarge, cause, "export simpler meshes"));
        }
        let squares = mesh.faces.iter().map(|face| u64::from(face.num_indices).pow(2));
        splitting = squares.fold(splitting, u64::saturating_add);
        if splitting > MAX_SPLITTING {
            let cause = "the polygons have too many corners";
            return Err(Error::new(ErrorKind::TooLarge, cause, "export them as triangles"));
        }
    }
    Ok(())
}

/// Each triangle's corners, as indices into [`Mesh::vertex_indices`].
pub(super) fn triangles(mesh: &Mesh, faces: impl Iterator<Item = Face>) -> Vec<[usize; 3]> {
    let (mut all, mut corners) = (Vec::new(), Vec::new());
    for face in faces {
        let count = ufbx::triangulate_face_vec(&mut corners, mesh, face) as usize;
        let split = corners.as_chunks::<3>().0.iter().take(count);
        all.extend(split.map(|triangle| triangle.map(|corner| corner as usize)));
    }
    all
}

/// Vertices in metres, and three indices for each triangle.
pub(super) fn read_level(scene: &Scene) -> Result<(Vec<DVec3>, Vec<[u32; 3]>)> {
    check_size(scene, MAX_TRIANGLES)?;
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (node, mesh) in instances(scene) {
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
        for corners in self::triangles(mesh, mesh.faces.iter().copied()) {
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

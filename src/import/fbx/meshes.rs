//! A scene's meshes, and their polygons as triangles.

use ufbx::{Face, Mesh, Node, Scene, SkinDeformer};

use crate::{Error, ErrorKind, Result};

/// Of the squares of the polygons' corners, which is what splitting them can cost.
const MAX_SPLITTING: u64 = 1 << 29;

/// The nodes that have a mesh, each with it.
pub(super) fn instances(scene: &Scene) -> impl Iterator<Item = (&Node, &Mesh)> {
    scene.nodes.iter().filter_map(|node| Some((&**node, node.mesh.as_deref()?)))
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

//! The skin: triangles whose vertices follow joints.

use fearless_simd::{Level, dispatch};
use glam::{Mat4, Vec3};

use super::joint::JointId;
use crate::animation::pose::kernels;

/// One entry of a mesh's matrix palette.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Binding {
    /// The joint that moves it.
    pub joint: JointId,
    /// From the mesh's space to the joint's.
    pub inverse_bind: Mat4,
}

/// A point of the skin.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Vertex {
    /// In the mesh's space.
    pub position: Vec3,
    /// Zero if the file has no normals.
    pub normal: Vec3,
    /// Indices into [`SkinnedMesh::bindings`].
    pub bindings: [u16; 4],
    /// How much each binding moves it, largest first. They add up to 1.
    pub weights: [f32; 4],
}

impl Vertex {
    /// The vertex's own matrix, from [`SkinnedMesh::skinning_matrices`].
    pub fn matrix(&self, skinning: &[Mat4]) -> Mat4 {
        let weighted = |slot: usize| match skinning.get(usize::from(self.bindings[slot])) {
            Some(matrix) => *matrix * self.weights[slot],
            None => Mat4::ZERO,
        };
        weighted(0) + weighted(1) + weighted(2) + weighted(3)
    }

    /// Where it is in model space, from [`SkinnedMesh::skinning_matrices`].
    pub fn skinned(&self, skinning: &[Mat4]) -> Vec3 {
        self.matrix(skinning).transform_point3(self.position)
    }

    /// The Y of [`skinned`](Self::skinned), for less work. Most vertices have one weight.
    pub(crate) fn skinned_height(&self, skinning: &[Mat4]) -> f32 {
        let slots = self.bindings.iter().zip(self.weights).take_while(|slot| slot.1 > 0.0);
        slots
            .map(|(&binding, weight)| {
                skinning[usize::from(binding)].transform_point3(self.position).y * weight
            })
            .sum()
    }
}

/// Triangles of one material.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MeshPart {
    /// Its vertices.
    pub vertices: Vec<Vertex>,
    /// Indices into `vertices`.
    pub triangles: Vec<[u32; 3]>,
    /// The material's base colour, as linear RGBA.
    pub color: [f32; 4],
    /// A rigid thing that a skinned character holds or wears. It is drawn, but is not its body.
    pub is_prop: bool,
    /// It is rigid beside a skin, whether a prop or a part of the body.
    pub(crate) is_beside_skin: bool,
}

/// All the meshes of a rig. It is empty if the file has none.
#[derive(Clone, Debug, Default)]
pub struct SkinnedMesh {
    pub(crate) bindings: Vec<Binding>,
    pub(crate) parts: Vec<MeshPart>,
}

impl SkinnedMesh {
    /// The matrix palette: the joints of each skin in the file's order, then the rigid parts.
    pub fn bindings(&self) -> &[Binding] {
        &self.bindings
    }

    /// Its parts.
    pub fn parts(&self) -> &[MeshPart] {
        &self.parts
    }

    /// The vertices of the body, without its props.
    pub fn skin(&self) -> impl Iterator<Item = &Vertex> {
        self.parts.iter().filter(|part| !part.is_prop).flat_map(|part| &part.vertices)
    }

    /// Fills `skinning` with one matrix for each binding, from joint matrices in model space.
    pub fn skinning_matrices(&self, model: &[Mat4], skinning: &mut Vec<Mat4>) {
        skinning.resize(self.bindings.len(), Mat4::IDENTITY);
        dispatch!(Level::new(), _ => {
            for (matrix, binding) in skinning.iter_mut().zip(&self.bindings) {
                let joint = model.get(binding.joint.index()).unwrap_or(&Mat4::IDENTITY);
                *matrix = kernels::affine_product(joint, &binding.inverse_bind);
            }
        });
    }
}

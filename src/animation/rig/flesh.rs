//! How much room each joint takes: a box around the skin that it moves.

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f32x8};
use glam::{Mat4, Vec2, Vec3};

use super::joint::JointId;

/// Words in the names of joints that steer a rig and are no part of its body.
pub(crate) const CONTROL_WORDS: [&str; 6] = ["ik", "control", "ctrl", "pole", "target", "slot"];

/// A bone, and a height in model space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoneHeight {
    /// The bone.
    pub bone: JointId,
    /// Metres above the model's origin.
    pub height: f32,
}

/// A box in a joint's own frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoneBox {
    pub joint: JointId,
    pub center: Vec3,
    pub half: Vec3,
    /// Metres from the joint down to a floor that it rests on.
    pub(super) sole: f32,
}

impl BoneBox {
    /// The height of its top in model space.
    pub fn top(&self, matrix: &Mat4) -> f32 {
        let up = Vec3::new(matrix.x_axis.y, matrix.y_axis.y, matrix.z_axis.y);
        matrix.w_axis.y + up.dot(self.center) + up.abs().dot(self.half)
    }
}

/// The bone bounds of a rig: a hitbox on each joint that moves skin. Roots on the floor and IK controls
/// move none, so they do not count.
///
/// Its queries take joint matrices in model space, as [`Pose::matrices`](crate::Pose::matrices)
/// gives them.
#[derive(Clone, Debug)]
pub struct Flesh {
    pub(super) boxes: Vec<BoneBox>,
}

impl Flesh {
    /// The joints that count.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = JointId> {
        self.boxes.iter().map(|bone| bone.joint)
    }

    pub(crate) fn posed<'a>(
        &'a self,
        matrices: &'a [Mat4],
    ) -> impl Iterator<Item = (&'a BoneBox, &'a Mat4)> {
        self.boxes.iter().map_while(|bone| Some((bone, matrices.get(bone.joint.index())?)))
    }

    /// For each bone, the point under it that would rest on a floor.
    pub(crate) fn soles<'a>(&'a self, matrices: &'a [Mat4]) -> impl Iterator<Item = Vec3> {
        self.posed(matrices).map(|(bone, matrix)| matrix.w_axis.truncate() - Vec3::Y * bone.sole)
    }

    /// The bone that would touch a floor first, and the height of that floor.
    /// `None` if no joint counts.
    pub fn lowest_bone(&self, matrices: &[Mat4]) -> Option<BoneHeight> {
        self.posed(matrices)
            .map(|(bone, matrix)| BoneHeight {
                bone: bone.joint,
                height: matrix.w_axis.y - bone.sole,
            })
            .reduce(|best, next| if next.height < best.height { next } else { best })
    }

    /// The bone that would touch a ceiling first, and the height of that ceiling.
    /// `None` if no joint counts.
    pub fn highest_bone(&self, matrices: &[Mat4]) -> Option<BoneHeight> {
        self.posed(matrices)
            .map(|(bone, matrix)| BoneHeight { bone: bone.joint, height: bone.top(matrix) })
            .reduce(|best, next| if next.height > best.height { next } else { best })
    }

    /// How far the body reaches from the origin along eight X/Z directions, then against them.
    pub(crate) fn reaches(&self, matrices: &[Mat4], directions: &[Vec2; 8]) -> [[f32; 8]; 2] {
        dispatch!(Level::new(), simd => self.reaches_with(simd, matrices, directions))
    }

    #[inline(always)]
    fn reaches_with<S: Simd>(
        &self,
        simd: S,
        matrices: &[Mat4],
        directions: &[Vec2; 8],
    ) -> [[f32; 8]; 2] {
        let x = f32x8::load_array(simd, directions.map(|direction| direction.x));
        let z = f32x8::load_array(simd, directions.map(|direction| direction.y));
        let (mut along, mut against) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0));
        for (bone, m) in self.posed(matrices) {
            let a = x * m.x_axis.x + z * m.x_axis.z;
            let b = x * m.y_axis.x + z * m.y_axis.z;
            let c = x * m.z_axis.x + z * m.z_axis.z;
            let origin = x * m.w_axis.x + z * m.w_axis.z;
            let center = (origin + a * bone.center.x) + (b * bone.center.y + c * bone.center.z);
            let extent = a.abs() * bone.half.x + b.abs() * bone.half.y + c.abs() * bone.half.z;
            along = along.max(center + extent);
            against = against.max(extent - center);
        }
        // SIMD levels disagree on the sign of the larger of two zeros.
        [along.abs().to_array(), against.abs().to_array()]
    }
}

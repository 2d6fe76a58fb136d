//! How much room each joint takes: a box around the skin that it moves.

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f32x8};
use glam::{DVec3, Mat4, Vec2, Vec3};

use super::{Joint, JointId, Rig};
use crate::words;

/// The padding of a joint that has no skin, as a share of the skeleton's height.
const DEFAULT_PADDING: f32 = 0.06;
/// The same for a head, which stands on its joint.
const HEAD_RADIUS: f32 = 0.075;

/// Words in the names of joints that steer a rig and are no part of its body.
const CONTROL_WORDS: [&str; 6] = ["ik", "control", "ctrl", "pole", "target", "slot"];

/// A bone, and a height in model space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoneHeight {
    /// The bone.
    pub bone: JointId,
    /// Metres above the model's origin.
    pub height: f32,
}

/// A character file's corrections to what the skin says.
#[derive(Clone, Debug, Default)]
pub(crate) struct FleshOptions {
    pub include: Vec<JointId>,
    pub exclude: Vec<JointId>,
    /// Metres around a joint that has no skin.
    pub padding: Option<f32>,
}

/// A box in a joint's own frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoneBox {
    pub joint: JointId,
    pub center: Vec3,
    pub half: Vec3,
    /// Metres from the joint down to a floor that it rests on.
    sole: f32,
}

impl BoneBox {
    /// The height of its top in model space.
    pub fn top(&self, matrix: &Mat4) -> f32 {
        let up = Vec3::new(matrix.x_axis.y, matrix.y_axis.y, matrix.z_axis.y);
        matrix.w_axis.y + up.dot(self.center) + up.abs().dot(self.half)
    }
}

/// The body of a rig, as a box on each joint that moves skin. Roots on the floor and IK controls
/// move none, so they do not count.
///
/// Its queries take joint matrices in model space, as [`Pose::matrices`](super::Pose::matrices)
/// gives them.
#[derive(Clone, Debug)]
pub struct Flesh {
    boxes: Vec<BoneBox>,
}

impl Flesh {
    /// Measures a rig's skin. With no mesh, every bone but roots and controls gets a small cube.
    pub fn new(rig: &Rig) -> Self {
        Self::with_options(rig, &FleshOptions::default())
    }

    pub(crate) fn with_options(rig: &Rig, options: &FleshOptions) -> Self {
        let joints = rig.skeleton().joints();
        let rest = rig.skeleton().rest_matrices();
        let mut points = vec![Vec::new(); joints.len()];
        for vertex in rig.mesh().skin() {
            let binding = &rig.mesh().bindings()[usize::from(vertex.bindings[0])];
            let local = binding.inverse_bind.transform_point3(vertex.position);
            points[binding.joint.index()].push(local);
        }
        let has_skin = points.iter().any(|points| !points.is_empty());

        let skin_heights = points.iter().zip(&rest).flat_map(|(points, matrix)| {
            points.iter().map(|&point| matrix.transform_point3(point).y)
        });
        let joint_heights = || rest.iter().map(|matrix| matrix.w_axis.y);
        let floor = skin_heights.reduce(f32::min).unwrap_or(joint_heights().fold(0.0, f32::min));
        let height = joint_heights().fold(floor, f32::max) - floor;
        let padding = options.padding.unwrap_or(height * DEFAULT_PADDING);

        let counts = |joint: &&Joint| {
            let index = joint.id().index();
            let by_default = match has_skin {
                true => !points[index].is_empty(),
                false => is_body_bone(joint, rest[index].w_axis.truncate(), height),
            };
            (by_default || options.include.contains(&joint.id()))
                && !options.exclude.contains(&joint.id())
        };
        let measure = |joint: &Joint| {
            let matrix = &rest[joint.id().index()];
            let axes = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
            let scale = Vec3::from(axes.map(|axis| axis.truncate().length().max(1e-12)));
            let (center, half, radius) = match points[joint.id().index()].as_slice() {
                [] if is_bare_head(joint, joints) && !has_skin => {
                    let radius = padding.max(HEAD_RADIUS * height);
                    let up = matrix.as_dmat4().inverse().transform_vector3(DVec3::Y).as_vec3();
                    let up = if up.is_finite() { up } else { Vec3::ZERO };
                    (up * HEAD_RADIUS * height, radius / scale, padding)
                }
                [] => (Vec3::ZERO, padding / scale, padding),
                points => enclose(points, scale),
            };
            let sole = radius.min(matrix.w_axis.y - floor).max(0.0);
            BoneBox { joint: joint.id(), center, half, sole }
        };
        Self { boxes: joints.iter().filter(counts).map(measure).collect() }
    }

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

/// The centre and half size of a box around `points`, and the flesh radius: their greatest
/// distance, in metres, from the box's long axis through the joint.
fn enclose(points: &[Vec3], scale: Vec3) -> (Vec3, Vec3, f32) {
    let min = points.iter().copied().fold(Vec3::INFINITY, Vec3::min);
    let max = points.iter().copied().fold(Vec3::NEG_INFINITY, Vec3::max);
    let mut across = scale;
    across[((max - min) * scale).max_position()] = 0.0;
    let radius = points.iter().map(|&point| (point * across).length()).fold(0.0, f32::max);
    ((min + max) / 2.0, (max - min) / 2.0, radius)
}

/// A guess for rigs with no mesh to tell.
fn is_body_bone(joint: &Joint, rest_position: Vec3, height: f32) -> bool {
    let at_origin = rest_position.length() < 0.01 * height;
    joint.is_bone() && !at_origin && !words::has_any(joint.name(), &CONTROL_WORDS)
}

/// A head with no joint to mark its top.
fn is_bare_head(joint: &Joint, joints: &[Joint]) -> bool {
    words::split(joint.name()).last().is_some_and(|word| word == "head")
        && joints.iter().all(|other| other.parent() != Some(joint.id()))
}

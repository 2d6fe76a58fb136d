//! Fits a box to each bone of a rig, from the skin that it moves.

use glam::{DVec3, Vec3};

use super::flesh::{BoneBox, CONTROL_WORDS, Flesh};
use super::joint::JointId;
use super::skeleton::Joint;
use crate::animation::Rig;
use crate::base::words;

/// The padding of a joint that has no skin, as a share of the skeleton's height.
const DEFAULT_PADDING: f32 = 0.06;

/// The same for a head, which stands on its joint.
const HEAD_RADIUS: f32 = 0.075;

/// A character file's corrections to what the skin says.
#[derive(Clone, Debug, Default)]
pub(crate) struct FleshOptions {
    pub include: Vec<JointId>,
    pub exclude: Vec<JointId>,
    /// Metres around a joint that has no skin.
    pub padding: Option<f32>,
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
            let by_default = if has_skin {
                !points[index].is_empty()
            } else {
                is_body_bone(joint, rest[index].w_axis.truncate(), height)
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
}

/// The centre and half size of a box around `points`, and the skin radius: their greatest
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

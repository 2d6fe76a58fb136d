//! Finds a rest pose, which a BVH file does not have.
//!
//! Its offsets alone are usually a T-pose, but sunk to the hips. In some files they are a heap, with every bone
//! along one axis. And nothing says which way is up.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3, Mat4, Vec3, Vec3Swizzles};

use super::parse::Capture;
use crate::Result;
use crate::animation::{HumanBone, LocalPose, Rig, Transform};
use crate::base::math::{rotation_by, yaw_of, yaw_rotation};

/// Frames in which the floor is looked for.
const SAMPLES: usize = 64;

/// The first of these in which it is a humanoid that stands: its offsets or its first frame, with Y up or else Z.
/// Also returns the turn that puts Y up.
pub(super) fn choose(capture: &Capture) -> Result<(Vec<Transform>, DQuat)> {
    let first_frame = (capture.frame_count() > 0).then_some(Some(0));
    for upright in [DQuat::IDENTITY, rotation_by(DVec3::X * -FRAC_PI_2)] {
        for frame in [None].into_iter().chain(first_frame) {
            let mut pose = capture.pose(frame, upright);
            let rig = Rig::new(capture.skeleton(&pose)?, Vec::new())?;
            let Some((hips, left)) = stance_of(&rig) else { continue };
            // The offsets face along an axis, and the actor anywhere.
            let yaw = if frame.is_some() { FRAC_PI_2 - yaw_of(left.xz().as_dvec2()) } else { 0.0 };
            let rise = capture
                .floor(&rig, upright)
                .map_or(0.0, |floor| floor - lowest(&rig.skeleton().rest_matrices()));
            let (turn, shift) = (yaw_rotation(yaw), (-hips).with_y(rise).as_dvec3());
            for (root, _) in pose.iter_mut().zip(&capture.nodes).filter(|it| it.1.parent.is_none())
            {
                root.translation = (turn * (root.translation.as_dvec3() + shift)).as_vec3();
                root.rotation = (turn * root.rotation.as_dquat()).as_quat();
            }
            return Ok((pose, upright));
        }
    }
    Ok((capture.pose(None, DQuat::IDENTITY), DQuat::IDENTITY))
}

/// The place between its hip joints, and the way to its left, if its head is well over both its feet.
fn stance_of(rig: &Rig) -> Option<(Vec3, Vec3)> {
    let matrices = rig.skeleton().rest_matrices();
    let at = |bone| Some(matrices[rig.bone(bone)?.index()].w_axis.truncate());
    let (left, right) = (at(HumanBone::LeftUpperLeg)?, at(HumanBone::RightUpperLeg)?);
    let (hips, top) = (left.midpoint(right), at(HumanBone::Head).or(at(HumanBone::LeftUpperArm))?);
    let rises = [top - hips, hips - at(HumanBone::LeftFoot)?, hips - at(HumanBone::RightFoot)?];
    rises.iter().all(|rise| rise.y > rise.xz().length()).then_some((hips, left - right))
}

/// Of the joints that are under another. A root may lie on the floor, or anywhere.
fn lowest(matrices: &[Mat4]) -> f32 {
    matrices[1..].iter().map(|matrix| matrix.w_axis.y).fold(f32::MAX, f32::min)
}

impl Capture {
    fn pose(&self, frame: Option<usize>, upright: DQuat) -> Vec<Transform> {
        (0..self.nodes.len()).map(|node| self.transform(node, frame, upright)).collect()
    }

    /// The height that its lowest joint is at or under for a quarter of the take: not that of a jump, or of a glitch.
    fn floor(&self, rig: &Rig, upright: DQuat) -> Option<f32> {
        let (mut matrices, mut heights) = (Vec::new(), Vec::new());
        for frame in (0..self.frame_count()).step_by(self.frame_count().div_ceil(SAMPLES).max(1)) {
            let pose = LocalPose::from_transforms(&self.pose(Some(frame), upright));
            rig.skeleton().local_to_model(&pose, &mut matrices);
            heights.push(lowest(&matrices));
        }
        heights.sort_by(f32::total_cmp);
        heights.get(heights.len() / 4).copied()
    }
}

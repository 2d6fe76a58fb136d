//! Makes a clip's frames smaller, as far as its joints stay true to them.

use glam::Mat4;

use super::frames::{Frames, Single};
use crate::animation::{Joint, JointId, LocalPose, Skeleton};

/// Bytes under which a clip is not worth any error.
const SMALL: usize = 2048;
/// The share of the skeleton's height by which a joint may be off, and an offset be only an
/// exporter's rounding.
const ERROR: f32 = 1.0 / 2250.0;
const NOISE: f32 = 1e-5;
/// A joint's skin is taken to reach this many times as far as the joint is from its parent.
const SKIN_REACH: f32 = 3.0;
/// Frames that one span may stand for.
const LONGEST_SPAN: usize = 6;

/// New frames for `exact`, with the pose that goes under them. A long chain, or a long and low rig,
/// gathers too much rounding, and gets none.
pub(super) fn compressed(
    exact: &Frames,
    constant: &LocalPose,
    skeleton: &Skeleton,
) -> Option<(Frames, LocalPose)> {
    if exact.memory_size() < SMALL {
        return None;
    }
    let (rest, joints) = (skeleton.rest_matrices(), skeleton.joints());
    let heights =
        || rest.iter().zip(joints).filter(|pair| pair.1.is_bone()).map(|pair| pair.0.w_axis.y);
    let height = heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min);
    // How much of a joint's translation is noise, in its parent's units.
    let noise = |joint: usize| {
        let parent = joints[joint].parent().map_or(skeleton.frame(), |parent| rest[parent.index()]);
        NOISE * height / parent.x_axis.truncate().length()
    };

    let mut plain = constant.clone();
    for joint in (0..joints.len()).map(JointId::new) {
        let (mut own, due) = (plain.get(joint)?, skeleton.rest_pose().get(joint)?);
        if own.translation.abs_diff_eq(due.translation, noise(joint.index()))
            && own.scale.abs_diff_eq(due.scale, NOISE)
        {
            (own.translation, own.scale) = (due.translation, due.scale);
            plain.set(joint, own);
        }
    }
    let is_noise = |single: Single, range: [f32; 2]| {
        let most = if single.is_scale() { NOISE } else { noise(single.joint()) };
        range.iter().all(|end| (end - single.value_in(&plain)).abs() <= most)
    };

    // A head or a rigid part has no joint further on to show how far it has turned.
    let lever = |joint: &Joint| {
        let at = |joint: JointId| rest[joint.index()].w_axis.truncate();
        let offset = joint.parent().map_or(0.0, |parent| at(parent).distance(at(joint.id())));
        if offset > 0.005 * height { (SKIN_REACH * offset).min(height) } else { height }
    };
    let levers: Vec<f32> = joints.iter().map(lever).collect();

    let (times, most) = (exact.times(), ERROR * height);
    let packed = exact.packed(&(0..times.len()).collect::<Vec<_>>(), is_noise);
    let (mut poses, mut matrices) = ([plain.clone(), constant.clone()], [Vec::new(), Vec::new()]);
    let mut is_true = |span: [usize; 2], frame: usize| {
        packed.sample_between(span, times[frame], &mut poses[0].groups);
        exact.sample_between([frame; 2], times[frame], &mut poses[1].groups);
        poses
            .iter()
            .zip(&mut matrices)
            .for_each(|(pose, matrices)| skeleton.local_to_model(pose, matrices));
        let mut all = matrices[0].iter().zip(&matrices[1]).zip(&levers);
        all.all(|((own, due), &lever)| is_near(own, due, lever, most))
    };
    let (mut kept, mut start) = (vec![0], 0);
    while is_true([start; 2], start) {
        if start + 1 == times.len() {
            return Some((packed.packed(&kept, |_, _| false), plain));
        }
        let ends = start + 2..(start + LONGEST_SPAN + 1).min(times.len());
        let spans = |&end: &usize| (start + 1..end).all(|frame| is_true([start, end], frame));
        start = ends.take_while(spans).last().unwrap_or(start + 1);
        kept.push(start);
    }
    None
}

/// Whether a joint, and what it carries within `lever` metres, is within `most` metres of its place.
fn is_near(own: &Mat4, due: &Mat4, lever: f32, most: f32) -> bool {
    let off = |column: usize| (own.col(column) - due.col(column)).truncate().length();
    off(3) <= most
        && (0..3).all(|axis| off(axis) * lever <= most * due.col(axis).truncate().length())
}

//! Makes a clip's frames smaller, as far as no joint shows it.

use glam::Mat4;

use super::frames::{Frames, Single};
use crate::animation::pose::kernels::LANES;
use crate::animation::{Joint, JointId, LocalPose, Skeleton};

/// Bytes under which a clip is not worth any error.
const SMALL: usize = 2048;
/// A skeleton with more joints than this has clips that are worth packing as tightly as can be.
const LARGE: usize = 32;
/// The share of the skeleton's height by which an offset may be only an exporter's rounding.
const NOISE: f32 = 1e-5;
/// A joint's skin is taken to reach this many times as far as the joint is from its parent.
const SKIN_REACH: f32 = 3.0;
/// The share of its height within which all that a finger or the like carries lies.
const FINE: f32 = 0.1;

/// How far frames may be thinned out.
#[derive(Clone, Copy)]
struct Limits {
    /// Shares of the skeleton's height by which a joint may be off, and its skin.
    joint: f32,
    skin: f32,
    /// Frames that one span may stand for.
    span: usize,
}

const BODY: Limits = Limits { joint: 1.0 / 2250.0, skin: 1.0 / 2250.0, span: 6 };
/// These are always thinned until they are at their limit, which the body seldom is.
const FINGERS: Limits = Limits { joint: 1.0 / 2800.0, span: 16, ..BODY };

/// New frames for `exact`, with the pose that goes under them. A long chain, or a long and low rig,
/// gathers too much rounding, and gets none.
pub(super) fn compressed(
    exact: &Frames,
    constant: &LocalPose,
    skeleton: &Skeleton,
) -> Option<(Vec<Frames>, LocalPose)> {
    if exact.memory_size() < SMALL {
        return None;
    }
    let sizes = Sizes::of(skeleton);
    let plain = sizes.without_noise(constant)?;
    let is_noise = |single: Single, range: [f32; 2]| {
        let most = if single.is_scale() { NOISE } else { sizes.noise(single.joint()) };
        range.iter().all(|end| (end - single.value_in(&plain)).abs() <= most)
    };
    let is_large = skeleton.joints().len() > LARGE;
    let (all, packed) = (Vec::from_iter(0..exact.times().len()), exact.packed(is_large, is_noise));
    let (poses, matrices) = ([plain.clone(), constant.clone()], Default::default());
    let mut judge = Judge { sizes: &sizes, exact, limits: BODY, beside: None, poses, matrices };
    let kept = judge.thin_out(&packed, &all)?;
    let whole = packed.part(&kept, |_| true, |_| true);

    // Fingers do with far fewer frames than legs, so they may have a timeline of their own.
    let fine_groups = sizes.fine_groups();
    let is_fine = |group: usize| fine_groups[group];
    if is_large && whole.groups().any(is_fine) {
        let coarse = packed.part(&kept, |group| !is_fine(group), |_| true);
        let mut judge = Judge { limits: FINGERS, beside: Some(&coarse), ..judge };
        let fewer = judge.thin_out(&packed.part(&all, is_fine, |_| false), &kept);
        let fine = packed.part(&fewer.unwrap_or(kept), is_fine, |_| false);
        if coarse.memory_size() + fine.memory_size() < whole.memory_size() {
            return Some((vec![coarse, fine], plain));
        }
    }
    Some((vec![whole], plain))
}

/// Of a skeleton at rest, in metres.
struct Sizes<'a> {
    skeleton: &'a Skeleton,
    rest: Vec<Mat4>,
    height: f32,
    /// How far each joint's skin reaches.
    levers: Vec<f32>,
}

impl<'a> Sizes<'a> {
    fn of(skeleton: &'a Skeleton) -> Self {
        let (rest, joints) = (skeleton.rest_matrices(), skeleton.joints());
        let heights =
            || rest.iter().zip(joints).filter(|pair| pair.1.is_bone()).map(|pair| pair.0.w_axis.y);
        let height = heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min);
        // A head or a rigid part has no joint further on to show how far it has turned.
        let lever = |joint: &Joint| {
            let offset = offset_of(joint, &rest);
            if offset > 0.005 * height { (SKIN_REACH * offset).min(height) } else { height }
        };
        let levers = joints.iter().map(lever).collect();
        Self { skeleton, rest, height, levers }
    }

    /// How much of a joint's translation is noise, in its parent's units.
    fn noise(&self, joint: usize) -> f32 {
        let parent = self.skeleton.joints()[joint].parent();
        let frame = parent.map_or(self.skeleton.frame(), |parent| self.rest[parent.index()]);
        NOISE * self.height / frame.x_axis.truncate().length()
    }

    /// With the skeleton's own offsets, where they differ by no more than that.
    fn without_noise(&self, pose: &LocalPose) -> Option<LocalPose> {
        let mut plain = pose.clone();
        for joint in (0..self.rest.len()).map(JointId::new) {
            let (mut own, desired) = (plain.get(joint)?, self.skeleton.rest_pose().get(joint)?);
            if own.translation.abs_diff_eq(desired.translation, self.noise(joint.index()))
                && own.scale.abs_diff_eq(desired.scale, NOISE)
            {
                (own.translation, own.scale) = (desired.translation, desired.scale);
                plain.set(joint, own);
            }
        }
        Some(plain)
    }

    /// For each group, whether none of its joints carries another that is far from it.
    fn fine_groups(&self) -> Vec<bool> {
        let mut reaches = vec![0.0f32; self.rest.len()];
        for joint in self.skeleton.joints().iter().rev() {
            if let Some(parent) = joint.parent() {
                let reach = reaches[joint.id().index()] + offset_of(joint, &self.rest);
                reaches[parent.index()] = reaches[parent.index()].max(reach);
            }
        }
        let is_fine = |group: &[f32]| group.iter().all(|&reach| reach < FINE * self.height);
        reaches.chunks(LANES).map(is_fine).collect()
    }

    /// Whether a joint, and its skin, are near enough to their places.
    fn is_near(&self, joint: usize, own: &Mat4, desired: &Mat4, limits: &Limits) -> bool {
        let off = |column: usize| (own.col(column) - desired.col(column)).truncate().length();
        let most = limits.skin * self.height;
        off(3) <= limits.joint * self.height
            && (0..3).all(|axis| {
                off(axis) * self.levers[joint] <= most * desired.col(axis).truncate().length()
            })
    }
}

/// Metres from its parent.
fn offset_of(joint: &Joint, rest: &[Mat4]) -> f32 {
    let at = |joint: JointId| rest[joint.index()].w_axis.truncate();
    joint.parent().map_or(0.0, |parent| at(parent).distance(at(joint.id())))
}

/// Compares smaller frames with the exact ones. Each pair has the smaller first.
struct Judge<'a> {
    sizes: &'a Sizes<'a>,
    exact: &'a Frames,
    limits: Limits,
    /// What goes with the frames that are judged.
    beside: Option<&'a Frames>,
    poses: [LocalPose; 2],
    matrices: [Vec<Mat4>; 2],
}

impl Judge<'_> {
    /// As few of the `keys` of some `frames` as are true at every frame. `None` if even a key is not.
    fn thin_out(&mut self, frames: &Frames, keys: &[usize]) -> Option<Vec<usize>> {
        let (mut kept, mut at) = (Vec::new(), 0);
        while self.is_true(frames, [keys[at]; 2], keys[at], &BODY) {
            kept.push(keys[at]);
            if at + 1 == keys.len() {
                return Some(kept);
            }
            let (start, limits) = (keys[at], self.limits);
            let spans = |&end: &usize| {
                (start + 1..keys[end])
                    .all(|it| self.is_true(frames, [start, keys[end]], it, &limits))
            };
            let ends = at + 2..(at + limits.span + 1).min(keys.len());
            at = ends.take_while(spans).last().unwrap_or(at + 1);
        }
        None
    }

    /// Whether a frame comes out right from just the two ends of a `span`.
    fn is_true(
        &mut self,
        frames: &Frames,
        span: [usize; 2],
        frame: usize,
        limits: &Limits,
    ) -> bool {
        let (time, [own, desired]) = (self.exact.times()[frame], &mut self.poses);
        frames.sample_between(span, time, &mut own.groups);
        if let Some(others) = self.beside {
            others.sample(time, &mut own.groups);
        }
        self.exact.sample_between([frame; 2], time, &mut desired.groups);
        for (pose, matrices) in self.poses.iter().zip(&mut self.matrices) {
            self.sizes.skeleton.local_to_model(pose, matrices);
        }
        let mut all = self.matrices[0].iter().zip(&self.matrices[1]).enumerate();
        all.all(|(joint, (own, desired))| self.sizes.is_near(joint, own, desired, limits))
    }
}

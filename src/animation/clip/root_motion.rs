//! The travel in a clip: finding it, and taking it out of the pose.

use glam::{DAffine3, DMat3, DVec2, DVec3, Mat4, Vec3Swizzles, Vec4, Vec4Swizzles};
use serde::{Deserialize, Serialize};

use crate::animation::pose::kernels::{in_frame_of, product};
use crate::animation::rig::anatomy::Anatomy;
use crate::animation::{Clip, JointId, LocalPose, Skeleton};
use crate::base::math::{flat, twist_of, wrap_angle, yaw_rotation};

/// Samples a second. A multiple of the usual key rates, so that none of their keys is missed.
const RATE: f64 = 120.0;
const MAX_SAMPLES: f64 = 4096.0;
/// Bounds the time that a long clip of a huge skeleton takes to load.
const MAX_JOINT_SAMPLES: f64 = 262_144.0;
/// Radians that hips must end up turned by, and the share of the height that they must end up
/// moved by, for that to be more than a change of pose.
const HIPS_TURN: f64 = 0.5;
const HIPS_SHIFT: f64 = 0.2;

/// What becomes of the travel and the turning in a clip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RootMotion {
    /// It stays in the pose, so the model leaves its origin.
    #[default]
    Keep,
    /// It is taken out of the pose, and moves the character.
    Use,
    /// It is taken out of the pose, and dropped.
    Strip,
    /// Like `Use`, and its rise and fall too: a character follows those in place of gravity.
    #[serde(rename = "use_3d")]
    Use3d,
}

impl RootMotion {
    pub(crate) fn is_used(self) -> bool {
        matches!(self, Self::Use | Self::Use3d)
    }
}

/// A move of the model, in the frame that the model had at its start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Travel {
    /// Metres along X and Z.
    pub translation: DVec2,
    /// Radians about +Y.
    pub yaw: f64,
    /// Metres along Y. Only [`RootMotion::Use3d`] has any.
    #[serde(default)]
    pub rise: f64,
}

impl Travel {
    /// An X/Z vector, turned by the yaw.
    fn turn(&self, vector: DVec2) -> DVec2 {
        if self.yaw == 0.0 { vector } else { (yaw_rotation(self.yaw) * flat(vector)).xz() }
    }

    pub(crate) fn then(self, next: Self) -> Self {
        Self {
            translation: self.translation + self.turn(next.translation),
            yaw: self.yaw + next.yaw,
            rise: self.rise + next.rise,
        }
    }

    pub(crate) fn plus(self, other: Self, weight: f64) -> Self {
        Self {
            translation: self.translation + other.translation * weight,
            yaw: self.yaw + other.yaw * weight,
            rise: self.rise + other.rise * weight,
        }
    }

    /// Moves a joint by it in model space, where the joint's parent is at `parent`.
    pub(crate) fn move_joint(self, pose: &mut LocalPose, joint: JointId, parent: &Mat4) {
        let Some(mut local) = pose.get(joint) else { return };
        let (frame, turn) = (DAffine3::from_mat4(parent.as_dmat4()), yaw_rotation(self.yaw));
        let in_model = turn * frame.transform_point3(local.translation.into())
            + flat(self.translation).with_y(self.rise);
        local.translation = frame.inverse().transform_point3(in_model).as_vec3();
        local.rotation = product(in_frame_of(parent, turn).as_quat(), local.rotation);
        if local.translation.is_finite() && local.rotation.is_finite() {
            pose.set(joint, local);
        }
    }

    /// With its rise only if `how` uses that.
    pub(crate) fn as_used(self, how: RootMotion) -> Self {
        if how == RootMotion::Use3d { self } else { Self { rise: 0.0, ..self } }
    }

    fn inverse(self) -> Self {
        let back = Self { translation: DVec2::ZERO, yaw: -self.yaw, rise: -self.rise };
        Self { translation: back.turn(-self.translation), ..back }
    }

    fn repeated(self, times: i64) -> Self {
        let (mut all, mut power) = (Self::default(), if times < 0 { self.inverse() } else { self });
        let mut left = times.unsigned_abs();
        while left > 0 {
            all = if left & 1 == 1 { all.then(power) } else { all };
            (power, left) = (power.then(power), left >> 1);
        }
        all
    }
}

/// Where a clip has taken its model at each time.
#[derive(Clone, Debug)]
pub(crate) struct RootTrack {
    joint: JointId,
    /// The joint's parent, in model space.
    parent: Mat4,
    duration: f64,
    /// Evenly spaced from the clip's start to its end: X, Z, yaw and rise.
    samples: Vec<Vec4>,
}

/// A joint through a clip, in model space.
struct Trail {
    parent: Mat4,
    positions: Vec<DVec2>,
    heights: Vec<f64>,
    /// From the first frame, without wrapping.
    yaws: Vec<f64>,
    /// It never tips so far that its yaw loses meaning.
    stays_upright: bool,
}

impl Trail {
    fn new(skeleton: &Skeleton, clip: &Clip, joint: JointId, steps: u32) -> Self {
        let (mut pose, mut first) = (LocalPose::default(), None);
        let mut trail = Self {
            parent: Mat4::IDENTITY,
            positions: Vec::new(),
            heights: Vec::new(),
            yaws: Vec::new(),
            stays_upright: true,
        };
        for step in 0..=steps {
            clip.sample(clip.duration() * f64::from(step) / f64::from(steps), &mut pose);
            let matrix = skeleton.model_matrix(&pose, joint).as_dmat4();
            let axes = DMat3::from_mat4(matrix);
            if step == 0 {
                let parent = skeleton.joints()[joint.index()].parent();
                trail.parent =
                    parent.map_or(skeleton.frame(), |parent| skeleton.model_matrix(&pose, parent));
            }
            let turn =
                glam::DQuat::from_mat3(&(axes * *first.get_or_insert(axes.inverse()))).normalize();
            let last = trail.yaws.last().copied().unwrap_or(0.0);
            let change = wrap_angle(twist_of(turn) - last);
            trail.yaws.push(if change.is_finite() { last + change } else { last });
            trail.stays_upright &= (turn * DVec3::Y).y > 0.5;
            trail.positions.push(matrix.w_axis.truncate().xz());
            trail.heights.push(matrix.w_axis.y);
        }
        trail
    }

    fn range(&self) -> f64 {
        self.positions.iter().map(|at| at.distance(self.positions[0])).fold(0.0, f64::max)
    }

    fn net(&self) -> (DVec2, f64) {
        let last = self.positions.len() - 1;
        (self.positions[last] - self.positions[0], self.yaws[last])
    }

    /// Hips sway and twist as they travel. Where the travel is steady, that stays in the pose.
    fn steady(&mut self, height: f64) {
        let ((shift, yaw), start) = (self.net(), self.positions[0]);
        let yaw = if self.stays_upright { yaw } else { wrap_angle(yaw) };
        let last = (self.positions.len() - 1) as f64;
        let line = |index: usize| start + shift * (index as f64 / last);
        if self
            .positions
            .iter()
            .enumerate()
            .all(|(index, at)| at.distance(line(index)) < 0.05 * height)
        {
            self.positions = (0..self.positions.len()).map(line).collect();
        }
        if yaw.abs() < HIPS_TURN || !self.stays_upright {
            let yaw = if yaw.abs() < HIPS_TURN { 0.0 } else { yaw };
            for (slot, index) in self.yaws.iter_mut().zip(0..) {
                *slot = yaw * f64::from(index) / last;
            }
        }
    }
}

impl RootTrack {
    /// From a joint above the hips that moves or turns; or that only rises, if it `may_climb`.
    pub fn of_root(
        skeleton: &Skeleton,
        anatomy: &Anatomy,
        clip: &Clip,
        may_climb: bool,
    ) -> Option<Self> {
        let roots = skeleton.lineage(anatomy.hips?).skip(1).filter(|&joint| clip.moves(joint));
        let trail = |joint| (joint, Trail::new(skeleton, clip, joint, steps(skeleton, clip)));
        let travels = |(_, trail): &(_, Trail)| {
            let least = 0.01 * f64::from(anatomy.height);
            trail.range() > least
                || may_climb && trail.heights.iter().any(|y| (y - trail.heights[0]).abs() > least)
                || trail.stays_upright && trail.yaws.iter().any(|yaw| yaw.abs() > 0.02)
        };
        // Of a chain of such joints, the lowest has the travel of all.
        let (joint, mut trail) = roots.take(4).map(trail).find(travels)?;
        if !trail.stays_upright {
            trail.steady(0.0);
        }
        Some(Self::new(skeleton, clip, joint, &trail, 0.0))
    }

    /// From the hips, if they travel or turn, or if it is `forced`.
    pub fn of_hips(
        skeleton: &Skeleton,
        anatomy: &Anatomy,
        clip: &Clip,
        forced: bool,
    ) -> Option<Self> {
        let (hips, height) = (anatomy.hips?, f64::from(anatomy.height));
        let mut trail = Trail::new(skeleton, clip, hips, steps(skeleton, clip));
        trail.steady(height);
        // Hips that end as high as they began have only bobbed.
        if (trail.heights[trail.heights.len() - 1] - trail.heights[0]).abs() < HIPS_SHIFT * height {
            trail.heights.fill(0.0);
        }
        let (shift, yaw) = trail.net();
        let travels = shift.length() > HIPS_SHIFT * height || yaw != 0.0;
        (travels || forced).then(|| Self::new(skeleton, clip, hips, &trail, HIPS_SHIFT * height))
    }

    /// The joint is held where it starts, or where it rests if that is more than `slack` away.
    fn new(skeleton: &Skeleton, clip: &Clip, joint: JointId, trail: &Trail, slack: f64) -> Self {
        let rest =
            skeleton.model_matrix(skeleton.rest_pose(), joint).w_axis.truncate().xz().as_dvec2();
        let anchor =
            Some(trail.positions[0]).filter(|at| at.distance(rest) < slack).unwrap_or(rest);
        let sample = |((&at, &yaw), height): ((&DVec2, &f64), &f64)| {
            let turned = Travel { yaw, ..Travel::default() }.turn(anchor);
            Some((at - turned).extend(yaw).extend(height - trail.heights[0]).as_vec4())
                .filter(|sample| sample.is_finite())
                .unwrap_or_default()
        };
        let samples =
            trail.positions.iter().zip(&trail.yaws).zip(&trail.heights).map(sample).collect();
        Self { joint, parent: trail.parent, duration: clip.duration(), samples }
    }

    fn at(&self, time: f64) -> Travel {
        let last = self.samples.len() - 1;
        let exact = if time > 0.0 { (time / self.duration).min(1.0) * last as f64 } else { 0.0 };
        let index = (exact as usize).min(last - 1);
        let [before, after] = [index, index + 1].map(|index| self.samples[index].as_dvec4());
        let sample = before + (after - before) * (exact - index as f64);
        Travel { translation: sample.xy(), yaw: sample.z, rise: sample.w }
    }

    /// The travel of the whole clip.
    pub fn whole(&self) -> Travel {
        self.at(0.0).inverse().then(self.at(self.duration))
    }

    /// The travel from a time in the clip to another, which is outside it if the clip has looped.
    pub fn between(&self, from: f64, to: f64) -> Travel {
        let is_inside = (0.0..=self.duration).contains(&to) || self.duration == 0.0;
        let laps = if is_inside { 0.0 } else { (to / self.duration).floor() };
        let lap = self.at(self.duration).then(self.at(0.0).inverse());
        let end = self.at(to - laps * self.duration);
        self.at(from).inverse().then(lap.repeated(laps as i64)).then(end)
    }

    /// Takes the travel out of the clip's pose at that time.
    pub fn strip(&self, how: RootMotion, time: f64, pose: &mut LocalPose) {
        self.at(time).as_used(how).inverse().move_joint(pose, self.joint, &self.parent);
    }
}

fn steps(skeleton: &Skeleton, clip: &Clip) -> u32 {
    let most = (MAX_JOINT_SAMPLES / skeleton.joints().len() as f64).clamp(32.0, MAX_SAMPLES);
    (clip.duration() * RATE).round().clamp(1.0, most) as u32
}

//! Joint transforms relative to their parents, laid out for vector arithmetic.

use fearless_simd::{Level, dispatch};
use glam::{DMat4, DQuat, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::kernels::{self, Group, LANES, Offsets};
use crate::animation::{Channel, JointId};

/// A joint's place in its parent's frame: scale first, then rotation, then translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In the parent's units.
    pub translation: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// A factor for each of the joint's own axes.
    pub scale: Vec3,
}

impl Transform {
    /// No change.
    pub const IDENTITY: Self = Self::from_translation(Vec3::ZERO);

    /// A move, with no rotation or scale.
    pub const fn from_translation(translation: Vec3) -> Self {
        Self { translation, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    pub(crate) fn matrix(&self) -> DMat4 {
        let (scale, rotation) = (self.scale.into(), self.rotation.as_dquat().normalize());
        DMat4::from_scale_rotation_translation(scale, rotation, self.translation.into())
    }

    /// A share of the way to `other`, as [`LocalPose::blend`] goes.
    pub(crate) fn toward(&self, other: &Self, share: f32) -> Self {
        if share >= 1.0 {
            return *other;
        }
        Self {
            translation: self.translation + (other.translation - self.translation) * share,
            rotation: kernels::slerp_one(self.rotation, other.rotation, share),
            scale: self.scale + (other.scale - self.scale) * share,
        }
    }
}

/// Every joint's [`Transform`]. Start from `default()`: whatever fills it also sizes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LocalPose {
    pub(crate) groups: Vec<Group>,
}

impl LocalPose {
    pub(crate) fn from_transforms(transforms: &[Transform]) -> Self {
        let groups = transforms.len().div_ceil(LANES);
        let mut pose = Self { groups: vec![Group::default(); groups] };
        // Spare lanes hold the identity, so that they never divide by zero.
        for index in 0..groups * LANES {
            let transform = transforms.get(index).copied().unwrap_or(Transform::IDENTITY);
            pose.set(JointId::new(index), transform);
        }
        pose
    }

    /// A joint's transform, or `None` if the pose is too small to have it.
    pub fn get(&self, joint: JointId) -> Option<Transform> {
        let group = self.groups.get(joint.index() / LANES)?;
        let values = group.map(|row| row.0[joint.index() % LANES]);
        Some(Transform {
            rotation: Quat::from_slice(&values[Channel::Rotation.rows()]),
            translation: Vec3::from_slice(&values[Channel::Translation.rows()]),
            scale: Vec3::from_slice(&values[Channel::Scale.rows()]),
        })
    }

    /// Replaces a joint's transform, if the pose has that joint.
    pub fn set(&mut self, joint: JointId, transform: Transform) {
        self.set_channel(joint, Channel::Rotation, transform.rotation.into());
        self.set_channel(joint, Channel::Translation, transform.translation.extend(0.0).into());
        self.set_channel(joint, Channel::Scale, transform.scale.extend(0.0).into());
    }

    /// Turns a joint in its parent's frame, unless that would leave it no rotation.
    #[inline]
    pub(crate) fn turn(&mut self, joint: JointId, turn: DQuat) {
        let Some(group) = self.groups.get_mut(joint.index() / LANES) else { return };
        let lane = joint.index() % LANES;
        let own = DQuat::from_array([0, 1, 2, 3].map(|row| group[row].0[lane].into()));
        let turned = turn * own;
        let square = turned.length_squared();
        // It is nearly of unit length, so one Newton step does for a root and a division.
        if (0.5..1.5).contains(&square) {
            for (row, part) in group.iter_mut().zip((turned * (1.5 - square / 2.0)).to_array()) {
                row.0[lane] = part as f32;
            }
        }
    }

    pub(crate) fn channel(&self, joint: JointId, channel: Channel) -> [f32; 4] {
        let rows = &self.groups[joint.index() / LANES][channel.rows()];
        std::array::from_fn(|part| rows.get(part).map_or(0.0, |row| row.0[joint.index() % LANES]))
    }

    pub(crate) fn set_channel(&mut self, joint: JointId, channel: Channel, value: [f32; 4]) {
        if let Some(group) = self.groups.get_mut(joint.index() / LANES) {
            for (row, component) in group[channel.rows()].iter_mut().zip(value) {
                row.0[joint.index() % LANES] = component;
            }
        }
    }

    /// Like `clone_from`, which a derived `Clone` would do by allocating.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.groups.clone_from(&other.groups);
    }

    /// Moves this pose toward `other`: not at all at weight 0, all the way at 1.
    /// Rotations take the shorter way round, at an even rate.
    pub fn blend(&mut self, other: &Self, weight: f32) {
        if weight >= 1.0 {
            self.copy_from(other);
        } else if weight > 0.0 {
            dispatch!(Level::new(), simd => kernels::blend(simd, &mut self.groups, &other.groups, weight));
        }
    }
}

pub(crate) fn offsets_of(pose: &LocalPose) -> Offsets {
    pose.groups.iter().map(|&[_, _, _, _, offsets @ ..]| offsets).collect()
}

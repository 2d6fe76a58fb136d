//! A humanoid at rest, as retargeting needs it.

use std::ops::Deref;

use glam::{DVec3, Mat4, Vec3};

use super::sole::Sole;
use crate::animation::{Forward, Humanoid, JointId, Rig, Skeleton};

pub(super) struct RestingHumanoid<'a> {
    pub skeleton: &'a Skeleton,
    pub rest: Vec<Mat4>,
    /// The way that it faces, in model space.
    pub front: DVec3,
    /// The height of the floor under its rest pose.
    pub floor: f64,
    /// Left, then right.
    pub soles: [Sole; 2],
    bones: &'a Humanoid,
}

impl<'a> RestingHumanoid<'a> {
    pub fn of(rig: &'a Rig) -> Option<Self> {
        let (skeleton, anatomy) = (rig.skeleton(), rig.anatomy());
        let bones = anatomy.humanoid.as_ref()?;
        let rest = skeleton.rest_matrices();
        let [left, right] = bones.legs.map(|leg| rest[leg.limb.joints()[0].index()].w_axis);
        let front = Forward::nearest((left - right).truncate().cross(Vec3::Y));
        let front = anatomy.front.unwrap_or(front).direction().as_dvec3();
        let soles = bones.legs.map(|leg| Sole::of(rig, &rest, leg.limb.joints()[2]));
        Some(Self { skeleton, rest, front, soles, floor: anatomy.floor.into(), bones })
    }

    /// Where a joint rests.
    pub fn at(&self, joint: JointId) -> DVec3 {
        self.rest[joint.index()].w_axis.truncate().into()
    }
}

impl Deref for RestingHumanoid<'_> {
    type Target = Humanoid;

    fn deref(&self) -> &Humanoid {
        self.bones
    }
}

//! Inverse kinematics: bending a limb to a point, and turning a joint toward one.
//!
//! The arithmetic is in `f64`, which glam does in plain scalars: its `f32` quaternions use vector
//! instructions whose order of sums differs between processors.

use glam::{DQuat, DVec2, DVec3, Mat4, Vec3};

use super::kernels::in_frame_of;
use crate::animation::rig::joint::Limb;
use crate::animation::{JointId, Pose, Skeleton, Travel};
use crate::base::check;
use crate::base::math::{rotation_by, turn_between};
use crate::{Error, Result};

impl Limb {
    /// From its root, middle and end: hip, knee and ankle, or shoulder, elbow and wrist.
    ///
    /// # Errors
    /// If each is not carried by the one before.
    pub fn new(skeleton: &Skeleton, joints: [JointId; 3]) -> Result<Self> {
        for pair in joints.windows(2) {
            let [upper, lower] = [skeleton.joint(pair[0])?, skeleton.joint(pair[1])?];
            if !skeleton.lineage(lower.id()).skip(1).any(|joint| joint == upper.id()) {
                let cause = format!("joint {:?} does not carry {:?}", upper.name(), lower.name());
                return Err(Error::invalid(cause, "list a limb's joints from the trunk outward"));
            }
        }
        Ok(Self { joints })
    }

    /// Of joints that are known to carry each other, if only by a graft.
    pub(crate) fn of_body(joints: [JointId; 3]) -> Self {
        Self { joints }
    }

    /// Its root, middle and end.
    pub fn joints(&self) -> [JointId; 3] {
        self.joints
    }
}

impl Pose {
    /// Bends a limb so that its end is at `target`, in model space, or as near as it reaches. The
    /// end keeps its rotation, and a `weight` under 1 goes only that share of the way.
    ///
    /// The middle joint goes on pointing as it does; if the limb is straight, it goes toward the
    /// direction `bend`, such as +Z for a knee.
    ///
    /// # Errors
    /// If a number is NaN or out of range, or the pose or the limb is of another skeleton.
    pub fn reach(
        &mut self,
        skeleton: &Skeleton,
        limb: Limb,
        target: Vec3,
        bend: Vec3,
        weight: f32,
    ) -> Result<()> {
        check::point("bend", bend.into())?;
        let end = self.check_goal(skeleton, limb.joints[2], target, weight)?;
        self.bend(
            skeleton,
            limb,
            end.lerp(target.into(), weight.into()),
            bend.into(),
            DQuat::IDENTITY,
        );
        self.settle(skeleton);
        Ok(())
    }

    /// Turns a joint toward `target`, in model space, by at most `limit` radians. Its front is the
    /// side that faces +Z in the rest pose.
    ///
    /// # Errors
    /// If a number is NaN or out of range, or the pose or the joint is of another skeleton.
    pub fn look_at(
        &mut self,
        skeleton: &Skeleton,
        joint: JointId,
        target: Vec3,
        limit: f32,
        weight: f32,
    ) -> Result<()> {
        let limit = check::in_range("limit", limit.into(), 0.0..=f64::INFINITY)?;
        let eye = self.check_goal(skeleton, joint, target, weight)?;
        let turn = turn_between(self.front_of(skeleton, joint), target.as_dvec3() - eye);
        self.turn(skeleton, joint, rotation_by(turn.clamp_length_max(limit) * f64::from(weight)));
        self.settle(skeleton);
        Ok(())
    }

    /// Returns where the joint is.
    fn check_goal(
        &self,
        skeleton: &Skeleton,
        joint: JointId,
        target: Vec3,
        weight: f32,
    ) -> Result<DVec3> {
        check::point("target", target.into())?;
        check::in_range("weight", weight.into(), 0.0..=1.0).and(skeleton.joint(joint))?;
        if self.matrices.len() != skeleton.joints().len() {
            return Err(Error::invalid("the pose is not of this skeleton", "evaluate it first"));
        }
        Ok(self.point(joint))
    }

    pub(crate) fn point(&self, joint: JointId) -> DVec3 {
        self.matrices[joint.index()].w_axis.truncate().into()
    }

    /// Where the side of a joint that faces +Z at rest faces now.
    pub(crate) fn front_of(&self, skeleton: &Skeleton, joint: JointId) -> DVec3 {
        let rest = skeleton.model_matrix(skeleton.rest_pose(), joint).as_dmat4();
        (self.matrices[joint.index()].as_dmat4() * rest.inverse()).transform_vector3(DVec3::Z)
    }

    /// Turns a joint about its own position, in model space as the matrices have it. They are not
    /// updated, so a turn of a joint comes before those of the joints that carry it.
    pub(crate) fn turn(&mut self, skeleton: &Skeleton, joint: JointId, turn: DQuat) {
        self.local.turn(joint, in_frame_of(&self.frame_of(skeleton, joint), turn));
    }

    /// [`turn`](Self::turn), but about the model's own Y axis.
    pub(crate) fn swing(&mut self, skeleton: &Skeleton, joint: JointId, yaw: f64) {
        let frame = self.frame_of(skeleton, joint);
        Travel { yaw, ..Travel::default() }.move_joint(&mut self.local, joint, &frame);
    }

    pub(crate) fn frame_of(&self, skeleton: &Skeleton, joint: JointId) -> Mat4 {
        let parent = skeleton.joints()[joint.index()].parent();
        parent.map_or(skeleton.frame(), |parent| self.matrices[parent.index()])
    }

    /// [`reach`](Self::reach) with no update of the matrices. The end is turned by `end_turn`.
    pub(crate) fn bend(
        &mut self,
        skeleton: &Skeleton,
        limb: Limb,
        target: DVec3,
        bend: DVec3,
        end_turn: DQuat,
    ) {
        let [root, middle, end] = limb.joints.map(|joint| self.point(joint));
        let (upper, lower) = (middle - root, end - middle);
        let (a, b) = (upper.length(), lower.length());
        // The hint outweighs the limb's own bend only when that is within a few degrees of straight.
        let hinge = upper.cross(lower)
            + bend.normalize_or_zero().cross(end - root).normalize_or_zero() * (0.05 * a * b);
        let Some(hinge) =
            hinge.try_normalize().or(upper.try_normalize().map(|way| way.any_orthonormal_vector()))
        else {
            return;
        };
        // Only what lies across the hinge swings; the rest of the distance is fixed.
        let (across_upper, across_lower) =
            (upper.reject_from_normalized(hinge), lower.reject_from_normalized(hinge));
        let cos = (target.distance_squared(root)
            - a * a
            - b * b
            - 2.0 * upper.dot(hinge) * lower.dot(hinge))
            / (2.0 * across_upper.length() * across_lower.length()).max(1e-30);
        let now = DVec2::new(across_upper.dot(across_lower), upper.cross(lower).dot(hinge));
        let fold = turn_about(hinge, now.normalize_or(DVec2::X), cos.clamp(-0.999, 1.0));
        let swing = shortest_turn(upper + fold * lower, target - root);
        for (joint, turn) in
            limb.joints.into_iter().zip([swing, fold, (swing * fold).conjugate() * end_turn])
        {
            self.turn(skeleton, joint, turn);
        }
    }
}

/// From the angle that has a cosine and sine `from`, to that in the upper half which has `to_cos`.
fn turn_about(axis: DVec3, from: DVec2, to_cos: f64) -> DQuat {
    let to = DVec2::new(to_cos, (1.0 - to_cos * to_cos).sqrt());
    let half = DVec2::new(1.0 + from.dot(to), from.perp_dot(to)).normalize_or(DVec2::Y);
    DQuat::from_vec4((axis * half.y).extend(half.x))
}

/// [`turn_between`] as a rotation, with no trigonometry but for a half turn.
fn shortest_turn(from: DVec3, to: DVec3) -> DQuat {
    let lengths = (from.length_squared() * to.length_squared()).sqrt();
    let w = lengths + from.dot(to);
    if w > 1e-9 * lengths {
        DQuat::from_vec4(from.cross(to).extend(w)).normalize()
    } else {
        rotation_by(turn_between(from, to))
    }
}

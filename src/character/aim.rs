//! What is done to the pose after its clips: a twist at the waist, a stoop, and a look.

use glam::{DVec3, Vec3};

use crate::animation::{JointId, Pose, Rig};
use crate::base::math::{catch_up, rotation_by, turn_between, yaw_rotation};

/// Seconds in which a twist or a look goes two thirds of the way.
const LAG: f64 = 0.1;
/// Radians: the most that it turns its head, and the angle past which it gives up looking.
const LOOK_LIMITS: [f64; 2] = [1.4, 2.5];
/// Joints that share a look, from the head down; and that undo a twist, from the waist up.
const SHARED_BY: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Aim {
    /// Radians by which the legs are turned from the way that it faces.
    pub twist: f32,
    /// Radians by which the trunk is bent forward, under a roof.
    pub stoop: f32,
    /// The turn of the head, as a rotation vector in model space.
    pub look: Vec3,
}

impl Aim {
    pub fn lerp(&self, other: &Self, alpha: f32) -> Self {
        Self {
            twist: self.twist + (other.twist - self.twist) * alpha,
            stoop: self.stoop + (other.stoop - self.stoop) * alpha,
            look: self.look.lerp(other.look, alpha),
        }
    }

    /// Moves toward a `twist` and a `target` in model space, and puts the result in the pose.
    pub fn advance(
        &mut self,
        rig: &Rig,
        twist: f32,
        target: Option<DVec3>,
        pose: &mut Pose,
        dt: f64,
    ) {
        let share = catch_up(LAG, dt) as f32;
        let gap = twist - self.twist;
        self.twist += gap * if gap.abs() < 1e-4 { 1.0 } else { share };
        self.apply_twist(rig, pose);

        let turn_to = |(target, &head): (DVec3, _)| {
            turn_between(pose.front_of(rig.skeleton(), head), target - pose.point(head))
        };
        let look = target.zip(rig.anatomy().spine.last()).map(turn_to);
        let look = look.filter(|turn| turn.length() < LOOK_LIMITS[1]).unwrap_or_default();
        let gap = look.clamp_length_max(LOOK_LIMITS[0]).as_vec3() - self.look;
        self.look += gap * if gap.length() < 1e-4 { 1.0 } else { share };
        self.apply_look(rig, pose);
    }

    pub fn apply(&self, rig: &Rig, pose: &mut Pose) {
        self.apply_twist(rig, pose);
        self.apply_stoop(rig, pose);
        self.apply_look(rig, pose);
    }

    fn apply_stoop(&self, rig: &Rig, pose: &mut Pose) {
        let Some(humanoid) = &rig.anatomy().humanoid else { return };
        let back = &humanoid.trunk[..humanoid.trunk.len().min(SHARED_BY)];
        if self.stoop == 0.0 || back.is_empty() {
            return;
        }
        let stoop = DVec3::X * f64::from(self.stoop);
        // The head and the arms go on pointing as they did.
        let shoulders = humanoid.arms.map(|arm| arm.limb.joints()[0]);
        for &joint in shoulders.iter().chain(humanoid.neck.last()) {
            pose.turn(rig.skeleton(), joint, rotation_by(-stoop));
        }
        for &joint in back {
            pose.turn(rig.skeleton(), joint, rotation_by(stoop / back.len() as f64));
        }
        pose.settle(rig.skeleton());
    }

    fn apply_twist(&self, rig: &Rig, pose: &mut Pose) {
        if self.twist == 0.0 {
            return;
        }
        let Some(hips) = rig.anatomy().hips else { return };
        let back = back_of(rig);
        pose.swing(rig.skeleton(), hips, self.twist.into());
        for &joint in back {
            pose.turn(
                rig.skeleton(),
                joint,
                yaw_rotation(f64::from(-self.twist) / back.len() as f64),
            );
        }
        pose.settle(rig.skeleton());
    }

    fn apply_look(&self, rig: &Rig, pose: &mut Pose) {
        if self.look != Vec3::ZERO {
            let neck = neck_of(rig);
            let share = rotation_by(self.look.as_dvec3() / neck.len() as f64);
            for &joint in neck {
                pose.turn(rig.skeleton(), joint, share);
            }
            pose.settle(rig.skeleton());
        }
    }
}

/// The joints that share a twist, from the waist up.
pub(super) fn back_of(rig: &Rig) -> &[JointId] {
    let spine = &rig.anatomy().spine;
    &spine[..spine.len().saturating_sub(2).clamp(1, SHARED_BY).min(spine.len())]
}

/// Those that share a look.
pub(super) fn neck_of(rig: &Rig) -> &[JointId] {
    let spine = &rig.anatomy().spine;
    &spine[spine.len().saturating_sub(SHARED_BY)..]
}

//! Where a character is drawn, and what is done to its pose after its clips.

use glam::{DQuat, DVec3, Mat4, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::aim::Aim;
use super::def::Definition;
use super::feet::fit::{FootFit, bend_legs};
use super::feet::ik_targets::IkTargets;
use crate::animation::{JointId, MAX_FEET, Pose, Stack};
use crate::base::math::{wrap_angle, yaw_rotation};
use crate::base::shared::clone_in_place;
use crate::collision::Placement;

/// From a character's model space to the world, with its feet on the floor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DrawTransform {
    /// Of the model's origin, in metres.
    pub translation: DVec3,
    /// Radians about +Y; 0 faces +Z.
    pub yaw: f64,
}

impl DrawTransform {
    /// The yaw as a quaternion.
    pub fn rotation(&self) -> Quat {
        yaw_rotation(self.yaw).as_quat()
    }

    /// The model matrix, for a renderer.
    pub fn matrix(&self) -> Mat4 {
        Mat4::from_rotation_translation(self.rotation(), self.translation.as_vec3())
    }

    /// A point of the model, such as a joint, in the world.
    pub fn transform_point(&self, point: Vec3) -> DVec3 {
        self.translation + yaw_rotation(self.yaw) * point.as_dvec3()
    }

    /// Where a joint of a pose is in the world, without its scale. `None` if the pose lacks it.
    pub fn socket(&self, pose: &Pose, joint: JointId) -> Option<Placement> {
        let matrix = pose.matrices().get(joint.index())?;
        let rotation = matrix.as_dmat4().to_scale_rotation_translation().1.normalize();
        let rotation = if rotation.is_finite() { rotation } else { DQuat::IDENTITY };
        Some(Placement::new(
            self.transform_point(matrix.w_axis.truncate()),
            yaw_rotation(self.yaw) * rotation,
        ))
    }

    pub(super) fn lerp(&self, other: &Self, alpha: f64) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, alpha),
            yaw: wrap_angle(self.yaw + wrap_angle(other.yaw - self.yaw) * alpha),
        }
    }
}

/// All that is done to a pose after its clips.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Adjustments {
    pub aim: Aim,
    pub foot_fits: [FootFit; MAX_FEET],
    pub ik_targets: Option<IkTargets>,
}

impl Adjustments {
    pub fn apply(&self, def: &Definition, pose: &mut Pose) {
        self.aim.apply(&def.rig, pose);
        bend_legs(&self.foot_fits, &def.rig, pose);
        if let Some(ik_targets) = &self.ik_targets {
            ik_targets.apply(def, pose);
        }
    }

    pub fn lerp(&self, other: &Self, alpha: f32) -> Self {
        let ik_targets = match (self.ik_targets, other.ik_targets) {
            (None, None) => None,
            (from, to) => Some(from.unwrap_or_default().lerp(&to.unwrap_or_default(), alpha)),
        };
        let fit = |foot: usize| self.foot_fits[foot].lerp(&other.foot_fits[foot], alpha);
        Self {
            aim: self.aim.lerp(&other.aim, alpha),
            foot_fits: std::array::from_fn(fit),
            ik_targets,
        }
    }
}

/// What was drawn one tick ago, to interpolate from.
#[derive(Debug)]
pub(crate) struct PreviousTick {
    pub transform: DrawTransform,
    pub stack: Stack,
    pub adjustments: Adjustments,
}

clone_in_place!(PreviousTick: transform, stack, adjustments);

//! Where a character is drawn.

use glam::{DQuat, DVec3, Mat4, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::animation::{JointId, Pose};
use crate::base::math::{wrap_angle, yaw_rotation};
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

    pub(crate) fn lerp(&self, other: &Self, alpha: f64) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, alpha),
            yaw: wrap_angle(self.yaw + wrap_angle(other.yaw - self.yaw) * alpha),
        }
    }
}

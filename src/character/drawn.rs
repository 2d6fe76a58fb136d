//! Where a character is drawn.

use glam::{DVec3, Mat4, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::math::{wrap_angle, yaw_rotation};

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

    pub(super) fn lerp(&self, other: &Self, alpha: f64) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, alpha),
            yaw: wrap_angle(self.yaw + wrap_angle(other.yaw - self.yaw) * alpha),
        }
    }
}

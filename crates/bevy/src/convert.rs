//! Between Bevy's glam and Surefoot's, which may be different versions.

use bevy::prelude::*;
use surefoot::collision::Placement;
use surefoot::glam::{self, DVec3};

pub fn wide(vector: Vec3) -> DVec3 {
    glam::Vec3::from(vector.to_array()).into()
}

pub fn narrow(vector: DVec3) -> Vec3 {
    vector.as_vec3().to_array().into()
}

pub fn rotation(rotation: glam::Quat) -> Quat {
    Quat::from_array(rotation.to_array())
}

/// Without the scale.
pub fn placement(transform: &Transform) -> Placement {
    Placement::new(
        wide(transform.translation),
        glam::Quat::from_array(transform.rotation.to_array()).as_dquat(),
    )
}

//! Angles, through `libm`: the platform's own trigonometry differs in its last bits.

use std::f64::consts::{PI, TAU};

use glam::{DQuat, DVec2, DVec3};

/// The same angle, within (-π, π].
pub(crate) fn wrap_angle(radians: f64) -> f64 {
    if -PI < radians && radians <= PI {
        return radians;
    }
    PI - (PI - radians).rem_euclid(TAU)
}

/// The yaw that faces along an X/Z direction; 0 is +Z.
pub(crate) fn yaw_of(direction: DVec2) -> f64 {
    libm::atan2(direction.x, direction.y)
}

pub(crate) fn yaw_rotation(yaw: f64) -> DQuat {
    let (sin, cos) = libm::sincos(yaw / 2.0);
    DQuat::from_xyzw(0.0, sin, 0.0, cos)
}

/// An X/Z vector in three dimensions.
pub(crate) fn flat(xz: DVec2) -> DVec3 {
    DVec3::new(xz.x, 0.0, xz.y)
}

//! Points, boxes and placements.

use surefoot::collision::{Aabb, Placement};
use surefoot::glam::{DQuat, DVec3};

/// A point in metres, or a vector.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SfVec3 {
    /// To the left of a character at yaw 0.
    pub x: f64,
    /// Up.
    pub y: f64,
    /// Ahead of it.
    pub z: f64,
}

impl From<SfVec3> for DVec3 {
    fn from(SfVec3 { x, y, z }: SfVec3) -> Self {
        Self { x, y, z }
    }
}

impl From<DVec3> for SfVec3 {
    fn from(DVec3 { x, y, z }: DVec3) -> Self {
        Self { x, y, z }
    }
}

/// A box along the axes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SfBox {
    /// Its least corner.
    pub min: SfVec3,
    /// Its greatest.
    pub max: SfVec3,
}

impl From<Aabb> for SfBox {
    fn from(shape: Aabb) -> Self {
        Self { min: shape.min.into(), max: shape.max.into() }
    }
}

impl From<SfBox> for Aabb {
    fn from(shape: SfBox) -> Self {
        Self::new(shape.min, shape.max)
    }
}

/// Where a thing is, and how it is turned. All zeros leave it as it was made.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SfPlacement {
    /// Where its origin is.
    pub position: SfVec3,
    /// The axis that it is turned about, times the radians.
    pub rotation: SfVec3,
}

impl From<SfPlacement> for Placement {
    fn from(placement: SfPlacement) -> Self {
        Self::turned(placement.position, placement.rotation)
    }
}

impl From<Placement> for SfPlacement {
    fn from(Placement { translation, rotation, .. }: Placement) -> Self {
        Self { position: translation.into(), rotation: DQuat::to_scaled_axis(rotation).into() }
    }
}

/// An index, or -1 for none.
pub(crate) fn index_or_none(index: Option<usize>) -> i32 {
    index.map_or(-1, |index| index as i32)
}

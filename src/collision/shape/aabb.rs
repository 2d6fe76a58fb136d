//! Axis-aligned boxes.

use glam::{DMat4, DVec3, DVec4, Vec4Swizzles};
use serde::{Deserialize, Serialize};

use crate::base::check;
use crate::{Error, Result};

/// An axis-aligned box, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Aabb {
    /// The corner with the least X, Y and Z.
    pub min: DVec3,
    /// The corner with the greatest.
    pub max: DVec3,
}

impl Aabb {
    /// The box from `min` to `max`.
    pub fn new(min: impl Into<DVec3>, max: impl Into<DVec3>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// The box that reaches `half` to either side of `center`.
    #[inline]
    pub fn around(center: DVec3, half: DVec3) -> Self {
        Self { min: center - half, max: center + half }
    }

    /// Its middle.
    #[inline]
    pub fn center(&self) -> DVec3 {
        (self.min + self.max) * 0.5
    }

    /// Its length along each axis.
    #[inline]
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// The same box, moved.
    #[must_use]
    #[inline]
    pub fn translated(&self, offset: DVec3) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// The same box, with each face moved out by `margin`.
    #[must_use]
    #[inline]
    pub fn grown(&self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The smallest box that holds both.
    #[must_use]
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether they share some volume. Boxes that only touch do not.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmplt(other.max) & other.min.cmplt(self.max)).all()
    }

    /// The point of it that is nearest to `point`.
    #[inline]
    pub fn nearest_point(&self, point: DVec3) -> DVec3 {
        point.max(self.min).min(self.max)
    }

    /// Whether they share a point, as a flat box can.
    #[inline]
    pub(crate) fn touches(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    #[inline]
    pub(crate) fn holds(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    pub(crate) fn is_within(&self, radius: f64, of: DVec3) -> bool {
        self.nearest_point(of).distance(of) <= radius
    }

    /// Refuses a user's box that is not finite or is inside out.
    pub(crate) fn check(&self) -> Result<()> {
        let (min, max) = (check::point("min", self.min)?, check::point("max", self.max)?);
        if min.cmpgt(max).any() {
            let cause = format!("the box from {min} to {max} is inside out");
            return Err(Error::invalid(cause, "make each number of `min` the smaller one"));
        }
        Ok(())
    }

    /// All that the box passes through as it moves.
    #[inline]
    pub(crate) fn swept(&self, motion: DVec3) -> Self {
        self.union(&self.translated(motion))
    }
}

/// The space that a camera sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    /// Each is positive on the inside.
    planes: [DVec4; 6],
}

impl Frustum {
    /// From a projection matrix times a view matrix. Any depth range will do, reversed or
    /// infinite; one from 0 to 1 takes in a little more at one end.
    pub fn new(world_to_clip: DMat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| world_to_clip.row(row));
        Self { planes: [w + x, w - x, w + y, w - y, w + z, w - z] }
    }

    /// Whether some of a box may be in view. It errs toward yes beside the frustum's edges.
    pub(crate) fn may_see(&self, bounds: &Aabb) -> bool {
        self.planes.iter().all(|plane| {
            let innermost = DVec3::select(plane.xyz().cmpge(DVec3::ZERO), bounds.max, bounds.min);
            plane.dot(innermost.extend(1.0)) >= 0.0
        })
    }
}

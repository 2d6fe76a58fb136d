//! Where a cast stopped.

use glam::DVec3;

use super::solid::{Owner, Solid, SurfaceId};

/// Where a swept box or a ray stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The share of the motion that is free, from 0 to 1.
    pub fraction: f64,
    /// A unit vector out of what was hit.
    pub normal: DVec3,
    /// Its surface.
    pub surface: SurfaceId,
    /// What it is part of.
    pub owner: Owner,
    /// The share of the motion to go back by, for a box that started within the skin.
    pub(crate) overrun: f64,
}

impl Hit {
    #[inline(always)]
    pub(crate) fn is_like(&self, solid: &Solid) -> bool {
        self.surface == solid.surface() && self.owner == solid.owner()
    }

    /// From a solid's own hit, whose fraction may be negative.
    #[inline]
    pub(crate) fn settled(self) -> Self {
        Self { fraction: self.fraction.max(0.0), overrun: (-self.fraction).max(0.0), ..self }
    }
}

impl Solid {
    #[inline]
    pub(crate) fn hit(&self, fraction: f64, normal: DVec3) -> Hit {
        Hit { fraction, normal, surface: self.surface(), owner: self.owner(), overrun: 0.0 }
    }
}

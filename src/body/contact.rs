//! What a body touches.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::collision::{Hit, Owner, SurfaceId};

/// Something that a body touches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contact {
    /// A unit vector out of it.
    pub normal: DVec3,
    /// Its surface.
    pub surface: SurfaceId,
    /// What it is part of.
    pub owner: Owner,
}

impl Contact {
    #[inline]
    pub(super) fn of(hit: &Hit) -> Self {
        Self { normal: hit.normal, surface: hit.surface, owner: hit.owner }
    }

    /// Metres of rise for each metre along X and along Z.
    #[inline]
    pub(crate) fn gradient(&self) -> DVec2 {
        -self.normal.xz() / self.normal.y
    }
}

//! A core in a geometry: what the passes of the solver share.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{BodySettings, Core};
use crate::collision::{Geometry, Hit, Owner, SKIN, SurfaceId};

/// Radians. Bevels that are modelled at the limit come out a little to either side of it.
const SLOPE_TOLERANCE: f64 = 0.1 * std::f64::consts::PI / 180.0;

/// Metres: motion shorter than this is rounding.
pub(super) const NEGLIGIBLE: f64 = 1e-9;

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

/// Where a core is, and what it stands on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Place {
    pub position: DVec3,
    pub ground: Option<Contact>,
}

impl Place {
    #[inline]
    pub fn gradient(&self) -> DVec2 {
        self.ground.map_or(DVec2::ZERO, |ground| ground.gradient())
    }
}

/// The slope limit in the forms that the solver uses, worked out once.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct SlopeLimit {
    min_normal_y: f64,
    pub max_gradient: f64,
}

impl SlopeLimit {
    pub fn new(max_slope: f64) -> Self {
        let (sin, cos) = libm::sincos(max_slope + SLOPE_TOLERANCE);
        Self { min_normal_y: cos, max_gradient: sin / cos }
    }

    #[inline]
    pub fn allows(&self, normal: DVec3) -> bool {
        normal.y >= self.min_normal_y
    }
}

pub(super) struct Walker<'a, G: ?Sized> {
    pub geometry: &'a G,
    pub core: Core,
    pub slope: SlopeLimit,
    pub step_height: f64,
    /// The longest move between two looks at the floor: short enough to meet every stair.
    pub stride: f64,
    /// How far the floor may drop in one stride with the body staying on it.
    pub snap: f64,
}

impl<'a, G: Geometry + ?Sized> Walker<'a, G> {
    pub fn new(geometry: &'a G, core: Core, settings: &BodySettings, slope: SlopeLimit) -> Self {
        let step_height = settings.step_height.min(core.height);
        let stride = (step_height / 3.0).clamp(core.width / 20.0, core.width / 5.0);
        // A stride over a ridge overshoots upward, and then meets the far side.
        let over_ridge = (2.0 * stride * slope.max_gradient).min(core.height);
        Self {
            geometry,
            core,
            slope,
            step_height,
            stride,
            snap: step_height.max(over_ridge) + SKIN,
        }
    }

    /// Moves `position` as far along `motion` as the core is free to go.
    pub fn shift(&self, position: &mut DVec3, motion: DVec3) -> Option<Hit> {
        let hit = self.geometry.sweep(&self.core.at(*position), motion);
        *position += motion * hit.map_or(1.0, |hit| hit.fraction);
        hit
    }

    /// How far the core reaches from its position along a unit X/Z direction.
    pub fn core_reach(&self, direction: DVec2) -> f64 {
        self.core.width / 2.0 * direction.abs().element_sum()
    }
}

//! Sweeps a core through a scene. It moves copies of a place, so it also serves to look ahead.

use glam::{DVec2, DVec3};

use crate::body::{BodySettings, Contact, Core};
use crate::collision::{Aabb, Geometry, Hit, SKIN, Scene};

/// Radians. Bevels that are modelled at the limit come out a little to either side of it.
const SLOPE_TOLERANCE: f64 = 0.1 * std::f64::consts::PI / 180.0;

/// Metres: motion shorter than this is rounding.
pub(crate) const NEGLIGIBLE: f64 = 1e-9;

pub(super) const MIRROR_Y: DVec3 = DVec3::new(1.0, -1.0, 1.0);

/// Where a core is, and what it stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place {
    pub position: DVec3,
    pub ground: Option<Contact>,
}

/// Where a body's bare core would be, while limb push keeps the body apart from that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lead {
    pub place: Place,
    /// The body's own position when it left this.
    pub body_at: DVec3,
}

impl Place {
    #[inline]
    pub fn gradient(&self) -> DVec2 {
        self.ground.map_or(DVec2::ZERO, |ground| ground.gradient())
    }
}

/// The slope limit in the forms that the solver uses, worked out once.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SlopeLimit {
    min_normal_y: f64,
    pub max_gradient: f64,
}

impl SlopeLimit {
    pub fn new(max_slope: f64) -> Self {
        let (sin, cos) = libm::sincos(max_slope + SLOPE_TOLERANCE);
        Self { min_normal_y: cos, max_gradient: sin / cos }
    }

    /// Whether a face is too steep to stand on from either side. The normal may have any length.
    #[inline]
    pub fn is_steep(&self, normal: DVec3) -> bool {
        normal.y * normal.y < self.min_normal_y * self.min_normal_y * normal.length_squared()
    }

    #[inline]
    pub fn allows(&self, normal: DVec3) -> bool {
        normal.y >= self.min_normal_y
    }
}

/// A core of one size in a scene.
#[derive(Clone, Copy)]
pub(crate) struct Sweeper<'a> {
    pub scene: &'a Scene<'a>,
    pub core: Core,
    pub slope: SlopeLimit,
    pub step_height: f64,
    /// The longest move between two ground probes: short enough to meet every stair.
    pub stride: f64,
    /// How far the floor may drop in one stride with the body staying on it.
    pub snap: f64,
    /// Y is mirrored, so that ceilings are floors.
    is_upside_down: bool,
}

impl<'a> Sweeper<'a> {
    pub fn new(
        scene: &'a Scene<'a>,
        core: Core,
        settings: &BodySettings,
        slope: SlopeLimit,
    ) -> Self {
        let step_height = settings.step_height.min(core.height);
        let (stride, snap) = stride_and_snap(core, step_height, slope);
        Self { scene, core, slope, step_height, stride, snap, is_upside_down: false }
    }

    /// The same with Y mirrored, to walk along a ceiling.
    pub fn upside_down(self) -> Self {
        Self { is_upside_down: true, ..self }
    }

    /// Moves `position` as far along `motion` as the core is free to go.
    pub fn shift(&self, position: &mut DVec3, motion: DVec3) -> Option<Hit> {
        let mut core = self.core.at(*position);
        // Straight down, only the sole can meet anything, and far fewer solids are near that.
        if motion.y < 0.0 && motion.x == 0.0 && motion.z == 0.0 {
            core.max.y = core.max.y.min(core.min.y + 2.0 * SKIN);
        }
        let hit = if self.is_upside_down {
            let mirrored = Aabb::new(core.min.with_y(-core.max.y), core.max.with_y(-core.min.y));
            let hit = self.scene.sweep(&mirrored, motion * MIRROR_Y);
            hit.map(|hit| Hit { normal: hit.normal * MIRROR_Y, ..hit })
        } else {
            self.scene.sweep(&core, motion)
        };
        *position += motion * hit.map_or(1.0, |hit| hit.fraction);
        hit
    }

    pub fn with_step_height(self, step_height: f64) -> Self {
        Self { step_height, ..self }
    }

    /// The same sweeper for just the core's underside.
    pub fn sole(self) -> Self {
        Self { core: Core::new(self.core.width, 0.0), ..self }
    }

    /// How far the core reaches from its position along a unit X/Z direction.
    pub fn core_reach(&self, direction: DVec2) -> f64 {
        self.core.width / 2.0 * direction.abs().element_sum()
    }
}

/// Those of a [`Sweeper`].
#[inline]
pub(super) fn stride_and_snap(core: Core, step_height: f64, slope: SlopeLimit) -> (f64, f64) {
    let stride = (step_height / 3.0).clamp(core.width / 20.0, core.width / 5.0);
    // A stride over a ridge overshoots upward, and then meets the far side.
    let over_ridge = (2.0 * stride * slope.max_gradient).min(core.height);
    (stride, step_height.max(over_ridge) + SKIN)
}

//! How a thing of the game's own has just moved.

use glam::DVec3;

use crate::Result;
use crate::base::check;
use crate::base::math::rotation_vector;
use crate::collision::{Aabb, Placement};

/// The move that a thing of the game's own has made since the last tick. Its solids are where it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub(crate) from: Placement,
    pub(crate) to: Placement,
    pub(super) linear: DVec3,
    pub(super) spin: DVec3,
}

impl Motion {
    /// From one placement to another, at an even pace in so many seconds.
    ///
    /// # Errors
    /// If a placement, the time or the speed is NaN or out of range.
    pub fn new(from: impl Into<Placement>, to: impl Into<Placement>, seconds: f64) -> Result<Self> {
        let (from, to) = (from.into().checked()?, to.into().checked()?);
        let rate = if check::time_step(seconds)? > 0.0 { 1.0 / seconds } else { 0.0 };
        let still = Self { from, to, linear: DVec3::ZERO, spin: DVec3::ZERO };
        let (shift, turn) = (to.translation - from.translation, rotation_vector(from.turn_to(&to)));
        still.ending_at(shift * rate, turn * rate)
    }

    /// The same move, for a thing that was struck on the way and has another velocity now: that of
    /// its origin in m/s, and a rotation vector in radians a second.
    ///
    /// # Errors
    /// If either is NaN or out of range.
    pub fn ending_at(self, linear: impl Into<DVec3>, spin: impl Into<DVec3>) -> Result<Self> {
        let (linear, spin) = (linear.into(), spin.into());
        check::velocity("velocity", &linear.to_array())?;
        check::velocity("spin", &spin.to_array())?;
        Ok(Self { linear, spin, ..self })
    }

    /// How fast it moves at a point of the world, in m/s.
    pub fn velocity_at(&self, point: DVec3) -> DVec3 {
        self.linear + self.spin.cross(point - self.to.translation)
    }

    /// Where it was during the move: at its start at `alpha` 0, and at its end at 1.
    pub fn interpolated_placement(&self, alpha: f64) -> Placement {
        self.from.toward(&self.to, alpha.max(0.0))
    }

    /// Where it will be so many seconds after the move, if it goes on at its velocity.
    pub fn predicted_placement(&self, seconds: f64) -> Placement {
        self.to.advanced(self.linear * seconds, self.spin * seconds)
    }

    /// About where it meets the side of a core. For a ball that is exact, so its spin does not count.
    pub(crate) fn meets_at(&self, core: &Aabb) -> DVec3 {
        core.nearest_point(self.to.translation)
    }
}

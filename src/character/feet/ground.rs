//! Ray casts for the ground under the feet. Heights are metres above the floor that the core rests on.

use glam::{DVec2, DVec3};

use crate::body::Body;
use crate::collision::{Aabb, Geometry, SKIN, Scene};
use crate::math::flat;

/// A height of the ground, and its normal there.
pub(super) type Spot = (f64, DVec3);

/// The ground near a body.
pub(super) struct Ground<'a> {
    pub scenery: &'a Scene<'a>,
    pub body: &'a Body,
}

impl Ground<'_> {
    /// How far below and above the core's floor a foot looks, so far from its middle: a step, and
    /// as much again as stairs or a slope could add. Anything further is a ledge or a wall.
    fn range(&self, distance: f64) -> (f64, f64) {
        let (size, step) = (self.body.core().size(), self.body.settings().step_height);
        let is_level = self.body.ground().is_none_or(|ground| ground.normal.y == 1.0);
        let below = step + distance + if is_level { 0.0 } else { size.x / 2.0 };
        let above = step + (distance - size.x / 2.0).max(0.0);
        (below.min(0.6 * size.y), above.min(0.6 * size.y))
    }

    /// The ground at an X/Z offset from the body's position.
    pub fn under(&self, offset: DVec2) -> Option<Spot> {
        let (below, above) = self.range(offset.length());
        let top = self.body.position() + flat(offset) + DVec3::Y * above;
        let hit = self.scenery.cast_ray(top, DVec3::NEG_Y * (above + below + 2.0 * SKIN))?;
        let height = SKIN + above - hit.fraction * (above + below + 2.0 * SKIN);
        let is_floor = hit.fraction > 0.0 && self.body.motor.is_walkable(hit.normal);
        is_floor.then_some((if height.abs() < 1e-6 { 0.0 } else { height }, hit.normal))
    }

    /// One query that spares the rays where all within `radius` is level floor, wall or void.
    pub fn is_level(&self, radius: f64) -> bool {
        let ((below, above), floor) = (self.range(radius), self.body.position() - DVec3::Y * SKIN);
        let region = Aabb::new(
            floor - DVec3::new(radius, below, radius),
            floor + DVec3::new(radius, above, radius),
        );
        let mut is_level = true;
        self.scenery.solids(&region, &mut |solid| {
            let Aabb { min, max } = solid.bounds();
            let is_floor = (max.y - floor.y).abs() < 1e-6;
            is_level &=
                (is_floor || max.y >= region.max.y) && (solid.is_cuboid() || min.y == max.y);
        });
        is_level
    }
}

//! Ray casts for the ground under the feet. Heights are metres above the floor that the core rests on.

use glam::{DVec2, DVec3};

use crate::base::math::flat;
use crate::body::{Body, Core, Outline};
use crate::collision::{Aabb, SKIN, Scene};

/// Metres of rise for each metre of run.
const STEEPEST_STAIRS: f64 = 2.0;
/// In core widths.
const NARROWEST_TREAD: f64 = 0.05;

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
        let Core { width, height, .. } = self.body.motor.core_size();
        let step = self.body.settings().step_height;
        let is_level = self.body.ground().is_none_or(|ground| ground.normal.y == 1.0);
        let below = step + STEEPEST_STAIRS * distance + if is_level { 0.0 } else { width / 2.0 };
        let above = step + STEEPEST_STAIRS * (distance - width / 2.0).max(0.0);
        (below.min(0.6 * height), above.min(0.6 * height))
    }

    /// The ground at an X/Z offset from the body's position, unless a ledge parts it from the ground
    /// under the far side of the core.
    pub fn under(&self, offset: DVec2) -> Option<Spot> {
        let spot = self.cast(offset)?;
        if spot.0.abs() <= self.body.settings().step_height + SKIN {
            return Some(spot);
        }
        let half = self.body.core().size().x / 2.0;
        let is_joined = |side: DVec2| {
            self.cast(side * half)
                .is_none_or(|far| self.is_joined((side * half, far.0), (offset, spot.0)))
        };
        let is_on_its_floor = match offset.try_normalize() {
            Some(outward) => is_joined(-outward),
            None => [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].into_iter().all(is_joined),
        };
        is_on_its_floor.then_some(spot)
    }

    /// Whether slopes and stairs lead from one offset, with its height, to another.
    fn is_joined(&self, from: (DVec2, f64), to: (DVec2, f64)) -> bool {
        if (to.1 - from.1).abs() <= self.body.settings().step_height + SKIN {
            return true;
        }
        let middle = from.0.midpoint(to.0);
        from.0.distance(to.0) > NARROWEST_TREAD * self.body.core().size().x
            && self.cast(middle).is_some_and(|(height, _)| {
                self.is_joined(from, (middle, height)) && self.is_joined((middle, height), to)
            })
    }

    fn cast(&self, offset: DVec2) -> Option<Spot> {
        let (below, above) = self.range(offset.length());
        let top = self.body.position() + flat(offset) + DVec3::Y * above;
        let (drop, normal) = self.scenery.cast_down(
            top,
            above + below + 2.0 * SKIN,
            self.body.position().y + above / 4.0,
        )?;
        let height = SKIN + above - drop;
        let is_floor = drop > 0.0 && self.body.motor.is_walkable(normal);
        is_floor.then_some((if height.abs() < 1e-6 { 0.0 } else { height }, normal))
    }

    /// One query that spares the rays where all under an outline is level floor, wall or void.
    pub fn is_level(&self, outline: &Outline) -> bool {
        let (below, above) = self.range(outline.radius());
        let (min, max) = outline.span_with_core(self.body.core().size().x);
        let floor = self.body.position() - DVec3::Y * SKIN;
        let region = Aabb::new(flat(min).with_y(-below), flat(max).with_y(above)).translated(floor);
        let mut is_level = true;
        self.scenery.each_solid(&region, |solid| {
            if !is_level {
                return;
            }
            let Aabb { min, max } = solid.bounds();
            let is_floor = |height: f64| (height - floor.y).abs() < 1e-6;
            is_level = match solid.sheet_normal() {
                Some(normal) => {
                    is_floor(min.y) && is_floor(max.y) || !self.body.motor.is_walkable(normal.abs())
                }
                None => solid.is_cuboid() && (is_floor(max.y) || max.y >= region.max.y),
            };
        });
        is_level
    }
}

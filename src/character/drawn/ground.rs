//! The ground near a body, as its feet feel it.
//!
//! The core rests on the highest thing under it. Heights here are metres above that floor, and
//! offsets are along the world's X and Z from the body's position.

use glam::{DVec2, DVec3};

use crate::base::math::flat;
use crate::body::{Body, Contact, Core};
use crate::collision::{Aabb, Geometry, SKIN, Scene, Solid};

/// Metres of rise for each metre of run.
const STEEPEST_STAIRS: f64 = 2.0;
/// In core widths.
const NARROWEST_TREAD: f64 = 0.05;

#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub height: f64,
    pub contact: Contact,
}

impl Spot {
    pub fn is_flat(&self) -> bool {
        self.contact.normal.y == 1.0
    }
}

/// What one query tells of an area.
#[derive(Clone, Copy, Default)]
pub(crate) struct Survey {
    /// All of it is wall, void or the level floor that the core is on, and need not be felt.
    pub is_level: bool,
    pub has_wall: bool,
    /// All of it has the owner and the surface of the core's floor, and so moves as that does.
    pub is_one_floor: bool,
}

pub(crate) struct Ground<'a> {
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

    /// The ground at an offset, unless a ledge parts it from the ground under the far side of the core.
    pub fn under(&self, offset: DVec2) -> Option<Spot> {
        let spot = self.cast(offset)?;
        if spot.height.abs() <= self.body.settings().step_height + SKIN {
            return Some(spot);
        }
        let half = self.body.core().size().x / 2.0;
        let is_joined = |side: DVec2| {
            self.cast(side * half)
                .is_none_or(|far| self.is_joined((side * half, far.height), (offset, spot.height)))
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
            && self.cast(middle).is_some_and(|Spot { height, .. }| {
                self.is_joined(from, (middle, height)) && self.is_joined((middle, height), to)
            })
    }

    /// Any floor at an offset.
    pub fn cast(&self, offset: DVec2) -> Option<Spot> {
        let (below, above) = self.range(offset.length());
        let top = self.body.position() + flat(offset) + DVec3::Y * above;
        let sole = self.body.position().y + above / 4.0;
        let describe = |solid: &Solid, normal| Contact {
            normal,
            surface: solid.surface(),
            owner: solid.owner(),
        };
        let (drop, contact) =
            self.scenery.cast_down(top, above + below + 2.0 * SKIN, sole, describe)?;
        let height = SKIN + above - drop;
        let is_floor = drop > 0.0 && self.body.motor.is_walkable(contact.normal);
        is_floor.then_some(Spot { height: if height.abs() < 1e-6 { 0.0 } else { height }, contact })
    }

    /// Of the area between two offsets.
    pub fn survey(&self, [min, max]: [DVec2; 2]) -> Survey {
        let (below, above) = self.range(min.abs().max(max.abs()).length());
        let floor = self.body.position() - DVec3::Y * SKIN;
        let region = Aabb::new(flat(min).with_y(-below), flat(max).with_y(above)).translated(floor);
        let owner = self.body.ground().map(|ground| ground.owner);
        let wall_top = floor.y + above.min(self.body.core().size().y / 2.0);
        let own = self.body.ground().map(|ground| (ground.owner, ground.surface));
        let mut survey = Survey { is_level: true, has_wall: false, is_one_floor: true };
        self.scenery.each_solid(&region, |solid| {
            let Aabb { min, max } = solid.bounds();
            let is_floor = |height: f64| (height - floor.y).abs() < 1e-6;
            let (is_floor, is_sheer) = match solid.sheet_normal() {
                Some(normal) => {
                    (is_floor(min.y) && is_floor(max.y), !self.body.motor.is_walkable(normal.abs()))
                }
                None if solid.is_cuboid() => (is_floor(max.y), max.y >= region.max.y),
                None => (false, false),
            };
            survey.is_level &= if is_floor { Some(solid.owner()) == owner } else { is_sheer };
            survey.is_one_floor &= Some((solid.owner(), solid.surface())) == own;
            survey.has_wall |= !is_floor && max.y >= wall_top;
        });
        survey
    }

    /// The share of the way from the body's middle to an offset that is clear of walls, at a height.
    pub fn clear_share(&self, offset: DVec2, height: f64) -> f64 {
        self.clear_share_from(DVec3::Y * height, offset)
    }

    /// The same for a level `way` from any point.
    pub fn clear_share_from(&self, point: DVec3, way: DVec2) -> f64 {
        let hit = self.scenery.cast_ray(self.body.position() + point, flat(way));
        hit.filter(|hit| !self.body.motor.is_walkable(hit.normal)).map_or(1.0, |hit| hit.fraction)
    }
}

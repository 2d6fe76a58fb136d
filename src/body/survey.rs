//! Finds the walls within reach of the limbs, and decides which of them the limbs respect.

use std::f64::consts::SQRT_2;

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Outline;
use super::walk::Obstacle;
use super::walker::{Contact, Place, Walker};
use crate::collision::{Aabb, Geometry};

/// Walls whose normals are further apart than this cosine close in on the body between them.
const OPPOSED: f64 = -0.3;
/// Cosines between travel and the way to a wall. Under the first, the wall hardly turns the travel;
/// over the second, the look that found it went the same way.
const GLANCING: f64 = 0.1;
const HEAD_ON: f64 = 1.0 - 1e-9;
/// Places tried between the body and a wall, in search of an opening.
const MAX_LANES: f64 = 8.0;

/// Where the core would be stopped if it walked that way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wall {
    pub contact: Contact,
    /// A unit X/Z vector, toward the body.
    pub normal: DVec2,
    /// Metres from the body's position.
    pub gap: f64,
    /// The held reach toward it.
    pub held: f64,
    pub role: Role,
    /// Where the core would stop against it.
    touch: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// It holds and pushes.
    Firm,
    /// With the wall opposite, it leaves the limbs no room.
    Squeezing,
    /// The way goes on only from nearer to it.
    Yielding,
}

impl Wall {
    /// Whether it has no cause to push or squeeze a body that has `moved` since it was found.
    pub fn stays_clear(&self, outline: &Outline, moved: DVec2) -> bool {
        self.role != Role::Squeezing
            && self.gap + moved.dot(self.normal) > outline.reach(-self.normal)
    }
}

/// One on each side, and one more where two meet at a shallow angle.
pub(super) const MAX_WALLS: usize = 5;
pub(super) type Walls = ArrayVec<Wall, MAX_WALLS>;

pub(super) struct Survey<'a, G: ?Sized> {
    walker: &'a Walker<'a, G>,
    held: &'a Outline,
    /// Metres by which the held reach exceeds the core, at most.
    overhang: f64,
}

impl<'a, G: Geometry + ?Sized> Survey<'a, G> {
    pub fn new(walker: &'a Walker<'a, G>, held: &'a Outline) -> Self {
        Self { walker, held, overhang: held.overhang(walker.core.width) }
    }

    /// One query that spares the rest on open ground: no wall can matter within `travel` metres.
    pub fn is_open(&self, position: DVec3, travel: f64) -> bool {
        // An oblique wall is further along an axis than along its normal.
        let range = DVec3::new(1.0, 0.0, 1.0) * (self.overhang * SQRT_2 + travel);
        let core = self.walker.core.at(position);
        self.overhang == 0.0
            || !self.walker.geometry.overlaps(&Aabb::new(core.min - range, core.max + range))
    }

    /// The walls on four sides, all firm.
    pub fn walls(&self, place: Place, travel: f64) -> Walls {
        // Against one wall, the limbs need both their overhangs on the other side.
        let range = 2.0 * self.overhang + travel * SQRT_2;
        let look = |direction| self.wall_toward(place, direction, range);
        let sides = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
        let walls: Walls = sides.into_iter().filter_map(look).collect();
        let nearest = walls.iter().min_by(|a, b| (a.gap - a.held).total_cmp(&(b.gap - b.held)));
        match nearest {
            // Looks that glance off an oblique wall would hide the wall beyond, or a door in it.
            Some(&Wall { normal, .. }) if normal.abs().min_element() > 1e-3 => {
                [-normal, normal, normal.perp(), -normal.perp()]
                    .into_iter()
                    .filter_map(look)
                    .collect()
            }
            _ => walls,
        }
    }

    fn wall_toward(&self, place: Place, direction: DVec2, range: f64) -> Option<Wall> {
        Some(self.wall_at(place, self.walker.probe(place, direction * range)?))
    }

    /// The wall that the core would meet next as it slid along this one, if they face much the same
    /// way. Looks from the body find only the nearer of the two, and each would pass it to the other.
    pub fn next_facet(&self, place: Place, wall: &Wall, along: DVec2, travel: f64) -> Option<Wall> {
        let next =
            self.wall_at(place, self.walker.probe(wall.touch, along * (self.overhang + travel))?);
        (0.5..1.0 - 1e-9).contains(&next.normal.dot(wall.normal)).then_some(next)
    }

    /// Whether travel in a unit direction gets past a wall that it seems to head for. What a look
    /// meets may be only a corner, and not the plane that it is taken for.
    pub fn is_bypassed(&self, place: Place, wall: &Wall, direction: DVec2) -> bool {
        let closing = -direction.dot(wall.normal);
        let to_plane = wall.gap - self.walker.core_reach(wall.normal);
        let distance = to_plane.max(0.0) / closing + self.walker.core.width / 4.0;
        (GLANCING..HEAD_ON).contains(&closing)
            && self.walker.probe(place, direction * distance).is_none()
    }

    fn wall_at(&self, place: Place, (stop, obstacle): (Place, Obstacle)) -> Wall {
        let normal = obstacle.normal;
        let gap =
            (place.position - stop.position).xz().dot(normal) + self.walker.core_reach(normal);
        let held = self.held.reach(-normal);
        Wall { contact: obstacle.contact, normal, gap, held, role: Role::Firm, touch: stop }
    }

    /// Whether travel in the unit direction `along` a wall is stopped at the limbs' distance from
    /// it, but goes on from somewhere nearer: the mouth of an L-bend, or a door in a corner.
    pub fn hides_a_way(&self, place: Place, wall: &Wall, along: DVec2) -> bool {
        let walker = self.walker;
        let in_lane = |gap: f64| {
            let mut lane = place;
            walker.walk_straight(&mut lane, wall.normal * (gap - wall.gap));
            lane
        };
        let (outer, inner) = (wall.gap.max(wall.held), walker.core_reach(wall.normal));
        let Some((stop, obstacle)) = walker.probe(in_lane(outer), along * self.look_ahead()) else {
            return false;
        };
        // To get further is to pass the plane of that obstacle, not just to meet it later.
        let passes = |lane: Place| {
            let to_plane = (stop.position - lane.position).xz().dot(obstacle.normal)
                / along.dot(obstacle.normal);
            let distance = to_plane.max(0.0) + walker.core.width / 4.0;
            distance < 3.0 * self.look_ahead() && walker.probe(lane, along * distance).is_none()
        };
        let lanes = ((outer - inner) / walker.stride).min(MAX_LANES) as u32 + 1;
        (0..lanes).any(|lane| {
            passes(in_lane(inner + (outer - inner) * f64::from(lane) / f64::from(lanes)))
        })
    }

    /// Whether the core itself would be stopped soon in that unit direction.
    pub fn is_blocked(&self, place: Place, along: DVec2) -> bool {
        self.walker.probe(place, along * self.look_ahead()).is_some()
    }

    fn look_ahead(&self) -> f64 {
        self.overhang + self.walker.core.width
    }
}

/// Marks the pairs of walls that leave the limbs less than `margin` metres to spare.
pub(super) fn mark_squeezing(walls: &mut Walls, margin: f64) {
    for first in 0..walls.len() {
        for second in 0..first {
            let (a, b) = (walls[first], walls[second]);
            if a.normal.dot(b.normal) < OPPOSED && (a.gap - a.held) + (b.gap - b.held) < margin {
                walls[first].role = Role::Squeezing;
                walls[second].role = Role::Squeezing;
            }
        }
    }
}

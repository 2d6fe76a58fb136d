//! Finds the walls within reach of the limbs, and decides which of them the limbs respect.

use std::f64::consts::SQRT_2;

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::outline::Outline;
use crate::body::Contact;
use crate::body::motor::slide::{Obstacle, along_wall};
use crate::body::motor::sweeper::{Place, Sweeper};
use crate::collision::{Aabb, Geometry, SKIN};

/// Cosines between travel and the way to a wall. Under the first, the wall hardly turns the travel;
/// over the second, the look that found it went the same way.
const GLANCING: f64 = 0.1;
const HEAD_ON: f64 = 1.0 - 1e-9;
/// Places tried between the body and a wall, in search of an opening.
const MAX_LANES: f64 = 8.0;
/// Straight runs tried on the way through a funnel.
const MAX_TURNS: usize = 4;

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
    pub kind: WallKind,
    /// Where the core would stop against it.
    touch: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WallKind {
    /// It holds and pushes.
    Firm,
    /// With the wall opposite, it leaves the limbs no room.
    Squeezing,
    /// The way goes on only from nearer to it.
    Yielding,
}

impl Wall {
    fn is_parallel_to(&self, other: &Self) -> bool {
        self.normal.dot(other.normal) > HEAD_ON
    }

    /// What is left of this wall, given the one that a look straight at it met. That is the wall
    /// itself, or another that hides it, or one beyond an opening in it.
    fn borne_out_by(&self, met: &Self) -> Option<Self> {
        if met.is_parallel_to(self) {
            return Some(*met);
        }
        let short_of_it = (met.touch.position - self.touch.position).xz().dot(self.normal);
        (short_of_it > -SKIN).then_some(*self)
    }

    /// Whether it has no cause to push or squeeze a body that has `moved` since it was found.
    pub fn stays_clear(&self, outline: &Outline, moved: DVec2) -> bool {
        self.kind != WallKind::Squeezing
            && self.gap + moved.dot(self.normal) > outline.reach(-self.normal)
    }
}

/// In a pocket of more sides, those that are found last are left out.
pub(super) const MAX_WALLS: usize = 8;
pub(super) type Walls = ArrayVec<Wall, MAX_WALLS>;

/// Adds a wall if there is room, and none yet that faces the same way.
pub(super) fn add_new(walls: &mut Walls, wall: Wall) {
    if !walls.is_full() && !walls.iter().any(|known| known.is_parallel_to(&wall)) {
        walls.push(wall);
    }
}

/// The indices of each two walls.
pub(super) fn pairs(walls: &Walls) -> impl Iterator<Item = [usize; 2]> + use<> {
    (0..walls.len()).flat_map(|first| (0..first).map(move |second| [first, second]))
}

pub(super) struct WallProbe<'a> {
    sweeper: &'a Sweeper<'a>,
    held: &'a Outline,
    /// Metres by which the held reach exceeds the core, at most.
    overhang: f64,
}

impl<'a> WallProbe<'a> {
    pub fn new(sweeper: &'a Sweeper<'a>, held: &'a Outline) -> Self {
        Self { sweeper, held, overhang: held.overhang(sweeper.core.width) }
    }

    /// One query that spares the rest on open ground: no wall can matter within `travel` metres.
    pub fn is_open(&self, position: DVec3, travel: f64) -> bool {
        // An oblique wall is further along an axis than along its normal.
        let range = DVec3::new(1.0, 0.0, 1.0) * (self.overhang * SQRT_2 + travel);
        let core = self.sweeper.core.at(position);
        self.overhang == 0.0
            || !self.sweeper.scene.overlaps(&Aabb::new(core.min - range, core.max + range))
    }

    /// The walls on all sides, all firm.
    pub fn walls(&self, place: Place, travel: f64) -> Walls {
        // Against one wall, the limbs need both their overhangs on the other side.
        let range = 2.0 * self.overhang + travel * SQRT_2;
        let sides = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
        let mut leads = Walls::new();
        for wall in sides.into_iter().filter_map(|side| self.wall_toward(place, side, range)) {
            add_new(&mut leads, wall);
        }
        if leads.iter().all(|wall| wall.normal.abs().min_element() <= 1e-3) {
            return leads;
        }

        // A look that glances off an oblique wall misses a door in it, and the walls beyond. So
        // each is only a lead: it is looked at squarely, and if it is near, others are sought from it.
        let (mut walls, mut index) = (Walls::new(), 0);
        while let Some(&lead) = leads.get(index) {
            if let Some(met) = self.wall_toward(place, -lead.normal, range) {
                walls.extend(lead.borne_out_by(&met));
                add_new(&mut leads, met);
            }
            if lead.gap < lead.held + travel + self.sweeper.core.width / 4.0 {
                self.neighbors(place, &lead, range).for_each(|wall| add_new(&mut leads, wall));
            }
            index += 1;
        }
        walls
    }

    /// The walls opposite and beside one, and those that it makes corners with.
    fn neighbors(&self, place: Place, wall: &Wall, range: f64) -> impl Iterator<Item = Wall> {
        let (away, along, touch) = (wall.normal, wall.normal.perp(), wall.touch);
        let looks =
            [(place, away), (place, along), (place, -along), (touch, along), (touch, -along)];
        looks.into_iter().filter_map(move |(from, direction)| {
            Some(self.wall_at(place, self.sweeper.probe(from, direction * range)?))
        })
    }

    fn wall_toward(&self, place: Place, direction: DVec2, range: f64) -> Option<Wall> {
        Some(self.wall_at(place, self.sweeper.probe(place, direction * range)?))
    }

    /// The wall that the core would meet next as it slid along this one, if they face much the same
    /// way. Looks from the body find only the nearer of the two, and each would pass it to the other.
    pub fn next_facet(&self, place: Place, wall: &Wall, along: DVec2, travel: f64) -> Option<Wall> {
        let next =
            self.wall_at(place, self.sweeper.probe(wall.touch, along * (self.overhang + travel))?);
        (0.5..1.0 - 1e-9).contains(&next.normal.dot(wall.normal)).then_some(next)
    }

    /// Whether travel in a unit direction gets past a wall that it seems to head for. What a look
    /// meets may be only a corner, and not the plane that it is taken for.
    pub fn is_bypassed(&self, place: Place, wall: &Wall, direction: DVec2) -> bool {
        let closing = -direction.dot(wall.normal);
        let to_plane = wall.gap - self.sweeper.core_reach(wall.normal);
        let distance = to_plane.max(0.0) / closing + self.sweeper.core.width / 4.0;
        (GLANCING..HEAD_ON).contains(&closing)
            && self.sweeper.probe(place, direction * distance).is_none()
    }

    fn wall_at(&self, place: Place, (stop, obstacle): (Place, Obstacle)) -> Wall {
        let normal = obstacle.normal;
        let gap =
            (place.position - stop.position).xz().dot(normal) + self.sweeper.core_reach(normal);
        let held = self.reach_toward(self.held, normal);
        Wall { contact: obstacle.contact, normal, gap, held, kind: WallKind::Firm, touch: stop }
    }

    /// The reach toward a wall with that normal. A corner of the core counts where it sticks out
    /// past the limbs, or the wall would turn travel into other walls and stop their pushes.
    pub fn reach_toward(&self, outline: &Outline, normal: DVec2) -> f64 {
        outline.reach(-normal).max(self.sweeper.core_reach(normal))
    }

    /// Whether travel in the unit direction `along` a wall is stopped at the limbs' distance from
    /// it, but goes on from somewhere nearer: the mouth of an L-bend, or a door in a corner.
    pub fn hides_a_way(&self, place: Place, wall: &Wall, along: DVec2) -> bool {
        let sweeper = self.sweeper;
        let in_lane = |gap: f64| {
            let mut lane = place;
            sweeper.walk_straight(&mut lane, wall.normal * (gap - wall.gap));
            lane
        };
        let (outer, inner) = (wall.gap.max(wall.held), sweeper.core_reach(wall.normal));
        let Some((stop, obstacle)) = sweeper.probe(in_lane(outer), along * self.look_ahead())
        else {
            return false;
        };
        // To get further is to pass the plane of that obstacle, not just to meet it later.
        let passes = |lane: Place| {
            let to_plane = (stop.position - lane.position).xz().dot(obstacle.normal)
                / along.dot(obstacle.normal);
            let distance = to_plane.max(0.0) + sweeper.core.width / 4.0;
            distance < 3.0 * self.look_ahead() && sweeper.probe(lane, along * distance).is_none()
        };
        let lanes = ((outer - inner) / sweeper.stride).min(MAX_LANES) as u32 + 1;
        (0..lanes).any(|lane| {
            passes(in_lane(inner + (outer - inner) * f64::from(lane) / f64::from(lanes)))
        })
    }

    /// Whether the core, sliding as it goes in a unit direction, would get past either of two walls
    /// that seem to corner it: they are a funnel, and end before they meet.
    pub fn is_funnel(&self, mut place: Place, pair: [&Wall; 2], direction: DVec2) -> bool {
        let mut heading = direction;
        for _ in 0..MAX_TURNS {
            let motion = heading * 3.0 * self.look_ahead();
            let stop = self.sweeper.probe(place, motion);
            let end = stop.map_or(place.position.xz() + motion, |stop| stop.0.position.xz());
            let beyond = |wall: &Wall| (wall.touch.position.xz() - end).dot(wall.normal);
            if pair.into_iter().any(|wall| beyond(wall) > self.sweeper.core.width / 4.0) {
                return true;
            }
            let Some((next, obstacle)) = stop else { break };
            (place, heading) = (next, along_wall(direction, obstacle.normal).normalize_or_zero());
        }
        false
    }

    /// Whether the core itself would be stopped soon in that unit direction.
    pub fn is_blocked(&self, place: Place, along: DVec2) -> bool {
        self.sweeper.probe(place, along * self.look_ahead()).is_some()
    }

    fn look_ahead(&self) -> f64 {
        self.overhang + self.sweeper.core.width
    }
}

pub(super) fn any_squeeze(walls: &Walls) -> bool {
    walls.iter().any(|wall| wall.kind == WallKind::Squeezing)
}

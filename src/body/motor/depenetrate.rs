//! Takes a body out of solids, and out of other characters.

use glam::{DVec2, DVec3, IVec2, IVec3, Vec3Swizzles};

use super::Velocity;
use super::sweeper::{Place, Sweeper};
use crate::body::{BodyEvent, BodyEvents, Motor};
use crate::collision::{Aabb, Except, Geometry, Owner, SKIN, Scene, Solid};

/// Solids passed in one direction before it is given up.
const MAX_HOPS: usize = 256;
const MAX_RELAXATIONS: usize = 8;
/// Others that a newcomer passes in one direction, before it takes them for a crowd.
const MAX_PASSED: usize = 3;
/// Rings of places around a newcomer in a crowd: room for over 4,000.
const RINGS: i32 = 32;
const SIDE: usize = 2 * RINGS as usize + 1;

impl Motor {
    /// Leaves what it overlaps, and looks for a floor if it has just been placed.
    pub fn depenetrate(&mut self, scenery: &Scene, events: &mut BodyEvents) {
        let core = self.core();
        let was_stuck = std::mem::take(&mut self.stuck);
        let unyielding = Except(scenery, &Solid::is_pushable);
        if scenery.overlaps(&core) && unyielding.overlaps(&core) {
            // Any further and it would be a teleport, through the rock that it is buried in.
            match way_out(&unyielding, &core, core.size()) {
                Some(offset) => {
                    self.place.position += offset;
                    self.may_overlap_others = true;
                }
                None => self.stuck = true,
            }
        }
        if self.stuck {
            self.velocity =
                Velocity { root_motion: self.velocity.root_motion, ..Velocity::default() };
            if !was_stuck {
                events.push(BodyEvent::Stuck);
            }
        } else if std::mem::take(&mut self.just_placed) && self.velocity.vertical <= 0.0 {
            let (sweeper, mut raised) = (self.sweeper(scenery), self.place.position);
            sweeper.keep_to_floor(&mut self.place, 2.0 * SKIN);
            // Nothing has lifted it out of a one-way floor that it was put exactly on.
            if !self.is_grounded() && sweeper.shift(&mut raised, DVec3::Y * (2.0 * SKIN)).is_none()
            {
                self.place = sweeper.floor_below(raised, 2.0 * SKIN).unwrap_or(self.place);
            }
            if self.is_grounded() {
                self.velocity.land();
            }
        }
    }
}

/// The shortest move, of at most `limit` along each axis, that leaves `core` clear.
///
/// If the core's middle is in the open, the move never takes it through a surface.
/// Terrain is the exception: its underside is no place to be, so the way out of it is never down.
pub(super) fn way_out(geometry: &dyn Geometry, core: &Aabb, limit: DVec3) -> Option<DVec3> {
    let within_limit = |offset: &DVec3| offset.abs().cmple(limit).all();
    let relaxed = relax(geometry, core).filter(within_limit);
    if relaxed
        .is_some_and(|offset| offset.length() < 2.0 * SKIN && offset.x == 0.0 && offset.z == 0.0)
    {
        return relaxed;
    }

    let middle = Aabb::around(core.center(), DVec3::ZERO);
    let buried = geometry.overlaps(&middle);
    let mut in_terrain = false;
    geometry.solids(&core.grown(SKIN), &mut |solid| {
        in_terrain |= solid.owner() == Owner::Terrain && solid.overlaps(core);
    });
    let is_allowed = |&offset: &DVec3| match geometry.sweep(&middle, offset) {
        _ if in_terrain && offset.y < 0.0 => false,
        crossed => {
            buried || crossed.is_none_or(|hit| hit.owner == Owner::Terrain && hit.normal.y < 0.0)
        }
    };
    let directions = (0..27).map(|index| IVec3::new(index % 3, index / 9, index / 3 % 3) - 1);
    let straight = (directions.filter(|&direction| direction != IVec3::ZERO))
        .filter_map(|direction| first_gap(geometry, core, direction.as_dvec3(), within_limit));
    // Straight up counts half, so that a body placed on a slope keeps its X and Z.
    let cost = |offset: &DVec3| {
        offset.length()
            * if offset.x == 0.0 && offset.z == 0.0 && offset.y > 0.0 { 0.5 } else { 1.0 }
    };
    (relaxed.into_iter().chain(straight))
        .filter(is_allowed)
        .min_by(|a, b| cost(a).total_cmp(&cost(b)))
}

/// Leaves the deepest solid by the shortest way that leads into none of the last two, again and
/// again. So it gets out of corners and wedges, but it can go round in circles among more solids.
fn relax(geometry: &dyn Geometry, core: &Aabb) -> Option<DVec3> {
    let mut offset = DVec3::ZERO;
    let mut left = [DVec3::ZERO; 2];
    for _ in 0..MAX_RELAXATIONS {
        let shape = core.translated(offset);
        let mut deepest: Option<(DVec3, f64)> = None;
        geometry.solids(&shape.grown(SKIN), &mut |solid| {
            if solid.overlaps(&shape) {
                let normal = solid.nearest_way_out(&shape);
                let depth = solid.exit_distance(&shape, normal);
                if deepest.is_none_or(|deepest| depth > deepest.1) {
                    deepest = Some((normal, depth));
                }
            }
        });
        let Some((normal, depth)) = deepest else { return Some(offset) };
        let mut way = normal;
        if way.dot(left[0]) < 0.0 {
            way = normal.reject_from_normalized(left[0]);
            if way.dot(left[1]) < -1e-9 {
                way = normal.project_onto(left[0].cross(left[1]));
            }
        }
        // Between faces that are nearly opposed, there is no way along either.
        let rate = Some(way.dot(normal)).filter(|&rate| rate > 1e-4)?;
        offset += way * (depth / rate);
        left = [normal, left[0]];
    }
    None
}

/// The first clear place along `direction`.
fn first_gap(
    geometry: &dyn Geometry,
    core: &Aabb,
    direction: DVec3,
    within_limit: impl Fn(&DVec3) -> bool,
) -> Option<DVec3> {
    let mut offset = DVec3::ZERO;
    for _ in 0..MAX_HOPS {
        let shape = core.translated(offset);
        let mut hop = 0.0f64;
        geometry.solids(&shape.grown(SKIN), &mut |solid| {
            if solid.overlaps(&shape) {
                hop = hop.max(solid.exit_distance(&shape, direction));
            }
        });
        if hop == 0.0 {
            return Some(offset);
        }
        offset = Some(offset + direction * hop).filter(&within_limit)?;
    }
    None
}

/// Visits the cores of the other characters that may touch a region.
pub(crate) type Others<'a> = &'a dyn Fn(&Aabb, &mut dyn FnMut(&Aabb));

impl Motor {
    /// Walks to a near place that is clear of the others, if it can get there without falling.
    pub fn step_aside(&mut self, scenery: &Scene, others: Others) {
        let sweeper = self.sweeper(scenery);
        let start = self.place;
        let ways = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1]];
        let gaps = ways
            .into_iter()
            .filter_map(|way| sweeper.first_gap(start, IVec2::from(way).as_dvec2(), others));
        let distance = |place: &Place| place.position.distance_squared(start.position);
        let nearest = gaps.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        self.place = nearest.or_else(|| sweeper.gap_in_crowd(start, others)).unwrap_or(start);
    }
}

impl Sweeper<'_> {
    /// The box around those that a core here would overlap.
    fn taken(&self, place: Place, others: Others) -> Option<Aabb> {
        let core = self.core.at(place.position);
        let mut taken = None;
        others(&core.grown(SKIN), &mut |other| {
            if Solid::cuboid(*other).overlaps(&core) {
                taken = Some(taken.map_or(*other, |taken| other.union(&taken)));
            }
        });
        taken
    }

    fn stroll(&self, from: Place, motion: DVec2) -> Option<Place> {
        let mut place = from;
        let is_open = self.walk_straight(&mut place, motion).is_none();
        (is_open && place.ground.is_some() == from.ground.is_some()).then_some(place)
    }

    fn first_gap(&self, mut place: Place, way: DVec2, others: Others) -> Option<Place> {
        for _ in 0..=MAX_PASSED {
            let Some(other) = self.taken(place, others) else { return Some(place) };
            let core = self.core.at(place.position);
            let (forward, back) = ((other.max - core.min).xz(), (core.max - other.min).xz());
            let exits = (DVec2::select(way.cmpgt(DVec2::ZERO), forward, back) + SKIN) / way.abs();
            place = self.stroll(place, way * exits.abs().min_element())?;
        }
        None
    }

    /// The first free place of a lattice, as water would spread over it: round corners too.
    fn gap_in_crowd(&self, start: Place, others: Others) -> Option<Place> {
        let pitch = self.core.width + SKIN;
        let index = |cell: IVec2| (cell.y + RINGS) as usize * SIDE + (cell.x + RINGS) as usize;
        let mut is_seen = vec![false; SIDE * SIDE];
        let mut queue = std::collections::VecDeque::from([(IVec2::ZERO, start)]);
        is_seen[index(IVec2::ZERO)] = true;
        while let Some((cell, place)) = queue.pop_front() {
            if self.taken(place, others).is_none() {
                return Some(place);
            }
            for way in [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y] {
                let next = cell + way;
                if next.abs().max_element() <= RINGS
                    && !is_seen[index(next)]
                    && let Some(place) = self.stroll(place, way.as_dvec2() * pitch)
                {
                    is_seen[index(next)] = true;
                    queue.push_back((next, place));
                }
            }
        }
        None
    }
}

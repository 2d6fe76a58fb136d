//! Steps out of other characters, after a spawn or a teleport.

use glam::{DVec2, IVec2, Vec3Swizzles};

use super::sweeper::{Place, Sweeper};
use crate::body::Motor;
use crate::collision::{Aabb, SKIN, Scene, Solid};

/// Others that a newcomer passes in one direction, before it takes them for a crowd.
const MAX_PASSED: usize = 3;
/// Rings of places around a newcomer in a crowd: room for over 4,000.
const RINGS: i32 = 32;
const SIDE: usize = 2 * RINGS as usize + 1;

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

//! Floor that is closed off by only a little: what a slightly lower or narrower core gets to, and
//! ledges that are just out of reach.

use std::collections::VecDeque;

use glam::{DVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{Finding, FindingKind, Reach, area_of};
use crate::body::{Core, Stance};
use crate::collision::{Aabb, SKIN, Solid};
use crate::route::agent::{Agent, Walk};
use crate::route::graph::{Explorer, SpotId, Way};
use crate::route::{Layout, Navigator};

/// The share of its size that an opening must have to be a near miss.
const NEARLY: f64 = 0.7;
/// In spacings: the most that a ledge may be too high by.
const TOO_HIGH: f64 = 0.7;
/// Spots of the floor that is closed off that are counted, at most; and that make it worth a finding.
const MAX_COUNTED: usize = 400;
const WORTH: f64 = 3.0;
/// How often a range is halved, to measure a size.
const HALVINGS: usize = 12;

pub(super) fn find(explorer: &mut Explorer, layout: Layout, reach: &Reach) -> Vec<Finding> {
    let is_edge = |&id: &SpotId| !explorer.graph.is_open(id) && !explorer.graph.spot(id).is_wet();
    let edges: Vec<SpotId> = reach.spots.iter().copied().filter(is_edge).collect();
    let mut misses =
        Misses { reach, region_of: FxHashMap::default(), areas: Vec::new(), found: Vec::new() };
    for kind in [FindingKind::LowOpening, FindingKind::NarrowOpening] {
        misses.find_openings(explorer, layout, kind, &edges);
    }
    misses.find_ledges(explorer, &edges);
    misses.found.into_iter().map(|(_, finding)| finding).collect()
}

struct Misses<'a> {
    reach: &'a Reach,
    /// The stretches of floor that are closed off: that of each spot, and the area of each.
    region_of: FxHashMap<SpotId, usize>,
    areas: Vec<f64>,
    /// Of each kind, the nearest miss of each.
    found: Vec<(usize, Finding)>,
}

impl Misses<'_> {
    fn note(
        &mut self,
        explorer: &mut Explorer,
        kind: FindingKind,
        at: DVec3,
        beyond: SpotId,
        measures: [f64; 2],
    ) {
        let region = self
            .region_of
            .get(&beyond)
            .copied()
            .unwrap_or_else(|| self.add_region(explorer, beyond));
        let (size, beyond) = (self.areas[region], explorer.graph.spot(beyond).position);
        if size < WORTH * explorer.agent.spacing * explorer.agent.spacing {
            return;
        }
        let finding = Finding { kind, at, beyond, size, measures: Some(measures) };
        let miss =
            |finding: &Finding| finding.measures.map_or(0.0, |[has, needs]| (has - needs).abs());
        match self.found.iter_mut().find(|it| it.0 == region && it.1.kind == kind) {
            Some((_, known)) if miss(&finding) < miss(known) - SKIN => *known = finding,
            Some(_) => {}
            None => self.found.push((region, finding)),
        }
    }

    /// All that can be walked to from a spot. If that runs into a region that is known, it is part of that.
    fn add_region(&mut self, explorer: &mut Explorer, first: SpotId) -> usize {
        let (mut region, mut spots, mut done) = (self.areas.len(), vec![first], 0);
        self.region_of.insert(first, region);
        while done < spots.len().min(MAX_COUNTED) && region == self.areas.len() {
            for index in explorer.links(spots[done]) {
                let link = explorer.graph.link(index);
                if link.way == Way::Walk && self.reach.place_of(link.to).is_none() {
                    let known = *self.region_of.entry(link.to).or_insert_with(|| {
                        spots.push(link.to);
                        self.areas.len()
                    });
                    region = region.min(known);
                }
            }
            done += 1;
        }
        if region == self.areas.len() {
            self.areas.push(spots[..done].iter().map(|&id| area_of(explorer, id)).sum());
        }
        self.region_of.extend(spots.iter().map(|&id| (id, region)));
        region
    }

    /// Walks a smaller core on from the edges of the reach, until it comes to where the real one fits again.
    fn find_openings(
        &mut self,
        real: &mut Explorer,
        layout: Layout,
        kind: FindingKind,
        edges: &[SpotId],
    ) {
        let agent = real.agent;
        let lowest = agent.settings.core(agent.lowest_stance());
        let needs = if kind == FindingKind::LowOpening { lowest.height } else { agent.spacing };
        let core = |size| match kind {
            FindingKind::LowOpening => Core::new(lowest.width, size),
            _ => Core::new(size, lowest.height),
        };
        Navigator::of(walker(agent, core(NEARLY * needs))).explore(layout, |small, _| {
            let starts = edges.iter().filter_map(|&id| twin(small, real.graph.spot(id).position));
            let mut queue: VecDeque<SpotId> = starts.collect();
            let mut came_from: FxHashMap<SpotId, SpotId> =
                queue.iter().map(|&id| (id, id)).collect();
            while let Some(id) = queue.pop_front() {
                for index in small.links(id) {
                    let next = small.graph.link(index).to;
                    if came_from.contains_key(&next) {
                        continue;
                    }
                    came_from.insert(next, id);
                    let Some(beyond) = twin(real, small.graph.spot(next).position) else {
                        queue.push_back(next);
                        continue;
                    };
                    if self.reach.place_of(beyond).is_some() {
                        continue;
                    }
                    let back = |id: &SpotId| Some(came_from[id]).filter(|earlier| earlier != id);
                    let ids = std::iter::successors(Some(next), back);
                    let mut path: Vec<DVec3> =
                        ids.map(|id| small.graph.spot(id).position).collect();
                    path.reverse();
                    let passes = |size| walks(&walker(agent, core(size)), real, &path);
                    // The real core may get there too, by a way that it could not come back or is not allowed.
                    if !passes(needs) {
                        let has = largest([NEARLY * needs, needs], passes) + 2.0 * SKIN;
                        self.note(real, kind, path[0], beyond, [has, needs]);
                    }
                }
            }
        });
    }

    fn find_ledges(&mut self, explorer: &mut Explorer, edges: &[SpotId]) {
        let (agent, spacing) = (explorer.agent, explorer.agent.spacing);
        let (step, climb) = (agent.settings.step_height, highest_ledge(agent));
        for &id in edges {
            let at = explorer.graph.spot(id).position;
            let reach = DVec3::new(2.0 * spacing, 0.0, 2.0 * spacing);
            let region =
                Aabb::new(at - reach.with_y(-step), at + reach.with_y(climb + TOO_HIGH * spacing));
            for other in explorer.spots_in(&region) {
                let ledge = *explorer.graph.spot(other);
                let (way, rise) = ((ledge.position - at).xz(), ledge.position.y - at.y);
                // Under a low roof there is no jumping, and a step is the most that it climbs.
                let needs = if rise > climb { climb } else { step };
                if self.reach.place_of(other).is_none()
                    && rise - needs < (TOO_HIGH * spacing).min(needs / 2.0)
                    && ledge.brink_sides().any(|side| side.dot(way) < -SKIN)
                    && agent.sees(explorer.scenery, at, ledge.position)
                {
                    self.note(explorer, FindingKind::HighStep, at, other, [rise, needs]);
                }
            }
        }
    }
}

/// One that has only a core, and only walks. Its lattice is the same.
fn walker(agent: &Agent, core: Core) -> Agent {
    let mut walker =
        Agent { stances: vec![Stance::Stand], swims: false, leaps: false, ..agent.clone() };
    walker.settings.stand = core;
    walker
}

/// Its spot at a position that is another core's.
fn twin(explorer: &mut Explorer, position: DVec3) -> Option<SpotId> {
    let half = DVec3::new(SKIN, explorer.agent.settings.step_height + SKIN, SKIN);
    explorer.spots_in(&Aabb::around(position, half)).first().copied()
}

fn walks(agent: &Agent, explorer: &Explorer, path: &[DVec3]) -> bool {
    // A larger core may not fit at a point on the way, and yet get past it.
    let mut at = path[0] + DVec3::Y * (agent.settings.step_height / 4.0);
    let mut last = Walk::Blocked;
    for point in &path[1..] {
        let walk = agent.with_scene(explorer.scenery, at, 2.0, |scene| {
            agent.walk_from(scene, Stance::Stand, at, point.xz())
        });
        let Some((walk, place)) = walk else { return false };
        (at, last) = (place.position, walk);
    }
    matches!(last, Walk::Clear | Walk::Slid)
}

/// The metres of the highest plain ledge that it gets onto.
fn highest_ledge(agent: &Agent) -> f64 {
    let size = 100.0 * agent.spacing;
    let gets_onto = |height: f64| {
        let floor = Aabb::new([-size, -size, -size], [size, 0.0, size]);
        let ledge = Aabb::new([-size, 0.0, 0.0], [size, height, size]);
        let level = vec![Solid::cuboid(floor), Solid::cuboid(ledge)];
        Navigator::of(agent.clone()).explore((&level).into(), |explorer, _| {
            let before =
                Aabb::new([0.0, 0.0, -2.0 * agent.spacing], [0.0, 2.0 * SKIN, -agent.spacing]);
            explorer.spots_in(&before).into_iter().any(|id| {
                explorer.links(id).chain(explorer.jumps(id)).any(|link| {
                    explorer.graph.spot(explorer.graph.link(link).to).position.y > height
                })
            })
        })
    };
    largest(
        [agent.settings.step_height, agent.jump_height() + 4.0 * agent.settings.stand.height],
        gets_onto,
    )
}

/// The largest number of a range that passes a test, which the least is taken to.
fn largest([mut passes, mut fails]: [f64; 2], mut test: impl FnMut(f64) -> bool) -> f64 {
    for _ in 0..HALVINGS {
        let middle = passes.midpoint(fails);
        *if test(middle) { &mut passes } else { &mut fails } = middle;
    }
    passes
}

//! Finds the cheapest links between two spots.

mod ends;
mod straighten;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use glam::{DVec3, Vec3Swizzles};

use super::graph::links::UNIT;
use super::graph::{Explorer, SpotId, Way};

/// What the distance to the goal is multiplied by. A route may cost that much more than the best,
/// and is found many times sooner.
const GREED: f64 = 1.2;
/// What a spot costs more, for one who has failed to get through there.
const AVOIDED: u32 = 100 * UNIT as u32;
/// In spacings: how far around such a place that holds. It leaves room to pass one who stands there.
const BERTH: f64 = 1.4;
/// What a stunt costs more from such a place, which is more than a step aside; and within how many spacings.
const FAILED_STUNT: u32 = 4 * AVOIDED;
const SAME_START: f64 = 0.5;
/// What a route must have come to cost more than a spot promised, before its jumps are looked at.
const RELUCTANCE: u32 = 8 * UNIT as u32;

#[derive(Clone, Copy, Debug, Default)]
struct Visit {
    /// The search that this is from.
    stamp: u32,
    cost: u32,
    from: SpotId,
    link: u32,
}

/// Buffers.
#[derive(Clone, Debug, Default)]
pub(super) struct Search {
    visits: Vec<Visit>,
    stamp: u32,
    /// By estimate and then by age, which does not depend on how spots happen to be numbered.
    open: BinaryHeap<(Reverse<u32>, u32, SpotId)>,
    /// The spots whose jumps have been put off, by estimate and then by age, each with its cost.
    put_off: BinaryHeap<(Reverse<u32>, u32, SpotId, u32)>,
    age: u32,
}

pub(super) struct Query<'a> {
    pub start: SpotId,
    pub goal: Option<SpotId>,
    pub toward: DVec3,
    /// The most spots to visit: in all, and since it last got nearer.
    pub limit: usize,
    pub patience: usize,
    /// Metres from where it heads, within which that patience counts.
    pub near: f64,
    pub avoided: &'a [DVec3],
}

/// A spot, and the index of the link that leads to it.
pub(super) type Hop = (SpotId, Option<usize>);

impl Search {
    /// On failure, returns the nearest spot that it got to, and whether it had anywhere left to go.
    pub fn run(&mut self, explorer: &mut Explorer, query: &Query) -> Result<(), (SpotId, bool)> {
        self.stamp += 1;
        self.open.clear();
        self.put_off.clear();
        self.age = 0;
        self.visits.resize(explorer.graph.len(), Visit::default());
        self.visits[query.start.index()] =
            Visit { stamp: self.stamp, cost: 0, from: query.start, link: 0 };
        self.open.push((Reverse(0), 0, query.start));
        let (mut nearest, mut least, mut found_at) = (query.start, f64::INFINITY, 0);
        let mut visited = 0;

        loop {
            let best = self.open.peek().map(|entry| entry.0);
            if let Some(&(_, _, id, cost)) =
                self.put_off.peek().filter(|entry| Some(entry.0) > best)
            {
                self.put_off.pop();
                let jumps = explorer.jumps(id);
                self.follow(explorer, query, (id, cost), jumps);
                continue;
            }
            let Some((Reverse(estimate), age, id)) = self.open.pop() else {
                return Err((nearest, false));
            };
            // One that is done with is marked by a cost that nothing can better.
            let cost = std::mem::take(&mut self.visits[id.index()].cost);
            if cost == 0 && id != query.start {
                continue;
            }
            if Some(id) == query.goal {
                return Ok(());
            }
            let distance = explorer.graph.spot(id).position.distance_squared(query.toward);
            if distance < least {
                (nearest, least, found_at) = (id, distance, visited);
            }
            visited += 1;
            let is_spent = visited - found_at > query.patience && least < query.near * query.near;
            if visited > query.limit || is_spent {
                return Err((nearest, true));
            }
            let links = explorer.links(id);
            self.follow(explorer, query, (id, cost), links);
            if explorer.graph.may_jump(id) {
                self.put_off.push((Reverse(estimate.saturating_add(RELUCTANCE)), age, id, cost));
            }
        }
    }

    /// Takes some links on from a spot, which it has got to at a cost.
    #[inline]
    fn follow(
        &mut self,
        explorer: &Explorer,
        query: &Query,
        (from, cost): (SpotId, u32),
        links: Range<usize>,
    ) {
        let scale = GREED * UNIT / explorer.agent.spacing;
        self.visits.resize(explorer.graph.len(), Visit::default());
        for index in links {
            let link = explorer.graph.link(index);
            let mut penalty = AVOIDED * explorer.times_avoided(link.to, query.avoided);
            if link.way == Way::Stunt {
                // One that has failed is tried from elsewhere, even by a follower who stands at its start.
                penalty += FAILED_STUNT * explorer.count_near(from, query.avoided, SAME_START);
            }
            let cost = cost.saturating_add(u32::from(link.cost) + penalty);
            let visit = &mut self.visits[link.to.index()];
            if visit.stamp != self.stamp || cost < visit.cost {
                *visit = Visit { stamp: self.stamp, cost, from, link: index as u32 };
                let way = (explorer.graph.spot(link.to).position - query.toward).xz().abs();
                let left = (way.max_element() + 0.42 * way.min_element()) * scale;
                self.age += 1;
                self.open.push((Reverse(cost.saturating_add(left as u32)), self.age, link.to));
            }
        }
    }

    pub fn has_visited(&self, id: SpotId) -> bool {
        self.visits.get(id.index()).is_some_and(|visit| visit.stamp == self.stamp)
    }

    /// From the start of the last search to a spot that it got to.
    pub fn hops_to(&self, mut id: SpotId) -> Vec<Hop> {
        let mut hops = Vec::new();
        loop {
            let Visit { from, link, .. } = self.visits[id.index()];
            hops.push((id, (from != id).then_some(link as usize)));
            if from == id {
                hops.reverse();
                return hops;
            }
            id = from;
        }
    }
}

impl Explorer<'_> {
    #[inline]
    pub fn times_avoided(&self, id: SpotId, avoided: &[DVec3]) -> u32 {
        self.count_near(id, avoided, BERTH)
    }

    #[inline]
    fn count_near(&self, id: SpotId, points: &[DVec3], spacings: f64) -> u32 {
        let is_near = |point: &DVec3| {
            (point - self.graph.spot(id).position).abs().max_element()
                < spacings * self.agent.spacing
        };
        points.iter().filter(|point| is_near(point)).count() as u32
    }
}

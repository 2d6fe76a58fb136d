//! Finds the spots at a route's ends and the cheapest links between them, and straightens those.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use glam::{DVec3, Vec3Swizzles};

use super::agent::{RIDE, SWIM, Walk};
use super::graph::{Explorer, SpotId, Way};
use super::links::{AROUND, Step, UNIT};
use super::spots::{Footing, Spot};
use super::waypoints::{NoRoute, Room, Route, Waypoint};
use crate::base::check::MAX_COORDINATE;
use crate::base::math::flat;
use crate::body::Stance;
use crate::collision::{Aabb, Geometry, SKIN};

/// What the distance to the goal is multiplied by. A route may cost that much more than the best,
/// and is found many times sooner.
const GREED: f64 = 1.2;
/// In standing heights: how far under a point its floor may be.
const DEEPEST: f64 = 4.0;
/// What a spot costs more, for one who has failed to get through there.
const AVOIDED: u32 = 100 * UNIT as u32;
/// What a route must have come to cost more than a spot promised, before its jumps are looked at.
const RELUCTANCE: u32 = 8 * UNIT as u32;
/// In spacings from the origin. Cells are counted in 32 bits.
const FURTHEST: f64 = 1e9;

/// Where a route begins or ends: a position, and the step between that and a spot.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub position: DVec3,
    pub spot: SpotId,
    step: Step,
}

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
type Hop = (SpotId, Option<usize>);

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
            let penalty = AVOIDED * explorer.times_avoided(link.to, query.avoided);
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
    fn times_avoided(&self, id: SpotId, avoided: &[DVec3]) -> u32 {
        let is_near = |point: &DVec3| {
            (point - self.graph.spot(id).position).abs().max_element() < 1.1 * self.agent.spacing
        };
        avoided.iter().filter(|point| is_near(point)).count() as u32
    }

    pub fn is_in_range(&self, point: DVec3) -> bool {
        point.abs().cmplt(DVec3::splat(MAX_COORDINATE.min(FURTHEST * self.agent.spacing))).all()
    }

    /// Where a body that is put at a point comes to rest, and whether that is in deep water.
    fn settle(
        &self,
        point: DVec3,
        shape: impl Fn(DVec3) -> Aabb,
    ) -> Result<(DVec3, bool), NoRoute> {
        let (agent, scenery) = (self.agent, self.scenery);
        if !self.is_in_range(point) {
            return Err(NoRoute::StartOffLevel);
        }
        // A point on a floor is a hair inside it, and one that is written by hand may be more.
        let rises = [2.0 * SKIN, agent.spacing / 8.0, agent.settings.step_height, agent.spacing];
        let mut free = rises.into_iter().map(|rise| point + DVec3::Y * rise);
        let top = free.find(|&at| !scenery.overlaps(&shape(at))).ok_or(NoRoute::StartBlocked)?;
        let fall = DVec3::NEG_Y * (DEEPEST * agent.settings.stand.height);
        let floor = scenery.sweep(&shape(top), fall).map(|hit| top + fall * hit.fraction);
        let bottom = floor.unwrap_or(top + fall);
        let in_water = [bottom, top, top + fall / 8.0, top + fall / 2.0]
            .map(|at| agent.float_level(scenery, at));
        match in_water.into_iter().flatten().reduce(f64::max) {
            Some(level) if level >= bottom.y => Ok((top.with_y(level.min(top.y)), true)),
            _ => floor.map(|floor| (floor, false)).ok_or(NoRoute::StartOffLevel),
        }
    }

    pub fn start_at(&mut self, point: DVec3) -> Result<End, NoRoute> {
        let agent = self.agent;
        let core = agent.settings.core(agent.lowest_stance());
        let core = if agent.float_level(self.scenery, point).is_some() {
            core.within(agent.diver())
        } else {
            core
        };
        let settled = self.settle(point, |at| core.at(at));
        if let Ok((position, is_wet)) = settled
            && let Some((spot, step)) = self.spot_from(position, is_wet)
        {
            return Ok(End { position, spot, step });
        }
        // It is a little way into a wall, or on a perch that is too small for a spot.
        let beside = self.goal_at(point).ok().or_else(|| self.spot_below(settled.ok()?.0));
        beside.ok_or(settled.err().unwrap_or(NoRoute::StartBlocked))
    }

    /// The nearest that a body could hop or fall to.
    fn spot_below(&mut self, position: DVec3) -> Option<End> {
        let (agent, reach) = (self.agent, 2.0 * self.agent.spacing);
        let below = DVec3::new(reach, DEEPEST * agent.settings.stand.height, reach);
        let mut near = self.spots_in(&Aabb::new(
            position - below,
            position + below.with_y(agent.settings.step_height),
        ));
        let distance = |id: &SpotId| self.graph.spot(*id).position.distance_squared(position);
        near.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let core = agent.settings.core(agent.lowest_stance());
        let is_free = |id: &SpotId| {
            agent.swim(self.scenery, core, position, self.graph.spot(*id).position) != Walk::Blocked
        };
        let spot = near.into_iter().find(is_free)?;
        let step = Step { stance: agent.lowest_stance(), way: Way::Walk, walk: Walk::Slid };
        Some(End { position, spot, step })
    }

    /// A goal is reached once the core covers it, which matters beside a wall.
    pub fn goal_at(&mut self, point: DVec3) -> Result<End, NoRoute> {
        self.goal_from(point, |_| true)
    }

    /// The same, from one of some spots.
    pub fn goal_from(
        &mut self,
        point: DVec3,
        may_be: impl Fn(SpotId) -> bool,
    ) -> Result<End, NoRoute> {
        let agent = self.agent;
        let sole = agent.sole();
        let pin = |at: DVec3| Aabb::new(at, at + DVec3::Y * SKIN);
        let as_goal = |error| {
            if error == NoRoute::StartBlocked {
                NoRoute::GoalBlocked
            } else {
                NoRoute::GoalOffLevel
            }
        };
        // One who stands on a brink has nothing under their middle.
        let on_brink = self.settle(point, |at| agent.settings.core(agent.lowest_stance()).at(at));
        let settled = match on_brink {
            Ok((position, false)) if (position.y - point.y).abs() < sole.width / 8.0 => on_brink,
            _ => self.settle(point, pin).or_else(|error| on_brink.map_err(|_| error)),
        };
        let (floor, is_wet) = settled.map_err(as_goal)?;
        let mut near = self.spots_near(floor, is_wet);
        near.retain(|&id| may_be(id));
        let end = agent.with_scene(self.scenery, floor, 2.0, |scene| {
            near.into_iter().find_map(|spot| {
                let from = self.graph.spot(spot);
                if is_wet || from.is_wet() {
                    let core = if from.footing == Footing::Afloat {
                        agent.settings.stand
                    } else {
                        agent.diver()
                    };
                    let walk = [core, agent.diver()]
                        .map(|core| agent.swim(scene, core, from.position, floor));
                    let is_covered =
                        (from.position - floor).abs().cmplt(DVec3::splat(agent.spacing)).all();
                    let position = if walk == [Walk::Blocked; 2] {
                        is_covered.then_some(from.position)?
                    } else {
                        floor
                    };
                    let step = Step { stance: Stance::Stand, way: Way::Swim, walk: Walk::Slid };
                    return from.is_wet().then_some(End { position, spot, step });
                }
                agent.stances_within(from.stance, from.stance).iter().find_map(|&stance| {
                    let (walk, place) =
                        agent.walk_from(scene, stance, from.position, floor.xz())?;
                    let (way, half) =
                        (place.position - floor, agent.settings.core(stance).width / 2.0);
                    let is_there = walk != Walk::Fell
                        && way.xz().abs().max_element() < half + 4.0 * SKIN
                        && (-agent.settings.step_height..agent.climb_in(half)).contains(&way.y);
                    // A lower stance may get all the way.
                    let may_duck = walk == Walk::Blocked
                        && stance != agent.lowest_stance()
                        && !scene.overlaps(
                            &agent
                                .settings
                                .core(agent.lowest_stance())
                                .at(floor.with_y(place.position.y)),
                        );
                    let step = Step { stance, way: Way::Walk, walk };
                    (is_there && !may_duck).then_some(End { position: place.position, spot, step })
                })
            })
        });
        end.ok_or(NoRoute::GoalBlocked)
    }

    pub fn route_along(
        &mut self,
        start: &End,
        hops: &[Hop],
        goal: &End,
        avoided: &[DVec3],
    ) -> Route {
        let (first_step, hops) =
            self.shortcut(start, hops).map_or((start.step, hops), |step| (step, &hops[1..]));
        let first = self.waypoint(hops[0].0, first_step.stance, first_step.way);
        let mut waypoints = vec![Waypoint { position: start.position, ..first.clone() }, first];
        let mut at = 0;
        while at + 1 < hops.len() {
            let next = self.furthest_in_line(hops, at, avoided);
            let (id, index) = (hops[next].0, hops[next].1.expect("only the first hop has no link"));
            let link = self.graph.link(index);
            let mut waypoint = self.waypoint(id, link.stance, link.way);
            if let Some(stunt) = self.graph.stunt(index) {
                waypoint.reached_by = stunt.label;
                waypoint.stunt = Some(Box::new(stunt.clone()));
            }
            waypoints.push(waypoint);
            at = next;
        }
        let last = self.waypoint(goal.spot, goal.step.stance, goal.step.way);
        let is_deep = self
            .agent
            .float_level(self.scenery, goal.position)
            .is_some_and(|level| level > goal.position.y + self.agent.spacing);
        let room = if is_deep {
            Room::Depths
        } else if last.room == Room::Depths {
            Room::Walls
        } else {
            last.room
        };
        waypoints.push(Waypoint { position: goal.position, room, ..last });
        Route { waypoints: tidy(waypoints, self.agent.spacing) }
    }

    /// A step from the start straight to the second hop. The first may lie behind it, which would
    /// turn back a follower that plans again on its way.
    fn shortcut(&mut self, start: &End, hops: &[Hop]) -> Option<Step> {
        let &(second, link) = hops.get(1)?;
        if self.graph.is_open(start.spot) || self.graph.link(link?).way != Way::Walk {
            return None;
        }
        let from = Spot {
            position: start.position,
            stance: start.step.stance,
            ..*self.graph.spot(start.spot)
        };
        let step = self.agent.with_scene(self.scenery, start.position, 2.0, |scene| {
            self.agent.step(scene, &from, self.graph.spot(second))
        });
        step.filter(|step| step.walk == Walk::Clear)
    }

    fn waypoint(&mut self, id: SpotId, stance: Stance, way: Way) -> Waypoint {
        self.links(id);
        let Spot { position, footing, brinks, .. } = *self.graph.spot(id);
        let room = match footing {
            Footing::Sunk => Room::Depths,
            _ if brinks != 0 => Room::Brink,
            _ if self.graph.is_open(id) => Room::Open,
            _ => Room::Walls,
        };
        let reached_by = match way {
            Way::Swim => SWIM,
            Way::Ride => RIDE,
            Way::Walk | Way::Stunt => self.agent.name_of(stance),
        };
        let half = self.agent.spacing / 2.0;
        let mut under =
            [DVec3::ZERO].into_iter().chain(AROUND.map(|side| flat(side.as_dvec2() * half)));
        let lift = (footing == Footing::Lift || way == Way::Ride)
            .then(|| under.find_map(|offset| self.lift_under(position + offset)))
            .flatten();
        let lift = lift.map(|lift| (lift.id, lift.object.placement()));
        Waypoint { position, stance, reached_by, room, stunt: None, lift }
    }

    /// The last of the hops that a straight line over open floor leads to, or else the next.
    fn furthest_in_line(&mut self, hops: &[Hop], from: usize, avoided: &[DVec3]) -> usize {
        let is_plain = |hop: &&Hop| {
            hop.1.is_some_and(|link| matches!(self.graph.link(link).way, Way::Walk | Way::Swim))
        };
        let last = from + hops[from + 1..].iter().take_while(is_plain).count();
        // Strides that double, and then halve again, keep the cost of a long line in step with its length.
        let (mut furthest, mut stride, mut is_growing) = (from + 1, 1, true);
        while stride > 0 {
            let is_in_line = furthest + stride <= last
                && self.is_in_line(hops[from].0, hops[furthest + stride].0, avoided);
            if is_in_line {
                furthest += stride;
            }
            is_growing &= is_in_line;
            stride = if is_growing { stride * 2 } else { stride / 2 };
        }
        furthest
    }

    /// Cores at the lattice points around an open spot cover all the space between, so any line that
    /// keeps within half a cell of such spots is clear.
    fn is_in_line(&mut self, from: SpotId, to: SpotId, avoided: &[DVec3]) -> bool {
        let (first, last) = (*self.graph.spot(from), *self.graph.spot(to));
        let cells = ((last.position - first.position).xz() / self.agent.spacing).round();
        let (count, mut at) = (cells.abs().max_element(), from);
        for done in 0..count as u32 {
            let (links, spot) = (self.links(at), self.graph.spot(at));
            let is_alike = spot.stance == last.stance && spot.weight == last.weight;
            if !self.graph.is_open(at) || !is_alike || self.times_avoided(at, avoided) > 0 {
                return false;
            }
            let after = |done: u32| (cells * (f64::from(done) / count)).round().as_ivec2();
            let side = AROUND.iter().position(|&side| side == after(done + 1) - after(done));
            at = self.graph.link(links.start + side.unwrap_or(0)).to;
        }
        at == to
    }
}

/// Without those that lie on the way to the next, or that only tie an end to open floor.
fn tidy(waypoints: Vec<Waypoint>, spacing: f64) -> Vec<Waypoint> {
    let (mut kept, count) = (Vec::<Waypoint>::new(), waypoints.len());
    for (index, next) in waypoints.into_iter().enumerate() {
        if let [.., before, middle] = &kept[..] {
            let is_plain = |it: &Waypoint| it.stunt.is_none() && it.lift.is_none();
            let is_alike =
                is_plain(middle) && is_plain(&next) && middle.reached_by == next.reached_by;
            let (first, second) =
                (middle.position - before.position, next.position - middle.position);
            let is_on_the_way = middle.room == next.room
                && first.normalize_or_zero().dot(second.normalize_or_zero()) > 0.9999;
            let is_tie = middle.room == Room::Open
                && (index == 2 && first.length() < 0.75 * spacing
                    || index + 1 == count && second.length() < 0.75 * spacing);
            if is_alike && (is_on_the_way || is_tie || second.length() < SKIN) {
                kept.pop();
            }
        }
        kept.push(next);
    }
    kept
}

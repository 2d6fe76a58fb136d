//! Ties the points that a route is asked for to spots.

use glam::{DVec3, Vec3Swizzles};

use crate::base::check::MAX_COORDINATE;
use crate::body::Stance;
use crate::collision::{Aabb, Geometry, SKIN};
use crate::route::agent::Walk;
use crate::route::graph::links::Step;
use crate::route::graph::spots::Footing;
use crate::route::graph::{Explorer, SpotId, Way};
use crate::route::waypoints::NoRoute;

/// In standing heights: how far under a point its floor may be.
const DEEPEST: f64 = 4.0;
/// In spacings from the origin. Cells are counted in 32 bits.
const FURTHEST: f64 = 1e9;

/// Where a route begins or ends: a position, and the step between that and a spot.
#[derive(Clone, Copy)]
pub(in crate::route) struct End {
    pub position: DVec3,
    pub spot: SpotId,
    pub step: Step,
}

impl Explorer<'_> {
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
}

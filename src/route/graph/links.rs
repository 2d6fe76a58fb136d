//! The links from a spot to those around it: by walking, by swimming and on a lift.

use std::cell::Cell;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::spots::{BAND, Footing, Spot};
use super::{Exits, Explorer, Link, SpotId, Way};
use crate::base::math::flat;
use crate::body::Stance;
use crate::body::motor::sweeper::Place;
use crate::collision::{
    Aabb, CachedLevel, Except, Geometry, SKIN, Scene, Solid, SolidCache, SolidFilter,
};
use crate::route::agent::{Agent, RIDE, Walk};
use crate::route::layout::StandIn;

/// The cost of a walk from one lattice point to the next.
pub(in crate::route) const UNIT: f64 = 50.0;
pub(in crate::route) const AROUND: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(0, 1),
    IVec2::new(-1, 0),
    IVec2::new(0, -1),
    IVec2::new(1, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, -1),
    IVec2::new(1, -1),
];
/// What a link costs more from beside a wall, from a brink, and along a wall; so routes keep off those.
const CRAMPED: f64 = 1.15;
const ON_THE_BRINK: f64 = 2.0;
const SCRAPING: f64 = 1.5;
/// In spacings: what the wait for a lift counts for, and each corner of the core that overhangs one.
const WAIT: f64 = 12.0;
const OVERHANG: f64 = 6.0;

thread_local! {
    static CACHE: Cell<Option<Box<SolidCache>>> = const { Cell::new(None) };
}

/// A way to a neighbour that has been proved.
#[derive(Clone, Copy)]
pub(in crate::route) struct Step {
    pub stance: Stance,
    pub way: Way,
    pub walk: Walk,
}

impl Agent {
    /// Calls `work` with a scene that has looked up all that is within so many spacings of a position.
    pub fn with_scene<T>(
        &self,
        geometry: &dyn Geometry,
        position: DVec3,
        spacings: f64,
        work: impl FnOnce(&Scene) -> T,
    ) -> T {
        let reach = spacings * self.spacing;
        let margin = DVec3::new(reach, self.climb_in(reach), reach) + 0.1 * self.spacing;
        let core = self.settings.stand.at(position);
        let region = Aabb::new(core.min - margin, core.max + margin);
        let mut cache = CACHE.take().unwrap_or_default();
        let result = work(&Scene::for_body(CachedLevel::gather(
            geometry,
            SolidFilter::ALL,
            &region,
            &mut cache,
        )));
        CACHE.set(Some(cache));
        result
    }

    /// `None` if it would cost without end.
    pub fn link(&self, to: SpotId, metres: f64, stance: Stance, way: Way) -> Option<Link> {
        // A conversion saturates.
        let cost = ((metres / self.spacing * UNIT).round() as u16).max(1);
        metres.is_finite().then_some(Link { to, cost, stance, way })
    }

    /// In the tallest stance that gets there.
    pub fn step(&self, scene: &Scene, from: &Spot, to: &Spot) -> Option<Step> {
        let (start, end, step_height) = (from.position, to.position, self.settings.step_height);
        let mut stances = self.stances_within(from.stance, to.stance).iter().copied();
        let mut cross = |highest: f64, lowest: f64, way| {
            let is_near = (-lowest..=highest).contains(&(end.y - start.y));
            let stance =
                stances.find(|&stance| is_near && self.crosses(scene, stance, start, end))?;
            Some(Step { stance, way, walk: Walk::Slid })
        };
        match (from.footing, to.footing) {
            _ if from.is_wet() && to.is_wet() => {
                let is_afloat = from.footing == Footing::Afloat && to.footing == Footing::Afloat;
                let core = if is_afloat { self.settings.stand } else { self.diver() };
                let walk = self.swim(scene, core, start, end);
                let is_wet_between = self.float_level(scene, start.midpoint(end)).is_some();
                (walk != Walk::Blocked && is_wet_between).then_some(Step {
                    stance: Stance::Stand,
                    way: Way::Swim,
                    walk,
                })
            }
            (Footing::Sunk, _) | (_, Footing::Sunk) => None,
            (Footing::Afloat, _) => cross(step_height, step_height, Way::Walk),
            (_, Footing::Afloat) => cross(step_height, self.climb_in(self.spacing), Way::Swim),
            // Its stand-in has no side to step up.
            (Footing::Lift, _) | (_, Footing::Lift) => cross(step_height, step_height, Way::Walk),
            _ => {
                for stance in stances {
                    let (walk, place) = self.walk_from(scene, stance, start, end.xz())?;
                    let wider = (self.settings.core(stance).width
                        - self.settings.core(to.stance).width)
                        .abs();
                    let is_level = (place.position.y - end.y).abs()
                        < 0.1 * self.spacing + wider * self.slope.max_gradient;
                    match walk {
                        Walk::Blocked => {}
                        Walk::Fell => return None,
                        _ => return is_level.then_some(Step { stance, way: Way::Walk, walk }),
                    }
                }
                None
            }
        }
    }

    /// `None` if there is no floor to start from.
    pub fn walk_from(
        &self,
        scene: &Scene,
        stance: Stance,
        from: DVec3,
        to: DVec2,
    ) -> Option<(Walk, Place)> {
        let sweeper = self.sweeper(scene, stance);
        let mut place = sweeper.floor_below(from, sweeper.snap)?;
        Some((self.walk(&sweeper, &mut place, to), place))
    }
}

impl Explorer<'_> {
    pub fn find_exits(&mut self, id: SpotId) -> Exits {
        let from = *self.graph.spot(id);
        let mut exits = self.steps_from(id, &from);
        if let Some(lift) = self.lift_under(from.position) {
            self.add_rides(&from, lift, &mut exits);
        }
        if self.agent.leaps && from.footing != Footing::Lift {
            self.add_leaps(id, &from, &mut exits);
        }
        exits
    }

    fn steps_from(&mut self, id: SpotId, from: &Spot) -> Exits {
        let (agent, spacing) = (self.agent, self.agent.spacing);
        let rise = if from.is_wet() { 2.0 * BAND * spacing } else { agent.climb_in(1.5 * spacing) };
        let near =
            self.spots_in(&Aabb::around(from.position, DVec3::new(spacing, rise, spacing) + SKIN));
        let mut steps = Vec::new();
        agent.with_scene(self.scenery, from.position, 1.0, |scene| {
            for other in near.into_iter().filter(|&other| other != id) {
                let to = self.graph.spot(other);
                let Some(step) = agent.step(scene, from, to) else { continue };
                let is_straight = step.walk == Walk::Clear
                    && step.stance == from.stance
                    && from.is_on_lattice
                    && to.is_on_lattice
                    && to.weight.is_finite()
                    && from.is_wet() == to.is_wet()
                    && (from.footing == Footing::Sunk) == (to.footing == Footing::Sunk);
                let cells = ((to.position - from.position).xz() / spacing).round().as_ivec2();
                let side = AROUND.iter().position(|&side| is_straight && side == cells);
                steps.push((side.unwrap_or(AROUND.len()), other, step));
            }
        });
        steps.sort_by_key(|step| step.0);
        let is_open = from.footing != Footing::Sunk
            && (0..AROUND.len()).all(|side| steps.get(side).is_some_and(|step| step.0 == side));

        let mut exits = Exits { is_open, ..Exits::default() };
        for (_, other, Step { stance, way, walk }) in steps {
            let to = self.graph.spot(other);
            let mut factor = agent.cost_of(stance) * f64::from(to.weight);
            factor *= if is_open { 1.0 } else { CRAMPED };
            factor *= if to.brinks == 0 { 1.0 } else { ON_THE_BRINK };
            factor *= if walk == Walk::Clear { 1.0 } else { SCRAPING };
            let link = agent.link(other, from.position.distance(to.position) * factor, stance, way);
            exits.is_open &= link.is_some();
            exits.links.extend(link.map(|link| (link, None)));
        }
        exits
    }

    fn add_rides(&mut self, from: &Spot, lift: &StandIn, exits: &mut Exits) {
        let (agent, scenery) = (self.agent, self.scenery);
        let (core, start) = (agent.settings.core(from.stance), from.position);
        let half = core.width / 2.0;
        let corners = AROUND[4..].iter().map(|side| start + flat(side.as_dvec2() * half));
        let overhangs = corners.filter(|&corner| !lift.is_under(corner, half)).count() as f64;
        for stop in lift.next.iter().map(|&index| &scenery.stand_ins[index]) {
            let motion = lift.object.placement().carry(&stop.object.placement(), start);
            let walls = Except(scenery, &Solid::is_one_way);
            if walls.sweep(&core.at(start + DVec3::Y * (2.0 * SKIN)), motion).is_some() {
                continue;
            }
            let end = start + motion;
            let mut near = self.spots_in(&Aabb::around(end, DVec3::splat(agent.spacing)));
            near.retain(|&id| stop.is_under(self.graph.spot(id).position, half));
            let distance = |id: &SpotId| self.graph.spot(*id).position.distance(end);
            let Some(to) = near.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
            else {
                continue;
            };
            let metres = motion.length() + (WAIT + OVERHANG * overhangs) * agent.spacing;
            let link = agent.link(to, metres * agent.costs.of_move(RIDE), from.stance, Way::Ride);
            exits.links.extend(link.map(|link| (link, None)));
        }
    }

    /// The spot that a body at rest gets to soonest, and how. It is in the water if it `is_wet`.
    pub fn spot_from(&mut self, position: DVec3, is_wet: bool) -> Option<(SpotId, Step)> {
        let agent = self.agent;
        let near = self.spots_near(position, is_wet);
        agent.with_scene(self.scenery, position, 1.5, |scene| {
            let fits =
                |stance: &Stance| !scene.overlaps(&agent.settings.core(*stance).at(position));
            let stance = agent.stances.iter().copied().find(fits);
            let footing = match stance {
                _ if !is_wet => Footing::Floor,
                Some(Stance::Stand) => Footing::Afloat,
                _ => Footing::Sunk,
            };
            let stance = if is_wet { Stance::Stand } else { stance? };
            let here =
                Spot { position, stance, footing, brinks: 0, is_on_lattice: false, weight: 1.0 };
            near.into_iter()
                .find_map(|id| Some((id, agent.step(scene, &here, self.graph.spot(id))?)))
        })
    }

    /// Those within a cell and a half, the nearest first; but one on a brink counts as further off.
    pub fn spots_near(&mut self, position: DVec3, is_wet: bool) -> Vec<SpotId> {
        let reach = 1.5 * self.agent.spacing;
        let rise = if is_wet { BAND * self.agent.spacing } else { self.agent.climb_in(reach) };
        let mut near = self.spots_in(&Aabb::around(position, DVec3::new(reach, rise, reach)));
        let distance = |id: &SpotId| {
            let spot = self.graph.spot(*id);
            spot.position.distance(position) + if spot.brinks == 0 { 0.0 } else { reach / 2.0 }
        };
        near.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        near
    }
}

impl<'a> Explorer<'a> {
    pub fn lift_under(&self, position: DVec3) -> Option<&'a StandIn> {
        self.scenery.lift_under(position, self.agent.spacing / 2.0)
    }
}

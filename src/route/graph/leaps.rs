//! Tries the drops from a spot and what its moves offer there, and keeps the stunts that land.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::spots::{Footing, SIDES, Spot};
use super::{Exits, Explorer, SpotId, Way};
use crate::base::math::flat;
use crate::body::{Attempt, Body, Motor, Name, Offers, Stance, Trick};
use crate::collision::{Aabb, Geometry, SKIN};
use crate::route::agent::{Agent, DROP, JUMP, SWIM, Walk};
use crate::route::stunt::{Controls, Outcome, Stunt, Trial};

/// Seconds in a step of a trial.
const DT: f64 = 1.0 / 60.0;
/// In spacings: what a drop and any other stunt count for, besides their length.
const DROP_COST: f64 = 2.0;
const STUNT_COST: f64 = 8.0;
/// What that length is multiplied by.
const EFFORT: f64 = 1.5;
/// What a jump costs more if it ends far from its target, as it may not do so again.
const FLUKE: f64 = 3.0;
/// In spacings: how far from its target a jump may land, and how far a swimmer presses on up a bank.
pub(super) const NEAR_LANDING: f64 = 4.0;
const BANK: f64 = 4.0;

impl Agent {
    pub fn offers<'a>(&'a self, geometry: &'a dyn Geometry, position: DVec3) -> Offers<'a> {
        let mut offers = Offers::new(position, geometry, &self.settings);
        self.moves.offer(&mut offers);
        offers.tricks.retain(|it| self.costs.of_move(it.name).is_finite());
        // A crouch would rule the others out.
        offers.tricks.sort_by_key(|it| (it.trick == Trick::Crouch, it.trick == Trick::Press));
        offers
    }

    pub fn try_out(&self, geometry: &dyn Geometry, stunt: &Stunt) -> Trial {
        let mut body = self.body_at(geometry, stunt.start, stunt.stance);
        let (outcome, progress) = stunt.rehearse(&mut body, geometry, self.filter, DT);
        Trial { outcome, end: body.position(), is_wet: body.mode() == SWIM, used: progress.used }
    }

    /// Its body at rest.
    pub fn body_at(&self, geometry: &dyn Geometry, position: DVec3, stance: Stance) -> Body {
        let mut body = self.body.clone();
        body.motor = Motor::new(self.settings, position, stance);
        // An error would come again in the first step of the stunt.
        let _ =
            Controls { stance, ..Controls::default() }.drive(&mut body, geometry, self.filter, DT);
        body
    }
}

impl Explorer<'_> {
    pub fn add_leaps(&mut self, id: SpotId, from: &Spot, exits: &mut Exits) {
        let agent = self.agent;
        let offers = agent.offers(self.scenery, from.position);
        for &(name, attempt) in &offers.attempts {
            let stunt = Stunt::new(name, from.position, from.stance, attempt, agent.walk_speed);
            self.try_stunt(id, stunt, exits);
        }
        match from.footing {
            Footing::Sunk => {}
            Footing::Afloat => self.add_ways_ashore(id, from, exits),
            _ => self.add_drops(id, from, exits),
        }
        exits.may_jump = self.may_jump(from, &offers, exits.is_open);
    }

    /// Returns where it lands, if that is at a spot.
    pub fn try_stunt(&mut self, id: SpotId, mut stunt: Stunt, exits: &mut Exits) -> Option<DVec3> {
        let agent = self.agent;
        let Trial { outcome, end, is_wet, used: last_used } = self.trial(&stunt);
        if outcome == Outcome::Missed && stunt.name == DROP {
            exits.leak = Some(stunt.attempt.toward);
        }
        if outcome != Outcome::Landed {
            return None;
        }
        let (landing, _) = self.spot_from(end, is_wet)?;
        let (from, to) = (self.graph.spot(id), self.graph.spot(landing));
        // Nothing says that a lift would be there.
        if landing == id || to.footing == Footing::Lift {
            return None;
        }
        let is_known = exits.links.iter().any(|(link, _)| link.to == landing);
        let extra = if stunt.name == DROP { DROP_COST } else { STUNT_COST } * agent.spacing;
        let mut factor = agent.costs.of_move(stunt.name) * f64::from(to.weight);
        factor *= agent.cost_of(stunt.stance);
        let miss = to.position.distance(stunt.attempt.toward);
        if stunt.name == JUMP && miss > NEAR_LANDING * agent.spacing {
            factor *= FLUKE;
        }
        let mut used: Vec<Name> = stunt.tricks.iter().map(|it| it.name).chain(last_used).collect();
        used.dedup();
        for name in used.into_iter().filter(|&name| name != stunt.name) {
            factor *= agent.costs.of_move(name);
        }
        stunt.label = last_used.unwrap_or(stunt.name);
        let metres = (EFFORT * from.position.distance(to.position)
            + extra * (1 + stunt.tricks.len()) as f64)
            * factor;
        let link = agent.link(landing, metres, stunt.stance, Way::Stunt)?;
        if !is_known {
            exits.links.push((link, Some(stunt)));
        }
        Some(to.position)
    }

    /// Up a bank or steps, which a swimmer does by pressing on.
    fn add_ways_ashore(&mut self, id: SpotId, from: &Spot, exits: &mut Exits) {
        let agent = self.agent;
        for side in SIDES {
            let ahead = from.position + flat(side * agent.spacing);
            let is_ahead = |to: SpotId| {
                self.graph.spot(to).position.distance(ahead) < agent.settings.step_height
            };
            if !exits.links.iter().any(|(link, _)| is_ahead(link.to)) {
                let attempt = Attempt::toward(from.position + flat(side * (BANK * agent.spacing)));
                self.try_stunt(
                    id,
                    Stunt::new(SWIM, from.position, Stance::Stand, attempt, agent.walk_speed),
                    exits,
                );
            }
        }
    }

    fn add_drops(&mut self, id: SpotId, from: &Spot, exits: &mut Exits) {
        let (agent, start) = (self.agent, from.position);
        let drop = |stance, toward| {
            Stunt::new(DROP, start, stance, Attempt::toward(toward), agent.walk_speed)
        };
        if from.footing == Footing::OneWay {
            self.try_stunt(id, Stunt { drops_through: true, ..drop(from.stance, start) }, exits);
        }
        let mut ways = Vec::new();
        agent.with_scene(self.scenery, start, if from.brinks == 0 { 0.0 } else { 2.0 }, |scene| {
            let beyond = |side: DVec2| {
                let hole = hole_at(agent, scene, start + flat(side * agent.spacing));
                hole.unwrap_or(start + flat(side * (1.5 * agent.spacing)))
            };
            for toward in
                hole_at(agent, scene, start).into_iter().chain(from.brink_sides().map(beyond))
            {
                let falls = |&&stance: &&Stance| {
                    agent
                        .walk_from(scene, stance, start, toward.xz())
                        .is_some_and(|it| it.0 == Walk::Fell)
                };
                let stance = agent.stances_within(from.stance, from.stance).iter().find(falls);
                ways.extend(stance.map(|&stance| (stance, toward)));
            }
        });
        for (stance, toward) in ways {
            self.try_stunt(id, drop(stance, toward), exits);
        }
    }
}

/// Where a core would fit a hole in the floor that is under a point, if that is so small that a
/// walker might cross it.
fn hole_at(agent: &Agent, geometry: &dyn Geometry, point: DVec3) -> Option<DVec3> {
    let (width, depth) = (agent.spacing, agent.settings.step_height);
    let feeler = Aabb::around(point + DVec3::Y * (width / 2.0), DVec3::splat(SKIN));
    let down = DVec3::NEG_Y * (width / 2.0 + width / 20.0);
    if geometry.sweep(&feeler, down - DVec3::Y * depth).is_some() {
        return None;
    }
    let (mut middle, mut is_narrow) = (point, false);
    for axis in [DVec3::X, DVec3::Z] {
        let room = |way: DVec3| {
            let side =
                geometry.sweep(&feeler.translated(down + middle - point), way * (2.0 * width));
            side.map(|hit| hit.fraction * 2.0 * width)
        };
        let clear = 0.55 * width;
        middle += axis
            * match (room(-axis), room(axis)) {
                (Some(before), Some(after)) if before + after < 2.0 * width => {
                    is_narrow = true;
                    (after - before) / 2.0
                }
                (Some(before), _) if before < clear => clear - before,
                (_, Some(after)) if after < clear => after - clear,
                _ => 0.0,
            };
    }
    is_narrow.then_some(middle)
}

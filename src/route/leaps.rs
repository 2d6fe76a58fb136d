//! Chooses the stunts that are worth trying from a spot, and keeps those that land.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::agent::{Agent, DROP, JUMP, SWIM, Walk};
use super::graph::{Exits, Explorer, SpotId, Way};
use super::spots::{Footing, SIDES, Spot};
use super::stunt::{Controls, Outcome, Stunt};
use crate::base::math::flat;
use crate::body::{AirTrick, Attempt, Body, Motor, Name, Offers, Stance, Trick};
use crate::collision::{Aabb, Geometry, SKIN};

/// Seconds in a step of a trial.
const DT: f64 = 1.0 / 60.0;
/// In spacings: what a drop and any other stunt count for, besides their length.
const DROP_COST: f64 = 2.0;
const STUNT_COST: f64 = 8.0;
/// What that length is multiplied by.
const EFFORT: f64 = 1.5;
/// What a jump costs more if it ends far from its target, as it may not do so again.
const FLUKE: f64 = 3.0;
/// In spacings: how far a jump is tried from open floor, from beside a wall, and from a brink at most.
const REACHES: [f64; 3] = [2.0, 4.0, 32.0];
/// Likewise: how far below itself a jump aims; and the longest run before one.
const DEEPEST: f64 = 16.0;
const RUN_UP: f64 = 3.0;
/// Likewise: a target this near a landing is reached already, and one this near a miss is not tried.
const NEAR_LANDING: f64 = 4.0;
const NEAR_MISS: f64 = 1.2;
/// Likewise: a jump is left to a neighbour who is nearer to its target by this much.
const NEARER: f64 = 0.3;
/// From one spot.
const MAX_JUMPS: usize = 12;

impl Agent {
    /// Its body at rest.
    pub fn body_at(&self, geometry: &dyn Geometry, position: DVec3, stance: Stance) -> Body {
        let mut body = self.body.clone();
        body.motor = Motor::new(self.settings, position, stance);
        // An error would come again in the first step of the stunt.
        let _ =
            Controls { stance, ..Controls::default() }.drive(&mut body, geometry, self.filter, DT);
        body
    }

    /// The most metres that a jump goes along X and Z, to a floor that is higher by `rise`.
    /// `None` if it cannot get so high.
    fn range(&self, rise: f64, tricks: &[AirTrick], reach_up: f64) -> Option<f64> {
        let (gravity, jump_height) = (self.settings.gravity, self.jump_height());
        let top = jump_height + tricks.iter().map(|it| it.rise).sum::<f64>();
        let fall = top + reach_up + 0.1 * self.settings.step_height - rise;
        let jumps = 1 + tricks.iter().filter(|it| it.trick == Trick::Jump).count();
        let seconds = (jumps as f64 * jump_height.sqrt() + fall.sqrt()) * (2.0 / gravity).sqrt();
        let reach = tricks.iter().map(|it| it.reach).sum::<f64>();
        // Each of the two spots may be a cell short of its brink.
        (fall >= 0.0).then_some(self.top_speed * seconds + reach + 2.0 * self.spacing)
    }

    /// Whether something smaller than its core could get there by a path like a jump's.
    pub fn sees(&self, geometry: &dyn Geometry, from: DVec3, to: DVec3) -> bool {
        let core = self.settings.core(self.lowest_stance());
        let half = DVec3::new(core.width, core.height, core.width) / 4.0;
        let [from, to] = [from, to].map(|feet| feet + DVec3::Y * (2.0 * half.y));
        let is_free =
            |from: DVec3, to: DVec3| geometry.sweep(&Aabb::around(from, half), to - from).is_none();
        let corner =
            if to.y > from.y { from.with_y(to.y) } else { from.midpoint(to).with_y(from.y) };
        is_free(from, corner) && is_free(corner, to)
    }
}

impl Explorer<'_> {
    pub fn add_leaps(&mut self, id: SpotId, from: &Spot, exits: &mut Exits) {
        let agent = self.agent;
        let mut offers = Offers::new(from.position, self.scenery, &agent.settings);
        agent.moves.offer(&mut offers);
        for &(name, attempt) in &offers.attempts {
            let stunt = Stunt::new(name, from.position, from.stance, attempt, agent.walk_speed);
            self.try_stunt(id, stunt, exits);
        }
        match from.footing {
            Footing::Sunk => return,
            Footing::Afloat => self.add_ways_ashore(id, from, exits),
            _ => self.add_drops(id, from, exits),
        }
        if agent.costs.of_move(JUMP).is_finite() && agent.settings.gravity > 0.0 {
            offers.tricks.retain(|it| agent.costs.of_move(it.name).is_finite());
            // A crouch would rule the others out.
            offers.tricks.sort_by_key(|it| (it.trick == Trick::Crouch, it.trick == Trick::Press));
            self.add_jumps(id, from, &offers, exits);
        }
    }

    /// Returns where it lands, if that is at a spot.
    fn try_stunt(&mut self, id: SpotId, mut stunt: Stunt, exits: &mut Exits) -> Option<DVec3> {
        let agent = self.agent;
        let mut body = agent.body_at(self.scenery, stunt.start, stunt.stance);
        let (outcome, progress) = stunt.rehearse(&mut body, self.scenery, agent.filter, DT);
        if outcome == Outcome::Missed && stunt.name == DROP {
            exits.leak = Some(stunt.attempt.toward);
        }
        if outcome != Outcome::Landed {
            return None;
        }
        let (landing, _) = self.spot_from(body.position(), body.mode() == SWIM)?;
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
        let mut used: Vec<Name> =
            stunt.tricks.iter().map(|it| it.name).chain(progress.used).collect();
        used.dedup();
        for name in used.into_iter().filter(|&name| name != stunt.name) {
            factor *= agent.costs.of_move(name);
        }
        stunt.label = progress.used.unwrap_or(stunt.name);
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
                let attempt =
                    Attempt::toward(from.position + flat(side * (REACHES[1] * agent.spacing)));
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

    fn add_jumps(&mut self, id: SpotId, from: &Spot, offers: &Offers, exits: &mut Exits) {
        let (agent, start, spacing) = (self.agent, from.position, self.agent.spacing);
        let landings = exits.links.iter().filter(|(link, _)| link.way == Way::Stunt);
        let mut done: Vec<(DVec3, f64)> =
            landings.map(|(link, _)| (self.graph.spot(link.to).position, NEAR_LANDING)).collect();
        let mut tries = 0;
        for target in self.targets(from, offers, exits) {
            let is_done = |&(point, spacings): &(DVec3, f64)| {
                let apart = (point - target.position).xz().length();
                apart < spacings * spacing
                    && (point.y - target.position.y).abs()
                        < agent.settings.step_height + apart / 4.0
            };
            if done.iter().any(is_done) || !agent.sees(self.scenery, start, target.position) {
                continue;
            }
            done.push((target.position, NEAR_MISS));
            for stunt in self.jumps_to(from, &target, offers) {
                let landing = self.try_stunt(id, stunt, exits).map(|point| (point, NEAR_LANDING));
                done.extend(
                    landing.filter(|it| it.0.distance(start) > 1.5 * spacing || is_done(it)),
                );
                if landing.is_some_and(|landing| is_done(&landing)) {
                    break;
                }
            }
            tries += 1;
            if tries == MAX_JUMPS {
                return;
            }
        }
    }

    /// The spots whose brinks face this one, and that no neighbour is better placed to jump to. The
    /// nearest come first.
    fn targets(&mut self, from: &Spot, offers: &Offers, exits: &Exits) -> Vec<Spot> {
        let (agent, start, spacing) = (self.agent, from.position, self.agent.spacing);
        let range = |rise| agent.range(rise, &offers.tricks, offers.reach_up);
        let highest = agent.jump_height()
            + offers.reach_up
            + offers.tricks.iter().map(|it| it.rise).sum::<f64>();
        let (spacings, lowest) = match from.brinks {
            0 if exits.is_open => (REACHES[0], agent.settings.step_height),
            0 => (REACHES[1], -agent.settings.step_height),
            _ => (REACHES[2], -DEEPEST * spacing),
        };
        let reach = flat(DVec2::splat(range(lowest).unwrap_or(0.0).min(spacings * spacing) + SKIN));
        let region = Aabb::new(
            start - reach.with_y(-lowest),
            start + reach.with_y(highest + agent.settings.step_height),
        );
        let walks = exits.links.iter().filter(|(link, _)| link.way != Way::Stunt);
        let neighbours: Vec<DVec3> =
            walks.map(|(link, _)| self.graph.spot(link.to).position).collect();

        let mut targets = Vec::new();
        for id in self.spots_in(&region) {
            let to = self.graph.spot(id);
            let (way, rise) = ((to.position - start).xz(), to.position.y - start.y);
            let is_overhead =
                to.footing == Footing::OneWay && rise > 0.0 && way.length() < spacing / 2.0;
            let faces = to.brink_sides().any(|side| side.dot(way) < -SKIN);
            if !(faces || is_overhead)
                || to.footing == Footing::Lift
                || neighbours.contains(&to.position)
            {
                continue;
            }
            let is_better_placed = |other: &DVec3| {
                (to.position - *other).xz().length() < way.length() - NEARER * spacing
                    && (other.y >= start.y - 0.1 * spacing || rise < 0.0)
                    // It may be under the very floor that is jumped for.
                    && (way.length() > REACHES[1] * spacing || agent.sees(self.scenery, *other, to.position))
            };
            if range(rise).is_some_and(|range| way.length() <= range)
                && !neighbours.iter().any(is_better_placed)
            {
                targets.push(*to);
            }
        }
        targets.sort_by(|a, b| {
            a.position.distance_squared(start).total_cmp(&b.position.distance_squared(start))
        });
        targets
    }

    /// The simplest first.
    fn jumps_to(&self, from: &Spot, to: &Spot, offers: &Offers) -> Vec<Stunt> {
        let (agent, spacing) = (self.agent, self.agent.spacing);
        let (heading, distance) = (to.position - from.position).xz().normalize_and_length();
        let rise = to.position.y - from.position.y;
        let attempt = Attempt::toward(to.position + flat(heading * (spacing / 2.0))).jumping();
        // A mantle ducks by itself.
        let is_mantled = rise > agent.jump_height();
        let stance =
            agent.stances_within(from.stance, if is_mantled { from.stance } else { to.stance })[0];
        let mut plain = Stunt::new(JUMP, from.position, stance, attempt, agent.top_speed);
        plain.lowest = from.position.y.min(to.position.y) - offers.reach_up - 2.0 * spacing;

        let mut runs = vec![plain.clone()];
        if from.brinks != 0
            && let Some((start, run_up)) = self.run_up(from, stance, heading)
        {
            let run = Stunt { start, run_up, ..plain };
            let is_short = agent.range(rise, &[], 0.0).is_some_and(|range| distance < range / 2.0);
            runs = if is_short || distance < 3.0 * spacing {
                vec![runs.remove(0), run]
            } else {
                vec![run]
            };
        }
        let all = &offers.tricks[..];
        let mut choices: Vec<&[AirTrick]> =
            [&[][..]].into_iter().chain(all.chunks(1)).chain([all]).collect();
        choices.dedup();
        choices.retain(|tricks| {
            agent.range(rise, tricks, offers.reach_up).is_some_and(|range| distance <= range)
        });

        let Some(&simplest) = choices.first() else { return Vec::new() };
        let with =
            |run: &Stunt, tricks: &[AirTrick]| Stunt { tricks: tricks.to_vec(), ..run.clone() };
        let mut jumps: Vec<Stunt> = runs.iter().map(|run| with(run, simplest)).collect();
        let more = choices[1..]
            .iter()
            .enumerate()
            .filter(|&(index, _)| index == 0 || index + 2 == choices.len());
        jumps.extend(more.map(|(_, tricks)| with(&runs[runs.len() - 1], tricks)));
        jumps
    }

    /// Where a run along a `heading` starts, and its metres to the brink. `None` if there is no brink.
    fn run_up(&self, from: &Spot, stance: Stance, heading: DVec2) -> Option<(DVec3, f64)> {
        let agent = self.agent;
        agent.with_scene(self.scenery, from.position, 2.0, |scene| {
            let sweeper = agent.sweeper(scene, stance);
            let here = sweeper.floor_below(from.position, sweeper.snap)?;
            // The last place before it would fall or be stopped, and whether it would fall.
            let go = |way: DVec2, metres: f64| {
                let (mut place, stride) = (here, way * (agent.spacing / 8.0));
                for _ in 0..(metres / stride.length()) as u32 {
                    let mut next = place;
                    if sweeper.walk_straight(&mut next, stride).is_some() || next.ground.is_none() {
                        return (place.position, next.ground.is_none());
                    }
                    place = next;
                }
                (place.position, false)
            };
            heading.try_normalize()?;
            let (brink, true) = go(heading, 2.0 * agent.spacing) else { return None };
            let needed = agent.top_speed * agent.top_speed / (2.0 * agent.settings.acceleration);
            let (mut start, is_brink) = go(-heading, needed.min(RUN_UP * agent.spacing));
            if is_brink {
                start = start.midpoint(from.position);
            }
            Some((start, (brink - start).xz().length().max(SKIN)))
        })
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

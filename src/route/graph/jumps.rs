//! Chooses the jumps that are worth trying from a spot. They are the dearest links to prove, so a
//! search asks for them only when plainer ones have not served.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::leaps::NEAR_LANDING;
use super::spots::{Footing, Spot};
use super::{Exits, Explorer, SpotId, Way};
use crate::base::math::flat;
use crate::body::{AirTrick, Attempt, Offers, Stance, Trick};
use crate::collision::{Aabb, Geometry, SKIN};
use crate::route::agent::{Agent, JUMP};
use crate::route::stunt::Stunt;

/// In spacings: how far a jump is tried from open floor, from beside a wall, and from a brink at most.
const REACHES: [f64; 3] = [2.0, 4.0, 32.0];
/// Likewise: how far below itself a jump aims; and the longest run before one.
const DEEPEST: f64 = 16.0;
const RUN_UP: f64 = 3.0;
/// Likewise: a target this near a miss is not tried.
const NEAR_MISS: f64 = 1.2;
/// Likewise: a jump is left to a neighbour who is nearer to its target by this much.
const NEARER: f64 = 0.3;
/// From one spot.
const MAX_JUMPS: usize = 12;

impl Agent {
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
    /// The jumps to those spots that are `wanted`. Its other links must be known.
    pub fn find_jumps(&mut self, id: SpotId, wanted: &dyn Fn(SpotId) -> bool) -> Exits {
        let (agent, from) = (self.agent, &{ *self.graph.spot(id) });
        let (start, spacing, offers) =
            (from.position, agent.spacing, &agent.offers(self.scenery, from.position));
        let mut done: Vec<(DVec3, f64)> = Vec::new();
        let (mut exits, mut neighbours, mut tries) = (Exits::default(), Vec::new(), 0);
        for index in self.links(id) {
            let link = self.graph.link(index);
            let position = self.graph.spot(link.to).position;
            match link.way {
                Way::Stunt => done.push((position, NEAR_LANDING)),
                _ => neighbours.push(position),
            }
        }
        for target in self.targets(from, self.graph.is_open(id), offers, &neighbours, wanted) {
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
                let landing =
                    self.try_stunt(id, stunt, &mut exits).map(|point| (point, NEAR_LANDING));
                done.extend(
                    landing.filter(|it| it.0.distance(start) > 1.5 * spacing || is_done(it)),
                );
                if landing.is_some_and(|landing| is_done(&landing)) {
                    break;
                }
            }
            tries += 1;
            if tries == MAX_JUMPS {
                break;
            }
        }
        exits
    }

    /// Whether it is worth looking for any. Over open floor, which most spots are, it hardly ever is.
    pub fn may_jump(&mut self, from: &Spot, offers: &Offers, is_open: bool) -> bool {
        let is_able =
            self.agent.costs.of_move(JUMP).is_finite() && self.agent.settings.gravity > 0.0;
        is_able
            && from.footing != Footing::Sunk
            && (!is_open || !self.targets(from, true, offers, &[], &|_| true).is_empty())
    }

    /// The spots whose brinks face this one, and that no neighbour is better placed to jump to. The
    /// nearest come first.
    fn targets(
        &mut self,
        from: &Spot,
        is_open: bool,
        offers: &Offers,
        neighbours: &[DVec3],
        wanted: &dyn Fn(SpotId) -> bool,
    ) -> Vec<Spot> {
        let (agent, start, spacing) = (self.agent, from.position, self.agent.spacing);
        let range = |rise| agent.range(rise, &offers.tricks, offers.reach_up);
        let highest = agent.jump_height()
            + offers.reach_up
            + offers.tricks.iter().map(|it| it.rise).sum::<f64>();
        let (spacings, lowest) = match from.brinks {
            0 if is_open => (REACHES[0], agent.settings.step_height),
            0 => (REACHES[1], -agent.settings.step_height),
            _ => (REACHES[2], -DEEPEST * spacing),
        };
        let reach = flat(DVec2::splat(range(lowest).unwrap_or(0.0).min(spacings * spacing) + SKIN));
        let region = Aabb::new(
            start - reach.with_y(-lowest),
            start + reach.with_y(highest + agent.settings.step_height),
        );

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
                || !wanted(id)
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

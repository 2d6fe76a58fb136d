//! Turns the links that a search took into a route with few waypoints.

use glam::{DVec3, Vec3Swizzles};

use super::Hop;
use super::ends::End;
use crate::base::math::flat;
use crate::body::Stance;
use crate::collision::SKIN;
use crate::route::agent::{RIDE, SWIM, Walk};
use crate::route::graph::links::{AROUND, Step};
use crate::route::graph::spots::{Footing, Spot};
use crate::route::graph::{Explorer, SpotId, Way};
use crate::route::waypoints::{Room, Route, Waypoint};

impl Explorer<'_> {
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

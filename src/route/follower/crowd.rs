//! Getting past other characters: it keeps right, and gives way where there is room for only one.

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::Senses;
use crate::base::math::flat;
use crate::base::slots::CharacterId;
use crate::collision::Aabb;
use crate::route::Navigator;

/// Seconds ahead that it minds others, and the most of them that it minds.
const HORIZON: f64 = 1.0;
const MAX_NEIGHBOURS: usize = 16;
/// In core widths: the room that it leaves them, and how far a way round must be clear.
const MARGIN: f64 = 0.08;
const FEELER: f64 = 0.5;
/// Seconds for which it is held up, before it gives way.
const STANDOFF: f64 = 0.6;
/// The cosines and sines of the turns that it may make, to the right.
const TURNS: [DVec2; 4] =
    [DVec2::new(0.951, 0.309), DVec2::new(0.809, 0.588), DVec2::new(0.5, 0.866), DVec2::new(0.0, 1.0)];
/// What a turn to the left costs more, and what it costs to walk into someone; beside 1 for getting nowhere.
const LEFTWARD: f64 = 0.25;
const BUMP: f64 = 2.5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Manners {
    gives_way_to: Option<CharacterId>,
    is_in_company: bool,
}

struct Neighbour {
    id: CharacterId,
    /// From the follower.
    offset: DVec2,
    /// The least metres between the middles of the two, along X or Z.
    apart: f64,
    velocity: DVec2,
    wish: DVec2,
}

impl Neighbour {
    /// Until one who goes at a velocity is within a margin of it.
    fn seconds_to_meet(&self, velocity: DVec2, margin: f64) -> f64 {
        let (closing, gap) = (velocity - self.velocity, self.offset.abs() - self.apart);
        if gap.max_element() < margin {
            let side = usize::from(gap.y > gap.x);
            return if closing[side] * self.offset[side].signum() > 0.05 * velocity.length() { 0.0 } else { f64::MAX };
        }
        let (mut enter, mut leave) = (0.0, f64::MAX);
        for axis in 0..2 {
            if closing[axis] == 0.0 {
                enter = if gap[axis] < margin { enter } else { f64::MAX };
                continue;
            }
            let [a, b] = [-1.0, 1.0].map(|side| (self.offset[axis] + side * (self.apart + margin)) / closing[axis]);
            (enter, leave) = (a.min(b).max(enter), a.max(b).min(leave));
        }
        if enter < leave { enter } else { f64::MAX }
    }

    fn gap(&self) -> f64 {
        self.offset.abs().max_element() - self.apart
    }

    /// Whether it wishes to get to the follower's side.
    fn is_coming(&self) -> bool {
        self.wish.normalize_or_zero().dot(self.offset.normalize_or_zero()) < -0.3
    }
}

fn neighbours(senses: &Senses, metres: f64) -> ArrayVec<Neighbour, MAX_NEIGHBOURS> {
    let mut all = ArrayVec::<Neighbour, MAX_NEIGHBOURS>::new();
    let Some(me) = senses.crowd.get(senses.id) else { return all };
    let reach = flat(DVec2::splat(metres));
    let region = Aabb::new(me.core.min - reach, me.core.max + reach);
    senses.crowd.others(me, &region, |other| {
        let Some(character) = senses.characters.get(other.id).filter(|_| other.core.overlaps(&region)) else { return };
        let neighbour = Neighbour {
            id: other.id,
            offset: (other.core.center() - me.core.center()).xz(),
            apart: (other.core.size().x + me.core.size().x) / 2.0,
            velocity: character.body().motor.velocity.total().xz(),
            wish: character.input.velocity(),
        };
        // The nearest are kept, in an order that does not depend on how they were found.
        let place = all.partition_point(|it| (it.gap(), it.id) < (neighbour.gap(), neighbour.id));
        if place < MAX_NEIGHBOURS {
            all.truncate(MAX_NEIGHBOURS - 1);
            all.insert(place, neighbour);
        }
    });
    all
}

/// Whether someone who is not moving on stands at a point.
pub(super) fn is_taken(point: DVec3, senses: &Senses) -> bool {
    let way = (point - senses.character.position()).xz();
    let is_there = |it: &Neighbour| (it.offset - way).abs().max_element() < it.apart && it.wish == DVec2::ZERO;
    neighbours(senses, way.length()).iter().any(is_there)
}

impl Manners {
    pub fn is_in_company(&self) -> bool {
        self.is_in_company
    }

    pub fn is_giving_way(&self) -> bool {
        self.gives_way_to.is_some()
    }

    /// The velocity to go at in place of its `wish`, which it has for so many `metres` more. It has
    /// been `stalled` for so many seconds.
    pub fn steer(&mut self, wish: DVec2, metres: f64, stalled: f64, navigator: &Navigator, senses: &Senses) -> DVec2 {
        let width = senses.character.body().core().size().x;
        let others = neighbours(senses, (1.5 * senses.speed * HORIZON).min(8.0 * width));
        self.is_in_company = others.first().is_some_and(|nearest| nearest.gap() < 2.0 * width);
        if others.is_empty() {
            self.gives_way_to = None;
            return wish;
        }

        // Of two who meet, the later to be spawned gives way; and so does whoever is behind that one.
        let still_comes = |it: &&Neighbour| Some(it.id) == self.gives_way_to && it.is_coming() && it.gap() < 1.5 * width;
        let has_priority = |it: &&Neighbour| {
            stalled > STANDOFF && it.gap() < 0.4 * width && it.is_coming() && it.id < senses.id
        };
        let other = others.iter().find(still_comes).or_else(|| others.iter().find(has_priority));
        self.gives_way_to = other.map(|it| it.id);
        let (wish, horizon) = match other {
            Some(other) => (way_out_of(other, navigator, senses) * senses.speed, HORIZON / 4.0),
            None => (wish, HORIZON.min(metres / senses.speed)),
        };

        let cost = |velocity: DVec2| {
            let soonest = others.iter().map(|it| it.seconds_to_meet(velocity, MARGIN * width)).fold(horizon, f64::min);
            BUMP * (1.0 - soonest / horizon)
        };
        if wish == DVec2::ZERO || horizon == 0.0 || cost(wish) == 0.0 {
            return wish;
        }
        let mut choices = ArrayVec::<(f64, DVec2), 12>::new();
        choices.extend([1.0, 0.5].map(|share| (cost(wish * share) + 1.0 - share, wish * share)));
        for turn in TURNS {
            for (side, extra) in [(1.0, 0.0), (-1.0, LEFTWARD)] {
                let velocity = wish.rotate(turn.with_y(turn.y * side));
                choices.push((cost(velocity) + 0.8 * (1.0 - turn.x) + extra, velocity));
            }
        }
        choices.sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_open = |velocity: &DVec2| velocity.perp_dot(wish) == 0.0 || is_clear(velocity.normalize_or_zero(), navigator, senses);
        choices.iter().map(|choice| choice.1).find(is_open).unwrap_or(wish)
    }
}

/// The unit vector along which it gets out of another's way: aside if it can, and else back.
fn way_out_of(other: &Neighbour, navigator: &Navigator, senses: &Senses) -> DVec2 {
    let back = other.wish.normalize_or_zero();
    let side = if other.offset.dot(back.perp()) > 0.0 { -back.perp() } else { back.perp() };
    let ways = [(side + back / 2.0).normalize_or_zero(), back, -other.offset.normalize_or_zero(), -side];
    ways.into_iter().find(|&way| is_clear(way, navigator, senses)).unwrap_or(back)
}

fn is_clear(way: DVec2, navigator: &Navigator, senses: &Senses) -> bool {
    let (agent, body) = (&navigator.agent, senses.character.body());
    agent.with_scene(&navigator.scenery(senses.layout), senses.position, FEELER, |scene| {
        let mut place = body.motor.lead_place();
        let wall = body.motor.sweeper(scene).walk_straight(&mut place, way * (FEELER * agent.spacing));
        wall.is_none() && place.ground.is_some() == body.is_grounded()
    })
}

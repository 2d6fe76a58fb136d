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
/// Likewise: how far off it sees them, how far ahead it dodges them, and how far right it keeps.
const SIGHT: f64 = 8.0;
const FORESIGHT: f64 = 2.0;
const LANE: f64 = 0.7;
/// Seconds for which it remembers having been among them, and is held up before it gives way.
const MEMORY: f64 = 3.0;
const STANDOFF: f64 = 0.6;
/// Seconds between two looks round, while it is alone.
const GLANCE: f64 = 0.15;
/// The cosines and sines of the turns that it may make, to the right.
const TURNS: [DVec2; 4] = [
    DVec2::new(0.951, 0.309),
    DVec2::new(0.809, 0.588),
    DVec2::new(0.5, 0.866),
    DVec2::new(0.0, 1.0),
];
/// What a turn to the left costs more, and what it costs to walk into someone; beside 1 for getting nowhere.
const LEFTWARD: f64 = 0.25;
const BUMP: f64 = 2.5;
/// What it costs to wait behind someone who goes the same way.
const QUEUE: f64 = 0.2;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Manners {
    gives_way_to: Option<CharacterId>,
    /// Seconds for which it still counts as among others.
    company: f64,
    /// Seconds until it looks again, when nobody was in sight.
    solitude: f64,
}

/// What it would do if it were alone.
pub(super) struct Course {
    pub wish: DVec2,
    /// For how far.
    pub metres: f64,
    /// Seconds for which it has got nowhere.
    pub stalled: f64,
    /// A point of its route ahead, with the heading there.
    pub lane: Option<(DVec3, DVec2)>,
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
            return if closing[side] * self.offset[side].signum() > 0.05 * velocity.length() {
                0.0
            } else {
                f64::MAX
            };
        }
        let (mut enter, mut leave) = (0.0, f64::MAX);
        for axis in 0..2 {
            if closing[axis] == 0.0 {
                enter = if gap[axis] < margin { enter } else { f64::MAX };
                continue;
            }
            let [a, b] = [-1.0, 1.0]
                .map(|side| (self.offset[axis] + side * (self.apart + margin)) / closing[axis]);
            (enter, leave) = (a.min(b).max(enter), a.max(b).min(leave));
        }
        if enter < leave { enter } else { f64::MAX }
    }

    fn gap(&self) -> f64 {
        self.offset.abs().max_element() - self.apart
    }

    /// The unit vector along X or Z that points to it most nearly.
    fn side(&self) -> DVec2 {
        let axis = if self.offset.x.abs() > self.offset.y.abs() { DVec2::X } else { DVec2::Y };
        axis * self.offset.signum()
    }

    /// Whether it wishes to get to the follower's side.
    fn is_coming(&self) -> bool {
        self.wish.normalize_or_zero().dot(self.side()) < -0.3
    }
}

fn neighbours(senses: &Senses, metres: f64) -> ArrayVec<Neighbour, MAX_NEIGHBOURS> {
    let mut all = ArrayVec::<Neighbour, MAX_NEIGHBOURS>::new();
    let Some(me) = senses.crowd.get(senses.id) else { return all };
    let reach = flat(DVec2::splat(metres));
    let region = Aabb::new(me.core.min - reach, me.core.max + reach);
    senses.crowd.others(me, &region, |other| {
        let Some(character) =
            senses.characters.get(other.id).filter(|_| other.core.overlaps(&region))
        else {
            return;
        };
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
    let is_there =
        |it: &Neighbour| (it.offset - way).abs().max_element() < it.apart && it.wish == DVec2::ZERO;
    neighbours(senses, way.length()).iter().any(is_there)
}

/// Where those around it stand who are going nowhere.
pub(super) fn bystanders(senses: &Senses) -> Vec<DVec3> {
    let near = neighbours(senses, SIGHT * senses.character.body().core().size().x);
    let still = near.iter().filter(|it| it.wish == DVec2::ZERO);
    still.filter_map(|it| Some(senses.characters.get(it.id)?.position())).collect()
}

impl Manners {
    pub fn is_in_company(&self) -> bool {
        self.company > 0.0
    }

    pub fn is_giving_way(&self) -> bool {
        self.gives_way_to.is_some()
    }

    /// The velocity to go at.
    pub fn steer(&mut self, course: &Course, navigator: &Navigator, senses: &Senses) -> DVec2 {
        let width = senses.character.body().core().size().x;
        self.company = (self.company - senses.dt).max(0.0);
        self.solitude = (self.solitude - senses.dt).max(0.0);
        if self.solitude > 0.0 {
            return course.wish;
        }
        let others = neighbours(senses, SIGHT * width);
        let Some(nearest) = others.first() else {
            (self.gives_way_to, self.solitude) = (None, GLANCE);
            return course.wish;
        };
        let (heading, speed) = course.wish.normalize_and_length();
        let is_oncoming = |it: &Neighbour| {
            it.wish.normalize_or_zero().dot(heading) < -0.3 && it.offset.dot(heading) > -width
        };
        let has_traffic = others.iter().any(is_oncoming);
        if has_traffic || nearest.gap() < 2.0 * width {
            self.company = MEMORY;
        }

        if let Some(other) = self.give_way(&others, course, width) {
            let wish = way_out_of(other, navigator, senses) * senses.speed;
            return Dodge { others: &others, horizon: HORIZON / 8.0, width, has_traffic: false }
                .best(wish, navigator, senses);
        }
        let lane = course
            .lane
            .filter(|_| has_traffic)
            .and_then(|lane| keep_right(lane, navigator, senses));
        let wish = lane.map_or(course.wish, |way| way * speed);
        let horizon = HORIZON.min(course.metres.min(FORESIGHT * width) / senses.speed);
        // A queue that has stood for long may be a ring.
        let has_traffic = has_traffic && course.stalled < 3.0 * STANDOFF;
        Dodge { others: &others, horizon, width, has_traffic }.best(wish, navigator, senses)
    }

    /// Of two who block each other, the one that is further along X or Z gives way. So all at one
    /// end of a passage back out together.
    fn give_way<'a>(
        &mut self,
        others: &'a [Neighbour],
        course: &Course,
        width: f64,
    ) -> Option<&'a Neighbour> {
        let has_priority = |it: &&Neighbour| it.side().element_sum() < 0.0 && it.is_coming();
        let still_comes = |it: &&Neighbour| Some(it.id) == self.gives_way_to && it.gap() < width;
        let blocks = |it: &&Neighbour| {
            course.stalled > STANDOFF && it.gap() < 0.4 * width && course.wish.dot(it.side()) > 0.0
        };
        let other = others.iter().filter(has_priority).find(|it| still_comes(it) || blocks(it));
        self.gives_way_to = other.map(|it| it.id);
        other
    }
}

/// Chooses among a few velocities.
struct Dodge<'a> {
    others: &'a [Neighbour],
    /// In seconds.
    horizon: f64,
    width: f64,
    /// Some come the other way, so it queues and does not overtake.
    has_traffic: bool,
}

impl Dodge<'_> {
    fn cost(&self, velocity: DVec2) -> f64 {
        let meetings =
            self.others.iter().map(|it| it.seconds_to_meet(velocity, MARGIN * self.width));
        BUMP * (1.0 - meetings.fold(self.horizon, f64::min) / self.horizon)
    }

    fn best(&self, wish: DVec2, navigator: &Navigator, senses: &Senses) -> DVec2 {
        if wish == DVec2::ZERO || self.horizon == 0.0 || self.cost(wish) == 0.0 {
            return wish;
        }
        let is_led = |it: &Neighbour| {
            // Of any two, only one can be in front.
            let (own, other) = (wish.normalize_or_zero(), it.wish.normalize_or_zero());
            own.dot(other) > 0.0
                && it.offset.dot(own + other) > 0.0
                && it.seconds_to_meet(wish, MARGIN * self.width) < self.horizon
        };
        let queues = self.has_traffic && self.others.iter().any(is_led);
        let mut choices = ArrayVec::<(f64, DVec2), 12>::new();
        for share in [1.0, 0.5] {
            choices.push((
                self.cost(wish * share) + (1.0 - share) * if queues { QUEUE } else { 1.0 },
                wish * share,
            ));
        }
        if queues {
            // Others can still tell which way it would go.
            choices.push((QUEUE, wish * 0.01));
        }
        for turn in TURNS {
            for (side, extra) in [(1.0, 0.0), (-1.0, LEFTWARD)] {
                let velocity = wish.rotate(turn.with_y(turn.y * side));
                choices.push((self.cost(velocity) + 0.8 * (1.0 - turn.x) + extra, velocity));
            }
        }
        choices.sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_open = |velocity: &DVec2| {
            velocity.perp_dot(wish).abs() < 1e-9
                || is_clear(velocity.normalize_or_zero(), navigator, senses)
        };
        choices.iter().map(|choice| choice.1).find(is_open).unwrap_or(wish)
    }
}

/// The unit vector to the right-hand lane at a point of a route, if there is a floor and a way to it.
fn keep_right(
    (point, heading): (DVec3, DVec2),
    navigator: &Navigator,
    senses: &Senses,
) -> Option<DVec2> {
    let (agent, body) = (&navigator.agent, senses.character.body());
    let width = body.core().size().x;
    agent.with_scene(&navigator.scenery(senses.layout), point, 2.0, |scene| {
        let sweeper = body.motor.sweeper(scene);
        let middle =
            sweeper.floor_below(point + DVec3::Y * (sweeper.step_height / 2.0), sweeper.snap)?;
        let room = |way: DVec2| {
            let mut place = middle;
            sweeper.walk_straight(&mut place, way);
            place.ground.map_or(0.0, |_| (place.position - middle.position).xz().length())
        };
        let (right, left) = (room(heading.perp() * (2.0 * width)), room(-heading.perp() * width));
        // A route that hugs the left of a door crosses over to its right.
        let shift = (LANE * width + width - left).min(right - 2.0 * MARGIN * width).max(0.0);
        let way = point.xz() + heading.perp() * shift - senses.position.xz();
        way.try_normalize().filter(|&way| is_clear(way, navigator, senses))
    })
}

/// The unit vector along which it gets out of another's way: aside if it can, and else back.
fn way_out_of(other: &Neighbour, navigator: &Navigator, senses: &Senses) -> DVec2 {
    // Aside from where the other heads, or it would be driven along in front.
    let (back, onward) = (-other.side(), other.wish.normalize_or_zero());
    let side = if other.offset.dot(onward.perp()) > 0.0 { -onward.perp() } else { onward.perp() };
    let ways = [(side + back / 2.0).normalize_or_zero(), back, onward, -side];
    ways.into_iter().find(|&way| is_clear(way, navigator, senses)).unwrap_or(back)
}

fn is_clear(way: DVec2, navigator: &Navigator, senses: &Senses) -> bool {
    let (agent, body) = (&navigator.agent, senses.character.body());
    agent.with_scene(&navigator.scenery(senses.layout), senses.position, FEELER, |scene| {
        let mut place = body.motor.lead_place();
        let wall =
            body.motor.sweeper(scene).walk_straight(&mut place, way * (FEELER * agent.spacing));
        wall.is_none() && place.ground.is_some() == body.is_grounded()
    })
}

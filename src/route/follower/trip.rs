//! One route under way: steering along its legs, and into its stunts.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::Senses;
use super::crowd::{Course, Manners};
use super::lifts;
use crate::body::{Name, Stance};
use crate::character::Command;
use crate::character::input::wishes::MAX_CORNERS;
use crate::collision::Geometry;
use crate::route::agent::{Agent, SWIM};
use crate::route::stunt::{Controls, Outcome, Progress, Stunt, approach, is_at_rest};
use crate::route::waypoints::Room;
use crate::route::{Navigator, Route, Waypoint};

/// Seconds in which it must get nearer to its waypoint: alone, and among others.
const PATIENCE: [f64; 2] = [1.2, 2.5];
/// Seconds that others may hold it up for, before it looks for a way round them.
const CROWD_PATIENCE: f64 = 20.0;
/// In spacings: what counts as nearer; and how near it comes to its goal, or to the start of a stunt.
const HEADWAY: f64 = 0.04;
const THERE: f64 = 0.03;
/// Likewise: how far ahead it aims along a leg that has little room.
const AIM: f64 = 0.6;
/// Likewise: how far ahead it looks for room to keep right in.
const LANE_AHEAD: f64 = 1.6;
/// Seconds before a low leg that it ducks.
const DUCK_TIME: f64 = 0.35;
/// Of the way up or down to a diver's waypoint, the share that it would go in a second.
const DIVE_GAIN: f64 = 4.0;
/// In m/s², likewise for a 1.8 m person: what a swimmer can count on.
const SWIM_ACCELERATION: f64 = 4.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Trip {
    pub route: Route,
    /// The waypoint that it makes for, and where the leg to that began.
    next: usize,
    from: DVec3,
    stunt: StuntPhase,
    /// Buttons that a stunt has left held.
    released: Vec<Name>,
    /// The least metres that it has been from that waypoint, and the seconds since it got nearer.
    nearest: f64,
    stalled: f64,
    /// Seconds for which a mover has held it up, and other characters have.
    waited: f64,
    crowded: f64,
    manners: Manners,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum StuntPhase {
    Ahead,
    /// It would miss if it went on as it is going, so it starts from rest.
    FromRest,
    UnderWay(Progress),
    /// It walks the last of the way to the stunt's waypoint.
    Landed,
}

pub(super) enum Turn {
    Go(Controls),
    Arrived,
    /// It needs another route, which may have to keep off a point.
    Lost(Option<DVec3>),
}

impl Room {
    /// In spacings: how far it may stray from its route.
    fn leeway(self) -> f64 {
        match self {
            Self::Open => 0.5,
            Self::Walls | Self::Depths => 0.2,
            Self::Brink => 0.05,
        }
    }
}

impl Trip {
    /// What has held it up on an `earlier` one still counts.
    pub fn new(route: Route, earlier: Option<Self>, senses: &Senses) -> Self {
        let nearest =
            route.waypoints.get(1).map_or(0.0, |it| it.position.distance(senses.position));
        let (stalled, waited, crowded, manners) =
            earlier.map(|it| (it.stalled, it.waited, it.crowded, it.manners)).unwrap_or_default();
        let (from, stunt, released) = (senses.position, StuntPhase::Ahead, Vec::new());
        Self { route, next: 1, from, stunt, released, nearest, stalled, waited, crowded, manners }
    }

    pub fn is_in_a_stunt(&self) -> bool {
        matches!(self.stunt, StuntPhase::UnderWay(_))
    }

    pub fn is_at_a_stunt(&self) -> bool {
        self.stunt != StuntPhase::Landed && self.stunt_to(self.next).is_some()
    }

    pub fn take_released(&mut self) -> Vec<Name> {
        std::mem::take(&mut self.released)
    }

    /// Releases all that it may be holding.
    pub fn let_go(&mut self) -> Vec<Command> {
        let mut held = self.take_released();
        if self.is_in_a_stunt() {
            held.extend(self.stunt_to(self.next).into_iter().flat_map(Stunt::buttons));
        }
        held.iter().map(|name| Command::Release(name.as_str().into())).collect()
    }

    fn stunt_to(&self, index: usize) -> Option<&Stunt> {
        self.route.waypoints.get(index)?.stunt.as_deref()
    }

    fn ahead(&self) -> &[Waypoint] {
        self.route.waypoints.get(self.next..).unwrap_or_default()
    }

    /// Its next waypoints, for one who is at a point and stops `within` so many metres of the last.
    pub fn corners(&self, within: f64, at: DVec3) -> Vec<DVec3> {
        let mut corners =
            Vec::from_iter(self.ahead().iter().take(MAX_CORNERS).map(|it| it.position));
        if let [goal] = &mut corners[..] {
            *goal = goal.move_towards(at, within);
        }
        corners
    }

    pub fn steer(&mut self, navigator: &Navigator, senses: &Senses, within: f64) -> Turn {
        loop {
            let Some(next) = self.ahead().first() else { return Turn::Arrived };
            if self.is_at_a_stunt() {
                if let Some(turn) = self.do_stunt(navigator, senses) {
                    return turn;
                }
            } else if self.has_reached(next, &navigator.agent, senses)
                || self.leaps_early(navigator, senses)
            {
                self.from = self.route.waypoints[self.next].position;
                if self.stunt == StuntPhase::Landed {
                    self.stunt = StuntPhase::Ahead;
                }
                self.next += 1;
                (self.nearest, self.waited) = (f64::MAX, 0.0);
            } else if within > 0.0 && self.is_within(within, senses.position) {
                return Turn::Arrived;
            } else {
                return self.walk(navigator, senses);
            }
        }
    }

    /// Whether no more than so many metres of plain going are left.
    fn is_within(&self, mut metres: f64, mut at: DVec3) -> bool {
        self.ahead().iter().all(|waypoint| {
            metres -= std::mem::replace(&mut at, waypoint.position).distance(waypoint.position);
            metres >= 0.0 && waypoint.stunt.is_none()
        })
    }

    fn has_reached(&self, next: &Waypoint, agent: &Agent, senses: &Senses) -> bool {
        let way = lifts::place_of(next, senses) - senses.position;
        let is_swimming = senses.character.mode() == SWIM;
        let height = match next.room {
            Room::Depths => agent.spacing / 2.0,
            _ if is_swimming => agent.climb_in(agent.spacing / 2.0),
            _ => agent.climb_in(way.xz().length()),
        };
        if way.y.abs() > height || lifts::must_stay_on(self.ahead(), agent, senses) {
            return false;
        }
        let (distance, velocity) = (way.xz().length(), senses.character.body().velocity().xz());
        if self.ahead().len() == 1 {
            let near = if is_swimming { Room::Walls.leeway() } else { THERE };
            return distance < near * agent.spacing && is_at_rest(senses.character.body());
        }
        let has_passed = way.xz().dot((next.position - self.from).xz()) <= 0.0;
        let leeway = match next.room {
            Room::Open | Room::Walls if has_passed && self.manners.is_in_company() => 2.0,
            room if has_passed => 2.0 * room.leeway(),
            room => room.leeway(),
        };
        distance < (leeway * agent.spacing).max(velocity.length() * senses.dt / 2.0)
    }

    fn walk(&mut self, navigator: &Navigator, senses: &Senses) -> Turn {
        let (agent, at) = (&navigator.agent, senses.position);
        let next = &self.ahead()[0];
        let (target, body) = (lifts::place_of(next, senses), senses.character.body());
        let (leg, way) = ((target - self.from).xz(), (target - at).xz());
        let heights = [self.from.y.min(target.y), self.from.y.max(target.y)];
        let has_fallen = at.y < heights[0] - agent.climb_in(way.length().min(2.0 * agent.spacing));
        if has_fallen && body.mode() == Name::WALK && next.room != Room::Open && next.lift.is_none()
        {
            return Turn::Lost(Some(self.from));
        }

        // Where there is little room it keeps to the line that was proved.
        let aim = if next.room == Room::Open || next.lift.is_some() {
            way
        } else {
            let along = leg.normalize_or_zero();
            way - along * (way.dot(along) - AIM * agent.spacing).max(0.0)
        };
        let (acceleration, conveyor) = self.traction(navigator, senses);
        let mut stance = self.stance_ahead(agent, senses);
        let mut speed = self.speed_limit(agent, senses, acceleration);
        if stance != Stance::Stand
            && body.stance() == Stance::Stand
            && body.is_move_enabled("slide")
        {
            // To duck at a run is to slide, which cannot be steered.
            speed = speed.min(agent.walk_speed);
            if body.velocity().xz().length() > 1.1 * agent.walk_speed {
                stance = Stance::Stand;
            }
        }
        let mut wish = aim.normalize_or_zero() * speed.min(way.length() / senses.dt);
        let vertical = match next.room {
            // The least wish to sink keeps a diver down, and with none it floats up.
            Room::Depths if at.y > target.y - agent.spacing / 20.0 => {
                ((target.y - at.y) * DIVE_GAIN).min(-0.01)
            }
            _ => 0.0,
        };

        if let Some(hold) = lifts::hold(self.ahead(), self.from, wish, agent, senses) {
            self.waited += senses.dt;
            (self.nearest, self.stalled) = (f64::MAX, 0.0);
            if self.waited > hold.longest {
                return Turn::Lost(Some(target));
            }
            return Turn::Go(Controls { wish: hold.wish, stance, ..Controls::default() });
        }
        let ahead = at + (target - at).clamp_length_max(agent.spacing);
        let metres = if self.ahead().len() == 1 { way.length() } else { f64::MAX };
        let course = Course { wish, metres, stalled: self.stalled, lane: self.lane(agent, at) };
        wish = self.manners.steer(&course, navigator, senses) - conveyor;
        if self.stalled > PATIENCE[0] / 2.0 && self.is_goal_taken(agent, senses) {
            return Turn::Arrived;
        }
        // It may have brushed against a ladder.
        let end_mode = !is_at_rest(body) && body.mode() != Name::FALL;
        let controls = Controls { wish, vertical, stance, end_mode, ..Controls::default() };
        self.mind_progress(at.distance(target), ahead, agent, senses).unwrap_or(Turn::Go(controls))
    }

    /// The point of its route that is a little way ahead, and the heading there; unless that is its end,
    /// or no place to step aside.
    fn lane(&self, agent: &Agent, at: DVec3) -> Option<(DVec3, DVec2)> {
        let (mut from, mut metres) = (self.from, LANE_AHEAD * agent.spacing);
        for (index, waypoint) in self.ahead().iter().enumerate() {
            if waypoint.stunt.is_some() || waypoint.lift.is_some() {
                return None;
            }
            let (heading, length) = (waypoint.position - from).normalize_and_length();
            if index == 0 {
                metres += (at - from).dot(heading).clamp(0.0, length);
            }
            if metres < length {
                return Some((from + heading * metres, heading.xz().try_normalize()?));
            }
            (from, metres) = (waypoint.position, metres - length);
        }
        None
    }

    /// Whether it has come as near as those who stand at its goal allow.
    fn is_goal_taken(&self, agent: &Agent, senses: &Senses) -> bool {
        let Some(end) = self.route.waypoints.last() else { return false };
        self.is_within(6.0 * agent.spacing, senses.position)
            && super::crowd::is_taken(end.position, senses)
    }

    /// `Some` if it has been too long getting no nearer than `distance` to what is `ahead`.
    fn mind_progress(
        &mut self,
        distance: f64,
        ahead: DVec3,
        agent: &Agent,
        senses: &Senses,
    ) -> Option<Turn> {
        self.stalled += senses.dt;
        let headway = (HEADWAY * agent.spacing).min(senses.speed * PATIENCE[0] / 4.0);
        if distance < self.nearest - headway {
            if self.nearest != f64::MAX {
                self.stalled = 0.0;
            }
            self.nearest = distance;
        }
        if !self.manners.is_in_company() {
            return (self.stalled > PATIENCE[0]).then_some(Turn::Lost(Some(ahead)));
        }
        if self.stalled > PATIENCE[0] {
            self.crowded += senses.dt;
        }
        (self.crowded > CROWD_PATIENCE).then_some(Turn::Lost(Some(ahead)))
    }

    pub fn is_held_up(&self) -> bool {
        self.stalled > 0.0 && self.crowded > 0.0
    }

    /// Whether others have jostled it for so long that its leg may no longer be clear.
    pub fn is_adrift(&mut self) -> bool {
        let is_adrift = self.stalled > PATIENCE[1] && !self.manners.is_giving_way();
        if is_adrift {
            self.stalled = PATIENCE[0];
        }
        is_adrift
    }

    /// The m/s² that it can count on, and the velocity at which its floor carries it.
    fn traction(&self, navigator: &Navigator, senses: &Senses) -> (f64, DVec2) {
        let body = senses.character.body();
        match body.ground() {
            Some(ground) => {
                let traction =
                    navigator.scenery(senses.layout).traction(ground.owner, ground.surface);
                (body.settings().acceleration.min(1e3) * traction.grip, traction.conveyor.xz())
            }
            None => (SWIM_ACCELERATION * navigator.agent.def.0.scale, DVec2::ZERO),
        }
    }

    /// The lowest of this leg's and of those that it is about to come to.
    fn stance_ahead(&self, agent: &Agent, senses: &Senses) -> Stance {
        if senses.character.mode() == SWIM {
            return Stance::Stand;
        }
        let (mut at, mut metres) =
            (senses.position, agent.spacing / 2.0 + senses.speed * DUCK_TIME);
        let mut lowest = Stance::Stand;
        for waypoint in self.ahead() {
            if agent.settings.core(waypoint.stance).height < agent.settings.core(lowest).height {
                lowest = waypoint.stance;
            }
            metres -= std::mem::replace(&mut at, waypoint.position).distance(waypoint.position);
            if metres < 0.0 || waypoint.stunt.is_some() {
                break;
            }
        }
        lowest
    }

    /// The fastest from which it can make the turns and the stop ahead.
    fn speed_limit(&self, agent: &Agent, senses: &Senses, acceleration: f64) -> f64 {
        let (mut limit, mut at, mut metres) = (senses.speed, senses.position, 0.0);
        for (index, waypoint) in self.ahead().iter().enumerate() {
            let place =
                if index == 0 { lifts::place_of(waypoint, senses) } else { waypoint.position };
            let (heading, length) = (place - at).xz().normalize_and_length();
            metres += length;
            if acceleration * metres >= limit * limit {
                break;
            }
            let squared = match self.ahead().get(index + 1).filter(|after| after.stunt.is_none()) {
                Some(after) => {
                    let turn = heading
                        .dot((after.position - waypoint.position).xz().normalize_or_zero())
                        .max(0.0);
                    let leeway = waypoint.room.leeway().min(after.room.leeway()) * agent.spacing;
                    2.0 * acceleration * leeway / (1.0 - turn * turn).max(1e-6)
                }
                None => 0.0,
            };
            (limit, at) = (limit.min((squared + acceleration * metres).sqrt()), place);
        }
        limit
    }

    /// Begins the stunt after the next waypoint without stopping for it, if that would land.
    fn leaps_early(&mut self, navigator: &Navigator, senses: &Senses) -> bool {
        let (Some(stunt), agent) = (self.stunt_to(self.next + 1), &navigator.agent) else {
            return false;
        };
        let body = senses.character.body();
        let braking = body.velocity().xz().length_squared() / body.settings().acceleration;
        let distance = self.ahead()[0].position.distance(senses.position);
        if self.stunt != StuntPhase::Ahead || distance > braking + agent.spacing / 2.0 {
            return false;
        }
        let lands =
            body.stance() == stunt.stance && self.would_land(self.next + 1, navigator, senses);
        self.stunt =
            if lands { StuntPhase::UnderWay(Progress::default()) } else { StuntPhase::FromRest };
        lands
    }

    fn would_land(&self, index: usize, navigator: &Navigator, senses: &Senses) -> bool {
        let (Some(stunt), mut body) = (self.stunt_to(index), senses.character.body().clone())
        else {
            return false;
        };
        body.motor.join_lead();
        let (scenery, filter) =
            (navigator.scenery(senses.layout), senses.character.collision_filter());
        // A shorter step would tell no more, and take longer.
        let (outcome, _) = stunt.rehearse(&mut body, &scenery, filter, senses.dt.max(1.0 / 240.0));
        outcome == Outcome::Landed
            && is_near(&self.route.waypoints[index], body.position(), navigator, senses)
    }

    /// `None` once it has landed where it should.
    fn do_stunt(&mut self, navigator: &Navigator, senses: &Senses) -> Option<Turn> {
        let (agent, body) = (&navigator.agent, senses.character.body());
        let end = &self.route.waypoints[self.next];
        let stunt = end.stunt.as_deref()?;
        if let StuntPhase::UnderWay(progress) = &mut self.stunt {
            let outcome = match stunt.steer(progress, body, senses.dt) {
                Ok(controls) => return Some(Turn::Go(controls)),
                Err(outcome) => outcome,
            };
            self.released.extend(stunt.buttons());
            (self.stunt, self.from) = (StuntPhase::Landed, senses.position);
            (self.nearest, self.stalled) = (f64::MAX, 0.0);
            let has_landed =
                outcome == Outcome::Landed && is_near(end, senses.position, navigator, senses);
            return (!has_landed).then_some(Turn::Lost(Some(stunt.start)));
        }

        let (start, stance, way) =
            (stunt.start, stunt.stance, (stunt.start - senses.position).xz());
        let near = if body.mode() == SWIM { Room::Walls.leeway() } else { THERE } * agent.spacing;
        let is_ready = way.length() < near && body.stance() == stance && is_at_rest(body);
        if is_ready && self.would_land(self.next, navigator, senses) {
            self.stunt = StuntPhase::UnderWay(Progress::default());
            return None;
        }
        if is_ready && body.velocity().length() < near {
            return Some(Turn::Lost(Some(start)));
        }
        let (acceleration, conveyor) = self.traction(navigator, senses);
        let wish = approach(way, senses.speed, acceleration, senses.dt);
        let course = Course { wish, metres: way.length(), stalled: self.stalled, lane: None };
        let wish = self.manners.steer(&course, navigator, senses) - conveyor;
        let lost = self.mind_progress(way.length(), start, agent, senses);
        lost.or(Some(Turn::Go(Controls { wish, stance, ..Controls::default() })))
    }
}

/// Whether a body that has come to rest at a position can go straight on to a waypoint.
fn is_near(waypoint: &Waypoint, position: DVec3, navigator: &Navigator, senses: &Senses) -> bool {
    let (agent, way) = (&navigator.agent, waypoint.position - position);
    let scenery = navigator.scenery(senses.layout);
    if agent
        .float_level(&scenery, position)
        .is_some_and(|level| level > position.y - agent.settings.step_height)
    {
        return way.xz().length() < 4.0 * agent.spacing;
    }
    way.length() < 4.0 * agent.spacing
        && agent.with_scene(&scenery, position, 2.0, |scene| {
            let walk =
                agent.walk_from(scene, agent.lowest_stance(), position, waypoint.position.xz());
            walk.is_some_and(|(_, end)| {
                end.ground.is_some()
                    && end.position.distance(waypoint.position) < agent.spacing / 4.0
            })
        })
}

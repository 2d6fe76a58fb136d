//! Turns a goal into input: it plans, plans again, and gives up.

mod crowd;
mod lifts;
mod trip;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use self::trip::{Trip, Turn};
use super::layout::Role;
use super::stunt::{Controls, is_at_rest, lead};
use super::{Layout, Navigator, NoRoute, Route};
use crate::Result;
use crate::base::check::{self, MAX_COORDINATE, MAX_SPEED};
use crate::base::slots::{CharacterId, Slots};
use crate::body::{Name, Stance};
use crate::character::{Character, Command, TickInput};
use crate::collision::{Crowd, Geometry, Mover, Owner};
use crate::world::World;

/// Seconds between two looks at the goal and the level.
const CHECK_EVERY: f64 = 0.25;
/// Seconds for which it waits to be on its feet, and before it lets go of what it holds.
const LONGEST_WAIT: f64 = 30.0;
const LET_GO: f64 = 3.0;
/// Times that it may fail to get through, before it gives up.
const MAX_FAILURES: usize = 12;

/// Takes one character to a goal, by giving it input in each tick.
///
/// It finds another way when the level changes or it is held up, waits for lifts and doors, and keeps
/// right of other characters. It is plain data: clone or save it beside a snapshot of the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Follower {
    goal: DVec3,
    speed: Option<f64>,
    within: f64,
    status: Status,
    trip: Option<Trip>,
    /// The goal and the layout's signature, when it last planned.
    planned: Option<(DVec3, u64)>,
    /// Its goal has been set since then.
    is_renewed: bool,
    since_check: f64,
    /// Seconds for which it has had no route, and could not plan one.
    waited: f64,
    /// Where it has failed to get through.
    avoided: Vec<DVec3>,
    /// The stance that the game wished for, while the route needs another.
    own_stance: Option<Stance>,
}

/// How a [`Follower`] is getting on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Status {
    /// It is on its way.
    Going,
    /// It is at its goal, and has sent an [`Event::Arrived`](crate::Event::Arrived).
    Arrived,
    /// It has given up, and has sent an [`Event::NoRoute`](crate::Event::NoRoute).
    NoRoute(NoRoute),
}

/// All that a follower sees in a tick.
struct Senses<'a> {
    id: CharacterId,
    character: &'a Character,
    characters: &'a Slots<CharacterId, Character>,
    crowd: &'a Crowd,
    layout: Layout<'a>,
    /// Of its bare core.
    position: DVec3,
    /// In m/s.
    speed: f64,
    dt: f64,
}

impl Senses<'_> {
    /// The mover that it stands on, unless that is at rest.
    fn carrier(&self) -> Option<(Owner, &Mover)> {
        let owner = self.character.body().ground()?.owner;
        let Owner::Mover(id) = owner else { return None };
        let mover = self.layout.movers?.get(id)?;
        matches!(Role::of(mover), Role::Lift | Role::Absent).then_some((owner, mover))
    }
}

impl Follower {
    /// One that walks to a point.
    pub fn new(goal: impl Into<DVec3>) -> Self {
        Self {
            goal: goal.into(),
            speed: None,
            within: 0.0,
            status: Status::Going,
            trip: None,
            planned: None,
            is_renewed: false,
            since_check: CHECK_EVERY,
            waited: 0.0,
            avoided: Vec::new(),
            own_stance: None,
        }
    }

    /// The same at a speed in m/s, in any stance. Default: that of its walk, or of a low stance's gait.
    ///
    /// # Errors
    /// If the speed is not from 0.001 to 10,000.
    pub fn at_speed(self, speed: f64) -> Result<Self> {
        Ok(Self { speed: Some(check::in_range("speed", speed, 1e-3..=MAX_SPEED)?), ..self })
    }

    /// The same, but it has arrived when so many metres of its route are left. Default: 0.
    ///
    /// # Errors
    /// If that is NaN or negative.
    pub fn within(self, metres: f64) -> Result<Self> {
        Ok(Self { within: check::in_range("within", metres, 0.0..=MAX_COORDINATE)?, ..self })
    }

    /// Changes its goal. To chase something, call this in every tick: on its way, it plans four times
    /// a second at most. It sets off again after it has arrived or given up.
    pub fn set_goal(&mut self, goal: impl Into<DVec3>) {
        (self.goal, self.is_renewed) = (goal.into(), true);
    }

    /// Its goal.
    pub fn goal(&self) -> DVec3 {
        self.goal
    }

    /// How it is getting on.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The route that it is on.
    pub fn route(&self) -> Option<&Route> {
        self.trip.as_ref().map(|trip| &trip.route)
    }

    /// The input for a character's next tick of `dt` seconds. `navigator` is one for its kind. Once it has
    /// stopped the character, it gives none.
    pub fn steer<G: Geometry>(
        &mut self,
        navigator: &mut Navigator,
        world: &World<G>,
        id: CharacterId,
        dt: f64,
    ) -> TickInput {
        self.steer_through(navigator, world, world.into(), id, dt)
    }

    /// The same, in the geometry that the world borrows for its ticks.
    pub fn steer_in<G: Geometry>(
        &mut self,
        navigator: &mut Navigator,
        world: &World<G>,
        borrowed: &dyn Geometry,
        id: CharacterId,
        dt: f64,
    ) -> TickInput {
        self.steer_through(navigator, world, Layout::from(world).with(borrowed), id, dt)
    }

    /// The input that stops a character, for a game that drops the follower on its way.
    pub fn stop(&mut self) -> TickInput {
        let mut input = TickInput::default().moving([0.0; 2]).with(Command::WishedVertical(0.0));
        input.commands.extend(self.own_stance.take().map(Command::Stance));
        if let Some(mut trip) = self.trip.take() {
            input.commands.extend(trip.let_go());
        }
        input
    }

    fn steer_through<G>(
        &mut self,
        navigator: &mut Navigator,
        world: &World<G>,
        layout: Layout,
        id: CharacterId,
        dt: f64,
    ) -> TickInput {
        let Some(character) = world.characters.get(id) else { return TickInput::default() };
        let dt = dt * character.time_scale();
        let is_held =
            character.is_down() || character.is_movement_locked() || character.input.hit_stop > 0.0;
        if is_held || check::time_step(dt).is_err() || dt == 0.0 {
            return TickInput::default();
        }
        let senses = &Senses {
            id,
            character,
            characters: &world.characters,
            crowd: &world.crowd,
            layout,
            position: lead(character.body()),
            speed: self.speed.unwrap_or_else(|| navigator.agent.gait_speed(character.stance())),
            dt,
        };

        self.since_check += dt;
        let was_going = self.status == Status::Going;
        let cannot_wait = match self.status {
            Status::Going => self.trip.is_none(),
            // A patrol that is sent to its next post must not seem to have arrived there too.
            Status::Arrived => self.is_renewed && self.has_a_new_goal(navigator),
            Status::NoRoute(_) => false,
        };
        if (self.since_check >= CHECK_EVERY || cannot_wait) && self.can_plan(navigator, senses) {
            self.since_check = 0.0;
            self.check(navigator, senses);
        }
        let turn = match &mut self.trip {
            _ if self.status != Status::Going => None,
            Some(trip) => Some(trip.steer(navigator, senses, self.within)),
            None => Some(Turn::Go(self.wait(senses))),
        };
        match turn {
            Some(Turn::Go(controls)) => {
                let mut input = self.input_for(controls, character);
                if let Some(trip) = &self.trip
                    && character.def.0.capture.is_some()
                {
                    input
                        .commands
                        .push(Command::Corners(trip.corners(self.within, senses.position)));
                }
                return input;
            }
            Some(Turn::Arrived) => self.status = Status::Arrived,
            Some(Turn::Lost(avoided)) => {
                self.avoided.extend(avoided);
                // Its geometry may have changed, and not said so.
                navigator.refresh();
                if self.avoided.len() <= MAX_FAILURES {
                    let mut input = TickInput::default().moving([0.0; 2]);
                    input.commands.extend(self.trip.take().iter_mut().flat_map(Trip::let_go));
                    return input;
                }
                self.status = Status::NoRoute(NoRoute::Unreachable { nearest: senses.position });
            }
            None if was_going => {}
            None => return TickInput::default(),
        }
        self.avoided.clear();
        self.stop().with(Command::EndRoute(self.status == Status::Arrived))
    }

    fn has_a_new_goal(&self, navigator: &Navigator) -> bool {
        self.planned.is_none_or(|(goal, _)| goal.distance(self.goal) > navigator.agent.spacing)
    }

    fn can_plan(&self, navigator: &mut Navigator, senses: &Senses) -> bool {
        if self.trip.as_ref().is_some_and(Trip::is_in_a_stunt) {
            return false;
        }
        let is_between_stops = senses.carrier().is_some_and(|(_, mover)| {
            self.trip.is_some()
                || !lifts::is_at_a_stop(mover, navigator.agent.settings.step_height / 2.0)
        });
        is_at_rest(senses.character.body()) && !is_between_stops || self.waited > LONGEST_WAIT
    }

    /// Plans, if there is any cause to.
    fn check(&mut self, navigator: &mut Navigator, senses: &Senses) {
        let now = (self.goal, navigator.look_at(senses.layout));
        let (is_renewed, has_changed) =
            (std::mem::take(&mut self.is_renewed), self.planned != Some(now));
        let is_due = match self.status {
            Status::Going => has_changed || self.trip.as_mut().is_none_or(Trip::is_adrift),
            Status::NoRoute(_) => is_renewed && has_changed,
            _ => {
                let near = self.within + 2.0 * navigator.agent.spacing;
                is_renewed
                    && self.planned.is_none_or(|(goal, _)| goal != self.goal)
                    && senses.position.distance(self.goal) > near
            }
        };
        if !is_due {
            return;
        }
        (self.planned, self.waited) = (Some(now), 0.0);
        let mut avoided = self.avoided.clone();
        if self.trip.as_ref().is_some_and(Trip::is_held_up) {
            avoided.extend(crowd::bystanders(senses));
        }
        match navigator.route_avoiding(senses.layout, senses.position, self.goal, &avoided) {
            Ok(route) => {
                self.trip = Some(Trip::new(route, self.trip.take(), senses));
                self.status = Status::Going;
            }
            Err(reason) => self.status = Status::NoRoute(reason),
        }
    }

    /// Gets down from whatever has it, as a route begins on a floor or in water.
    fn wait(&mut self, senses: &Senses) -> Controls {
        self.waited += senses.dt;
        let is_holding =
            !is_at_rest(senses.character.body()) && senses.character.mode() != Name::FALL;
        let vertical = if is_holding { -senses.speed } else { 0.0 };
        Controls { vertical, drop: is_holding && self.waited > LET_GO, ..Controls::default() }
    }

    fn input_for(&mut self, controls: Controls, character: &Character) -> TickInput {
        let mut input = TickInput::default().moving(controls.wish);
        let commands = &mut input.commands;
        if controls.vertical != character.input.vertical {
            commands.push(Command::WishedVertical(controls.vertical));
        }
        // A game may have it sneak, which only a stunt or a swim overrules.
        let (wished, height) =
            (character.input.stance(), |it| character.body().settings().core(it).height);
        let own = self.own_stance.unwrap_or(wished);
        let is_free =
            character.mode() == Name::WALK && !self.trip.as_ref().is_some_and(Trip::is_at_a_stunt);
        let stance =
            if is_free && height(own) <= height(controls.stance) { own } else { controls.stance };
        self.own_stance = (stance != own).then_some(own);
        if stance != wished {
            commands.push(Command::Stance(stance));
        }
        commands.extend(controls.jump.then_some(Command::Jump(true)));
        commands.extend(controls.end_mode.then_some(Command::EndMode));
        commands.extend(controls.drop.then_some(Command::DropThrough));
        let has_move = |name: &Name| character.def().moves().names().any(|own| own == name);
        if let Some((name, aim)) = controls.press.filter(|press| has_move(&press.0)) {
            commands.push(Command::Press(name.as_str().into(), aim));
        }
        let done = self.trip.iter_mut().flat_map(Trip::take_released);
        for name in done.chain(controls.release).filter(has_move) {
            commands.push(Command::Release(name.as_str().into()));
        }
        input
    }
}

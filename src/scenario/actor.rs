//! A scenario's characters and movers, and their timed input.

use std::sync::Arc;

use glam::DVec3;

use crate::Result;
use crate::base::check;
use crate::character::{CharacterDef, CharacterSettings, Model, Move, TickInput};
use crate::collision::{Mover, Placement};
use crate::route::Follower;

pub(super) const DEFAULT_NAME: &str = "hero";

/// A [`TickInput`] at a time. It takes effect in the first tick that starts at or after that.
pub type Input = TickInput<Timing>;

/// When an [`Input`] comes, and any place that it sends its character to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timing {
    pub(super) time: f64,
    /// Its line, if it is from a file.
    pub(super) line: Option<usize>,
    pub(super) errand: Option<Errand>,
}

/// A point for a follower to take a character to, at a speed in m/s.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Errand {
    pub goal: DVec3,
    pub speed: Option<f64>,
}

impl Errand {
    pub fn follower(self) -> Result<Follower> {
        let follower = Follower::new(check::point("go_to", self.goal)?);
        self.speed.into_iter().try_fold(follower, Follower::at_speed)
    }
}

impl Input {
    /// This input, at a time in seconds.
    pub fn new(time: f64, input: TickInput) -> Self {
        Self { commands: input.commands, when: Timing { time, line: None, errand: None } }
    }

    /// Nothing yet, at a time in seconds.
    pub fn at(time: f64) -> Self {
        Self::new(time, TickInput::default())
    }

    /// It finds its own way to a point, until it arrives, gives up or is told to [move](Self::moving).
    /// It walks, unless it has a `speed` in m/s.
    pub fn go_to(mut self, goal: impl Into<DVec3>, speed: impl Into<Option<f64>>) -> Self {
        self.when.errand = Some(Errand { goal: goal.into(), speed: speed.into() });
        self
    }

    pub(super) fn check_with_time(&self, def: &CharacterDef) -> Result<()> {
        check::seconds("time", self.when.time)?;
        self.when.errand.map(Errand::follower).transpose()?;
        self.check(def)
    }
}

/// A character of a [`Scenario`](super::Scenario).
#[derive(Clone, Debug)]
#[must_use]
pub struct Actor {
    pub(super) name: Arc<str>,
    pub(super) def: CharacterDef,
    pub(super) position: DVec3,
    pub(super) facing: f64,
    pub(super) inputs: Vec<Input>,
    /// Seconds at which it comes and goes.
    pub(super) spawn: f64,
    pub(super) despawn: Option<f64>,
    /// Its line, if it is from a file.
    pub(super) line: Option<usize>,
}

impl Actor {
    /// A character that stands at the origin and faces +Z.
    pub fn new(name: impl Into<String>, def: &CharacterDef) -> Self {
        Self {
            name: name.into().into(),
            def: def.clone(),
            position: DVec3::ZERO,
            facing: 0.0,
            inputs: Vec::new(),
            spawn: 0.0,
            despawn: None,
            line: None,
        }
    }

    /// Where it starts, in metres.
    pub fn at(self, position: impl Into<DVec3>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// Its yaw at the start, in radians.
    pub fn facing(self, yaw: f64) -> Self {
        Self { facing: yaw, ..self }
    }

    /// Adds input. Inputs may be added in any order.
    pub fn input(mut self, input: Input) -> Self {
        self.inputs.push(input);
        self
    }

    pub(super) fn check(&self) -> Result<()> {
        check::point("at", self.position)?;
        check::finite("facing", self.facing)?;
        let stay = check::seconds("spawn", self.spawn)?..=check::MAX_SECONDS;
        check::in_range("despawn", self.despawn.unwrap_or(self.spawn), stay)?;
        self.inputs.iter().try_for_each(|input| input.check_with_time(&self.def))
    }
}

pub(super) fn default_actor(moves: &[Move]) -> Actor {
    let def = Model::mannequin().define(&CharacterSettings::default(), moves);
    Actor::new(DEFAULT_NAME, &def.expect("the tests give the mannequin every move"))
}

#[derive(Clone, Debug)]
pub(super) struct ScriptedMover {
    pub mover: Mover,
    /// Each with its time and its line in the file, earliest first.
    pub orders: Vec<(f64, Order, usize)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Order {
    Velocity { linear: DVec3, spin: DVec3 },
    PathRate(f64),
    MoveTo(Placement),
}

impl Order {
    pub fn apply(self, mover: &mut Mover) -> Result<()> {
        match self {
            Self::Velocity { linear, spin } => mover.set_velocity(linear, spin),
            Self::PathRate(rate) => mover.set_path_rate(rate),
            Self::MoveTo(target) => mover.move_to(target),
        }
    }
}

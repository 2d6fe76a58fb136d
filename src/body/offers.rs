//! What a move tells a route finder is worth trying.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::{BodySettings, Name};
use crate::base::check::{MAX_COORDINATE, tame, tame_speed};
use crate::collision::Geometry;

/// Metres: the most that moves add to a jump, upward or onward.
const MAX_GAIN: f64 = 50.0;
/// At one place.
const MAX_ATTEMPTS: usize = 64;

/// Collects the input that a [mode](super::Mode::offer) or an [ability](super::Ability::offer) would have
/// a [`Navigator`](crate::route::Navigator) try at one place. All of it is tried with the real solver,
/// so an offer that leads nowhere costs only time.
pub struct Offers<'a> {
    position: DVec3,
    geometry: &'a dyn Geometry,
    settings: &'a BodySettings,
    /// The move that is being asked.
    pub(crate) asked: Name,
    pub(crate) attempts: Vec<(Name, Attempt)>,
    pub(crate) tricks: Vec<AirTrick>,
    pub(crate) reach_up: f64,
}

/// Input at the top of a jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Trick {
    /// Jump is pressed again.
    Jump,
    /// Crouch is held.
    Crouch,
    /// The move's own button is held.
    Press,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct AirTrick {
    pub trick: Trick,
    pub name: Name,
    /// Metres that it may add, upward and onward.
    pub rise: f64,
    pub reach: f64,
}

impl<'a> Offers<'a> {
    pub(crate) fn new(
        position: DVec3,
        geometry: &'a dyn Geometry,
        settings: &'a BodySettings,
    ) -> Self {
        let (asked, attempts, tricks) = Default::default();
        Self { position, geometry, settings, asked, attempts, tricks, reach_up: 0.0 }
    }

    /// Where the body stands or floats.
    pub fn position(&self) -> DVec3 {
        self.position
    }

    /// The level, to cast against and to find zones in.
    pub fn geometry(&self) -> &'a dyn Geometry {
        self.geometry
    }

    /// The body's settings.
    pub fn settings(&self) -> &'a BodySettings {
        self.settings
    }

    /// Offers a way on from here, which ends when the body next stands or swims. The first 64 count.
    pub fn attempt(&mut self, attempt: Attempt) {
        if self.attempts.len() < MAX_ATTEMPTS {
            self.attempts.push((self.asked, attempt));
        }
    }

    /// Says that the move gets onto a ledge which is up to so many metres above its feet, by itself.
    pub fn reach_up(&mut self, metres: f64) {
        self.reach_up = self.reach_up.max(tame(metres, MAX_GAIN));
    }

    /// Offers a trick that may take a jump higher and further, by so many metres.
    pub fn in_air(&mut self, trick: Trick, rise: f64, reach: f64) {
        let [rise, reach] = [rise, reach].map(|metres| tame(metres, MAX_GAIN).max(0.0));
        self.tricks.push(AirTrick { trick, name: self.asked, rise, reach });
    }
}

/// Input that starts from rest, and heads for a point. A number that is NaN counts as 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Attempt {
    pub(crate) toward: DVec3,
    pub(crate) jumps: bool,
    pub(crate) aim: Option<DVec3>,
    pub(crate) wish: Option<DVec3>,
    pub(crate) turn_off: Option<(f64, DVec2)>,
}

impl Attempt {
    /// It walks, and steers in the air, toward a point.
    pub fn toward(point: impl Into<DVec3>) -> Self {
        let toward = point.into().map(|metres| tame(metres, MAX_COORDINATE));
        Self { toward, jumps: false, aim: None, wish: None, turn_off: None }
    }

    /// It jumps at the start.
    pub fn jumping(self) -> Self {
        Self { jumps: true, ..self }
    }

    /// It presses the move's [button](super::Button) at the start, and holds it until it gets no further.
    pub fn pressing(self, aim: impl Into<DVec3>) -> Self {
        Self { aim: Some(aim.into().map(|metres| tame(metres, MAX_COORDINATE))), ..self }
    }

    /// While the mode has the body, it wishes for this velocity in m/s, whose Y is the wished vertical.
    pub fn wishing(self, velocity: impl Into<DVec3>) -> Self {
        Self { wish: Some(velocity.into().map(tame_speed)), ..self }
    }

    /// Once the mode has taken its feet past a height, it wishes for this X and Z velocity instead.
    pub fn turning_off(self, height: f64, velocity: impl Into<DVec2>) -> Self {
        Self { turn_off: Some((height, velocity.into().map(tame_speed))), ..self }
    }
}

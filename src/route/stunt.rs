//! A drop, a jump, a climb: input that leaves the ground, and reacts to the body until it rests again.
//!
//! The same steering proves a stunt on a bare body and drives a character through it.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::agent::SWIM;
use crate::body::{AirTrick, Attempt, Body, BodyInput, Name, Stance, Trick};
use crate::collision::{CachedLevel, CollisionFilter, Geometry, SolidCache, SolidFilter};

/// Seconds: in which a body must come to rest, of a whole stunt, and in which it must go somewhere.
const SETTLING: f64 = 10.0;
const LONGEST: f64 = 120.0;
const PATIENCE: f64 = 0.35;
/// The share of its width that counts as going somewhere.
const HEADWAY: f64 = 0.05;
/// Likewise: twice what it may skid by, once it has landed.
const SKID: f64 = 0.15;
/// Metres that a body falls before it has left the world.
pub(super) const ABYSS: f64 = 200.0;
/// The share of its time in the air in which a jumper means to get over its target.
const EARLY: f64 = 0.75;
/// Of the way that is left, the most that is gone in a second.
const GAIN: f64 = 15.0;
/// In core widths: how far a body goes in a rehearsal before solids are gathered again, and from how much further.
const STAGE: f64 = 2.0;
const AROUND_STAGE: f64 = 2.5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Stunt {
    /// The move that offered it, or else `jump` or `drop`.
    pub name: Name,
    /// What it turned out to be, such as a mantle.
    pub label: Name,
    pub start: DVec3,
    pub stance: Stance,
    pub attempt: Attempt,
    /// In m/s.
    pub speed: f64,
    /// Metres that it runs before it jumps.
    pub run_up: f64,
    pub tricks: Vec<AirTrick>,
    pub drops_through: bool,
    /// Any lower, it has missed.
    pub lowest: f64,
}

/// How far a body is with a stunt.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Progress {
    seconds: f64,
    /// The mode that it began in, until it leaves that.
    first_mode: Option<Name>,
    has_jumped: bool,
    tricks_done: usize,
    has_turned_off: bool,
    is_holding: bool,
    /// Where it last got to, and the seconds since.
    mark: DVec3,
    since_mark: f64,
    /// Once it has come down: the seconds since, and its last upward speed.
    since_landing: f64,
    rise: Option<f64>,
    /// The last of its modes and abilities that it has used.
    pub used: Option<Name>,
}

/// Input for one tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Controls {
    pub wish: DVec2,
    pub vertical: f64,
    pub stance: Stance,
    pub jump: bool,
    pub drop: bool,
    pub end_mode: bool,
    pub press: Option<(Name, DVec3)>,
    pub release: Option<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Outcome {
    /// It stands or swims again.
    Landed,
    Stalled,
    Missed,
}

/// How a stunt ended, on a bare body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trial {
    pub outcome: Outcome,
    pub end: DVec3,
    pub is_wet: bool,
    pub used: Option<Name>,
}

/// The velocity that takes a body along a `way` and stops it there.
pub(super) fn approach(way: DVec2, speed: f64, acceleration: f64, dt: f64) -> DVec2 {
    let (direction, distance) = way.normalize_and_length();
    if distance == 0.0 {
        return DVec2::ZERO;
    }
    direction * speed.min((acceleration * distance).sqrt()).min(distance * GAIN.min(1.0 / dt))
}

/// Where a body's bare core is: limbs may keep the body itself off that.
pub(super) fn lead(body: &Body) -> DVec3 {
    body.motor.lead_place().position
}

pub(super) fn is_at_rest(body: &Body) -> bool {
    let mode = body.mode();
    mode == Name::WALK || mode == SWIM
}

impl Stunt {
    pub fn new(name: Name, start: DVec3, stance: Stance, attempt: Attempt, speed: f64) -> Self {
        let (tricks, lowest) = (Vec::new(), start.y - ABYSS);
        Self {
            name,
            label: name,
            start,
            stance,
            attempt,
            speed,
            run_up: 0.0,
            tricks,
            drops_through: false,
            lowest,
        }
    }

    /// The buttons that it may be holding.
    pub fn buttons(&self) -> impl Iterator<Item = Name> {
        let tricks = self.tricks.iter().filter(|it| it.trick == Trick::Press).map(|it| it.name);
        self.attempt.aim.map(|_| self.name).into_iter().chain(tricks)
    }

    pub fn steer(
        &self,
        progress: &mut Progress,
        body: &Body,
        dt: f64,
    ) -> Result<Controls, Outcome> {
        let (position, mode) = (lead(body), body.mode());
        let mut controls = Controls { stance: self.stance, ..Controls::default() };
        if progress.seconds == 0.0 {
            (progress.first_mode, progress.mark) = (Some(mode), position);
            controls.press = self.attempt.aim.map(|aim| (self.name, aim));
            progress.is_holding = controls.press.is_some();
            controls.drop = self.drops_through;
        }
        progress.first_mode.take_if(|first| *first != mode);
        if progress.first_mode.is_none() && is_at_rest(body) {
            // It has not landed until it could keep to a small perch.
            let sure_speed =
                (body.settings().acceleration * SKID * body.settings().stand.width).sqrt();
            // Nor has a plunge ended, until it has come up again.
            let (rise, last_rise) = (body.velocity().y, progress.rise.replace(body.velocity().y));
            let has_surfaced = rise >= 0.0
                && last_rise.is_some_and(|last| rise <= last)
                && rise < sure_speed / 2.0;
            let has_stopped = body.velocity().xz().length() <= sure_speed;
            if mode == SWIM && has_surfaced
                || mode != SWIM && has_stopped
                || progress.since_landing > SETTLING
            {
                return Err(Outcome::Landed);
            }
            progress.since_landing += dt;
            return Ok(controls);
        }
        if position.y < self.lowest {
            return Err(Outcome::Missed);
        }
        if progress.is_stalled(position, body, dt) {
            if !std::mem::take(&mut progress.is_holding) {
                return Err(Outcome::Stalled);
            }
            (controls.release, progress.since_mark) = (Some(self.name), 0.0);
        }
        if mode != Name::FALL && !is_at_rest(body) {
            progress.used = Some(mode);
        }

        match self.attempt.wish {
            Some(wish) if mode == self.name => {
                self.steer_mode(wish, progress, position, &mut controls)
            }
            _ if self.attempt.jumps => self.steer_jump(progress, body, dt, &mut controls),
            wish => {
                let way = (self.attempt.toward - position).xz();
                controls.wish = approach(way, self.speed, acceleration(body), dt);
                controls.vertical = wish.map_or(0.0, |wish| wish.y);
            }
        }
        Ok(controls)
    }

    fn steer_mode(&self, wish: DVec3, progress: &mut Progress, at: DVec3, controls: &mut Controls) {
        (controls.wish, controls.vertical) = (wish.xz(), wish.y);
        // Only a crawlway made it low, and a climber who is low lets go.
        controls.stance = Stance::Stand;
        if let Some((height, wish)) = self.attempt.turn_off {
            progress.has_turned_off |= (at.y - height) * (height - self.start.y) >= 0.0;
            if progress.has_turned_off {
                (controls.wish, controls.vertical) = (wish, 0.0);
            }
        }
    }

    fn steer_jump(&self, progress: &mut Progress, body: &Body, dt: f64, controls: &mut Controls) {
        let (position, velocity, target) = (lead(body), body.velocity(), self.attempt.toward);
        let (way, heading) =
            ((target - position).xz(), (target - self.start).xz().normalize_or_zero());
        // One that hangs from a ledge pulls up.
        controls.vertical = 1.0;
        controls.wish = way.normalize_or_zero() * self.speed;
        if !progress.has_jumped {
            let gone = (position + velocity * (2.0 * dt) - self.start).xz().dot(heading);
            progress.has_jumped =
                self.run_up == 0.0 || gone >= self.run_up || body.mode() == Name::FALL;
            controls.jump = progress.has_jumped;
            return;
        }

        if let Some(next) = self.tricks.get(progress.tricks_done) {
            if body.mode() == Name::FALL && velocity.y <= 0.0 {
                progress.tricks_done += 1;
                progress.used = Some(next.name);
                controls.jump = next.trick == Trick::Jump;
                controls.press = (next.trick == Trick::Press).then_some((next.name, target));
            }
        } else {
            let gravity = body.motor.gravity();
            let squared = velocity.y * velocity.y + 2.0 * gravity * (position.y - target.y);
            let seconds = (velocity.y + squared.sqrt()) / gravity;
            // One that will fall short presses on, for a ledge to catch hold of.
            if body.mode() == Name::FALL && seconds > 0.0 {
                controls.wish = (way / (EARLY * seconds).max(dt)).clamp_length_max(self.speed);
            }
        }
        if self.tricks.iter().take(progress.tricks_done).any(|it| it.trick == Trick::Crouch) {
            controls.stance = Stance::Crouch;
        }
    }

    /// Takes a bare body through it.
    pub fn rehearse(
        &self,
        body: &mut Body,
        geometry: &dyn Geometry,
        filter: CollisionFilter,
        dt: f64,
    ) -> (Outcome, Progress) {
        let (mut progress, mut cache) = (Progress::default(), SolidCache::default());
        let width = body.settings().stand.width;
        loop {
            // One look at the level serves for many steps.
            let range = body.core().grown(STAGE * width);
            let region = range.grown(AROUND_STAGE * width);
            let near = CachedLevel::gather(geometry, SolidFilter::ALL, &region, &mut cache);
            loop {
                let controls = match self.steer(&mut progress, body, dt) {
                    Ok(controls) => controls,
                    Err(outcome) => return (outcome, progress),
                };
                if controls.drive(body, &near, filter, dt).is_err() {
                    return (Outcome::Stalled, progress);
                }
                if !range.holds(&body.core()) {
                    break;
                }
            }
        }
    }
}

impl Progress {
    fn is_stalled(&mut self, position: DVec3, body: &Body, dt: f64) -> bool {
        self.seconds += dt;
        self.since_mark += dt;
        let settings = body.settings();
        if position.distance(self.mark) > HEADWAY * settings.stand.width {
            (self.mark, self.since_mark) = (position, 0.0);
        }
        self.seconds > LONGEST
            || self.since_mark > PATIENCE * (settings.stand.height / 1.8).max(1.0) + dt
    }
}

impl Controls {
    pub fn drive(
        &self,
        body: &mut Body,
        geometry: &dyn Geometry,
        filter: CollisionFilter,
        dt: f64,
    ) -> crate::Result<()> {
        self.press.map_or(Ok(()), |(name, aim)| body.press(name.as_str(), aim))?;
        self.release.map_or(Ok(()), |name| body.release(name.as_str()))?;
        let Self { wish: velocity, vertical, stance, jump, drop, .. } = *self;
        let input =
            BodyInput { velocity, vertical, stance, jump, drop, filter, ..BodyInput::default() };
        body.step(geometry, &input, dt).map(|_| ())
    }
}

fn acceleration(body: &Body) -> f64 {
    let settings = body.settings();
    if body.is_grounded() { settings.acceleration } else { settings.air_acceleration }
}

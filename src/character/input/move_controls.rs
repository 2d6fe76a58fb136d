//! What a game can tell a character beyond walking: stances, its velocity, its moves and its time.

use glam::DVec3;

use crate::body::{BodyEvent, Name, Stance};
use crate::character::{Character, Event};
use crate::{Result, check};

impl Character {
    /// Wishes for a stance, in place of any crouch or hang, until another is wished for. It is
    /// entered where there is room; one that the character lacks is always blocked.
    pub fn set_stance(&mut self, stance: Stance) {
        self.input.crouch = stance == Stance::Crouch;
        self.input.hang = stance == Stance::Hang;
        let is_other = !matches!(stance, Stance::Stand | Stance::Crouch | Stance::Hang);
        self.input.other_stance = is_other.then_some(stance);
    }

    /// Turns flight on or off. It then has no gravity, and follows its wished vertical speed too.
    pub fn set_flying(&mut self, flies: bool) {
        self.input.fly = flies;
    }

    /// Sets the upward speed to go at while it flies, swims or climbs, in m/s.
    ///
    /// # Errors
    /// If it is NaN or out of range.
    pub fn set_wished_vertical(&mut self, speed: f64) -> Result<()> {
        check::velocity("vertical", &[speed]).map(|()| self.input.vertical = speed)
    }

    /// Drops through the one-way floor that it stands on, or off a ladder.
    pub fn drop_through(&mut self) {
        self.input.drop = true;
    }

    /// Presses [dash](crate::moves::Dash). If it lacks that move, it is refused with an event.
    pub fn dash(&mut self) {
        if self.press("dash", DVec3::ZERO).and_then(|()| self.release("dash")).is_err() {
            self.events.push(Event::Body(BodyEvent::MoveRefused(Name::new("dash"))));
        }
    }

    /// See [`Body::press`](crate::body::Body::press).
    ///
    /// # Errors
    /// If it has no such move, or the aim is NaN or out of range.
    pub fn press(&mut self, name: &str, aim: impl Into<DVec3>) -> Result<()> {
        self.body.press(name, aim)
    }

    /// See [`Body::release`](crate::body::Body::release).
    ///
    /// # Errors
    /// If it has no such move.
    pub fn release(&mut self, name: &str) -> Result<()> {
        self.body.release(name)
    }

    /// See [`Body::set_velocity`](crate::body::Body::set_velocity).
    ///
    /// # Errors
    /// If the velocity is NaN or out of range.
    pub fn set_velocity(&mut self, velocity: impl Into<DVec3>) -> Result<()> {
        self.body.set_velocity(velocity)
    }

    /// See [`Body::set_vertical_speed`](crate::body::Body::set_vertical_speed).
    ///
    /// # Errors
    /// If the speed is NaN or out of range.
    pub fn set_vertical_speed(&mut self, speed: f64) -> Result<()> {
        self.body.set_vertical_speed(speed)
    }

    /// See [`Body::add_impulse`](crate::body::Body::add_impulse).
    ///
    /// # Errors
    /// If the impulse is NaN or out of range.
    pub fn add_impulse(&mut self, impulse: impl Into<DVec3>) -> Result<()> {
        self.body.add_impulse(impulse)
    }

    /// See [`Body::move_by`](crate::body::Body::move_by).
    ///
    /// # Errors
    /// If the offset is NaN or out of range.
    pub fn move_by(&mut self, offset: impl Into<DVec3>) -> Result<()> {
        self.body.move_by(offset)
    }

    /// See [`Body::set_gravity_scale`](crate::body::Body::set_gravity_scale).
    ///
    /// # Errors
    /// If the scale is not from 0 to 1,000.
    pub fn set_gravity_scale(&mut self, scale: f64) -> Result<()> {
        self.body.set_gravity_scale(scale)
    }

    /// Moves the target of the [warp](crate::character::Warp) that is under way, if one is.
    ///
    /// # Errors
    /// If the point is NaN or out of range.
    pub fn set_warp_target(&mut self, target: impl Into<DVec3>) -> Result<()> {
        check::point("to", target.into()).map(|target| self.animator.set_warp_target(target))
    }

    /// Sets how fast time runs for its animation and its body, from the next tick; 0 stops it.
    /// Movers still carry and push it.
    ///
    /// # Errors
    /// If the scale is not from 0 to 1,000.
    pub fn set_time_scale(&mut self, scale: f64) -> Result<()> {
        check::in_range("time_scale", scale, 0.0..=1e3).map(|scale| self.input.time_scale = scale)
    }

    /// How fast time runs for it. It starts at 1.
    pub fn time_scale(&self) -> f64 {
        self.input.time_scale
    }

    /// Stops its time for so many of the world's seconds, from the next tick, as a hit does.
    ///
    /// # Errors
    /// If that is NaN or out of range.
    pub fn hit_stop(&mut self, seconds: f64) -> Result<()> {
        self.input.hit_stop = self.input.hit_stop.max(check::seconds("hit_stop", seconds)?);
        Ok(())
    }
}

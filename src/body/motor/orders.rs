//! What a game orders beside the steering: a velocity, an impulse, a move, flight, a drop.

use std::f64::consts::SQRT_2;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::velocity::Velocity;
use crate::body::{BodyEvent, BodyEvents, BodyInput, Motor, Name};
use crate::collision::{Layers, SKIN, Scene, SolidFilter};

/// In m/s: an impulse that is slower than this is over.
const SPENT: f64 = 0.005;
/// Metres that take a core into the one-way floor that it stands on.
const DROP: f64 = 4.0 * SKIN;

impl Motor {
    /// Relative to its base.
    pub fn set_velocity(&mut self, velocity: DVec3) {
        self.velocity = Velocity { input: velocity.xz(), ..Velocity::default() };
        self.set_vertical_speed(velocity.y);
    }

    pub fn set_vertical_speed(&mut self, speed: f64) {
        if self.grip.is_none() && (speed > 0.0 || !self.is_grounded()) {
            self.take_off(speed);
        }
    }

    /// How far its velocity takes it along X and Z.
    #[inline]
    pub fn travel_in(&self, dt: f64) -> DVec2 {
        let Velocity { input, external, impulse, .. } = self.velocity;
        if impulse == DVec2::ZERO {
            return (input + external) * dt;
        }
        // The exact sum, so that it goes as far at every tick rate.
        let time = self.settings.impulse_time;
        (input + external) * dt - impulse * (time * libm::expm1(-dt / time))
    }

    #[inline]
    pub(super) fn fade_impulse(&mut self, dt: f64) {
        if self.velocity.impulse != DVec2::ZERO {
            let left = self.velocity.impulse * libm::exp(-dt / self.settings.impulse_time);
            self.velocity.impulse = if left.length() < SPENT { DVec2::ZERO } else { left };
        }
    }

    #[inline]
    pub fn solid_filter(&self, layers: Layers, wishes_to_drop: bool) -> SolidFilter {
        let is_dropping = self.drops_to.is_some() || wishes_to_drop && self.is_grounded();
        SolidFilter { layers, is_dropping }
    }

    #[inline]
    pub fn take_orders(&mut self, scene: &Scene, input: &BodyInput, events: &mut BodyEvents) {
        if std::mem::replace(&mut self.is_flying, input.fly) != input.fly {
            let event = if input.fly { BodyEvent::ModeEntered } else { BodyEvent::ModeLeft };
            events.push(event(Name::FLY));
        }
        if self.ordered_move != DVec3::ZERO {
            self.make_ordered_move(scene);
        }
        if input.drop && self.is_grounded() {
            self.drop_through(scene);
        }
    }

    fn make_ordered_move(&mut self, scene: &Scene) {
        let (offset, sweeper) = (std::mem::take(&mut self.ordered_move), self.sweeper(scene));
        if offset.y > 0.0 {
            self.place.ground = None;
            sweeper.rise_or_fall(&mut self.place.position, offset.y);
        }
        sweeper.walk(&mut self.place, offset.xz());
        if offset.y < 0.0 && !self.is_grounded() {
            sweeper.rise_or_fall(&mut self.place.position, offset.y);
        }
        self.drop_lead();
    }

    /// The scene has no one-way floors in this step.
    fn drop_through(&mut self, scene: &Scene) {
        let mut position = self.place.position;
        if self.sweeper(scene).shift(&mut position, DVec3::NEG_Y * DROP).is_none() {
            // On a slope, the whole of its underside must be through.
            let depth = SQRT_2 * self.core.width * self.place.gradient().length();
            self.drops_to = Some(position.y - depth);
            self.place.position = position;
            self.place.ground = None;
            self.drop_lead();
        }
    }
}

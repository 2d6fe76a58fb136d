//! What gives a body its velocity beside the steering: the game's orders, and what it stands on.

use std::f64::consts::SQRT_2;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Base, Velocity};
use crate::base::check::{MAX_SPEED, tame_speed};
use crate::body::{BodyEvent, BodyEvents, BodyInput, Motor, Name};
use crate::collision::{Except, Geometry, Layers, SKIN, Scene, Solid, SolidFilter, Traction};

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
    pub fn take_orders(
        &mut self,
        scene: &Scene,
        input: &BodyInput,
        dt: f64,
        events: &mut BodyEvents,
    ) {
        if std::mem::replace(&mut self.is_flying, input.fly) != input.fly {
            let event = if input.fly { BodyEvent::ModeEntered } else { BodyEvent::ModeLeft };
            events.push(event(Name::FLY));
        }
        if self.ordered_move != DVec3::ZERO {
            self.make_ordered_move(scene);
        }
        if input.drop && self.is_grounded() {
            self.drop_through(scene, dt);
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
    fn drop_through(&mut self, scene: &Scene, dt: f64) {
        let mut position = self.place.position;
        if self.sweeper(scene).shift(&mut position, DVec3::NEG_Y * DROP).is_none() {
            // On a slope, the whole of its underside must be through.
            let depth = SQRT_2 * self.core.width * self.place.gradient().length();
            // A floor that sinks moves first in each tick, so the body must have gained that much on it.
            let sinking = (-self.base_velocity().y).max(0.0);
            let seconds = 2.0 * (dt + (sinking * dt / self.gravity().max(1e-9)).sqrt());
            self.drops_to = Some(position.y - depth - sinking * seconds);
            self.place.position = position;
            self.place.ground = None;
            self.drop_lead();
        }
    }

    /// Goes just into the one-way floor that is under it, which then stops it no more.
    pub fn sink_through(&mut self, scene: &Scene) -> bool {
        let (core, drop) = (self.core(), DVec3::NEG_Y * DROP);
        let is_one_way = scene.sweep(&core, drop).is_some()
            && Except(scene, &Solid::is_one_way).sweep(&core, drop).is_none();
        if is_one_way {
            self.place.position += drop;
            self.place.ground = None;
        }
        is_one_way
    }
}

impl Motor {
    pub fn base_velocity(&self) -> DVec3 {
        self.base.map_or(DVec3::ZERO, |base| base.velocity)
    }

    /// Takes this tick's velocity of its base.
    pub fn sample_base(&mut self, scene: &Scene, dt: f64) -> Traction {
        let traction = self.traction(scene);
        self.base = self.find_base(scene, traction, dt).or(self.base);
        traction
    }

    #[inline]
    fn traction(&self, scene: &Scene) -> Traction {
        let Some(ground) = self.place.ground else { return Traction::default() };
        let traction = scene.traction(ground.owner, ground.surface);
        Traction { conveyor: traction.conveyor.with_y(0.0).map(tame_speed), ..traction }
    }

    /// Keeps its velocity through the world as it leaves one base or meets another. That comes
    /// last in a step, since a mover that it leaves has carried it through all of that.
    pub fn change_base(&mut self, scene: &Scene, dt: f64) {
        let new = self.find_base(scene, self.traction(scene), dt);
        match (std::mem::replace(&mut self.base, new), new) {
            (Some(old), None) => {
                self.velocity.external += old.velocity.xz();
                self.velocity.vertical += old.velocity.y;
            }
            (Some(old), Some(new)) if old.owner != new.owner => {
                self.velocity.input += (old.velocity - new.velocity).xz();
            }
            (None, Some(new)) => self.velocity.input -= new.velocity.xz(),
            _ => {}
        }
    }

    fn find_base(&self, scene: &Scene, traction: Traction, dt: f64) -> Option<Base> {
        let owner = self.support()?;
        // A tick of no time shows no velocity.
        if dt == 0.0 && self.base.is_some_and(|base| base.owner == owner) {
            return self.base;
        }
        // A mover that is sent somewhere within a tiny tick has a speed without bound.
        let velocity = scene.velocity_at(owner, self.position()).clamp_length_max(MAX_SPEED);
        Some(Base { owner, velocity: velocity + traction.conveyor })
    }
}

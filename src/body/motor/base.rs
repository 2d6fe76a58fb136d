//! The velocity that a body takes from what it stands on or hangs from.

use glam::{DVec3, Vec3Swizzles};

use super::velocity::Base;
use crate::base::check::{MAX_SPEED, tame_speed};
use crate::body::Motor;
use crate::collision::{Geometry, Scene, Traction};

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

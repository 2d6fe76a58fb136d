//! A body, and what a game can ask of it between steps.

use glam::{DVec3, Vec3Swizzles};

use super::abilities::ability::Memory;
use super::limbs::memory::Limbs;
use super::{BodySettings, Contact, ModeId, Motor, Stance, abilities, modes};
use crate::collision::{Aabb, Geometry};
use crate::{Result, check};

/// A kinematic box that walks, jumps and ducks. Its position is the middle of its underside.
///
/// A clone is a snapshot of it. `Deserialize` refuses a state that no step could have left.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    pub(crate) motor: Motor,
    pub(super) limbs: Limbs,
    /// For each of [`abilities::ALL`].
    pub(super) memories: [Memory; abilities::COUNT],
}

impl Body {
    /// A standing body at rest. If it overlaps something there, its first step frees it.
    ///
    /// # Errors
    /// If a setting or the position is NaN or out of range.
    pub fn new(settings: BodySettings, position: impl Into<DVec3>) -> Result<Self> {
        settings.check()?;
        Self::at_rest(settings, position.into(), Stance::Stand)
    }

    fn at_rest(settings: BodySettings, position: DVec3, stance: Stance) -> Result<Self> {
        let motor = Motor::new(settings, check::point("position", position)?, stance);
        Ok(Self { motor, limbs: Limbs::default(), memories: Default::default() })
    }

    /// Its settings.
    #[inline]
    pub fn settings(&self) -> &BodySettings {
        self.motor.settings()
    }

    /// Replaces its settings. A smaller core takes effect at once. A larger one does in the first step
    /// that has room for it, and until then the stance is reported as blocked.
    ///
    /// # Errors
    /// If one is NaN or out of range.
    pub fn set_settings(&mut self, settings: BodySettings) -> Result<()> {
        settings.check()?;
        self.motor.set_settings(settings);
        Ok(())
    }

    /// Puts it somewhere else, at rest and in the same stance.
    ///
    /// # Errors
    /// If the position is NaN or out of range.
    pub fn teleport(&mut self, position: impl Into<DVec3>) -> Result<()> {
        *self = Self::at_rest(*self.settings(), position.into(), self.stance())?;
        Ok(())
    }

    /// Replaces its velocity, in m/s, as a jump pad or a blow does. If that is upward it leaves the
    /// ground, and keeps the X and Z speed until it lands. If it hangs, it lets go.
    ///
    /// # Errors
    /// If the velocity is NaN or out of range.
    pub fn launch(&mut self, velocity: impl Into<DVec3>) -> Result<()> {
        let velocity = velocity.into();
        check::velocity("velocity", &velocity.to_array())?;
        if self.is_grounded() && velocity.y <= 0.0 {
            self.motor.velocity.input = velocity.xz() - self.motor.base_velocity().xz();
        } else {
            self.motor.launch(velocity);
            self.memories = Default::default();
        }
        Ok(())
    }

    /// The middle of its underside, which rests [`SKIN`](crate::collision::SKIN) above a floor.
    #[inline]
    pub fn position(&self) -> DVec3 {
        self.motor.position()
    }

    /// In m/s, clipped by walls, and with that of a mover that carries it. Steps, slopes and
    /// pushes add nothing to it.
    pub fn velocity(&self) -> DVec3 {
        self.motor.velocity.total() + self.motor.base_velocity()
    }

    /// The stance in force.
    #[inline]
    pub fn stance(&self) -> Stance {
        self.motor.stance()
    }

    pub(crate) fn mode(&self) -> ModeId {
        modes::active(&self.motor).id()
    }

    /// The space that its core takes.
    #[inline]
    pub fn core(&self) -> Aabb {
        self.motor.core()
    }

    /// Whether it stands on something.
    #[inline]
    pub fn is_grounded(&self) -> bool {
        self.motor.is_grounded()
    }

    /// What it stands on.
    #[inline]
    pub fn ground(&self) -> Option<Contact> {
        self.motor.ground()
    }

    /// What it hangs from.
    pub fn grip(&self) -> Option<Contact> {
        self.motor.grip()
    }

    /// The wall that stopped or turned its travel in the last step.
    pub fn wall(&self) -> Option<Contact> {
        self.motor.wall
    }

    /// The ceiling that stopped its rise in the last step.
    pub fn ceiling(&self) -> Option<Contact> {
        self.motor.ceiling
    }

    /// Whether it is between walls that leave its limbs no room.
    pub fn is_squeezed(&self) -> bool {
        self.limbs.squeezed
    }

    /// Whether it is inside something solid, with no way out.
    pub fn is_stuck(&self) -> bool {
        self.motor.is_stuck()
    }

    /// Whether there is room here for a stance.
    pub fn fits(&self, geometry: &(impl Geometry + ?Sized), stance: Stance) -> bool {
        self.motor.room_for(&geometry, stance).is_some()
    }

    /// Metres from its position up to the ceiling over its core, or `limit` if that is less.
    pub fn headroom(&self, geometry: &(impl Geometry + ?Sized), limit: f64) -> f64 {
        let height = self.motor.height();
        let above = DVec3::Y * (limit.min(check::MAX_COORDINATE) - height);
        match (above.y > 0.0).then(|| geometry.sweep(&self.core(), above)).flatten() {
            Some(hit) => height + above.y * hit.fraction,
            None => limit,
        }
    }
}

//! A body, and what a game can read of it between steps.

use glam::DVec3;

use super::abilities::jump::Jump;
use super::added::AddedMoves;
use super::limbs::memory::Limbs;
use super::{BodySettings, Contact, Memory, ModePose, Motor, Name, Stance, modes};
use crate::Result;
use crate::base::check;
use crate::base::shared::clone_in_place;
use crate::collision::{Aabb, Geometry};

/// A kinematic box that walks, jumps and ducks. Its position is the middle of its underside.
///
/// A clone is a snapshot of it. `Deserialize` refuses a state that no step could have left; give the
/// body its [moves](Self::set_moves) again after that.
#[derive(Debug, PartialEq)]
pub struct Body {
    pub(crate) motor: Motor,
    pub(crate) limbs: Limbs,
    pub(crate) jump: Jump,
    pub(crate) added: Option<Box<AddedMoves>>,
}

clone_in_place!(Body: motor, limbs, jump, added);

/// Room for a copy of a body's moves, so that a trial step allocates nothing.
pub(crate) type SpareMoves = AddedMoves;

impl Body {
    /// A standing body at rest. If it overlaps something there, its first step frees it.
    ///
    /// # Errors
    /// If a setting or the position is NaN or out of range.
    pub fn new(settings: BodySettings, position: impl Into<DVec3>) -> Result<Self> {
        settings.check()?;
        let motor = Motor::new(settings, check::point("position", position.into())?, Stance::Stand);
        Ok(Self { motor, limbs: Limbs::default(), jump: Jump::default(), added: None })
    }

    /// Undoes `change` if it returns false.
    #[inline]
    pub(crate) fn try_out(
        &mut self,
        spare: &mut SpareMoves,
        change: impl FnOnce(&mut Self) -> bool,
    ) -> bool {
        let before = (self.motor.clone(), self.limbs.clone(), self.jump);
        self.added.iter().for_each(|added| spare.clone_from(added));
        let is_kept = change(self);
        if !is_kept {
            (self.motor, self.limbs, self.jump) = before;
            self.added.iter_mut().for_each(|added| std::mem::swap(&mut **added, spare));
        }
        is_kept
    }

    /// Its settings.
    #[inline]
    pub fn settings(&self) -> &BodySettings {
        self.motor.settings()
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

    /// The name of the mode that it is in.
    pub fn mode(&self) -> Name {
        let added = self.added.as_ref().and_then(|added| added.running.active);
        added.unwrap_or(*modes::basic(&self.motor).0)
    }

    /// Whether limbs keep it off walls in the mode that it is in.
    pub(super) fn has_limb_push(&self) -> bool {
        let added = self.added.as_ref().and_then(|added| added.running.mode());
        let mode = added.map_or(modes::basic(&self.motor).1, |(_, mode)| mode);
        mode.has_limb_push(self.settings())
    }

    /// What its mode or ability of that name remembers.
    pub fn memory(&self, name: &str) -> Option<&Memory> {
        let running = &self.added.as_ref()?.running;
        running.moves.names().position(|other| *other == name).map(|at| &running.states[at].memory)
    }

    /// What gravity is multiplied by.
    pub fn gravity_scale(&self) -> f64 {
        self.motor.gravity_scale
    }

    /// How its mode would have a character look.
    #[inline]
    pub(crate) fn mode_pose(&self) -> Option<&ModePose> {
        self.added.as_ref()?.pose.as_ref()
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

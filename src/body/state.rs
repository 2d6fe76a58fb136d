//! A body, and what a game can read of it between steps.

use glam::{DVec3, Vec3Swizzles};

use super::added::{AddedMoves, MoveState};
use super::context::memory::Jump;
use super::limbs::outline::{Limbs, Outline};
use super::limbs::push::shortfall;
use super::sleep::Sleep;
use super::{BodySettings, Button, Contact, Memory, ModePose, Motor, Moves, Name, Stance, modes};
use crate::Result;
use crate::base::check::{self, MAX_COORDINATE, MAX_SPEED};
use crate::base::shared::clone_in_place;
use crate::collision::{Aabb, Geometry, KeptSolids, Scene};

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
    pub(crate) solids: KeptSolids,
    pub(crate) sleep: Sleep,
}

clone_in_place!(Body: motor, limbs, jump, added, solids, sleep);

/// Room for a copy of a body's moves, so that a trial step allocates nothing.
pub(crate) type SpareMoves = AddedMoves;

pub(crate) struct BeforeStep {
    motor: Motor,
    limbs: Limbs,
    jump: Jump,
}

impl Body {
    /// A standing body at rest. If it overlaps something there, its first step frees it.
    ///
    /// # Errors
    /// If a setting or the position is NaN or out of range.
    pub fn new(settings: BodySettings, position: impl Into<DVec3>) -> Result<Self> {
        settings.check()?;
        let motor = Motor::new(settings, check::point("position", position.into())?, Stance::Stand);
        let (limbs, jump, added, solids, sleep) = Default::default();
        Ok(Self { motor, limbs, jump, added, solids, sleep })
    }

    /// What a step can change of it, with its moves in `spare`.
    #[inline]
    pub(crate) fn before_step(&self, spare: &mut SpareMoves) -> BeforeStep {
        if let Some(added) = &self.added {
            spare.clone_from(added);
        }
        BeforeStep { motor: self.motor.clone(), limbs: self.limbs.clone(), jump: self.jump }
    }

    pub(crate) fn undo_step(&mut self, before: &BeforeStep, spare: &SpareMoves) {
        self.motor.clone_from(&before.motor);
        self.limbs.clone_from(&before.limbs);
        self.jump = before.jump;
        if let Some(added) = &mut self.added {
            (**added).clone_from(spare);
        }
    }

    pub(crate) fn is_as(&self, before: &BeforeStep, spare: &SpareMoves) -> bool {
        (&self.motor, &self.limbs, self.jump) == (&before.motor, &before.limbs, before.jump)
            && self.added.as_deref().is_none_or(|added| added == spare)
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
    pub(crate) fn has_limb_push(&self) -> bool {
        let added = self.added.as_ref().and_then(|added| added.running.mode());
        let mode = added.map_or(modes::basic(&self.motor).1, |(_, mode)| mode);
        mode.has_limb_push(self.settings())
    }

    /// What its mode or ability of that name remembers.
    pub fn memory(&self, name: &str) -> Option<&Memory> {
        self.move_state(name).map(|state| &state.memory)
    }

    /// Whether it has a mode or an ability of that name, which is not [turned off](Self::set_move_enabled).
    pub fn is_move_enabled(&self, name: &str) -> bool {
        self.move_state(name).is_some_and(|state| !state.is_off)
    }

    fn move_state(&self, name: &str) -> Option<&MoveState> {
        let running = &self.added.as_ref()?.running;
        running.moves.names().position(|other| *other == name).map(|at| &running.states[at])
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

    /// Metres by which the walls around it leave limbs of this outline too little room, wherever
    /// limb push would put it.
    pub(crate) fn shortfall(&self, scenery: &Scene, limbs: &Outline) -> f64 {
        shortfall(scenery, &self.motor, limbs)
    }

    /// Metres from its position up to the ceiling over its core, or `limit` if that is less.
    pub(crate) fn headroom(&self, geometry: &(impl Geometry + ?Sized), limit: f64) -> f64 {
        let height = self.motor.height();
        let above = DVec3::Y * (limit.min(check::MAX_COORDINATE) - height);
        match (above.y > 0.0).then(|| geometry.sweep(&self.core(), above)).flatten() {
            Some(hit) => height + above.y * hit.fraction,
            None => limit,
        }
    }
}

impl Body {
    /// Replaces its settings. A smaller core takes effect at once. A larger one does in the first step
    /// that has room for it, and until then the stance is reported as blocked.
    ///
    /// # Errors
    /// If one is NaN or out of range.
    pub fn set_settings(&mut self, settings: BodySettings) -> Result<()> {
        settings.check()?;
        self.motor.set_settings(settings);
        self.sleep = Sleep::default();
        Ok(())
    }

    /// Puts it somewhere else, at rest and in the same stance.
    ///
    /// # Errors
    /// If the position is NaN or out of range.
    pub fn teleport(&mut self, position: impl Into<DVec3>) -> Result<()> {
        self.motor.teleport(check::point("position", position.into())?);
        self.limbs = Limbs::default();
        self.leave_mode();
        let states = self.added.iter_mut().flat_map(|added| &mut added.running.states);
        for state in states {
            state.memory = Default::default();
        }
        Ok(())
    }

    /// Replaces its velocity, in m/s, as a jump pad or a blow does. If that is upward it leaves the
    /// ground, and keeps the X and Z speed until it lands. It lets go of a bar or a ladder.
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
            self.leave_mode();
        }
        Ok(())
    }

    /// Replaces its velocity, in m/s. Unlike a [launch](Self::launch), this is what its acceleration
    /// then steers from, so a wish adds nothing to it. If it is upward, the body leaves the ground.
    ///
    /// # Errors
    /// If the velocity is NaN or out of range.
    pub fn set_velocity(&mut self, velocity: impl Into<DVec3>) -> Result<()> {
        let velocity = velocity.into();
        check::velocity("velocity", &velocity.to_array())?;
        self.motor.set_velocity(velocity - self.motor.base_velocity());
        self.forget_jump_if_rising();
        Ok(())
    }

    /// Replaces only its upward speed, in m/s.
    ///
    /// # Errors
    /// If the speed is NaN or out of range.
    pub fn set_vertical_speed(&mut self, speed: f64) -> Result<()> {
        check::velocity("vertical_speed", &[speed])?;
        self.motor.set_vertical_speed(speed - self.motor.base_velocity().y);
        self.forget_jump_if_rising();
        Ok(())
    }

    /// Adds to its velocity, in m/s, as a blow does. The X and Z of that die away in the
    /// [`impulse_time`](BodySettings::impulse_time), whatever its acceleration; gravity takes the Y.
    ///
    /// # Errors
    /// If the impulse is NaN or out of range.
    pub fn add_impulse(&mut self, impulse: impl Into<DVec3>) -> Result<()> {
        let impulse = impulse.into();
        check::velocity("impulse", &impulse.to_array())?;
        let velocity = &mut self.motor.velocity;
        velocity.impulse = (velocity.impulse + impulse.xz()).clamp_length_max(2.0 * MAX_SPEED);
        if impulse.y != 0.0 {
            let speed = check::tame_speed(velocity.vertical + impulse.y);
            self.motor.set_vertical_speed(speed);
            self.forget_jump_if_rising();
        }
        Ok(())
    }

    /// Moves it by so many metres at the start of its next step, over steps and along walls, and
    /// through nothing. Its velocity stays as it is.
    ///
    /// # Errors
    /// If the offset is NaN or out of range.
    pub fn move_by(&mut self, offset: impl Into<DVec3>) -> Result<()> {
        let offset = check::point("move_by", offset.into())?;
        self.motor.ordered_move =
            (self.motor.ordered_move + offset).clamp_length_max(MAX_COORDINATE);
        Ok(())
    }

    /// Sets what gravity is multiplied by. It starts at 1.
    ///
    /// # Errors
    /// If the scale is not from 0 to 1,000.
    pub fn set_gravity_scale(&mut self, scale: f64) -> Result<()> {
        self.motor.gravity_scale = check::in_range("gravity_scale", scale, 0.0..=1e3)?;
        Ok(())
    }

    /// Replaces its modes and abilities. One with the name of one that it had keeps that memory.
    pub fn set_moves(&mut self, moves: &Moves) {
        if self.added.is_some() || moves.names().len() > 0 {
            self.added.get_or_insert_default().running.set_moves(moves);
        }
    }

    /// Presses the [button](Button) of its mode or ability of that name. `aim` is for the move to
    /// make sense of: a point, a direction, or zero.
    ///
    /// # Errors
    /// If it has no such move, or the aim is NaN or out of range.
    pub fn press(&mut self, name: &str, aim: impl Into<DVec3>) -> Result<()> {
        let aim = check::point("aim", aim.into())?;
        self.move_state_mut(name)?.button = Button { is_held: true, is_new: true, aim };
        Ok(())
    }

    /// Releases that button.
    ///
    /// # Errors
    /// If it has no such move.
    pub fn release(&mut self, name: &str) -> Result<()> {
        self.move_state_mut(name)?.button.is_held = false;
        Ok(())
    }

    /// Turns its mode or ability of that name on or off. All start on. A mode that is turned off ends
    /// in the next step.
    ///
    /// # Errors
    /// If it has no such move.
    pub fn set_move_enabled(&mut self, name: &str, is_on: bool) -> Result<()> {
        self.move_state_mut(name)?.is_off = !is_on;
        Ok(())
    }

    /// Ends the mode that was [added](Self::set_moves) to it, if it is in one, in the next step. That
    /// does not begin again for half a second.
    pub fn end_mode(&mut self) {
        if let Some(added) = &mut self.added {
            added.running.end_mode();
        }
    }

    fn move_state_mut(&mut self, name: &str) -> Result<&mut MoveState> {
        let Some(running) = self.added.as_mut().map(|added| &mut added.running) else {
            return Err(crate::Error::unknown("move", name, []));
        };
        Ok(&mut running.states[running.moves.find(name)?])
    }

    /// Or coyote time would allow a jump on top, and a release would cut the rise.
    fn forget_jump_if_rising(&mut self) {
        if self.motor.velocity.vertical > 0.0 {
            self.jump = Jump::default();
        }
    }

    fn leave_mode(&mut self) {
        self.jump = Jump::default();
        if let Some(added) = &mut self.added {
            added.running.is_cut_short = true;
        }
    }
}

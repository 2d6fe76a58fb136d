//! What a game can do to a body between steps.

use glam::{DVec3, Vec3Swizzles};

use super::abilities::jump::Jump;
use super::limbs::memory::Limbs;
use super::{Body, BodySettings, Button, Moves};
use crate::Result;
use crate::base::check::{self, MAX_COORDINATE, MAX_SPEED};

impl Body {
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
        self.motor.teleport(check::point("position", position.into())?);
        self.limbs = Limbs::default();
        self.leave_mode();
        let states = self.added.iter_mut().flat_map(|added| &mut added.running.states);
        states.for_each(|state| state.memory = Default::default());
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
        *self.button(name)? = Button { is_held: true, is_new: true, aim };
        Ok(())
    }

    /// Releases that button.
    ///
    /// # Errors
    /// If it has no such move.
    pub fn release(&mut self, name: &str) -> Result<()> {
        self.button(name)?.is_held = false;
        Ok(())
    }

    fn button(&mut self, name: &str) -> Result<&mut Button> {
        let Some(running) = self.added.as_mut().map(|added| &mut added.running) else {
            return Err(crate::Error::unknown("move", name, []));
        };
        Ok(&mut running.states[running.moves.find(name)?].button)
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

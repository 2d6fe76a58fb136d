//! What a game can tell a character to do.

use glam::{DVec2, DVec3, Vec2};

use crate::animation::{LayerId, PlayId, Transition};
use crate::body::{BodySettings, Stance};
use crate::character::{Action, Character, Crushes, ParameterId};
use crate::collision::CollisionFilter;
use crate::math::wrap_angle;
use crate::{Result, check};

impl Character {
    /// Sets the X and Z velocity to travel at, in m/s. Gait and facing follow it.
    ///
    /// # Errors
    /// If it is NaN or out of range.
    pub fn set_wished_velocity(&mut self, velocity: impl Into<DVec2>) -> Result<()> {
        let velocity = velocity.into();
        check::velocity("velocity", &velocity.to_array())?;
        self.input.set_velocity(velocity);
        Ok(())
    }

    /// Holds or releases crouch. Under a roof it stays down, and stands by itself when it can.
    pub fn set_crouch(&mut self, crouch: bool) {
        if std::mem::replace(&mut self.input.crouch, crouch) != crouch {
            self.input.other_stance = None;
        }
    }

    /// While this is held, it takes hold of any bar or ceiling that comes within reach, and travels
    /// along it. Release it to let go. It outranks crouch.
    pub fn set_hang(&mut self, hang: bool) {
        self.input.hang = hang;
    }

    /// Sets which other characters it collides with.
    pub fn set_collision_filter(&mut self, filter: CollisionFilter) {
        self.body.motor.may_overlap_others |= filter != self.filter;
        self.filter = filter;
    }

    /// Presses jump.
    pub fn jump(&mut self) {
        self.input.jump = true;
        self.input.release_jump = false;
    }

    /// Releases jump, which cuts a rising jump short. Never call it, and every jump is full.
    pub fn release_jump(&mut self) {
        self.input.release_jump = true;
    }

    /// Turns it toward a yaw, in radians, whichever way it travels. With `None` it turns toward its
    /// travel again.
    ///
    /// # Errors
    /// If the yaw is NaN or infinite.
    pub fn set_wished_facing(&mut self, yaw: Option<f64>) -> Result<()> {
        self.input.facing =
            yaw.map(|yaw| check::finite("face", yaw).map(wrap_angle)).transpose()?;
        Ok(())
    }

    /// Turns its head toward a point of the world, as far as a neck goes, or ahead again.
    ///
    /// # Errors
    /// If the point is NaN or out of range.
    pub fn set_look_target(&mut self, target: Option<DVec3>) -> Result<()> {
        self.input.look = target.map(|target| check::point("look", target)).transpose()?;
        Ok(())
    }

    /// Puts it somewhere else, at rest, with no streak in the interpolated transform.
    ///
    /// # Errors
    /// If the position is NaN or out of range.
    pub fn teleport(&mut self, position: impl Into<DVec3>) -> Result<()> {
        self.body.teleport(position)?;
        self.previous.transform = self.transform();
        self.triggers.came_from = self.position();
        self.crushes = Crushes::default();
        self.feet.leave_floor();
        Ok(())
    }

    /// Throws it, in m/s: see [`Body::launch`](crate::body::Body::launch). If it hangs, this
    /// releases [hang](Self::set_hang).
    ///
    /// # Errors
    /// If the velocity is NaN or out of range.
    pub fn launch(&mut self, velocity: impl Into<DVec3>) -> Result<()> {
        self.body.launch(velocity)?;
        self.input.hang &= self.stance() != Stance::Hang;
        Ok(())
    }

    /// Turns it at once to a yaw, in radians; 0 faces +Z, and π/2 faces +X.
    ///
    /// # Errors
    /// If the yaw is NaN or infinite.
    pub fn set_facing(&mut self, yaw: f64) -> Result<()> {
        self.figure.facing = wrap_angle(check::finite("facing", yaw)?);
        self.previous.transform.yaw = self.figure.facing;
        Ok(())
    }

    /// Replaces its body's settings: see [`Body::set_settings`](crate::body::Body::set_settings).
    ///
    /// # Errors
    /// If one is NaN or out of range.
    pub fn set_body_settings(&mut self, settings: BodySettings) -> Result<()> {
        self.body.set_settings(settings)
    }

    /// Plays a clip in place of locomotion, which resumes when a one-shot ends; or over it, if the
    /// [`Play`](crate::animation::Play) names a layer.
    ///
    /// # Errors
    /// If an id is not this rig's, or a number is out of range. If the character is crouched
    /// under a roof that the clip does not fit, the error is
    /// [`ErrorKind::NoHeadroom`](crate::ErrorKind::NoHeadroom) and an
    /// [`Event::ClipRefused`](crate::Event::ClipRefused) goes out too.
    pub fn play(&mut self, action: impl Into<Action>) -> Result<PlayId> {
        let (animator, mut context) = self.animator_mut();
        animator.play(&mut context, action.into())
    }

    /// Ends the action, if one is playing, and returns to locomotion or to the machine's state.
    pub fn stop_action(&mut self) {
        self.animator.stop_action();
    }

    /// Fades out what is playing on a layer.
    ///
    /// # Errors
    /// If the layer is not this rig's, or the time is NaN or out of range.
    pub fn stop_layer(&mut self, layer: LayerId, transition: Transition) -> Result<()> {
        self.def.rig().check_layer(layer).and(transition.check())?;
        self.animator.stop_layer(layer, transition);
        Ok(())
    }

    /// See [`AnimationController::set_layer_weight`](crate::animation::AnimationController::set_layer_weight).
    ///
    /// # Errors
    /// If the layer is the base or not this rig's, or the weight is out of range.
    pub fn set_layer_weight(&mut self, layer: LayerId, weight: f64) -> Result<()> {
        self.animator.controller.set_layer_weight(layer, weight)
    }

    /// Moves a blend space that the game has played. Locomotion and states move their own.
    ///
    /// # Errors
    /// If the layer is not this rig's, or the position is NaN or out of range.
    pub fn set_blend_position(&mut self, layer: LayerId, position: impl Into<Vec2>) -> Result<()> {
        self.animator.controller.set_blend_position(layer, position)
    }

    /// Sets a parameter of its state machine to a number, or to `true` or `false`.
    /// `true` fires a trigger.
    ///
    /// # Errors
    /// If the parameter is another kind of character's, or the value is not finite.
    pub fn set_parameter(&mut self, parameter: ParameterId, value: impl Into<f64>) -> Result<()> {
        self.animator.set_parameter(parameter, check::finite("parameter", value.into())?)
    }
}

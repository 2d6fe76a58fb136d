//! The calls by which a game tells a character what to do. Most are one [`Command`].

use glam::{DVec2, DVec3, Vec2};

use super::command::Command;
use crate::Result;
use crate::animation::{ClipId, LayerId, Transition};
use crate::base::check;
use crate::body::{BodySettings, Stance};
use crate::character::{Blade, Character, HandTarget, Load, ParameterId};
use crate::collision::CollisionFilter;

/// A call that takes a number returns an error if that is NaN or [out of range](crate::ErrorKind::InvalidValue),
/// and one that takes a name or an id does so if the character has no such thing. It then changes nothing.
impl Character {
    #[inline]
    fn give(&mut self, command: Command) -> Result<()> {
        command.check(&self.def)?;
        command.run(self).map(drop)
    }

    #[inline]
    fn give_infallible(&mut self, command: Command) {
        let result = self.give(command);
        debug_assert!(result.is_ok(), "{result:?}");
    }

    /// Sets the X and Z velocity to travel at, in m/s. Gait and facing follow it.
    pub fn set_wished_velocity(&mut self, velocity: impl Into<DVec2>) -> Result<()> {
        self.give(Command::WishedVelocity(velocity.into()))
    }

    /// Sets the upward speed to go at while it flies, swims or climbs, in m/s.
    pub fn set_wished_vertical(&mut self, speed: f64) -> Result<()> {
        self.give(Command::WishedVertical(speed))
    }

    /// Turns it toward a yaw, in radians, whichever way it travels. With `None` it turns toward its
    /// travel again.
    pub fn set_wished_facing(&mut self, yaw: Option<f64>) -> Result<()> {
        self.give(Command::WishedFacing(yaw))
    }

    /// Turns its head toward a point of the world, as far as a neck goes, or ahead again.
    pub fn set_look_target(&mut self, target: Option<DVec3>) -> Result<()> {
        self.give(Command::LookTarget(target))
    }

    /// Holds or releases crouch. Under a roof it stays down, and stands by itself when it can.
    /// To release it leaves any other stance as it is.
    pub fn set_crouch(&mut self, crouch: bool) {
        self.give_infallible(Command::Crouch(crouch));
    }

    /// While this is held, it takes hold of any bar or ceiling that comes within reach, and travels
    /// along it. Release it to let go. It outranks crouch.
    pub fn set_hang(&mut self, hang: bool) {
        self.give_infallible(Command::Hang(hang));
    }

    /// Wishes for a stance, in place of any crouch or hang, until another is wished for. It is
    /// entered where there is room; one that the character lacks is always blocked.
    pub fn set_stance(&mut self, stance: Stance) {
        self.give_infallible(Command::Stance(stance));
    }

    /// Turns flight on or off. It then has no gravity, and follows its wished vertical speed too.
    pub fn set_flying(&mut self, flies: bool) {
        self.give_infallible(Command::Fly(flies));
    }

    /// Presses jump.
    pub fn jump(&mut self) {
        self.give_infallible(Command::Jump(true));
    }

    /// Releases jump, which cuts a rising jump short. Never call it, and every jump is full.
    pub fn release_jump(&mut self) {
        self.give_infallible(Command::Jump(false));
    }

    /// Drops through the one-way floor that it stands on, or off a ladder.
    pub fn drop_through(&mut self) {
        self.give_infallible(Command::DropThrough);
    }

    /// Presses [dash](crate::moves::Dash). If it lacks that move, it is refused with an event.
    pub fn dash(&mut self) {
        self.give_infallible(Command::Dash);
    }

    /// See [`Body::press`](crate::body::Body::press).
    pub fn press(&mut self, name: &str, aim: impl Into<DVec3>) -> Result<()> {
        // Not as a command, whose copy of the name would allocate.
        self.wake();
        self.body.press(name, aim)
    }

    /// See [`Body::release`](crate::body::Body::release).
    pub fn release(&mut self, name: &str) -> Result<()> {
        self.wake();
        self.body.release(name)
    }

    /// Turns one of its moves on or off, by name: for an unlock, or while it is out of breath. A mode
    /// that is turned off ends in the next tick. All that it has start on.
    pub fn set_move_enabled(&mut self, name: &str, is_on: bool) -> Result<()> {
        self.give(if is_on { Command::Enable(name.into()) } else { Command::Disable(name.into()) })
    }

    /// Ends the mode that it is in, as a stun does, so that it walks or falls. It lets go of a bar and
    /// stops flying, and any other mode does not begin again for half a second.
    pub fn end_mode(&mut self) {
        self.give_infallible(Command::EndMode);
    }

    /// It goes down wherever it is, and stays down until it [gets up](Self::get_up): a death, or a
    /// knock-down. It lets go of what it holds, ignores its input, and plays a `clip` or else that of
    /// [`Role::Death`](crate::character::Role::Death). Its core comes down with that.
    pub fn knock_down(&mut self, clip: Option<ClipId>) -> Result<()> {
        self.give(Command::KnockDown(clip))
    }

    /// It gets up, if it is down, into the tallest stance that it wishes for and has room for.
    pub fn get_up(&mut self) {
        self.give_infallible(Command::GetUp);
    }

    /// Bends its left arm to a target, or lets its clips have that again. A mode that needs the hand,
    /// such as a ladder, outranks this.
    pub fn set_left_hand(&mut self, target: Option<HandTarget>) -> Result<()> {
        self.give(Command::LeftHand(target))
    }

    /// The same for its right arm.
    pub fn set_right_hand(&mut self, target: Option<HandTarget>) -> Result<()> {
        self.give(Command::RightHand(target))
    }

    /// Gives it a load to keep out of walls, in place of any other, or takes that away.
    pub fn carry(&mut self, load: Option<Load>) -> Result<()> {
        self.give(Command::Carry(load))
    }

    /// Gives it a blade for the [windows](crate::Rig::add_window) of that name, or takes that away.
    /// While one is open, each character that the blade meets is [struck](crate::Event::Struck) once.
    pub fn set_blade(&mut self, window: &str, blade: Option<Blade>) -> Result<()> {
        self.give(Command::Blade(window.into(), blade))
    }

    /// Puts it somewhere else, at rest, with no streak in the interpolated transform.
    pub fn teleport(&mut self, position: impl Into<DVec3>) -> Result<()> {
        self.give(Command::Teleport(position.into()))
    }

    /// Turns it at once to a yaw, in radians; 0 faces +Z, and π/2 faces +X.
    pub fn set_facing(&mut self, yaw: f64) -> Result<()> {
        self.give(Command::Facing(yaw))
    }

    /// Throws it, in m/s: see [`Body::launch`](crate::body::Body::launch). If it hangs, this
    /// releases [hang](Self::set_hang).
    pub fn launch(&mut self, velocity: impl Into<DVec3>) -> Result<()> {
        self.give(Command::Launch(velocity.into()))
    }

    /// See [`Body::set_velocity`](crate::body::Body::set_velocity).
    pub fn set_velocity(&mut self, velocity: impl Into<DVec3>) -> Result<()> {
        self.give(Command::Velocity(velocity.into()))
    }

    /// See [`Body::set_vertical_speed`](crate::body::Body::set_vertical_speed).
    pub fn set_vertical_speed(&mut self, speed: f64) -> Result<()> {
        self.give(Command::VerticalSpeed(speed))
    }

    /// See [`Body::add_impulse`](crate::body::Body::add_impulse).
    pub fn add_impulse(&mut self, impulse: impl Into<DVec3>) -> Result<()> {
        self.give(Command::Impulse(impulse.into()))
    }

    /// See [`Body::move_by`](crate::body::Body::move_by).
    pub fn move_by(&mut self, offset: impl Into<DVec3>) -> Result<()> {
        self.give(Command::MoveBy(offset.into()))
    }

    /// See [`Body::set_gravity_scale`](crate::body::Body::set_gravity_scale).
    pub fn set_gravity_scale(&mut self, scale: f64) -> Result<()> {
        self.give(Command::GravityScale(scale))
    }

    /// Sets how fast time runs for its animation and its body, from 0 to 1,000, from the next tick.
    /// Movers still carry and push it.
    pub fn set_time_scale(&mut self, scale: f64) -> Result<()> {
        self.give(Command::TimeScale(scale))
    }

    /// Stops its time for so many of the world's seconds, from the next tick, as a hit does.
    pub fn hit_stop(&mut self, seconds: f64) -> Result<()> {
        self.give(Command::HitStop(seconds))
    }

    /// Moves the target of the [warp](crate::character::Warp) that is under way, if one is.
    pub fn set_warp_target(&mut self, target: impl Into<DVec3>) -> Result<()> {
        self.give(Command::WarpTarget(target.into()))
    }

    /// Fades out what is playing on a layer.
    pub fn stop_layer(&mut self, layer: LayerId, transition: Transition) -> Result<()> {
        self.give(Command::StopLayer(layer, transition))
    }

    /// Ends the action, if one is playing, and returns to locomotion or to the machine's state.
    pub fn stop_action(&mut self) {
        self.animator.stop_action();
    }

    /// See [`AnimationController::set_layer_weight`](crate::animation::AnimationController::set_layer_weight).
    pub fn set_layer_weight(&mut self, layer: LayerId, weight: f64) -> Result<()> {
        self.animator.controller.set_layer_weight(layer, weight)
    }

    /// Moves a blend space that the game has played. Locomotion and states move their own.
    pub fn set_blend_position(&mut self, layer: LayerId, position: impl Into<Vec2>) -> Result<()> {
        self.wake();
        self.animator.controller.set_blend_position(layer, position)
    }

    /// Sets a parameter of its state machine to a number, or to `true` or `false`.
    /// `true` fires a trigger.
    pub fn set_parameter(&mut self, parameter: ParameterId, value: impl Into<f64>) -> Result<()> {
        self.animator.set_parameter(parameter, check::finite("parameter", value.into())?)
    }

    /// Sets which other characters it collides with.
    pub fn set_collision_filter(&mut self, filter: CollisionFilter) {
        self.body.motor.may_overlap_others |= filter != self.filter;
        self.filter = filter;
        self.wake();
    }

    /// Replaces its body's settings: see [`Body::set_settings`](crate::body::Body::set_settings).
    pub fn set_body_settings(&mut self, settings: BodySettings) -> Result<()> {
        self.wake();
        self.body.set_settings(settings)
    }
}

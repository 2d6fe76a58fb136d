//! All that a game can tell a character, as data. To add an input, add a variant here, with its
//! arm in `check` and in `run`. Scenario files, `TickInput` and the Bevy plugin then have it.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::animation::{ClipId, LayerId, PlayId, Transition};
use crate::base::check;
use crate::base::math::wrap_angle;
use crate::body::{BodyEvent, BodySettings, Name, Stance};
use crate::character::gear::find_window;
use crate::character::input::wishes::MAX_CORNERS;
use crate::character::{Action, Blade, Character, CharacterDef, Event, HandTarget, Load, Move};
use crate::{ErrorKind, Result};

/// One order for a character. Each does what the method of [`Character`] that it links to does.
///
/// Their `serde` names are the keys of a scenario's input, whose keys take effect in this order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Command {
    /// [`Character::teleport`].
    Teleport(DVec3),
    /// [`Character::launch`].
    Launch(DVec3),
    /// [`Character::set_facing`].
    Facing(f64),
    /// [`Character::knock_down`].
    KnockDown(Option<ClipId>),
    /// [`Character::get_up`].
    GetUp,
    /// [`Character::set_move_enabled`] with `true`, by the move's name.
    Enable(String),
    /// The same with `false`.
    Disable(String),
    /// [`Character::end_mode`].
    EndMode,
    /// [`Character::set_wished_velocity`].
    #[serde(rename = "move")]
    WishedVelocity(DVec2),
    /// [`Character::set_crouch`].
    Crouch(bool),
    /// [`Character::set_hang`].
    Hang(bool),
    /// [`Character::set_stance`].
    Stance(Stance),
    /// [`Character::set_flying`].
    Fly(bool),
    /// [`Character::set_wished_vertical`].
    #[serde(rename = "vertical")]
    WishedVertical(f64),
    /// [`Character::drop_through`].
    #[serde(rename = "drop")]
    DropThrough,
    /// [`Character::dash`].
    Dash,
    /// [`Character::press`], with the move's name and the aim.
    Press(String, DVec3),
    /// [`Character::release`].
    Release(String),
    /// [`Character::set_velocity`].
    Velocity(DVec3),
    /// [`Character::set_vertical_speed`].
    VerticalSpeed(f64),
    /// [`Character::add_impulse`].
    Impulse(DVec3),
    /// [`Character::move_by`].
    MoveBy(DVec3),
    /// [`Character::set_gravity_scale`].
    GravityScale(f64),
    /// [`Character::set_time_scale`].
    TimeScale(f64),
    /// [`Character::hit_stop`].
    HitStop(f64),
    /// [`Character::jump`] or, with `false`, [`Character::release_jump`].
    Jump(bool),
    /// [`Character::set_wished_facing`].
    #[serde(rename = "face")]
    WishedFacing(Option<f64>),
    /// [`Character::set_look_target`].
    #[serde(rename = "look")]
    LookTarget(Option<DVec3>),
    /// [`Character::set_left_hand`].
    LeftHand(Option<HandTarget>),
    /// [`Character::set_right_hand`].
    RightHand(Option<HandTarget>),
    /// [`Character::carry`].
    Carry(Option<Load>),
    /// [`Character::set_blade`], with the window's name.
    Blade(String, Option<Blade>),
    /// [`Character::set_parameter`], by the parameter's name.
    #[serde(rename = "set")]
    Parameter(String, f64),
    /// [`Character::stop_layer`].
    #[serde(rename = "stop")]
    StopLayer(LayerId, Transition),
    /// [`Character::play`], for the clip of that name, once.
    Play(String),
    /// [`Character::play`], with all of its options.
    Action(Box<Action>),
    /// [`Character::set_warp_target`].
    WarpTarget(DVec3),
    /// Sends [`Event::Arrived`] or, with `false`, [`Event::NoRoute`]. A follower gives this.
    EndRoute(bool),
    /// Tells [motion matching](crate::character::Takes) the next three corners of its way, or fewer if
    /// it stops at the last. It holds for one tick, and moves nothing. A follower gives this.
    Corners(Vec<DVec3>),
}

impl Command {
    /// Refuses all that `run` could fail on, so that input is taken whole or not at all.
    #[inline]
    pub(crate) fn check(&self, def: &CharacterDef) -> Result<()> {
        let find_move = |key, name| def.moves().find(name).map_err(|error| error.for_key(key));
        match self {
            Self::Crouch(_) | Self::Hang(_) | Self::Stance(_) | Self::Fly(_) => {}
            Self::EndRoute(_) => {}
            Self::Corners(corners) => {
                corners.iter().try_for_each(|&at| check::point("corners", at).map(drop))?;
            }
            Self::DropThrough | Self::Dash | Self::Jump(_) | Self::GetUp | Self::EndMode => {}
            Self::KnockDown(clip) => _ = clip.map(|clip| def.rig().clip(clip)).transpose()?,
            Self::Enable(name) | Self::Disable(name) if is_prone(name, def) => {}
            Self::Enable(name) => _ = find_move("enable", name)?,
            Self::Disable(name) => _ = find_move("disable", name)?,
            Self::LeftHand(target) => target.map_or(Ok(()), |it| it.check("left_hand"))?,
            Self::RightHand(target) => target.map_or(Ok(()), |it| it.check("right_hand"))?,
            Self::Carry(load) => {
                let checked = load.map_or(Ok(()), |load| load.check(def.rig()));
                checked.map_err(|error| error.for_key("carry"))?;
            }
            Self::Blade(window, blade) => {
                let checked = blade.map_or(Ok(()), |blade| blade.check(def.rig()));
                checked.and(find_window(def.rig(), window)).map_err(|it| it.for_key("blade"))?;
            }
            Self::Teleport(position) => _ = check::point("teleport", *position)?,
            Self::Launch(velocity) => check::velocity("launch", &velocity.to_array())?,
            Self::Facing(yaw) => _ = check::finite("facing", *yaw)?,
            Self::WishedVelocity(velocity) => check::velocity("move", &velocity.to_array())?,
            Self::WishedVertical(speed) => check::velocity("vertical", &[*speed])?,
            Self::Press(name, aim) => {
                check::point("aim", *aim)?;
                find_move("press", name)?;
            }
            Self::Release(name) => _ = find_move("release", name)?,
            Self::Velocity(velocity) => check::velocity("velocity", &velocity.to_array())?,
            Self::VerticalSpeed(speed) => check::velocity("vertical_speed", &[*speed])?,
            Self::Impulse(impulse) => check::velocity("impulse", &impulse.to_array())?,
            Self::MoveBy(offset) => _ = check::point("move_by", *offset)?,
            Self::GravityScale(scale) => _ = check::scale("gravity_scale", *scale)?,
            Self::TimeScale(scale) => _ = check::scale("time_scale", *scale)?,
            Self::HitStop(seconds) => _ = check::seconds("hit_stop", *seconds)?,
            Self::WishedFacing(yaw) => _ = check::finite("face", yaw.unwrap_or_default())?,
            Self::LookTarget(target) => _ = check::point("look", target.unwrap_or_default())?,
            Self::Parameter(name, value) => {
                def.find_parameter(name).map_err(|error| error.for_key("set"))?;
                check::finite("set", *value)?;
            }
            Self::StopLayer(layer, transition) => {
                def.rig().check_layer(*layer)?;
                transition.check()?;
            }
            Self::Play(name) => {
                def.rig().find_clip(name).map_err(|error| error.for_key("play"))?;
            }
            Self::Action(action) => action.check(def.rig())?,
            Self::WarpTarget(target) => _ = check::point("warp_target", *target)?,
        }
        Ok(())
    }

    /// Returns the play that it starts, if it starts one.
    #[inline]
    pub(crate) fn run(&self, character: &mut Character) -> Result<Option<PlayId>> {
        // Games give their wishes anew in every tick, which should wake nobody.
        let asleep_with =
            (character.sleep.is_some() && self.is_wish()).then(|| character.input.clone());
        let result = self.carry_out(character);
        if asleep_with.is_none_or(|wishes| wishes != character.input) {
            character.wake();
        }
        result
    }

    /// Whether it sets nothing but what the character wishes for.
    #[inline]
    fn is_wish(&self) -> bool {
        use Command::*;
        matches!(self, WishedVelocity(_) | WishedVertical(_) | WishedFacing(_) | LookTarget(_))
            || matches!(self, Crouch(_) | Hang(_) | Stance(_) | Fly(_) | TimeScale(_))
    }

    #[inline]
    fn carry_out(&self, character: &mut Character) -> Result<Option<PlayId>> {
        let Character {
            def, input, animator, posture, body, drawn, gear, events, previous, ..
        } = character;
        match *self {
            Self::Teleport(position) => {
                body.teleport(position)?;
                character.forget_where_it_was();
            }
            Self::Launch(velocity) => {
                body.launch(velocity)?;
                // Or it would take hold again at once.
                input.hang &= body.stance() != Stance::Hang;
            }
            Self::Facing(yaw) => {
                posture.facing = wrap_angle(yaw);
                previous.transform.yaw = posture.facing;
                drawn.lift_feet();
            }
            Self::KnockDown(clip) => {
                input.hang = false;
                let (animator, mut context) = character.animator_mut();
                return Ok(animator.knock_down(&mut context, clip));
            }
            Self::GetUp => {
                let (animator, mut context) = character.animator_mut();
                return Ok(animator.get_up(&mut context));
            }
            Self::Enable(ref name) | Self::Disable(ref name) if is_prone(name, def) => {
                let prone = def.body_settings().prone.filter(|_| matches!(self, Self::Enable(_)));
                body.set_settings(BodySettings { prone, ..*body.settings() })?;
                if prone.is_none() && input.stance == Stance::Prone {
                    input.stance = Stance::Crouch;
                }
            }
            Self::Enable(ref name) => body.set_move_enabled(name, true)?,
            Self::Disable(ref name) => body.set_move_enabled(name, false)?,
            Self::EndMode => {
                (input.hang, input.fly) = (false, false);
                body.end_mode();
            }
            Self::LeftHand(target) => gear.get_or_insert_default().hands[0] = target,
            Self::RightHand(target) => gear.get_or_insert_default().hands[1] = target,
            Self::Carry(load) => {
                let before = std::mem::replace(&mut gear.get_or_insert_default().load, load);
                // What is picked up beside a wall has not swung into it, and eases out.
                body.limbs.last.take_if(|_| before != load);
            }
            Self::Blade(ref window, blade) => {
                gear.get_or_insert_default().set_blade(find_window(def.rig(), window)?, blade);
            }
            Self::WishedVelocity(velocity) => input.set_velocity(velocity),
            Self::Crouch(crouch) => input.set_crouch(crouch),
            Self::Hang(hang) => input.hang = hang,
            Self::Stance(stance) => input.set_stance(stance),
            Self::Fly(flies) => input.fly = flies,
            Self::WishedVertical(speed) => input.vertical = speed,
            Self::DropThrough => input.drop = true,
            Self::Dash if def.moves().find("dash").is_ok() => {
                body.press("dash", DVec3::ZERO)?;
                body.release("dash")?;
            }
            Self::Dash => events.push(Event::Body(BodyEvent::MoveRefused(Name::new("dash")))),
            Self::Press(ref name, aim) => body.press(name, aim)?,
            Self::Release(ref name) => body.release(name)?,
            Self::Velocity(velocity) => body.set_velocity(velocity)?,
            Self::VerticalSpeed(speed) => body.set_vertical_speed(speed)?,
            Self::Impulse(impulse) => body.add_impulse(impulse)?,
            Self::MoveBy(offset) => body.move_by(offset)?,
            Self::GravityScale(scale) => body.set_gravity_scale(scale)?,
            Self::TimeScale(scale) => input.time_scale = scale,
            Self::HitStop(seconds) => input.hit_stop = input.hit_stop.max(seconds),
            Self::Jump(true) => (input.jump, input.release_jump) = (true, false),
            Self::Jump(false) => input.release_jump = true,
            Self::WishedFacing(yaw) => input.facing = yaw.map(wrap_angle),
            Self::LookTarget(target) => input.look = target,
            Self::Parameter(ref name, value) => {
                animator.set_parameter(def.find_parameter(name)?, value)?;
            }
            Self::StopLayer(layer, transition) => animator.stop_layer(layer, transition),
            Self::Play(ref name) => {
                let clip = def.rig().find_clip(name)?;
                return character.play_if_it_fits(clip.into());
            }
            Self::Action(ref action) => return character.play_if_it_fits(**action),
            Self::WarpTarget(target) => animator.set_warp_target(target),
            Self::Corners(ref corners) => {
                input.corners = corners.iter().take(MAX_CORNERS).map(|at| at.xz()).collect();
            }
            Self::EndRoute(true) => events.push(Event::Arrived),
            Self::EndRoute(false) => events.push(Event::NoRoute),
        }
        Ok(None)
    }
}

/// That move is a stance, and so is not among a body's modes and abilities.
fn is_prone(name: &str, def: &CharacterDef) -> bool {
    name == Stance::Prone.name() && def.has_move(Move::Prone)
}

impl Character {
    /// Plays a clip in place of locomotion, which resumes when a one-shot ends; or over it, if the
    /// [`Play`](crate::animation::Play) names a layer.
    ///
    /// # Errors
    /// If an id is not this rig's, or a number is out of range. If the character is crouched
    /// under a roof that the clip does not fit, the error is [`ErrorKind::NoHeadroom`], and an
    /// [`Event::ClipRefused`] goes out too. The same holds for [`ErrorKind::KnockedDown`].
    pub fn play(&mut self, action: impl Into<Action>) -> Result<PlayId> {
        self.wake();
        let (animator, mut context) = self.animator_mut();
        animator.play(&mut context, action.into())
    }

    /// Input as data is made before anyone knows where the character will be, so a refusal is no error.
    fn play_if_it_fits(&mut self, action: Action) -> Result<Option<PlayId>> {
        match self.play(action) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NoHeadroom | ErrorKind::KnockedDown) =>
            {
                Ok(None)
            }
            played => played.map(Some),
        }
    }
}

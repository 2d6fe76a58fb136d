//! The one type of input, which the library, scenarios and engine plugins all give to a character.

use glam::{DVec2, DVec3};

use crate::animation::{LayerId, Play, PlayId, Rig, Transition};
use crate::body::Stance;
use crate::character::{Action, Character, CharacterDef, Order, Warp};
use crate::{Error, ErrorKind, Result, check};

/// Seconds of a transition that does not say.
pub(crate) const FADE: f64 = 0.2;

/// Input for a character's next tick, as data: for a network message, a recording or a test.
/// Give it to [`Character::apply`]. What it does not set stays as it was.
///
/// ```
/// use surefoot::character::TickInput;
/// use surefoot::{CharacterDef, World, collision::Level};
///
/// let mut world = World::new(Level::default());
/// let hero = world.spawn(&CharacterDef::mannequin(), [0.0, 0.0, 0.0])?;
/// world[hero].apply(&TickInput::default().moving([0.0, 1.5]).play("Punch"))?;
/// assert!(world[hero].action().is_some());
/// # Ok::<(), surefoot::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct TickInput {
    pub(crate) velocity: Option<DVec2>,
    pub(crate) crouch: Option<bool>,
    pub(crate) hang: Option<bool>,
    pub(crate) jump: Option<bool>,
    pub(crate) clip: Option<String>,
    pub(crate) looping: bool,
    pub(crate) layer: Option<String>,
    pub(crate) transition: Option<Transition>,
    /// The name of a layer to fade out.
    pub(crate) stop: Option<String>,
    pub(crate) parameters: Vec<(String, f64)>,
    pub(crate) wished_facing: Option<Option<f64>>,
    pub(crate) look: Option<Option<DVec3>>,
    pub(crate) forced: bool,
    pub(crate) locks_movement: Option<bool>,
    pub(crate) facing: Option<f64>,
    pub(crate) teleport: Option<DVec3>,
    pub(crate) launch: Option<DVec3>,
    pub(crate) warp: Option<Warp>,
    pub(crate) orders: Vec<Order>,
}

impl TickInput {
    /// Sets the wished X and Z velocity in m/s, which holds until it is changed.
    pub fn moving(self, velocity: impl Into<DVec2>) -> Self {
        Self { velocity: Some(velocity.into()), ..self }
    }

    /// Holds or releases crouch.
    pub fn crouch(self, crouch: bool) -> Self {
        Self { crouch: Some(crouch), ..self }
    }

    /// See [`Character::set_hang`].
    pub fn hang(self, hang: bool) -> Self {
        Self { hang: Some(hang), ..self }
    }

    /// Presses jump, or releases it to cut the jump short.
    pub fn jump(self, pressed: bool) -> Self {
        Self { jump: Some(pressed), ..self }
    }

    /// Plays the clip of that name once.
    pub fn play(self, clip: impl Into<String>) -> Self {
        Self { clip: Some(clip.into()), ..self }
    }

    /// Repeats the clip.
    pub fn looped(self) -> Self {
        Self { looping: true, ..self }
    }

    /// How the clip comes in, and how a layer that it stops goes out.
    pub fn transition(self, transition: Transition) -> Self {
        Self { transition: Some(transition), ..self }
    }

    /// Fades out the layer of that name.
    pub fn stop(self, layer: impl Into<String>) -> Self {
        Self { stop: Some(layer.into()), ..self }
    }

    /// Plays the clip on the layer of that name.
    pub fn layer(self, name: impl Into<String>) -> Self {
        Self { layer: Some(name.into()), ..self }
    }

    /// See [`Character::set_parameter`].
    pub fn set(mut self, parameter: impl Into<String>, value: impl Into<f64>) -> Self {
        self.parameters.push((parameter.into(), value.into()));
        self
    }

    /// Radians: see [`Character::set_wished_facing`].
    pub fn face(self, yaw: Option<f64>) -> Self {
        Self { wished_facing: Some(yaw), ..self }
    }

    /// See [`Character::set_look_target`].
    pub fn look(self, target: Option<DVec3>) -> Self {
        Self { look: Some(target), ..self }
    }

    /// See [`Action::forced`].
    pub fn forced(self) -> Self {
        Self { forced: true, ..self }
    }

    /// See [`Action::locks_movement`].
    pub fn locks_movement(self, locks: bool) -> Self {
        Self { locks_movement: Some(locks), ..self }
    }

    /// Radians: see [`Character::set_facing`].
    pub fn facing(self, yaw: f64) -> Self {
        Self { facing: Some(yaw), ..self }
    }

    /// See [`Character::teleport`].
    pub fn teleport(self, position: impl Into<DVec3>) -> Self {
        Self { teleport: Some(position.into()), ..self }
    }

    /// In m/s: see [`Character::launch`].
    pub fn launch(self, velocity: impl Into<DVec3>) -> Self {
        Self { launch: Some(velocity.into()), ..self }
    }

    /// See [`Action::warp`].
    pub fn warp(self, warp: Warp) -> Self {
        Self { warp: Some(warp), ..self }
    }

    /// See [`Character::set_stance`].
    pub fn stance(self, stance: Stance) -> Self {
        self.with(Order::Stance(stance))
    }

    /// See [`Character::set_flying`].
    pub fn fly(self, flies: bool) -> Self {
        self.with(Order::Fly(flies))
    }

    /// In m/s: see [`Character::set_wished_vertical`].
    pub fn vertical(self, speed: f64) -> Self {
        self.with(Order::Vertical(speed))
    }

    /// See [`Character::drop_through`].
    pub fn drop_through(self) -> Self {
        self.with(Order::Drop)
    }

    /// See [`Character::dash`].
    pub fn dash(self) -> Self {
        self.with(Order::Dash)
    }

    /// See [`Character::press`].
    pub fn press(self, name: impl Into<String>, aim: impl Into<DVec3>) -> Self {
        self.with(Order::Press(name.into(), aim.into()))
    }

    /// See [`Character::release`].
    pub fn release(self, name: impl Into<String>) -> Self {
        self.with(Order::Release(name.into()))
    }

    /// In m/s: see [`Character::set_velocity`].
    pub fn velocity(self, velocity: impl Into<DVec3>) -> Self {
        self.with(Order::Velocity(velocity.into()))
    }

    /// In m/s: see [`Character::set_vertical_speed`].
    pub fn vertical_speed(self, speed: f64) -> Self {
        self.with(Order::VerticalSpeed(speed))
    }

    /// In m/s: see [`Character::add_impulse`].
    pub fn impulse(self, impulse: impl Into<DVec3>) -> Self {
        self.with(Order::Impulse(impulse.into()))
    }

    /// In metres: see [`Character::move_by`].
    pub fn move_by(self, offset: impl Into<DVec3>) -> Self {
        self.with(Order::MoveBy(offset.into()))
    }

    /// See [`Character::set_gravity_scale`].
    pub fn gravity_scale(self, scale: f64) -> Self {
        self.with(Order::GravityScale(scale))
    }

    /// See [`Character::set_time_scale`].
    pub fn time_scale(self, scale: f64) -> Self {
        self.with(Order::TimeScale(scale))
    }

    /// In seconds: see [`Character::hit_stop`].
    pub fn hit_stop(self, seconds: f64) -> Self {
        self.with(Order::HitStop(seconds))
    }

    fn with(mut self, order: Order) -> Self {
        self.orders.push(order);
        self
    }

    fn action(&self, rig: &Rig) -> Result<Option<Action>> {
        let Some(name) = &self.clip else { return Ok(None) };
        let clip = rig.find_clip(name)?;
        let layer = self.layer.as_deref().map_or(Ok(LayerId::BASE), |name| rig.find_layer(name))?;
        let play = if self.looping { Play::looped(clip) } else { Play::once(clip) }.on(layer);
        let Self { transition, locks_movement, forced, warp, .. } = *self;
        Ok(Some(Action { transition, locks_movement, forced, warp, ..Action::new(play) }))
    }

    pub(crate) fn check(&self, def: &CharacterDef) -> Result<()> {
        check::velocity("move", &self.velocity.unwrap_or_default().to_array())?;
        check::velocity("launch", &self.launch.unwrap_or_default().to_array())?;
        check::point("teleport", self.teleport.unwrap_or_default())?;
        check::finite("facing", self.facing.unwrap_or_default())?;
        check::finite("face", self.wished_facing.flatten().unwrap_or_default())?;
        check::point("look", self.look.flatten().unwrap_or_default())?;
        for (name, value) in &self.parameters {
            def.find_parameter(name)
                .and(check::finite("set", *value))
                .map_err(|error| error.for_key("set"))?;
        }
        self.transition.as_ref().map_or(Ok(()), Transition::check)?;
        check::name("layer", &self.layer, |name| def.rig().find_layer(name))?;
        check::name("stop", &self.stop, |name| def.rig().find_layer(name))?;
        check::name("play", &self.clip, |name| def.rig().find_clip(name))?;
        if let Some(warp) = self.warp {
            let no_clip = || Error::invalid("`warp` has no clip", "name one to `play`");
            let play = self.action(def.rig())?.ok_or_else(no_clip).map(|action| action.play);
            play.and_then(|play| warp.check(def.rig(), &play))
                .map_err(|error| error.for_key("warp"))?;
        }
        self.orders.iter().try_for_each(|order| order.check(def))
    }
}

impl Character {
    /// Takes in input. Returns the play of its clip, if it has one. A clip that has no headroom is
    /// no error here: it is not played, and an [`Event::ClipRefused`](crate::Event::ClipRefused)
    /// goes out.
    ///
    /// # Errors
    /// If a number in it is NaN or out of range, or a name is unknown.
    pub fn apply(&mut self, input: &TickInput) -> Result<Option<PlayId>> {
        input.check(self.def())?;
        input.teleport.map_or(Ok(()), |position| self.teleport(position))?;
        input.launch.map_or(Ok(()), |velocity| self.launch(velocity))?;
        input.facing.map_or(Ok(()), |yaw| self.set_facing(yaw))?;
        input.velocity.map_or(Ok(()), |velocity| self.set_wished_velocity(velocity))?;
        if let Some(crouch) = input.crouch {
            self.set_crouch(crouch);
        }
        if let Some(hang) = input.hang {
            self.set_hang(hang);
        }
        input.orders.iter().try_for_each(|order| order.give(self))?;
        match input.jump {
            Some(true) => self.jump(),
            Some(false) => self.release_jump(),
            None => {}
        }
        input.wished_facing.map_or(Ok(()), |yaw| self.set_wished_facing(yaw))?;
        input.look.map_or(Ok(()), |target| self.set_look_target(target))?;
        for (name, value) in &input.parameters {
            self.set_parameter(self.def().find_parameter(name)?, *value)?;
        }
        if let Some(name) = &input.stop {
            let transition = input.transition.unwrap_or(Transition::blend(FADE));
            self.stop_layer(self.def().rig().find_layer(name)?, transition)?;
        }
        match input.action(self.def().rig())?.map(|action| self.play(action)) {
            Some(Err(error)) if error.kind() == ErrorKind::NoHeadroom => Ok(None),
            played => played.transpose(),
        }
    }
}

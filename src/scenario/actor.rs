//! A scenario's characters, and their timed input.

use glam::{DVec2, DVec3};

use super::expect::check_name;
use super::stage::News;
use crate::animation::{Play, Transition};
use crate::character::{Action, Character, CharacterDef};
use crate::{ErrorKind, Result, check};

/// Seconds of a transition that does not say.
pub(super) const FADE: f64 = 0.2;

/// A character of a [`Scenario`](super::Scenario).
#[derive(Clone, Debug)]
#[must_use]
pub struct Actor {
    pub(super) name: String,
    pub(super) def: CharacterDef,
    pub(super) position: DVec3,
    pub(super) facing: f64,
    pub(super) inputs: Vec<Input>,
    /// Seconds at which it comes and goes.
    pub(super) spawn: f64,
    pub(super) despawn: Option<f64>,
}

impl Actor {
    /// A character that stands at the origin and faces +Z.
    pub fn new(name: impl Into<String>, def: &CharacterDef) -> Self {
        Self {
            name: name.into(),
            def: def.clone(),
            position: DVec3::ZERO,
            facing: 0.0,
            inputs: Vec::new(),
            spawn: 0.0,
            despawn: None,
        }
    }

    /// Where it starts, in metres.
    pub fn at(self, position: impl Into<DVec3>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// Its yaw at the start, in radians.
    pub fn facing(self, yaw: f64) -> Self {
        Self { facing: yaw, ..self }
    }

    /// Adds input. Inputs may be added in any order.
    pub fn input(mut self, input: Input) -> Self {
        self.inputs.push(input);
        self
    }

    pub(super) fn check(&self) -> Result<()> {
        check::point("at", self.position)?;
        check::finite("facing", self.facing)?;
        let stay = check::seconds("spawn", self.spawn)?..=check::MAX_SECONDS;
        check::in_range("despawn", self.despawn.unwrap_or(self.spawn), stay)?;
        self.inputs.iter().try_for_each(|input| input.check(&self.def))
    }
}

/// What the player does at one moment. It takes effect in the first tick that starts at or after
/// its time.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Input {
    pub(super) time: f64,
    pub(super) velocity: Option<DVec2>,
    pub(super) crouch: Option<bool>,
    pub(super) hang: Option<bool>,
    pub(super) jump: Option<bool>,
    pub(super) clip: Option<String>,
    pub(super) looping: bool,
    pub(super) layer: Option<String>,
    pub(super) transition: Option<Transition>,
    /// The name of a layer to fade out.
    pub(super) stop: Option<String>,
    pub(super) parameters: Vec<(String, f64)>,
    pub(super) wished_facing: Option<Option<f64>>,
    pub(super) look: Option<Option<DVec3>>,
    pub(super) forced: bool,
    pub(super) locks_movement: Option<bool>,
    pub(super) facing: Option<f64>,
    pub(super) teleport: Option<DVec3>,
    pub(super) launch: Option<DVec3>,
}

impl Input {
    /// Nothing yet, at a time in seconds.
    pub fn at(time: f64) -> Self {
        Self { time, ..Self::default() }
    }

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

    pub(super) fn check(&self, def: &CharacterDef) -> Result<()> {
        check::seconds("time", self.time)?;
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
        check_name("layer", &self.layer, |name| def.rig().find_layer(name))?;
        check_name("stop", &self.stop, |name| def.rig().find_layer(name))?;
        check_name("play", &self.clip, |name| def.rig().find_clip(name))
    }

    /// Returns the one-shot that it began, if any.
    pub(super) fn apply(&self, character: &mut Character) -> Result<Option<News>> {
        self.teleport.map_or(Ok(()), |position| character.teleport(position))?;
        self.launch.map_or(Ok(()), |velocity| character.launch(velocity))?;
        self.facing.map_or(Ok(()), |yaw| character.set_facing(yaw))?;
        self.velocity.map_or(Ok(()), |velocity| character.set_wished_velocity(velocity))?;
        if let Some(crouch) = self.crouch {
            character.set_crouch(crouch);
        }
        if let Some(hang) = self.hang {
            character.set_hang(hang);
        }
        match self.jump {
            Some(true) => character.jump(),
            Some(false) => character.release_jump(),
            None => {}
        }
        self.wished_facing.map_or(Ok(()), |yaw| character.set_wished_facing(yaw))?;
        self.look.map_or(Ok(()), |target| character.set_look_target(target))?;
        for (name, value) in &self.parameters {
            character.set_parameter(character.def().find_parameter(name)?, *value)?;
        }
        self.start_and_stop(character)
    }

    fn start_and_stop(&self, character: &mut Character) -> Result<Option<News>> {
        let rig = character.def().rig().clone();
        if let Some(name) = &self.stop {
            character.stop_layer(
                rig.find_layer(name)?,
                self.transition.unwrap_or(Transition::blend(FADE)),
            )?;
        }
        let Some(name) = &self.clip else { return Ok(None) };
        let (clip, layer) =
            (rig.find_clip(name)?, rig.find_layer(self.layer.as_deref().unwrap_or("base"))?);
        let action =
            Action::new(if self.looping { Play::looped(clip) } else { Play::once(clip) }.on(layer));
        let action = self.transition.into_iter().fold(action, Action::transition);
        let action = self.locks_movement.map_or(action, |locks| action.locks_movement(locks));
        let seconds = rig[clip].duration() + self.transition.map_or(0.0, |way| way.seconds);
        match character.play(if self.forced { action.forced() } else { action }) {
            Ok(play) => Ok((!self.looping).then_some(News::OneShot(play, seconds))),
            // A refusal is an event of the run, not a fault in the scenario.
            Err(error) if error.kind() == ErrorKind::NoHeadroom => Ok(None),
            Err(error) => Err(error),
        }
    }
}

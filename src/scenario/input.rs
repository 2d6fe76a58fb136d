//! Timed input for a scenario's characters.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use crate::character::{CharacterDef, TickInput};
use crate::{Result, check};

/// A [`TickInput`] at a time. It takes effect in the first tick that starts at or after that.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Input {
    pub(super) time: f64,
    /// Shared with the runs, since a recording may have a million.
    pub(super) input: Arc<TickInput>,
    /// Its line, if it is from a file.
    pub(super) line: Option<usize>,
}

impl Input {
    /// This input, at a time in seconds.
    pub fn new(time: f64, input: TickInput) -> Self {
        Self { time, input: input.into(), line: None }
    }

    /// Nothing yet, at a time in seconds.
    pub fn at(time: f64) -> Self {
        Self::new(time, TickInput::default())
    }

    /// See [`TickInput::moving`].
    pub fn moving(self, velocity: impl Into<DVec2>) -> Self {
        self.with(|input| input.moving(velocity))
    }

    /// See [`TickInput::crouch`].
    pub fn crouch(self, crouch: bool) -> Self {
        self.with(|input| input.crouch(crouch))
    }

    /// See [`TickInput::hang`].
    pub fn hang(self, hang: bool) -> Self {
        self.with(|input| input.hang(hang))
    }

    /// See [`TickInput::jump`].
    pub fn jump(self, pressed: bool) -> Self {
        self.with(|input| input.jump(pressed))
    }

    /// See [`TickInput::play`].
    pub fn play(self, clip: impl Into<String>) -> Self {
        self.with(|input| input.play(clip))
    }

    /// See [`TickInput::layer`].
    pub fn layer(self, name: impl Into<String>) -> Self {
        self.with(|input| input.layer(name))
    }

    /// See [`TickInput::set`].
    pub fn set(self, parameter: impl Into<String>, value: impl Into<f64>) -> Self {
        self.with(|input| input.set(parameter, value))
    }

    /// See [`TickInput::face`].
    pub fn face(self, yaw: Option<f64>) -> Self {
        self.with(|input| input.face(yaw))
    }

    /// See [`TickInput::look`].
    pub fn look(self, target: Option<DVec3>) -> Self {
        self.with(|input| input.look(target))
    }

    /// See [`TickInput::forced`].
    pub fn forced(self) -> Self {
        self.with(TickInput::forced)
    }

    /// See [`TickInput::locks_movement`].
    pub fn locks_movement(self, locks: bool) -> Self {
        self.with(|input| input.locks_movement(locks))
    }

    /// See [`TickInput::facing`].
    pub fn facing(self, yaw: f64) -> Self {
        self.with(|input| input.facing(yaw))
    }

    /// See [`TickInput::teleport`].
    pub fn teleport(self, position: impl Into<DVec3>) -> Self {
        self.with(|input| input.teleport(position))
    }

    /// See [`TickInput::launch`].
    pub fn launch(self, velocity: impl Into<DVec3>) -> Self {
        self.with(|input| input.launch(velocity))
    }

    fn with(self, change: impl FnOnce(TickInput) -> TickInput) -> Self {
        Self::new(self.time, change(Arc::unwrap_or_clone(self.input)))
    }

    pub(super) fn check(&self, def: &CharacterDef) -> Result<()> {
        check::seconds("time", self.time)?;
        self.input.check(def)
    }
}

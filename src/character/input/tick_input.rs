//! The one type of input, which the library, scenarios and engine plugins all give to a character.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::command::Command;
use crate::Result;
use crate::animation::PlayId;
use crate::character::{Character, CharacterDef};

/// Input for a character's next tick, as data: for a network message, a recording or a test. It is a
/// list of [`Command`]s, which [`Character::apply`] runs in order. What they do not set stays as it was.
///
/// ```
/// use surefoot::character::{Command, TickInput};
/// use surefoot::{CharacterDef, World, collision::Level};
///
/// let mut world = World::new(Level::default());
/// let hero = world.spawn(&CharacterDef::mannequin(), [0.0, 0.0, 0.0])?;
/// let input = TickInput::default().moving([0.0, 1.5]).play("Punch").with(Command::TimeScale(0.5));
/// world[hero].apply(&input)?;
/// assert!(world[hero].action().is_some());
/// # Ok::<(), surefoot::Error>(())
/// ```
///
/// `When` is for a scenario, whose [`Input`](crate::scenario::Input) is this with a time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent, bound(deserialize = "When: Default"))]
#[must_use]
pub struct TickInput<When = ()> {
    pub(crate) commands: Vec<Command>,
    #[serde(skip)]
    pub(crate) when: When,
}

impl Default for TickInput {
    fn default() -> Self {
        Self { commands: Vec::new(), when: () }
    }
}

impl From<Command> for TickInput {
    fn from(command: Command) -> Self {
        Self::default().with(command)
    }
}

impl<When> TickInput<When> {
    /// Adds any command. The commonest have methods of their own.
    pub fn with(mut self, command: Command) -> Self {
        self.commands.push(command);
        self
    }

    /// Its commands, in order.
    pub fn commands(&self) -> &[Command] {
        &self.commands
    }

    /// Sets the wished X and Z velocity in m/s, which holds until it is changed.
    pub fn moving(self, velocity: impl Into<DVec2>) -> Self {
        self.with(Command::WishedVelocity(velocity.into()))
    }

    /// Holds or releases crouch.
    pub fn crouch(self, crouch: bool) -> Self {
        self.with(Command::Crouch(crouch))
    }

    /// Presses jump, or releases it to cut the jump short.
    pub fn jump(self, pressed: bool) -> Self {
        self.with(Command::Jump(pressed))
    }

    /// Plays the clip of that name once.
    pub fn play(self, clip: impl Into<String>) -> Self {
        self.with(Command::Play(clip.into()))
    }

    /// See [`Character::press`].
    pub fn press(self, name: impl Into<String>, aim: impl Into<DVec3>) -> Self {
        self.with(Command::Press(name.into(), aim.into()))
    }

    pub(crate) fn check(&self, def: &CharacterDef) -> Result<()> {
        self.commands.iter().try_for_each(|command| command.check(def))
    }
}

impl Character {
    /// Takes in input. Returns the last play that it starts. A clip that has no headroom is no error
    /// here: it is not played, and an [`Event::ClipRefused`](crate::Event::ClipRefused) goes out.
    ///
    /// # Errors
    /// If a number in it is NaN or out of range, or a name is unknown. None of it is then taken.
    pub fn apply(&mut self, input: &TickInput) -> Result<Option<PlayId>> {
        input.check(&self.def)?;
        let mut play = None;
        for command in &input.commands {
            play = command.run(self)?.or(play);
        }
        Ok(play)
    }
}

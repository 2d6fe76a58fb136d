//! What a player's input may make a character do.

use glam::DVec3;

use super::PlayerInput;
use crate::animation::LayerId;
use crate::base::check::{self, MAX_SPEED};
use crate::body::Stance;
use crate::character::{Action, Character, CharacterDef, Command};
use crate::{Error, ErrorKind, Result};

/// How many times its own speed a gait of a low stance, or of a hang, may be hurried.
const HURRY: f64 = 2.0;
/// In m/s, for a 1.8 m person who has no gait to tell by.
const USUAL_RUN: f64 = 4.0;
/// Metres along its aim at which it looks.
const FAR: f64 = 100.0;
const MAX_ACTIONS: usize = 255;

/// Holds a player to what one kind of character can do. Give the server and the client the same.
///
/// By default that is the speed of its fastest gait, or twice that of its gaits in any other stance;
/// its stances and its moves; no flight; and no action.
#[derive(Clone, Debug)]
#[must_use]
pub struct PlayerRules {
    def: CharacterDef,
    /// By stance, in m/s.
    top_speeds: Vec<f64>,
    may_fly: bool,
    actions: Vec<Action>,
}

impl PlayerRules {
    /// The defaults for a kind.
    pub fn new(def: &CharacterDef) -> Self {
        let fastest = |stance: Stance| {
            let points = &def.rig().space(def.0.gaits(stance)?.space).points;
            let speeds = points.iter().filter_map(|it| def.0.clips[it.clip.index()].velocity);
            speeds.map(|velocity| velocity.length()).reduce(f64::max)
        };
        let upright = fastest(Stance::Stand).unwrap_or(USUAL_RUN * def.0.scale);
        let top_speed = |&stance: &Stance| match stance {
            Stance::Stand => upright,
            _ => fastest(stance).map_or(upright / HURRY, |speed| upright.min(HURRY * speed)),
        };
        let top_speeds = Stance::BUILT_IN.iter().chain(Stance::CUSTOM).map(top_speed).collect();
        Self { def: def.clone(), top_speeds, may_fly: false, actions: Vec::new() }
    }

    /// In m/s: a wish for more than this is cut down to it, while that stance is in force.
    pub fn top_speed(&self, stance: Stance) -> f64 {
        self.top_speeds[stance as usize]
    }

    /// The same rules, with another top speed in a stance.
    ///
    /// # Errors
    /// If the speed is negative, NaN or out of range.
    pub fn with_top_speed(mut self, stance: Stance, speed: f64) -> Result<Self> {
        self.top_speeds[stance as usize] = check::in_range("speed", speed, 0.0..=MAX_SPEED)?;
        Ok(self)
    }

    /// The same rules, which allow flight.
    pub fn with_flight(self) -> Self {
        Self { may_fly: true, ..self }
    }

    /// The same rules, which allow one more action. They are numbered from 0, in the order of these
    /// calls. One on the base layer starts only while no other action plays there.
    ///
    /// # Errors
    /// If the action is not of this kind's rig, or there are 255 already.
    pub fn with_action(mut self, action: impl Into<Action>) -> Result<Self> {
        let action = action.into();
        action.check(self.def.rig())?;
        if self.actions.len() == MAX_ACTIONS {
            let cause = format!("the rules have {MAX_ACTIONS} actions already");
            return Err(Error::new(
                ErrorKind::TooLarge,
                cause,
                "let a state machine choose among them",
            ));
        }
        self.actions.push(action);
        Ok(self)
    }

    /// Gives a character its player's input for the next tick.
    ///
    /// # Errors
    /// If the input has a NaN, or asks for flight, an action or a move that is not allowed; or the
    /// character is of another kind. Apply the last input's [`held`](PlayerInput::held) then.
    pub fn apply(&self, input: &PlayerInput, character: &mut Character) -> Result<()> {
        crate::world::check_same_ids(&self.def, character.def())?;
        let input = PlayerInput::from_bytes(&input.to_bytes()?)?;
        let action = self.check(&input, character)?;

        let top_speed = self.top_speed(character.stance());
        let aim = input.aim.map(DVec3::normalize);
        let eyes = character.position() + DVec3::Y * (0.9 * character.body().core().size().y);
        let look =
            aim.map(|aim| (eyes + aim * FAR).map(|it| check::tame(it, check::MAX_COORDINATE)));
        let wishes = [
            Command::WishedVelocity(input.velocity.clamp_length_max(top_speed)),
            Command::WishedVertical(input.vertical.clamp(-top_speed, top_speed)),
            Command::WishedFacing(input.facing),
            Command::LookTarget(look),
            Command::Stance(input.stance),
            Command::Hang(input.hang || input.stance == Stance::Hang),
            Command::Fly(input.fly),
        ];
        let is_free =
            |it: &Action| it.play.layer != LayerId::BASE || character.animator.action.is_none();
        let presses = [
            input.jump.then_some(Command::Jump(true)),
            input.release_jump.then_some(Command::Jump(false)),
            input.drop.then_some(Command::DropThrough),
            action.filter(is_free).map(|action| Command::Action(Box::new(action))),
        ];
        for command in wishes.into_iter().chain(presses.into_iter().flatten()) {
            command.run(character)?;
        }
        press_buttons(input.buttons, aim.unwrap_or_default(), character)?;
        if input.dash {
            character.dash();
        }
        Ok(())
    }

    /// Returns the action that it asks for.
    fn check(&self, input: &PlayerInput, character: &Character) -> Result<Option<Action>> {
        let refuse = |what: String, cure: &str| {
            Err(Error::invalid(format!("the player asks for {what}, which is not allowed"), cure))
        };
        if input.fly && !self.may_fly {
            return refuse("flight".into(), "allow it with `with_flight`");
        }
        let highest = (u16::BITS - input.buttons.leading_zeros()) as usize;
        if highest > character.def().moves().names().len() {
            return refuse(format!("the button of move {}", highest - 1), "give it such a move");
        }
        match input.action.map(|number| (number, self.actions.get(usize::from(number)))) {
            Some((number, None)) => {
                refuse(format!("action {number}"), "allow it with `with_action`")
            }
            asked => Ok(asked.and_then(|asked| asked.1.copied())),
        }
    }
}

/// Presses those that are newly held, and releases those that no longer are.
fn press_buttons(held: u16, aim: DVec3, character: &mut Character) -> Result<()> {
    for index in 0..u16::BITS as usize {
        let added = character.body.added.as_ref();
        let Some(state) = added.and_then(|added| added.running.states.get(index)) else { break };
        let name = state.name;
        match (state.button.is_held, held >> index & 1 == 1) {
            (false, true) => character.press(name.as_str(), aim)?,
            (true, false) => character.release(name.as_str())?,
            _ => {}
        }
    }
    Ok(())
}

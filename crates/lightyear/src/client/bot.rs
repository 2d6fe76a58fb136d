//! A script in place of a keyboard: onto the turntable, a jump, a crouch, and off again.

use bevy::prelude::*;
use bevy_surefoot::surefoot::Stance;
use bevy_surefoot::surefoot::glam::{DVec3, Vec3Swizzles};
use bevy_surefoot::surefoot::net::PlayerInput;
use lightyear::prelude::SyncedLocalTimeline;
use lightyear::prelude::input::native::ActionState;

use super::others::Sightings;
use crate::level::{Avatar, Game};
use crate::protocol::Input;

/// Metres from the middle of the turntable to which it walks in, and then runs out.
const RIDE_RADIUS: f64 = 3.0;
const FINISH_RADIUS: f64 = 11.0;
/// Ticks that the jump takes, and so does the crouch.
const STUNT_TICKS: u32 = 90;

#[derive(Clone, Copy, Default, PartialEq)]
enum Step {
    #[default]
    WalkOn,
    Jump,
    Crouch,
    RunOff,
    Rest,
}

#[derive(Component, Default)]
pub struct Bot {
    step: Step,
    ticks_in_step: u32,
}

impl Bot {
    pub fn ticks_at_rest(&self) -> u32 {
        if self.step == Step::Rest { self.ticks_in_step } else { 0 }
    }

    /// It goes by where it is, since a correction may undo what it has done.
    fn advance(&mut self, position: DVec3) {
        let next = match self.step {
            Step::WalkOn if position.xz().length() < RIDE_RADIUS => Step::Jump,
            Step::Jump if self.ticks_in_step == STUNT_TICKS => Step::Crouch,
            Step::Crouch if self.ticks_in_step == STUNT_TICKS => Step::RunOff,
            Step::RunOff | Step::Rest if is_past_the_finish(position) => Step::Rest,
            Step::Rest => Step::RunOff,
            same => same,
        };
        self.ticks_in_step = if next == self.step { self.ticks_in_step + 1 } else { 0 };
        self.step = next;
    }

    fn input(&self, position: DVec3) -> PlayerInput {
        let outward = position.xz().normalize_or_zero();
        let mut input = PlayerInput::default();
        match self.step {
            Step::WalkOn => input.velocity = -1.5 * outward,
            Step::Jump => input.jump = self.ticks_in_step == 0,
            Step::Crouch => (input.velocity, input.stance) = (0.6 * outward, Stance::Crouch),
            Step::RunOff => input.velocity = 3.5 * outward,
            Step::Rest => {}
        }
        input
    }
}

pub fn is_past_the_finish(position: DVec3) -> bool {
    position.xz().length() > FINISH_RADIUS
}

/// The timeline is asked for so that, like the prediction, this waits until the clocks are in step.
pub fn write_input(
    _: SyncedLocalTimeline,
    bot: Single<(&Avatar, &mut Bot, &mut ActionState<Input>)>,
    sightings: Res<Sightings>,
    game: Res<Game>,
) {
    // Clients are started one by one, and each is to see what the other does.
    if sightings.0.is_empty() {
        return;
    }
    let (avatar, mut bot, mut action) = bot.into_inner();
    let position = game.world[avatar.0].position();
    bot.advance(position);
    action.0 = Input(bot.input(position));
}

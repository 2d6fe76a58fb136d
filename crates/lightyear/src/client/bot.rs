//! A script in place of a keyboard: onto the turntable, a jump, a crouch, and off again.

use bevy::prelude::*;
use bevy_surefoot::surefoot::Stance;
use bevy_surefoot::surefoot::glam::DVec2;
use bevy_surefoot::surefoot::net::PlayerInput;
use lightyear::prelude::SyncedLocalTimeline;
use lightyear::prelude::input::native::ActionState;

use super::others::Sightings;
use crate::level;
use crate::protocol::{Input, Player};

const SCRIPT_TICKS: u32 = 600;

#[derive(Component, Default)]
pub struct Bot {
    ticks: u32,
}

impl Bot {
    /// `None` while the script still runs.
    pub fn ticks_since_the_end(&self) -> Option<u32> {
        self.ticks.checked_sub(SCRIPT_TICKS)
    }
}

/// The timeline is asked for so that, like the prediction, this waits until the clocks are in step.
pub fn write_input(
    _: SyncedLocalTimeline,
    bot: Single<(&Player, &mut Bot, &mut ActionState<Input>)>,
    sightings: Res<Sightings>,
) {
    // Clients are started one by one, and each is to see what the other does.
    if sightings.0.is_empty() {
        return;
    }
    let (&player, mut bot, mut action) = bot.into_inner();
    action.0 = Input(script(bot.ticks, level::outward(player)));
    bot.ticks += 1;
}

fn script(tick: u32, outward: DVec2) -> PlayerInput {
    let mut input = PlayerInput::default();
    match tick {
        30..240 => input.velocity = -1.5 * outward,
        270 => input.jump = true,
        330..420 => (input.velocity, input.stance) = (0.6 * outward, Stance::Crouch),
        420..540 => input.velocity = 3.5 * outward,
        _ => {}
    }
    input
}

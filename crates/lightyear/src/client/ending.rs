//! How a client ends: with its report once the bot is done, or with an error.

use bevy::prelude::*;
use lightyear::prelude::*;

use super::bot::Bot;
use super::others::Sightings;
use super::own::{Own, Score};
use crate::app::Outcome;
use crate::level::{Avatar, Game};

/// Half a second of states must be as predicted before it leaves.
const AGREED_STATES: u32 = 10;
/// Ticks after the script's end for which it waits for that.
const PATIENCE: u32 = 30 * 60;

/// On a link that this client has closed itself.
#[derive(Component)]
pub struct Left;

pub fn leave_when_done(
    own: Single<(&Own, &Bot, &Avatar)>,
    link: Single<Entity, (With<Connected>, Without<Left>)>,
    game: Res<Game>,
    sightings: Res<Sightings>,
    mut commands: Commands,
) -> Outcome {
    let (own, bot, avatar) = *own;
    let Some(waited) = bot.ticks_since_the_end() else { return Ok(()) };
    if own.score.agreed_in_a_row >= AGREED_STATES {
        report(&own.score, &sightings);
        println!("ended at: {:.3}", game.world[avatar.0].position());
        commands.entity(*link).insert(Left);
        commands.trigger(Disconnect { entity: *link });
    } else if waited > PATIENCE {
        report(&own.score, &sightings);
        return Err("the prediction never came to agree with the server".into());
    }
    Ok(())
}

pub fn exit_when_disconnected(
    link: Single<(&Disconnected, Has<Left>)>,
    mut exit: MessageWriter<AppExit>,
) -> Outcome {
    let (Disconnected { reason }, has_left) = *link;
    if !has_left {
        let cure = "see that it runs, and that no other client has this number";
        return Err(format!("no connection to the server ({reason:?}); {cure}").into());
    }
    exit.write(AppExit::Success);
    Ok(())
}

fn report(score: &Score, sightings: &Sightings) {
    println!("ticks predicted: {}", score.ticks);
    println!("travelled: {:.2} m", score.travel);
    println!("corrections: {}", score.corrections);
    println!("largest correction: {:.3} m", score.largest_correction);
    println!("last states as predicted: {}", score.agreed_in_a_row);
    for (number, sighting) in &sightings.0 {
        let clips: Vec<_> = sighting.clips.iter().map(String::as_str).collect();
        println!("saw player {number} travel: {:.2} m", sighting.travel);
        println!("saw player {number} play: {}", clips.join(", "));
    }
}

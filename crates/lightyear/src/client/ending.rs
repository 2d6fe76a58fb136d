//! How a client ends: with its report once the bot is done, or with an error.

use bevy::prelude::*;
use lightyear::prelude::*;

use super::bot::{Bot, is_past_the_finish};
use super::others::Sightings;
use super::own::{Own, Score};
use crate::app::Outcome;
use crate::level::{Avatar, Game};

/// Before it leaves, it rests for a second, and half a second of states must be as predicted.
const REST_TICKS: u32 = 60;
const AGREED_STATES: u32 = 10;
/// Ticks of rest after which it waits no more, for that or for the others.
const PATIENCE: u32 = 30 * 60;

/// On a link that this client has closed itself.
#[derive(Component)]
pub struct Left;

pub fn leave_when_done(
    own: Single<(&Own, &Bot, &Avatar)>,
    link: Single<Entity, (With<Connected>, Without<Left>)>,
    everyone: Query<&Avatar>,
    game: Res<Game>,
    sightings: Res<Sightings>,
    mut commands: Commands,
) -> Outcome {
    let (own, bot, avatar) = *own;
    let agrees = own.score.agreed_in_a_row >= AGREED_STATES;
    let all_finished = everyone.iter().all(|it| is_past_the_finish(game.world[it.0].position()));
    let wait = if agrees && all_finished { REST_TICKS } else { PATIENCE };
    if bot.ticks_at_rest() < wait {
        return Ok(());
    }
    report(&own.score, &sightings);
    if !agrees {
        return Err("the prediction never came to agree with the server".into());
    }
    println!("ended at: {:.3}", game.world[avatar.0].position());
    commands.entity(*link).insert(Left);
    commands.trigger(Disconnect { entity: *link });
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

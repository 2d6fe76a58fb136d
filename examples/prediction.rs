//! A server and two clients, on a channel that delays, drops and reorders. Each client predicts its own
//! character, and shows the other's from views. One rides a lift, and one a turntable.
//!
//! `cargo run --example prediction`

#[path = "prediction/channel.rs"]
mod channel;
#[path = "prediction/client.rs"]
mod client;
#[path = "prediction/server.rs"]
mod server;

use channel::Channel;
use client::Client;
use server::Server;
use surefoot::body::Stance;
use surefoot::glam::DVec2;
use surefoot::net::{PlayerInput, PlayerRules};
use surefoot::scenario::{Loader, PLAYGROUND};
use surefoot::{CharacterDef, CharacterId, Result, World};

const HZ: u32 = 60;
const DT: f64 = 1.0 / HZ as f64;
/// Ticks that a message takes, and that it may take more.
const DELAY: u32 = 4;
const JITTER: u32 = 5;
/// The server sends on every third tick.
const SEND_EVERY: u32 = 3;
/// Each input is sent so many times, so that a lost packet loses none.
const REPEATS: u32 = 5;
/// Ticks by which a client is ahead of the server. A game works that out from the round trip.
const LEAD: u32 = DELAY + JITTER + REPEATS;

/// From a client: its latest inputs, the first being for `first_tick`, and the last state that it has read.
#[derive(Clone)]
struct Up {
    first_tick: u32,
    inputs: Vec<[u8; PlayerInput::BYTES]>,
    acknowledged: Option<u32>,
}

/// From the server: the client's own character, and a view of the other's.
#[derive(Clone)]
struct Down {
    state: Vec<u8>,
    view: Vec<u8>,
}

/// What every machine starts with.
#[derive(Clone)]
struct Game {
    world: World,
    players: [CharacterId; 2],
    rules: PlayerRules,
}

impl Game {
    fn new() -> Result<Self> {
        let def = CharacterDef::mannequin();
        let mut world = Loader::default().parse(PLAYGROUND)?.start()?.world().clone();
        let extras: Vec<_> = world.characters().map(|(id, _)| id).collect();
        for id in extras {
            world.despawn(id);
        }
        let players = [world.spawn(&def, [5.5, 0.1, 11.0])?, world.spawn(&def, [-10.0, 0.3, 1.5])?];
        let rules = PlayerRules::new(&def).with_action(def.rig().find_clip("Punch")?)?;
        Ok(Self { world, players, rules })
    }
}

/// Stands in for two people, who pace about, jump, punch and crouch.
fn pad(tick: u32, player: usize) -> PlayerInput {
    let beat = (tick + 70 * player as u32) % 240;
    let mut input = PlayerInput::default();
    input.velocity = [DVec2::X, DVec2::NEG_X, DVec2::ZERO][tick as usize / 30 % 3];
    input.stance = if beat > 190 { Stance::Crouch } else { Stance::Stand };
    input.jump = beat == 120;
    input.action = (beat == 20).then_some(0);
    input
}

struct Match {
    server: Server,
    clients: [Client; 2],
    up: [Channel<Up>; 2],
    down: [Channel<Down>; 2],
}

/// `meddle` is called before each of the server's ticks, for what no client can foresee.
fn play(seconds: u32, mut meddle: impl FnMut(u32, &mut Game) -> Result<()>) -> Result<Match> {
    let game = Game::new()?;
    let mut clients = [Client::new(game.clone(), 0)?, Client::new(game.clone(), 1)?];
    let mut server = Server::new(game);
    let (mut up, mut down) = ([1, 2].map(Channel::new), [3, 4].map(Channel::new));

    for now in 1..=seconds * HZ + LEAD {
        for (player, client) in clients.iter_mut().enumerate() {
            for message in down[player].receive(now) {
                client.receive(&message)?;
            }
            let message = client.tick(now, pad(now, player))?;
            up[player].send(now, 8 + message.inputs.as_flattened().len(), message);
            up[player].receive(now).for_each(|message| server.receive(player, &message));
        }
        let tick = now.saturating_sub(LEAD);
        if tick == 0 {
            continue;
        }
        meddle(tick, &mut server.game)?;
        server.tick(tick)?;
        if tick.is_multiple_of(SEND_EVERY) {
            for (player, channel) in down.iter_mut().enumerate() {
                let message = server.message_for(player);
                channel.send(now, message.state.len() + message.view.len(), message);
            }
        }
    }
    Ok(Match { server, clients, up, down })
}

/// Throws the first player into the air, once.
fn blast(tick: u32, game: &mut Game) -> Result<()> {
    match tick {
        400 => game.world[game.players[0]].launch([0.0, 3.0, -3.0]),
        _ => Ok(()),
    }
}

fn main() -> Result<()> {
    const SECONDS: u32 = 20;
    let games =
        [("Left alone", play(SECONDS, |_, _| Ok(()))?), ("With a blast", play(SECONDS, blast)?)];
    for (title, Match { server, clients, up, down }) in games {
        println!("{title}; {} inputs came too late:", server.guesses);
        for (player, Client { corrections, .. }) in clients.iter().enumerate() {
            let largest = corrections.iter().copied().fold(0.0, f64::max);
            let [up, down] = [up[player].bytes, down[player].bytes].map(|it| it / SECONDS as usize);
            println!(
                "  player {player}: {} corrections, of up to {largest:.2} m; {up} bytes a second up, {down} down",
                corrections.len(),
            );
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use surefoot::collision::Owner;

    use super::*;

    #[test]
    fn riders_who_are_left_alone_are_never_corrected() -> Result<()> {
        let mut rides = [0; 2];
        let played = play(20, |_, game| {
            for (rides, id) in rides.iter_mut().zip(game.players) {
                let ground = game.world[id].body().ground();
                *rides += u32::from(ground.is_some_and(|it| matches!(it.owner, Owner::Mover(_))));
            }
            Ok(())
        })?;
        assert!(rides.iter().all(|&ticks| ticks > 5 * HZ), "{rides:?}");
        for (client, channel) in played.clients.iter().zip(&played.down) {
            assert_eq!(client.corrections, [0.0; 0]);
            assert!(client.states_read > 300 && channel.lost > 10 && channel.overtaken > 10);
            assert!(channel.bytes / 20 < 12_000, "{} bytes a second", channel.bytes / 20);
        }
        Ok(())
    }

    #[test]
    fn a_blast_is_one_correction_for_the_one_that_it_hits() -> Result<()> {
        let Match { clients, .. } = play(10, blast)?;
        assert!(
            matches!(clients[0].corrections[..], [metres] if metres > 0.3),
            "{:?}",
            clients[0].corrections
        );
        assert_eq!(clients[1].corrections, [0.0; 0]);
        Ok(())
    }

    #[test]
    fn each_hears_the_other_walk() -> Result<()> {
        for client in play(10, |_, _| Ok(()))?.clients {
            assert!(client.footsteps_heard > 5, "{}", client.footsteps_heard);
        }
        Ok(())
    }
}

//! All that a server does for each of its players, apart from the sockets.

use std::hint::black_box;

use surefoot::net::{History, PlayerInput, PlayerRules, StateWriter};
use surefoot::{CharacterDef, World};

use crate::Result;
use crate::input::Mixed;
use crate::levels::{Course, DT};
use crate::race::{Outcome, Race, time};

const PLAYERS: usize = 200;
/// Ticks in a round, which ends with a state and a view of each player.
const TICKS: u32 = 3;
const WARM_UP: u32 = 40;
const ROUNDS: u32 = 240;
/// Ticks until a state is acknowledged.
const ROUND_TRIP: u32 = 6;

/// Against the time of one tick, so that the ratio is the players whom a core holds.
pub fn race(def: &CharacterDef, course: &Course) -> Result<Outcome> {
    let (mut world, rules) = (World::new(course.level.clone()), PlayerRules::new(def));
    let mut players = Vec::new();
    for start in course.starts(PLAYERS) {
        players.push((world.spawn(def, start)?, StateWriter::new(def)));
    }
    let (mut history, mut input) = (History::new(0.25)?, Mixed::new(PLAYERS, 1));
    let (mut race, mut sent) = (Race::default(), [0; 2]);

    for round in 0..ROUNDS {
        let mut inputs = Vec::new();
        for &wish in input.next(TICKS as usize) {
            let mut input = PlayerInput::default();
            input.velocity = wish;
            inputs.push(input.to_bytes()?);
        }
        let last_tick = (round + 1) * TICKS;
        let mut serve = || -> Result<()> {
            for tick in round * TICKS + 1..=last_tick {
                for ((id, _), bytes) in players.iter().zip(&inputs) {
                    rules.apply(&PlayerInput::from_bytes(bytes)?, &mut world[*id])?;
                }
                world.tick(DT)?;
                history.record(&world, f64::from(tick) * DT)?;
            }
            for (id, writer) in &mut players {
                writer.acknowledge(last_tick.saturating_sub(ROUND_TRIP));
                sent[0] += black_box(writer.write(last_tick, &world[*id], [])).len();
                sent[1] += black_box(world.view(*id).ok_or("it is gone")?.to_bytes()).len();
            }
            Ok(())
        };
        let mut result = Ok(());
        let each = time(PLAYERS * TICKS as usize, || result = serve());
        result?;
        if round >= WARM_UP {
            race.round(each, DT * 1e6);
        }
    }
    let [state, view] = sent.map(|bytes| bytes / PLAYERS / ROUNDS as usize);
    Ok(race.finish(format!("players on a core; a state is {state} bytes, and a view {view}")))
}

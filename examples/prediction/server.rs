//! The server has the true world, and takes nothing from a client but its input.

use std::collections::BTreeMap;

use surefoot::Result;
use surefoot::net::{PlayerInput, StateWriter};

use crate::{DT, Down, Game, HZ, Up};

/// Metres within which a mover is sent.
const NEAR: f64 = 8.0;

pub struct Server {
    pub game: Game,
    /// The last that it has made.
    tick: u32,
    seats: [Seat; 2],
    /// How often an input had not come in time.
    pub guesses: u32,
}

struct Seat {
    /// For ticks to come.
    inputs: BTreeMap<u32, PlayerInput>,
    last_input: PlayerInput,
    writer: StateWriter,
}

impl Server {
    pub fn new(game: Game) -> Self {
        let seats = game.players.map(|id| Seat {
            inputs: BTreeMap::new(),
            last_input: PlayerInput::default(),
            writer: StateWriter::new(game.world[id].def()),
        });
        Self { game, tick: 0, seats, guesses: 0 }
    }

    /// What is damaged, late, or over a second early is dropped.
    pub fn receive(&mut self, player: usize, message: &Up) {
        let seat = &mut self.seats[player];
        for (tick, bytes) in (message.first_tick..u32::MAX).zip(&message.inputs) {
            if let Ok(input) = PlayerInput::from_bytes(bytes)
                && (self.tick + 1..=self.tick + HZ).contains(&tick)
            {
                seat.inputs.insert(tick, input);
            }
        }
        if let Some(tick) = message.acknowledged {
            seat.writer.acknowledge(tick);
        }
    }

    pub fn tick(&mut self, tick: u32) -> Result<()> {
        let Game { world, players, rules } = &mut self.game;
        for (seat, &mut id) in self.seats.iter_mut().zip(players) {
            match seat.inputs.remove(&tick) {
                Some(input) if rules.apply(&input, &mut world[id]).is_ok() => {
                    seat.last_input = input
                }
                _ => {
                    rules.apply(&seat.last_input.held(), &mut world[id])?;
                    self.guesses += 1;
                }
            }
        }
        self.tick = tick;
        world.tick(DT)
    }

    pub fn message_for(&mut self, player: usize) -> Down {
        let Game { world, players, .. } = &self.game;
        let own = &world[players[player]];
        let nearby = world
            .movers()
            .filter(|(_, mover)| mover.placement().translation.distance(own.position()) < NEAR);
        let state = self.seats[player].writer.write(self.tick, own, nearby);
        let view = world.view(players[1 - player]).map(|view| view.to_bytes()).unwrap_or_default();
        Down { state, view }
    }
}

//! A client runs its own character ahead of the server, and shows the other a little behind.

use std::collections::VecDeque;

use surefoot::net::{PlayerInput, Prediction, StateReader, View, ViewBuffer};
use surefoot::{CharacterId, EventKind, Result, World};

use crate::{DT, Down, Game, REPEATS, SEND_EVERY, Up};

pub struct Client {
    world: World,
    other: CharacterId,
    prediction: Prediction,
    reader: StateReader,
    views: ViewBuffer,
    /// Oldest first.
    latest_inputs: VecDeque<[u8; PlayerInput::BYTES]>,
    /// In metres.
    pub corrections: Vec<f64>,
    pub states_read: u32,
    pub footsteps_heard: usize,
}

impl Client {
    pub fn new(Game { world, players, rules }: Game, player: usize) -> Result<Self> {
        Ok(Self {
            other: players[1 - player],
            prediction: Prediction::new(players[player], rules, DT)?,
            reader: StateReader::new(world[players[player]].def()),
            views: ViewBuffer::new(f64::from(3 * SEND_EVERY) * DT)?,
            world,
            latest_inputs: VecDeque::new(),
            corrections: Vec::new(),
            states_read: 0,
            footsteps_heard: 0,
        })
    }

    /// A message that cannot be read is as good as lost.
    pub fn receive(&mut self, message: &Down) -> Result<()> {
        let Ok(state) = self.reader.read(&message.state) else { return Ok(()) };
        self.states_read += 1;
        self.corrections.extend(self.prediction.reconcile(&mut self.world, &state)?);
        if let Ok(view) = View::from_bytes(&message.view, self.world[self.other].def()) {
            self.views.push(f64::from(state.tick()) * DT, view)?;
        }
        Ok(())
    }

    pub fn tick(&mut self, tick: u32, input: PlayerInput) -> Result<Up> {
        if let Some(view) = self.views.advance(DT) {
            self.world[self.other].show(view)?;
        }
        self.prediction.tick(&mut self.world, tick, input)?;
        let events = self.world[self.other].events().iter();
        self.footsteps_heard += events.filter(|event| event.kind() == EventKind::Footstep).count();

        if self.latest_inputs.len() == REPEATS as usize {
            self.latest_inputs.pop_front();
        }
        self.latest_inputs.push_back(input.to_bytes()?);
        Ok(Up {
            first_tick: tick + 1 - self.latest_inputs.len() as u32,
            inputs: self.latest_inputs.iter().copied().collect(),
            acknowledged: self.reader.latest(),
        })
    }
}

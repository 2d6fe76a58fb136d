//! The client's own character: predicted each tick, and corrected when the server differs.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_surefoot::surefoot::net::{Prediction, ServerState, StateReader};
use lightyear::prelude::SyncedLocalTimeline;
use lightyear::prelude::input::native::ActionState;

use crate::app::Outcome;
use crate::level::{Avatar, Game};
use crate::protocol::{DT, Input};

/// Ticks whose hashes the score keeps while it waits for the server's.
const KEPT_HASHES: usize = 256;

#[derive(Component)]
pub struct Own {
    prediction: Prediction,
    reader: StateReader,
    pub score: Score,
}

impl Own {
    pub fn new(game: &Game, avatar: &Avatar) -> Outcome<Self> {
        Ok(Self {
            prediction: Prediction::new(avatar.0, game.rules.clone(), DT)?,
            reader: StateReader::new(&game.def),
            score: Score::default(),
        })
    }

    pub fn take_state(&mut self, bytes: &[u8], game: &mut Game) -> Outcome {
        match self.reader.read(bytes) {
            Ok(state) => {
                let correction = self.prediction.reconcile(&mut game.world, &state)?;
                self.score.note_state(&state, correction);
            }
            Err(problem) => warn!("dropped a state: {problem}"),
        }
        Ok(())
    }

    pub fn latest_state(&self) -> Option<u32> {
        self.reader.latest()
    }
}

/// Ticks the client's whole world. lightyear holds this back until its clock is ahead of the server's.
pub fn predict(
    timeline: SyncedLocalTimeline,
    own: Single<(&mut Own, &Avatar, &ActionState<Input>)>,
    mut game: ResMut<Game>,
) -> Outcome {
    let (mut own, avatar, &ActionState(Input(input))) = own.into_inner();
    let tick = timeline.current_tick().0;
    let before = game.world[avatar.0].position();
    own.prediction.tick(&mut game.world, tick, input)?;

    let character = &game.world[avatar.0];
    own.score.note_tick(tick, character.state_hash(), character.position().distance(before));
    Ok(())
}

/// How well the prediction has done. It is only for the report.
#[derive(Default)]
pub struct Score {
    pub ticks: u32,
    /// In metres, as is the largest correction.
    pub travel: f64,
    pub corrections: u32,
    pub largest_correction: f64,
    /// How many of the latest states were just as first predicted, bit for bit.
    pub agreed_in_a_row: u32,
    hashes: VecDeque<(u32, u64)>,
    has_caught_up: bool,
}

impl Score {
    fn note_tick(&mut self, tick: u32, hash: u64, metres: f64) {
        self.ticks += 1;
        self.travel += metres;
        self.hashes.push_front((tick, hash));
        self.hashes.truncate(KEPT_HASHES);
    }

    fn note_state(&mut self, state: &ServerState, correction: Option<f64>) {
        let agrees = self.hashes.contains(&(state.tick(), state.character().state_hash()));
        self.agreed_in_a_row = if agrees { self.agreed_in_a_row + 1 } else { 0 };

        // A client that joins has to learn where everything is, which is no fault of its prediction.
        if agrees && !self.has_caught_up {
            self.has_caught_up = true;
            println!("in step with the server");
        }
        if let Some(metres) = correction.filter(|_| self.has_caught_up) {
            self.corrections += 1;
            self.largest_correction = self.largest_correction.max(metres);
        }
    }
}

//! Where a character is in its state machine.

use super::chart::Chart;
use super::ids::{ParameterId, StateId};
use crate::animation::PlayId;
use crate::base::shared::clone_in_place;
use crate::body::BodyEvent;
use crate::character::ParameterSettings;

#[derive(Debug, Default)]
pub(crate) struct Machine {
    pub parameters: Vec<f64>,
    /// For each layer that has states.
    pub active: Vec<ActiveState>,
    /// In the last tick.
    pub jumped: bool,
    pub landed: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ActiveState {
    pub state: StateId,
    pub seconds: f64,
    /// Its play, unless that is yet to start or the game has played something over it.
    pub play: Option<PlayId>,
    pub has_finished: bool,
}

clone_in_place!(Machine: parameters, active, jumped, landed);

impl Machine {
    pub fn new(chart: &Chart) -> Self {
        Self {
            parameters: chart.first_parameters(),
            active: chart.starts.iter().copied().map(ActiveState::new).collect(),
            ..Self::default()
        }
    }

    /// Whether a play is that of a state.
    pub fn owns(&self, play: PlayId) -> bool {
        self.active.iter().any(|active| active.play == Some(play))
    }

    pub fn after_step(&mut self, chart: &Chart, events: &[BodyEvent], dt: f64) {
        self.jumped = events.contains(&BodyEvent::Jumped);
        self.landed = events.iter().any(|event| matches!(event, BodyEvent::Landed { .. }));
        self.active.iter_mut().for_each(|active| active.seconds += dt);
        (0..self.parameters.len() as u32).for_each(|index| self.use_up(chart, ParameterId(index)));
    }

    pub(super) fn use_up(&mut self, chart: &Chart, ParameterId(index): ParameterId) {
        if chart.parameters[index as usize].1 == ParameterSettings::Trigger {
            self.parameters[index as usize] = 0.0;
        }
    }
}

impl ActiveState {
    pub fn new(state: StateId) -> Self {
        Self { state, seconds: 0.0, play: None, has_finished: false }
    }
}

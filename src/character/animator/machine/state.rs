//! Where a character is in its state machine.

use super::chart::Chart;
use super::ids::{ParameterId, StateId};
use crate::Result;
use crate::animation::PlayId;
use crate::body::BodyEvent;
use crate::character::ParameterSettings;
use crate::snapshot::{clone_in_place, ensure, v3};

#[derive(Debug, Default)]
pub(crate) struct Machine {
    pub(super) parameters: Vec<f64>,
    /// For each layer that has states.
    pub(super) active: Vec<ActiveState>,
    /// In the last tick.
    pub(super) jumped: bool,
    pub(super) landed: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ActiveState {
    pub(super) state: StateId,
    pub(super) seconds: f64,
    /// Its play, unless that is yet to start or the game has played something over it.
    pub(super) play: Option<PlayId>,
    pub(super) has_finished: bool,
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

    pub fn save(&self) -> v3::Machine {
        let save = |&ActiveState { state, seconds, play, has_finished }| v3::ActiveState {
            state,
            seconds,
            play,
            has_finished,
        };
        v3::Machine {
            parameters: self.parameters.clone(),
            places: self.active.iter().map(save).collect(),
            jumped: self.jumped,
            landed: self.landed,
        }
    }

    /// Refuses one that is not of this chart.
    pub fn load(chart: &Chart, saved: &v3::Machine) -> Result<Self> {
        let layer = |id: StateId| chart.state_name(id).map(|_| chart.state(id).layer);
        let layers = saved.places.iter().map(|active| layer(active.state));
        ensure(layers.eq(chart.starts.iter().map(|&start| layer(start))), "places")?;
        ensure(saved.parameters.len() == chart.parameters.len(), "parameters")?;
        let load = |&v3::ActiveState { state, seconds, play, has_finished }| ActiveState {
            state,
            seconds,
            play,
            has_finished,
        };
        Ok(Self {
            parameters: saved.parameters.clone(),
            active: saved.places.iter().map(load).collect(),
            jumped: saved.jumped,
            landed: saved.landed,
        })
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

//! A character's way through its state machine.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::chart::Edge;
use super::condition::{Sense, Value};
use super::{Chart, ParameterId, ParameterSettings, StateId};
use crate::animation::{LayerId, PlayId, Transition};
use crate::body::{BodyEvent, Stance};
use crate::character::{Action, Character, Event};
use crate::saving::{clone_in_place, ensure};
use crate::{Error, ErrorKind, Result, check};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Machine {
    parameters: Vec<f64>,
    /// For each layer that has states.
    places: Vec<Place>,
    /// In the last tick.
    jumped: bool,
    landed: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Place {
    state: StateId,
    seconds: f64,
    /// Its play, unless that is yet to start or the game has played something over it.
    play: Option<PlayId>,
    has_finished: bool,
}

clone_in_place!(Machine: parameters, places, jumped, landed);

impl Machine {
    pub fn new(chart: &Chart) -> Self {
        let value = |parameter: &(String, ParameterSettings)| match parameter.1 {
            ParameterSettings::Switch(on) => on.into(),
            ParameterSettings::Number(value) => value,
            ParameterSettings::Trigger => 0.0,
        };
        let place = |&state| Place { state, seconds: 0.0, play: None, has_finished: false };
        let (values, places) = (chart.parameters.iter().map(value), chart.starts.iter().map(place));
        Self { parameters: values.collect(), places: places.collect(), ..Self::default() }
    }

    /// Refuses one from a snapshot that is not of this chart.
    pub fn check(&self, chart: &Chart) -> Result<()> {
        let layer = |id: StateId| chart.state_name(id).map(|_| chart.state(id).layer);
        let layers = self.places.iter().map(|place| layer(place.state));
        ensure(layers.eq(chart.starts.iter().map(|&start| layer(start))), "places")?;
        ensure(self.parameters.len() == chart.parameters.len(), "parameters")
    }

    /// Whether a play is that of a state.
    pub fn owns(&self, play: PlayId) -> bool {
        self.places.iter().any(|place| place.play == Some(play))
    }

    pub fn after_step(&mut self, chart: &Chart, events: &[BodyEvent], dt: f64) {
        self.jumped = events.contains(&BodyEvent::Jumped);
        self.landed = events.iter().any(|event| matches!(event, BodyEvent::Landed { .. }));
        self.places.iter_mut().for_each(|place| place.seconds += dt);
        (0..self.parameters.len() as u32).for_each(|index| self.use_up(chart, ParameterId(index)));
    }

    fn use_up(&mut self, chart: &Chart, ParameterId(index): ParameterId) {
        if chart.parameters[index as usize].1 == ParameterSettings::Trigger {
            self.parameters[index as usize] = 0.0;
        }
    }
}

impl Character {
    /// Sets a parameter of its state machine to a number, or to `true` or `false`.
    /// `true` fires a trigger.
    ///
    /// # Errors
    /// If the parameter is another kind of character's, or the value is not finite.
    pub fn set_parameter(&mut self, parameter: ParameterId, value: impl Into<f64>) -> Result<()> {
        let value = check::finite("parameter", value.into())?;
        let slot =
            self.state.machine.parameters.get_mut(parameter.0 as usize).ok_or_else(|| {
                let cure = "take parameter ids from its own definition";
                Error::new(ErrorKind::UnknownName, "the character has no such parameter", cure)
            })?;
        *slot = value;
        Ok(())
    }

    /// The state that its machine is in on each layer that has states, the base first.
    pub fn states(&self) -> impl Iterator<Item = StateId> {
        self.state.machine.places.iter().map(|place| place.state)
    }

    /// Takes the transitions that are open, and keeps each state playing.
    pub(in crate::character) fn run_machine(&mut self) {
        for index in 0..self.state.machine.places.len() {
            self.take_open_edge(index);
        }
        self.resume_states();
    }

    /// A one-shot that has ended, or that the game has replaced, is finished.
    pub(in crate::character) fn on_play_ended(&mut self, play: PlayId) {
        let places = &mut self.state.machine.places;
        if let Some(index) = places.iter().position(|place| place.play == Some(play)) {
            places[index].has_finished = true;
            self.take_open_edge(index);
        }
    }

    fn take_open_edge(&mut self, index: usize) {
        let (def, place) = (self.def.clone(), self.state.machine.places[index]);
        let chart = &def.0.chart;
        let is_open = |edge: &&Edge| {
            edge.from.contains(&place.state)
                && (place.has_finished || !edge.on_finish)
                && edge.tests.iter().all(|test| test.passes(self.read(test.value, place)))
        };
        let Some(edge) = chart.edges.iter().find(is_open) else { return };
        for test in &edge.tests {
            if let Value::Parameter(parameter) = test.value {
                self.state.machine.use_up(chart, parameter);
            }
        }
        let (layer, is_free) = (chart.state(edge.to).layer, self.is_free_for(place));
        self.state.machine.places[index] =
            Place { state: edge.to, seconds: 0.0, play: None, has_finished: false };
        self.state.events.push(Event::StateEntered(edge.to));
        match chart.state(edge.to).play {
            _ if !is_free => {}
            Some(_) => self.play_state(index, edge.transition),
            None => self.give_back(layer, edge.transition),
        }
    }

    /// The game's own actions outrank the machine's states.
    fn is_free_for(&self, place: Place) -> bool {
        match self.def.0.chart.state(place.state).layer {
            LayerId::BASE => self.state.action.is_none_or(|action| Some(action.id) == place.play),
            layer => self.controller.play_on(layer).is_none_or(|play| Some(play) == place.play),
        }
    }

    /// Starts the states that are not playing and could be, and moves the blend spaces of the rest.
    pub(in crate::character) fn resume_states(&mut self) {
        for index in 0..self.state.machine.places.len() {
            let place = self.state.machine.places[index];
            let state = self.def.0.chart.state(place.state);
            let Some(play) = state.play else { continue };
            if place.play.is_some() && place.play == self.controller.play_on(state.layer) {
                self.controller.set_blend_position_checked(state.layer, self.blend_position(place));
            } else if self.is_free_for(place) && (place.play.is_none() || play.looping) {
                let is_first = self.controller.clip().is_none();
                self.play_state(
                    index,
                    Transition::blend(if is_first { 0.0 } else { self.def.0.blend_time }),
                );
            }
        }
    }

    fn play_state(&mut self, index: usize, transition: Transition) {
        let place = self.state.machine.places[index];
        let state = self.def.0.chart.state(place.state);
        let Some(play) = state.play else { return };
        // It holds its last frame until the machine has chosen what is next.
        let play = play.holding().at(self.blend_position(place));
        let action = Action { locks_movement: state.locks_movement, ..Action::new(play).forced() };
        self.state.machine.places[index].play = Some(self.start_action(action, transition));
    }

    fn blend_position(&self, place: Place) -> Vec2 {
        let axes = &self.def.0.chart.state(place.state).axes;
        let along = |axis: usize| axes.get(axis).map_or(0.0, |&value| self.read(value, place));
        Vec2::from([0, 1].map(|axis| along(axis).clamp(-1e6, 1e6) as f32))
    }

    fn read(&self, value: Value, place: Place) -> f64 {
        let (machine, body) = (&self.state.machine, self.body());
        match value {
            Value::Parameter(ParameterId(index)) => machine.parameters[index as usize],
            Value::Sense(Sense::Speed) => self.state.wish.velocity.length(),
            Value::Sense(Sense::Forward) => self.seen_from_model(self.state.wish.velocity).y,
            Value::Sense(Sense::Sideways) => self.seen_from_model(self.state.wish.velocity).x,
            Value::Sense(Sense::VerticalSpeed) => body.velocity().y,
            Value::Sense(Sense::Grounded) => body.is_grounded().into(),
            Value::Sense(Sense::Crouched) => self.state.locomotion.is_low(body).into(),
            Value::Sense(Sense::Hanging) => (body.stance() == Stance::Hang).into(),
            Value::Sense(Sense::Squeezed) => body.is_squeezed().into(),
            Value::Sense(Sense::Jumped) => machine.jumped.into(),
            Value::Sense(Sense::Landed) => machine.landed.into(),
            Value::Sense(Sense::Time) => place.seconds,
        }
    }
}

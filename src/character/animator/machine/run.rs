//! A character's way through its state machine.

use glam::Vec2;

use super::condition::{ParameterId, Sense, StateId, Value};
use super::graph::{ActiveState, Edge, StateGraph};
use crate::animation::{LayerId, PlayId, Transition};
use crate::body::Stance;
use crate::character::animator::{Animator, AnimatorContext};
use crate::character::{Action, Event};
use crate::{Error, ErrorKind, Result};

impl Animator {
    pub fn set_parameter(&mut self, parameter: ParameterId, value: f64) -> Result<()> {
        let Some(slot) = self.machine.parameters.get_mut(parameter.0 as usize) else {
            let cure = "take parameter ids from its own definition";
            let cause = "the character has no such parameter";
            return Err(Error::new(ErrorKind::UnknownName, cause, cure));
        };
        *slot = value;
        Ok(())
    }

    pub fn states(&self) -> impl Iterator<Item = StateId> {
        self.machine.active.iter().map(|active| active.state)
    }

    pub(in crate::character::animator) fn take_open_transitions(
        &mut self,
        context: &mut AnimatorContext,
    ) {
        for index in 0..self.machine.active.len() {
            self.take_open_edge(context, index);
        }
    }

    /// A one-shot that has ended, or that the game has replaced, is finished.
    pub(in crate::character::animator) fn on_play_ended(
        &mut self,
        context: &mut AnimatorContext,
        play: PlayId,
    ) {
        let active = &mut self.machine.active;
        if let Some(index) = active.iter().position(|active| active.play == Some(play)) {
            active[index].has_finished = true;
            self.take_open_edge(context, index);
        }
    }

    fn take_open_edge(&mut self, context: &mut AnimatorContext, index: usize) {
        let graph = &context.def.graph;
        let active = self.machine.active[index];
        let is_open = |edge: &&Edge| {
            edge.from.contains(&active.state)
                && (active.has_finished || !edge.on_finish)
                && edge.tests.iter().all(|test| test.passes(self.read(context, test.value, active)))
        };
        let Some(edge) = graph.edges.iter().find(is_open) else { return };
        for test in &edge.tests {
            if let Value::Parameter(parameter) = test.value {
                self.machine.use_up(graph, parameter);
            }
        }
        let is_free = self.is_free_for(graph, active);
        self.machine.active[index] = ActiveState::new(edge.to);
        context.events.push(Event::StateEntered(edge.to));
        match graph.state(edge.to).play {
            _ if !is_free => {}
            Some(_) => self.play_state(context, index, edge.transition),
            None => self.stop_layer(graph.state(edge.to).layer, edge.transition),
        }
    }

    /// The game's own actions outrank the machine's states.
    fn is_free_for(&self, graph: &StateGraph, active: ActiveState) -> bool {
        match graph.state(active.state).layer {
            _ if self.is_down => false,
            LayerId::BASE => self.action.is_none_or(|action| Some(action.id) == active.play),
            layer => self.controller.play_on(layer).is_none_or(|play| Some(play) == active.play),
        }
    }

    /// Starts the states that are not playing and could be, and moves the blend spaces of the rest.
    pub(in crate::character::animator) fn resume_states(&mut self, context: &mut AnimatorContext) {
        let def = context.def;
        for index in 0..self.machine.active.len() {
            let active = self.machine.active[index];
            let state = def.graph.state(active.state);
            let Some(play) = state.play else { continue };
            if active.play.is_some() && active.play == self.controller.play_on(state.layer) {
                let position = self.blend_position(context, active);
                self.controller.set_blend_position_checked(state.layer, position);
            } else if self.is_free_for(&def.graph, active)
                && (active.play.is_none() || play.looping)
            {
                let seconds = if self.controller.clip().is_none() { 0.0 } else { def.blend_time };
                self.play_state(context, index, Transition::blend(seconds));
            }
        }
    }

    fn play_state(&mut self, context: &mut AnimatorContext, index: usize, transition: Transition) {
        let active = self.machine.active[index];
        let state = context.def.graph.state(active.state);
        let Some(play) = state.play else { return };
        // It holds its last frame until the machine has chosen what is next.
        let play = play.holding().at(self.blend_position(context, active));
        let action = Action { locks_movement: state.locks_movement, ..Action::new(play).forced() };
        self.machine.active[index].play = Some(self.start_action(context, action, transition));
    }

    fn blend_position(&self, context: &AnimatorContext, active: ActiveState) -> Vec2 {
        let axes = &context.def.graph.state(active.state).axes;
        let along =
            |axis: usize| axes.get(axis).map_or(0.0, |&value| self.read(context, value, active));
        Vec2::from([0, 1].map(|axis| along(axis).clamp(-1e6, 1e6) as f32))
    }

    fn read(&self, context: &AnimatorContext, value: Value, active: ActiveState) -> f64 {
        let body = &*context.body;
        let wish = context.input.velocity();
        match value {
            Value::Parameter(ParameterId(index)) => self.machine.parameters[index as usize],
            Value::Sense(Sense::Speed) => wish.length(),
            Value::Sense(Sense::Forward) => context.seen_from_model(wish).y,
            Value::Sense(Sense::Sideways) => context.seen_from_model(wish).x,
            Value::Sense(Sense::VerticalSpeed) => body.velocity().y,
            Value::Sense(Sense::Grounded) => body.is_grounded().into(),
            Value::Sense(Sense::Crouched) => self.locomotion.is_low(body).into(),
            Value::Sense(Sense::Hanging) => (body.stance() == Stance::Hang).into(),
            Value::Sense(Sense::Mode(name)) => (body.mode() == name).into(),
            Value::Sense(Sense::Stance(stance)) => (body.stance() == stance).into(),
            Value::Sense(Sense::Squeezed) => body.is_squeezed().into(),
            Value::Sense(Sense::Jumped) => self.machine.jumped.into(),
            Value::Sense(Sense::Landed) => self.machine.landed.into(),
            Value::Sense(Sense::Time) => active.seconds,
        }
    }
}

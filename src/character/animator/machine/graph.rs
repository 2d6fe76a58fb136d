//! A state machine as it is compiled from its settings, and where a character is in it.

use std::collections::BTreeSet;

use super::condition::{self, ParameterId, SENSES, Sense, StateId, Test, Value};
use crate::animation::{LayerId, Play, PlayId, Rig, Transition};
use crate::base::check;
use crate::base::shared::clone_in_place;
use crate::body::{BodyEvent, Moves, Name, Stance};
use crate::character::{CharacterSettings, ParameterSettings, StateSettings, TransitionSettings};
use crate::{Error, Result};

/// The base layer's resting state, every other layer's, and the name for all states.
const LOCOMOTION: &str = "locomotion";
const OFF: &str = "off";
const ANY: &str = "any";

#[derive(Clone, Debug, Default)]
pub(crate) struct StateGraph {
    pub parameters: Vec<(String, ParameterSettings)>,
    /// The resting state of each layer that has states, and then the file's own. Empty if the file
    /// has none.
    states: Vec<State>,
    pub(super) edges: Vec<Edge>,
    /// The conditions that name a stance.
    stances: Vec<(String, Stance)>,
    /// For each layer that has states, where it starts. The base is first.
    pub starts: Vec<StateId>,
}

#[derive(Clone, Debug)]
pub(super) struct State {
    name: String,
    pub layer: LayerId,
    /// `None` for a resting state.
    pub play: Option<Play>,
    /// What moves its blend space.
    pub axes: Vec<Value>,
    pub locks_movement: Option<bool>,
}

#[derive(Clone, Debug)]
pub(super) struct Edge {
    pub from: Vec<StateId>,
    pub to: StateId,
    pub tests: Vec<Test>,
    pub on_finish: bool,
    pub transition: Transition,
}

impl StateGraph {
    pub fn new(rig: &Rig, settings: &CharacterSettings, blend_time: f64) -> Result<Self> {
        let mut graph = Self::default();
        let own = settings
            .stances
            .iter()
            .flatten()
            .map(|stance| stance.0.as_str())
            .zip(Stance::CUSTOM.iter().copied());
        let stances = Stance::BUILT_IN.map(|stance| (stance.name(), stance)).into_iter().chain(own);
        graph.stances = stances.map(|(name, stance)| (format!("stance.{name}"), stance)).collect();
        for (name, &parameter) in settings.parameters.iter().flatten() {
            graph
                .add_parameter(name, parameter)
                .map_err(|error| error.for_key(name).for_key("parameters"))?;
        }
        let states = settings.states.iter().flatten();
        if states.clone().next().is_some() {
            graph.rest_of(LayerId::BASE);
        }
        for (name, state) in states.clone() {
            let state = graph.read_state(rig, settings, name, state);
            let state = state.map_err(|error| error.for_key(name).for_key("states"))?;
            graph.rest_of(state.layer);
            graph.states.push(state);
        }
        for (index, edge) in settings.transitions.iter().flatten().enumerate() {
            let edge = graph.read_edge(edge, blend_time);
            graph.edges.push(
                edge.map_err(|error| error.for_key(&index.to_string()).for_key("transitions"))?,
            );
        }
        if let Some(name) = &settings.start {
            let start = graph.find_state(name).map_err(|error| error.for_key("start"))?;
            let layer = graph.state(start).layer;
            let slot = graph.starts.iter().position(|&rest| graph.state(rest).layer == layer);
            graph.starts[slot.unwrap_or(0)] = start;
        }
        for (name, _) in states {
            let id = graph.find_state(name)?;
            if !graph.starts.contains(&id) && graph.edges.iter().all(|edge| edge.to != id) {
                let error = Error::invalid(
                    format!("nothing leads to state {name:?}"),
                    "add a transition to it, or make it the `start`",
                );
                return Err(error.for_key(name).for_key("states"));
            }
        }
        graph.add_returns(blend_time);
        Ok(graph)
    }

    /// By [`StateId`], each with its layer.
    pub fn state_names(&self) -> impl Iterator<Item = (&str, LayerId)> {
        self.states.iter().map(|state| (state.name.as_str(), state.layer))
    }

    /// By [`ParameterId`].
    pub fn parameter_names(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|parameter| parameter.0.as_str())
    }

    /// The values that they start with.
    pub fn first_parameters(&self) -> Vec<f64> {
        let value = |parameter: &(String, ParameterSettings)| match parameter.1 {
            ParameterSettings::Switch(on) => on.into(),
            ParameterSettings::Number(value) => value,
            ParameterSettings::Trigger => 0.0,
        };
        self.parameters.iter().map(value).collect()
    }

    pub fn layer_of(&self, id: StateId) -> LayerId {
        self.state(id).layer
    }

    pub fn play_of(&self, id: StateId) -> Option<Play> {
        self.state(id).play
    }

    /// A sentence for each mode that it reads, and that a body with these moves is never in.
    pub fn lacking_modes(&self, moves: &Moves) -> Vec<String> {
        let tested = self.edges.iter().flat_map(|edge| &edge.tests).map(|test| &test.value);
        let read = tested.chain(self.states.iter().flat_map(|state| &state.axes));
        let lacking: BTreeSet<&str> = read
            .filter_map(|value| match value {
                Value::Sense(Sense::Mode(name)) => Some(name.as_str()),
                _ => None,
            })
            .filter(|&name| moves.modes().all(|mode| *mode != name))
            .collect();
        let known = || moves.modes().map(Name::as_str).collect::<Vec<_>>().join(", ");
        let note = |name| {
            format!(
                "`mode.{name}` is never on, since its modes are {}: correct the name, or add that move",
                known()
            )
        };
        lacking.into_iter().map(note).collect()
    }

    pub(super) fn state(&self, id: StateId) -> &State {
        &self.states[id.0 as usize]
    }

    pub fn state_name(&self, id: StateId) -> Option<&str> {
        self.states.get(id.0 as usize).map(|state| state.name.as_str())
    }

    pub fn find_state(&self, name: &str) -> Result<StateId> {
        let found = self.ids().find(|&id| self.state(id).name == name);
        found.ok_or_else(|| {
            Error::unknown("state", name, self.states.iter().map(|state| state.name.as_str()))
        })
    }

    pub fn find_parameter(&self, name: &str) -> Result<ParameterId> {
        let names = || self.parameters.iter().map(|parameter| parameter.0.as_str());
        let found = names().position(|other| other == name).map(|index| ParameterId(index as u32));
        found.ok_or_else(|| Error::unknown("parameter", name, names()))
    }

    fn ids(&self) -> impl Iterator<Item = StateId> + use<> {
        (0..self.states.len() as u32).map(StateId)
    }

    fn find_value(&self, name: &str) -> Result<Value> {
        let sense = SENSES.iter().find(|sense| sense.0 == name).map(|sense| Value::Sense(sense.1));
        // A game's own modes come after its settings are read, so any name may be one.
        let mode = name.strip_prefix("mode.").map(|mode| Sense::Mode(Name::new(mode)));
        let stance = self.stances.iter().find(|it| it.0 == name).map(|it| Sense::Stance(it.1));
        let own = self.find_parameter(name).ok().map(Value::Parameter);
        sense.or(own).or(mode.or(stance).map(Value::Sense)).ok_or_else(|| {
            let own = self.parameters.iter().map(|parameter| parameter.0.as_str());
            let own = own.chain(self.stances.iter().map(|stance| stance.0.as_str()));
            Error::unknown("parameter", name, own.chain(SENSES.map(|sense| sense.0)))
        })
    }

    fn add_parameter(&mut self, name: &str, parameter: ParameterSettings) -> Result<()> {
        if SENSES.iter().any(|sense| sense.0 == name) {
            return Err(Error::invalid(
                format!("the parameter {name:?} is built in"),
                "choose another name",
            ));
        }
        if let ParameterSettings::Number(value) = parameter {
            check::finite("parameter", value)?;
        }
        self.parameters.push((name.to_owned(), parameter));
        Ok(())
    }

    /// A layer's resting state, which is added if need be.
    fn rest_of(&mut self, layer: LayerId) -> StateId {
        let is_rest =
            |&id: &StateId| self.state(id).layer == layer && self.state(id).play.is_none();
        self.ids().find(is_rest).unwrap_or_else(|| {
            let name = if layer == LayerId::BASE { LOCOMOTION } else { OFF }.to_owned();
            self.starts.push(StateId(self.states.len() as u32));
            self.states.push(State {
                name,
                layer,
                play: None,
                axes: Vec::new(),
                locks_movement: None,
            });
            self.starts[self.starts.len() - 1]
        })
    }

    fn read_state(
        &self,
        rig: &Rig,
        all: &CharacterSettings,
        name: &str,
        state: &StateSettings,
    ) -> Result<State> {
        if [LOCOMOTION, OFF, ANY].contains(&name) {
            return Err(Error::invalid(format!("the name {name:?} is built in"), "choose another"));
        }
        let (play, axis_count) = match (&state.clip, &state.blend_space) {
            (Some(clip), None) => {
                let clip = rig.find_clip(clip).map_err(|error| error.for_key("clip"))?;
                (if state.looping { Play::looped(clip) } else { Play::once(clip) }, 0)
            }
            (None, Some(name)) => {
                let spaces = || all.blend_spaces.iter().flatten();
                let unknown =
                    || Error::unknown("blend space", name, spaces().map(|space| space.0.as_str()));
                let space = spaces()
                    .find(|space| space.0 == name)
                    .ok_or_else(|| unknown().for_key("blend_space"))?;
                (Play::blend_space(rig.find_blend_space(name)?, [0.0; 2]), space.1.axis_count())
            }
            _ => {
                return Err(Error::invalid(
                    format!("state {name:?} does not play one thing"),
                    "give it a `clip` or a `blend_space`",
                ));
            }
        };
        let mut axes = Vec::new();
        for (index, (key, name)) in [("x", &state.x), ("y", &state.y)].into_iter().enumerate() {
            match (name, index < axis_count) {
                (Some(name), true) => {
                    axes.push(self.find_value(name).map_err(|error| error.for_key(key))?)
                }
                (None, true) => {
                    return Err(Error::invalid(
                        format!("`{key}` is missing"),
                        "name the parameter that moves the blend space",
                    ));
                }
                (Some(_), false) => {
                    return Err(Error::invalid(
                        format!("there is no axis `{key}` to move"),
                        "remove it",
                    )
                    .for_key(key));
                }
                (None, false) => {}
            }
        }
        let layer = state.layer.as_deref().map_or(Ok(LayerId::BASE), |name| rig.find_layer(name));
        let layer = layer.map_err(|error| error.for_key("layer"))?;
        let play = Play::on(play, layer).speed(state.speed.unwrap_or(1.0));
        play.check()?;
        let play = Some(if state.hold { play.holding() } else { play });
        Ok(State { name: name.to_owned(), layer, play, axes, locks_movement: state.locks_movement })
    }

    fn read_edge(&mut self, edge: &TransitionSettings, blend_time: f64) -> Result<Edge> {
        // `off` and `any` take their layer from a state that has one.
        let ends = || edge.from.iter().map(|name| ("from", name)).chain([("to", &edge.to)]);
        let mut layer = None;
        for (key, name) in
            ends().filter(|&(key, name)| name != OFF && (key, name.as_str()) != ("from", ANY))
        {
            let own = self.state(self.find_state(name).map_err(|error| error.for_key(key))?).layer;
            if *layer.get_or_insert(own) != own {
                let cause = format!("state {name:?} is on another layer");
                return Err(Error::invalid(
                    cause,
                    "join states of one layer; those over the base rest in `off`",
                )
                .for_key(key));
            }
        }
        let has_off = ends().any(|end| end.1 == OFF);
        let Some(layer) = layer.filter(|&layer| !(has_off && layer == LayerId::BASE)) else {
            let cure = "name a state of that layer; the base layer rests in `locomotion`";
            return Err(Error::invalid("it is not clear which layer is `off`", cure));
        };
        let rest = self.rest_of(layer);
        let to = if edge.to == OFF { rest } else { self.find_state(&edge.to)? };
        let is_source = |&id: &StateId| {
            let state = self.state(id);
            state.layer == layer
                && edge.from.iter().any(|name| *name == state.name || name == ANY && id != to)
        };
        let from: Vec<StateId> = self.ids().filter(is_source).collect();

        let ends_itself = |&id: &StateId| self.state(id).play.is_some_and(|play| !play.looping);
        if from.is_empty() || edge.on_finish && !from.iter().any(ends_itself) {
            return Err(Error::invalid(
                "the transition can never be taken",
                "start it from a state; for `on_finish`, one that does not loop",
            )
            .for_key("from"));
        }
        if edge.when.is_none() && !edge.on_finish {
            return Err(Error::invalid(
                "the transition is always open",
                "add `when` or `on_finish`",
            ));
        }
        let tests =
            edge.when.as_deref().map(|text| condition::parse(text, |name| self.find_value(name)));
        let tests = tests.transpose().map_err(|error| error.for_key("when"))?.unwrap_or_default();
        let seconds = check::seconds("seconds", edge.seconds.unwrap_or(blend_time))?;
        let transition = Transition::new(edge.style, seconds).eased(edge.easing);
        Ok(Edge { from, to, tests, on_finish: edge.on_finish, transition })
    }

    /// A one-shot that has nowhere else to go returns to where its layer starts.
    fn add_returns(&mut self, blend_time: f64) {
        for id in self.ids() {
            let Some(play) = self.state(id).play.filter(|play| !play.looping && !play.holds) else {
                continue;
            };
            let start = self
                .starts
                .iter()
                .copied()
                .find(|&start| self.state(start).layer == play.layer && start != id);
            let (from, to) = (vec![id], start.unwrap_or_else(|| self.rest_of(play.layer)));
            self.edges.push(Edge {
                from,
                to,
                tests: Vec::new(),
                on_finish: true,
                transition: Transition::blend(blend_time),
            });
        }
    }
}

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
    pub fn new(graph: &StateGraph) -> Self {
        Self {
            parameters: graph.first_parameters(),
            active: graph.starts.iter().copied().map(ActiveState::new).collect(),
            ..Self::default()
        }
    }

    /// Whether a play is that of a state.
    pub fn owns(&self, play: PlayId) -> bool {
        self.active.iter().any(|active| active.play == Some(play))
    }

    pub fn after_step(&mut self, graph: &StateGraph, events: &[BodyEvent], dt: f64) {
        self.jumped = events.contains(&BodyEvent::Jumped);
        self.landed = events.iter().any(|event| matches!(event, BodyEvent::Landed { .. }));
        for active in &mut self.active {
            active.seconds += dt;
        }
        for index in 0..self.parameters.len() as u32 {
            self.use_up(graph, ParameterId(index));
        }
    }

    pub(super) fn use_up(&mut self, graph: &StateGraph, ParameterId(index): ParameterId) {
        if graph.parameters[index as usize].1 == ParameterSettings::Trigger {
            self.parameters[index as usize] = 0.0;
        }
    }
}

impl ActiveState {
    pub fn new(state: StateId) -> Self {
        Self { state, seconds: 0.0, play: None, has_finished: false }
    }
}

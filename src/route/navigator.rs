//! The route finder of one kind of character.

use std::sync::Arc;

use glam::DVec3;

use super::agent::{Agent, DROP, JUMP, RIDE};
use super::graph::{Explorer, Graph};
use super::layout::{Scenery, StandIn};
use super::search::{Query, Search};
use super::{Costs, Layout, NoRoute, Route};
use crate::Result;
use crate::base::check::{self, MAX_SPEED};
use crate::body::{Name, Stance};
use crate::character::CharacterDef;

/// Spots. For a person, there are four in a square metre.
const SEARCH_LIMIT: usize = 100_000;
/// Spots that a search for the nearest point goes on for, without getting nearer.
const PATIENCE: usize = 20_000;
/// Likewise, for one that has come to the side of its goal.
const DETOUR: usize = 500;

/// Finds routes for one kind of character, by trying each step and stunt with its real body and moves.
///
/// It explores only what a search comes to, remembers that, and tries again what an edit of the level
/// touches. What it remembers never changes an answer, so it is no part of a saved game, and characters
/// of a kind can share one.
#[derive(Clone, Debug)]
pub struct Navigator {
    pub(super) agent: Agent,
    graph: Graph,
    search: Search,
    pub(super) stand_ins: Vec<StandIn>,
    /// Of the layout that it last saw.
    signature: Option<u64>,
    limit: usize,
}

impl Navigator {
    /// One that has explored nothing yet.
    pub fn new(def: &CharacterDef) -> Self {
        Self::of(Agent::new(def, Costs::default()))
    }

    pub(super) fn of(agent: Agent) -> Self {
        let (graph, search, stand_ins, signature) = Default::default();
        Self { agent, graph, search, stand_ins, signature, limit: SEARCH_LIMIT }
    }

    /// The same with other costs. It forgets what it has explored.
    ///
    /// # Errors
    /// If they name a move that the character does not have.
    pub fn with_costs(self, costs: Costs) -> Result<Self> {
        let def = &self.agent.def;
        let stances = Stance::CUSTOM.iter().map(|&stance| self.agent.name_of(stance));
        let own = def.moves().names().copied().chain(stances);
        costs.check_names(&own.chain([Name::WALK, JUMP, DROP, RIDE]).collect::<Vec<_>>())?;
        let agent = Agent { top_speed: self.agent.top_speed, ..Agent::new(def, costs) };
        Ok(Self { limit: self.limit, ..Self::of(agent) })
    }

    /// The same with the m/s at which it runs up to a jump. It forgets what it has explored.
    /// Default: its fastest gait's, and at least 4 for a person.
    ///
    /// # Errors
    /// If the speed is NaN or out of range.
    pub fn with_top_speed(self, speed: f64) -> Result<Self> {
        let top_speed = check::in_range("top_speed", speed, 1e-3..=MAX_SPEED)?;
        Ok(Self { limit: self.limit, ..Self::of(Agent { top_speed, ..self.agent }) })
    }

    /// The same with the most spots that one search visits, of which a person has four in a square
    /// metre. It bounds the time that a goal out of reach takes, in a large level. Default: 100,000.
    #[must_use]
    pub fn with_search_limit(self, spots: usize) -> Self {
        Self { limit: spots, ..self }
    }

    /// The kind of character that it is for.
    pub fn def(&self) -> &CharacterDef {
        &self.agent.def
    }

    pub(crate) fn lowest_stance(&self) -> Stance {
        self.agent.lowest_stance()
    }

    /// Has it look for changes. It does so by itself when a geometry's
    /// [`state_hash`](crate::collision::Geometry::state_hash) changes, as a level's does with each edit.
    pub fn refresh(&mut self) {
        self.signature = None;
    }

    /// A route between two points, each on a floor, above one or in water.
    ///
    /// # Errors
    /// If there is none, with the reason.
    pub fn route<'a>(
        &mut self,
        layout: impl Into<Layout<'a>>,
        from: impl Into<DVec3>,
        to: impl Into<DVec3>,
    ) -> Result<Route, NoRoute> {
        self.route_avoiding(layout.into(), from.into(), to.into(), &[])
    }

    pub(super) fn route_avoiding(
        &mut self,
        layout: Layout,
        from: DVec3,
        to: DVec3,
        avoided: &[DVec3],
    ) -> Result<Route, NoRoute> {
        let limit = self.limit;
        self.explore(layout, |explorer, search| {
            let (start, mut goal) = (explorer.start_at(from)?, explorer.goal_at(to)?);
            let (toward, patience) = (goal.position, DETOUR);
            // The spot that is nearest to the goal may be out of reach, and another lead there.
            let mut near = 2.0 * explorer.agent.spacing;
            loop {
                let query = Query {
                    start: start.spot,
                    goal: Some(goal.spot),
                    toward,
                    limit,
                    patience,
                    near,
                    avoided,
                };
                let Err((spot, was_cut_short)) = search.run(explorer, &query) else { break };
                if let Ok(other) = explorer.goal_from(to, |id| search.has_visited(id)) {
                    goal = other;
                    break;
                }
                let nearest = explorer.graph.spot(spot).position;
                if !was_cut_short {
                    return Err(NoRoute::Unreachable { nearest });
                }
                if near == 0.0 || nearest.distance(toward) >= near {
                    return Err(NoRoute::TooFar { nearest });
                }
                near = 0.0;
            }
            Ok(explorer.route_along(&start, &search.hops_to(goal.spot), &goal, avoided))
        })
    }

    /// The point that is nearest to `to`, of those that a route leads to. `to` may be in a wall, or
    /// off the level.
    ///
    /// # Errors
    /// If the character cannot be at `from`, or `to` is not a number.
    pub fn nearest<'a>(
        &mut self,
        layout: impl Into<Layout<'a>>,
        from: impl Into<DVec3>,
        to: impl Into<DVec3>,
    ) -> Result<DVec3, NoRoute> {
        let (from, toward, limit) = (from.into(), to.into(), self.limit);
        self.explore(layout.into(), |explorer, search| {
            let (start, goal) = (explorer.start_at(from)?.spot, explorer.goal_at(toward).ok());
            if !toward.is_finite() {
                return Err(NoRoute::GoalOffLevel);
            }
            let (patience, near) = (if goal.is_some() { limit } else { PATIENCE }, f64::INFINITY);
            let query = Query {
                start,
                goal: goal.map(|goal| goal.spot),
                toward,
                limit,
                patience,
                near,
                avoided: &[],
            };
            Ok(match search.run(explorer, &query) {
                Ok(()) => goal.map_or(toward, |goal| goal.position),
                Err((spot, _)) => explorer.graph.spot(spot).position,
            })
        })
    }

    /// Takes note of any change to a layout, and returns its signature.
    pub(super) fn look_at(&mut self, layout: Layout) -> u64 {
        let signature = layout.signature();
        if self.signature.replace(signature) != Some(signature) {
            self.stand_ins = layout.stand_ins();
            self.graph.doubt();
        }
        signature
    }

    pub(super) fn scenery<'a>(&'a self, layout: Layout<'a>) -> Scenery<'a> {
        Scenery::new(layout, &self.stand_ins, self.agent.filter.layers)
    }

    pub(super) fn explore<T>(
        &mut self,
        layout: Layout,
        work: impl FnOnce(&mut Explorer, &mut Search) -> T,
    ) -> T {
        self.look_at(layout);
        let Self { agent, graph, search, stand_ins, .. } = self;
        let scenery = &Scenery::new(layout, stand_ins, agent.filter.layers);
        work(&mut Explorer { graph, agent, scenery }, search)
    }
}

/// A [`Navigator`] for each kind of character, made when it is first asked for.
#[derive(Clone, Debug)]
pub struct Navigators {
    all: Vec<Navigator>,
    limit: usize,
}

impl Default for Navigators {
    fn default() -> Self {
        Self::with_search_limit(SEARCH_LIMIT)
    }
}

impl Navigators {
    pub(crate) fn with_search_limit(limit: usize) -> Self {
        Self { all: Vec::new(), limit }
    }

    /// That of a kind.
    pub fn of(&mut self, def: &CharacterDef) -> &mut Navigator {
        let index =
            self.all.iter().position(|it| Arc::ptr_eq(&it.def().0, &def.0)).unwrap_or_else(|| {
                self.insert(Navigator::new(def).with_search_limit(self.limit));
                self.all.len() - 1
            });
        &mut self.all[index]
    }

    /// Sets that of its kind, such as one with other costs. Those of kinds that are gone are dropped.
    pub fn insert(&mut self, navigator: Navigator) {
        let is_kept = |def: &CharacterDef| {
            Arc::strong_count(&def.0) > 1 && !Arc::ptr_eq(&def.0, &navigator.def().0)
        };
        self.all.retain(|other| is_kept(other.def()));
        self.all.push(navigator);
    }
}

//! Runs a player's own character ahead of the server, and replays it when the server differs.

use std::collections::VecDeque;

use super::mover_state::{MoverState, run_alone};
use super::{PlayerInput, PlayerRules, ServerState};
use crate::base::check;
use crate::base::slots::index_of;
use crate::collision::{Geometry, MoverId};
use crate::world::{CharacterId, Solo, Surroundings, World, check_same_ids};
use crate::{Error, ErrorKind, Result};

/// Ticks that it can replay: over four seconds at 60 Hz.
const MAX_TICKS: usize = 256;

/// The client's record of its own character: each tick's input, and what came of it.
///
/// The client numbers its ticks as the server does, and is ahead by as many as its input takes to get
/// there. A replay ticks only that character, among the movers and the others as they were, so nothing
/// else in the world moves.
#[derive(Clone, Debug)]
pub struct Prediction {
    id: CharacterId,
    rules: PlayerRules,
    dt: f64,
    /// Those that the server has not confirmed, oldest first; and the memory of some that it has.
    ticks: VecDeque<Predicted>,
    spare: Vec<Predicted>,
    /// The last that it has.
    confirmed: Option<u32>,
    solo: Solo,
}

#[derive(Clone, Debug, Default)]
struct Predicted {
    tick: u32,
    input: PlayerInput,
    before: Surroundings,
    /// After it: the character's hash, and the movers.
    hash: Option<u64>,
    movers: Vec<(MoverId, MoverState)>,
}

impl Prediction {
    /// For a character whose ticks are `dt` seconds long, as the server's are.
    ///
    /// # Errors
    /// If `dt` is negative, NaN or infinite.
    pub fn new(id: CharacterId, rules: PlayerRules, dt: f64) -> Result<Self> {
        let (ticks, spare, confirmed, solo) = Default::default();
        Ok(Self { id, rules, dt: check::time_step(dt)?, ticks, spare, confirmed, solo })
    }

    /// Makes the world's tick of that number, with the player's input.
    ///
    /// # Errors
    /// Those of [`before_tick`](Self::before_tick) and of [`World::tick`].
    pub fn tick<G: Geometry>(
        &mut self,
        world: &mut World<G>,
        tick: u32,
        input: PlayerInput,
    ) -> Result<()> {
        self.before_tick(world, tick, input)?;
        let result = world.tick(self.dt);
        self.after_tick(world);
        result
    }

    /// Gives the character its input, for a game that makes the tick itself. Call it once the movers have
    /// their orders, and [`after_tick`](Self::after_tick) afterwards.
    ///
    /// # Errors
    /// If the character is gone, or the [rules](PlayerRules::apply) refuse the input.
    pub fn before_tick<G: Geometry>(
        &mut self,
        world: &mut World<G>,
        tick: u32,
        input: PlayerInput,
    ) -> Result<()> {
        self.rules.apply(&input, world.character_mut(self.id).ok_or_else(gone)?)?;
        // The client's clock may have been set back.
        while let Some(old) = self.ticks.pop_back_if(|old| old.tick >= tick) {
            self.spare.push(old);
        }
        self.confirmed.take_if(|confirmed| *confirmed >= tick);
        let oldest = if self.ticks.len() == MAX_TICKS { self.ticks.pop_front() } else { None };
        let mut predicted = oldest.or_else(|| self.spare.pop()).unwrap_or_default();
        (predicted.tick, predicted.input, predicted.hash) = (tick, input, None);
        predicted.movers.clear();
        world.note_surroundings(self.id, &mut predicted.before);
        self.ticks.push_back(predicted);
        Ok(())
    }

    /// Notes what came of that tick.
    pub fn after_tick<G: Geometry>(&mut self, world: &World<G>) {
        if let Some(last) = self.ticks.back_mut() {
            last.hash = world.character(self.id).map(|character| character.state_hash());
            last.movers.clear();
            last.movers.extend(world.movers().map(|(id, mover)| (id, MoverState::of(mover))));
        }
    }

    /// Takes in what the server says. If that is not what was predicted, it replays from there, and returns
    /// the metres by which the character has moved. What is drawn eases over them.
    ///
    /// A state that is older than the last is passed over. A replay's events are not given again.
    ///
    /// # Errors
    /// If the character is gone or of another kind, or a tick fails.
    pub fn reconcile<G: Geometry>(
        &mut self,
        world: &mut World<G>,
        state: &ServerState,
    ) -> Result<Option<f64>> {
        let dt = self.dt;
        self.reconcile_with(world, state, |world, _| world.tick(dt))
    }

    /// [`reconcile`](Self::reconcile), for a game whose tick has a callback or a geometry. `tick` makes
    /// that of a number again, in a world that has only this character.
    ///
    /// # Errors
    /// As for `reconcile`.
    pub fn reconcile_with<G: Geometry>(
        &mut self,
        world: &mut World<G>,
        state: &ServerState,
        mut tick: impl FnMut(&mut World<G>, u32) -> Result<()>,
    ) -> Result<Option<f64>> {
        let own = world.character(self.id).ok_or_else(gone)?;
        check_same_ids(state.character().def(), own.def())?;
        let was_at = own.position();
        let is_too_old =
            self.ticks.front().is_some_and(|it| it.tick.saturating_sub(1) > state.tick());
        if is_too_old || self.confirmed >= Some(state.tick()) {
            return Ok(None);
        }
        self.confirmed = Some(state.tick());
        let (mut is_as_predicted, mut wrong_movers) = (false, state.movers.clone());
        while let Some(past) = self.ticks.pop_front_if(|past| past.tick <= state.tick()) {
            if past.tick == state.tick() {
                is_as_predicted = past.hash == Some(state.character().state_hash());
                wrong_movers.retain(|mover| past.differs_from(mover));
            }
            self.spare.push(past);
        }
        if is_as_predicted && wrong_movers.is_empty() {
            return Ok(None);
        }
        for (id, mover) in wrong_movers {
            self.correct_mover(world, id, mover);
        }

        let Self { id, ref rules, ref mut ticks, ref mut solo, .. } = *self;
        world.replay_alone(solo, id, state.character(), |alone| {
            for predicted in ticks {
                rules.apply(&predicted.input, alone.character_mut(id).ok_or_else(gone)?)?;
                alone.tick_among(&predicted.before, |alone| tick(alone, predicted.tick))?;
                predicted.hash = alone.character(id).map(|character| character.state_hash());
            }
            Ok(())
        })?;
        Ok(Some(world[id].position().distance(was_at)))
    }

    /// Runs a mover on from the server's `state` of it, through the record and into the world.
    fn correct_mover<G: Geometry>(
        &mut self,
        world: &mut World<G>,
        id: MoverId,
        mut state: MoverState,
    ) {
        let mut previous = None;
        for predicted in &mut self.ticks {
            let Some(mover) = predicted.before.movers.get_mut(id) else { continue };
            state.give_to(mover);
            let mut mover = mover.clone();
            run_alone(&mut mover, self.dt);
            (state, previous) = (MoverState::of(&mover), Some(mover.previous));
            if let Some(after) = predicted.movers.iter_mut().find(|after| after.0 == id) {
                after.1 = state;
            }
        }
        if let Some(mover) = world.mover_mut(id) {
            state.give_to(mover);
            mover.previous = previous.unwrap_or(mover.placement());
            world.movers.refile(id);
        }
    }
}

impl Predicted {
    /// A mover that this machine lacks is none of its business.
    fn differs_from(&self, (id, state): &(MoverId, MoverState)) -> bool {
        let place = self.movers.binary_search_by_key(&index_of(*id), |own| index_of(own.0));
        place.is_ok_and(|place| self.movers[place].0 == *id && self.movers[place].1 != *state)
    }
}

fn gone() -> Error {
    let cure = "make a new `Prediction` for the character that took its place";
    Error::new(ErrorKind::UnknownName, "the world has no such character", cure)
}

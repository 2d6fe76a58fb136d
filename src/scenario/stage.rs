//! A scenario's world, and the timed cues that stand in for a game.

use super::edit::Edit;
use super::machine::Order;
use super::{Actor, Input, Scenario};
use crate::Result;
use crate::animation::PlayId;
use crate::collision::MoverId;
use crate::world::{CharacterId, World};

#[derive(Clone, Debug)]
pub(super) struct Stage {
    pub world: World,
    pub hz: f64,
    pub progress: Progress,
    /// Their input is in the cues.
    pub actors: Vec<Actor>,
    /// What the last tick's cues did to each actor.
    pub news: Vec<(usize, News)>,
    /// Each after the number of ticks that come before it, earliest first.
    cues: Vec<(u64, Cue)>,
}

/// What a rollback restores beside the world.
#[derive(Clone, Debug)]
pub(super) struct Progress {
    pub tick: u64,
    /// For each actor, while it is in the world.
    pub ids: Vec<Option<CharacterId>>,
    cues_given: usize,
}

#[derive(Clone, Debug)]
enum Cue {
    Edit(Edit),
    Order(MoverId, Order),
    Spawn(usize),
    Input(usize, Box<Input>),
    Despawn(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum News {
    /// It was put somewhere, or blocks were, with no regard for what was there.
    MayBeBuried,
    /// A one-shot began, which ends within so many seconds.
    OneShot(PlayId, f64),
}

/// The ticks before the first that starts at or after a time.
pub(super) fn ticks_before(time: f64, hz: f64) -> u64 {
    // A time such as 0.1 is not exact, and must not slip to the tick after.
    (time * hz - 1e-6).ceil() as u64
}

impl Stage {
    pub fn new(scenario: &Scenario, mut actors: Vec<Actor>) -> Result<Self> {
        let mut world = World::new(scenario.level.clone());
        let mut cues: Vec<_> =
            scenario.edits.iter().map(|&(time, edit)| (time, Cue::Edit(edit))).collect();
        for machine in &scenario.machines {
            let id = world.add_mover(machine.mover.clone());
            cues.extend(machine.orders.iter().map(|&(time, order)| (time, Cue::Order(id, order))));
        }
        for trigger in &scenario.triggers {
            world.add_trigger(trigger.clone());
        }
        for (index, actor) in actors.iter_mut().enumerate() {
            cues.push((actor.spawn, Cue::Spawn(index)));
            actor.inputs.sort_by(|a, b| a.time.total_cmp(&b.time));
            let cue = |input: Input| (input.time.max(actor.spawn), Cue::Input(index, input.into()));
            cues.extend(actor.inputs.drain(..).map(cue));
            cues.extend(actor.despawn.map(|time| (time, Cue::Despawn(index))));
        }
        cues.sort_by(|a, b| a.0.total_cmp(&b.0));

        let hz = scenario.hz;
        let cues = cues.into_iter().map(|(time, cue)| (ticks_before(time, hz), cue)).collect();
        let progress = Progress { tick: 0, ids: vec![None; actors.len()], cues_given: 0 };
        let mut stage = Self { world, hz, progress, actors, news: Vec::new(), cues };
        // These can be seen before the first tick.
        for index in 0..stage.actors.len() {
            if ticks_before(stage.actors[index].spawn, hz) == 0 {
                stage.spawn(index)?;
            }
        }
        Ok(stage)
    }

    pub fn add_input(&mut self, actor: usize, input: Input) {
        let time = input.time.max(self.actors[actor].spawn);
        let tick = ticks_before(time, self.hz).max(self.progress.tick);
        let place = self.cues.partition_point(|cue| cue.0 <= tick);
        self.cues.insert(place, (tick, Cue::Input(actor, input.into())));
    }

    pub fn step(&mut self) -> Result<()> {
        self.news.clear();
        while self.cues.get(self.progress.cues_given).is_some_and(|cue| cue.0 <= self.progress.tick)
        {
            self.give(self.progress.cues_given)?;
            self.progress.cues_given += 1;
        }
        #[cfg(feature = "rayon")]
        self.world.par_tick(1.0 / self.hz)?;
        #[cfg(not(feature = "rayon"))]
        self.world.tick(1.0 / self.hz)?;
        self.progress.tick += 1;
        Ok(())
    }

    fn give(&mut self, cue: usize) -> Result<()> {
        match self.cues[cue].1 {
            Cue::Edit(edit) => {
                edit.apply(self.world.level_mut().blocks_mut())?;
                self.news.extend((0..self.actors.len()).map(|index| (index, News::MayBeBuried)));
            }
            Cue::Order(id, order) => {
                self.world.mover_mut(id).map_or(Ok(()), |mover| order.apply(mover))?;
            }
            Cue::Spawn(index) => {
                self.spawn(index)?;
                self.news.push((index, News::MayBeBuried));
            }
            Cue::Input(index, ref input) => {
                let Some(id) = self.progress.ids[index] else { return Ok(()) };
                let one_shot = input.apply(&mut self.world[id])?;
                let news = one_shot.into_iter().chain(input.teleport.map(|_| News::MayBeBuried));
                self.news.extend(news.map(|news| (index, news)));
            }
            Cue::Despawn(index) => {
                self.progress.ids[index].take().map(|id| self.world.despawn(id));
            }
        }
        Ok(())
    }

    /// Unless it is there already.
    fn spawn(&mut self, index: usize) -> Result<()> {
        if self.progress.ids[index].is_none() {
            let actor = &self.actors[index];
            let id = self.world.spawn(&actor.def, actor.position)?;
            self.world[id].set_facing(actor.facing)?;
            self.progress.ids[index] = Some(id);
        }
        Ok(())
    }

    /// The actors that are in the world.
    pub fn present(&self) -> impl Iterator<Item = (&Actor, CharacterId)> {
        self.actors.iter().zip(&self.progress.ids).filter_map(|(actor, id)| Some((actor, (*id)?)))
    }
}

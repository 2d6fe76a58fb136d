//! A scenario's world, and the timed cues that stand in for a game.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::actor::{Errand, Order};
use super::blocks::Edit;
use super::checks::continuity::Before;
use super::limits::TriggerLimit;
use super::rollback::{Caches, Game};
use super::{Actor, Input, Scenario};
use crate::Result;
use crate::animation::PlayId;
use crate::base::slots::CharacterId;
use crate::character::{Character, CharacterDef, Command};
use crate::collision::{MoverId, TriggerId};
use crate::route::{Follower, Navigators, Status};
use crate::world::World;

/// Spots that one search may visit: a scenario can wait for a true answer.
const SEARCH_LIMIT: usize = 2_000_000;

#[derive(Clone, Debug)]
pub(super) struct Script {
    pub world: World,
    pub hz: f64,
    pub progress: Progress,
    bookmark: Progress,
    /// Their input is in the cues.
    pub actors: Vec<Actor>,
    /// In the scenario's order.
    pub movers: Vec<MoverId>,
    /// By name, in order.
    pub triggers: FxHashMap<String, Vec<TriggerId>>,
    trigger_limit: TriggerLimit,
    /// Those of the actors, each once.
    defs: Vec<CharacterDef>,
    pub navigators: Navigators,
    /// What the last tick's cues did to each actor that is there.
    pub news: Vec<Vec<News>>,
    /// Whether they changed blocks, which may bury anyone.
    pub has_edited_blocks: bool,
    /// Each actor that was in the world, between those cues and the tick.
    pub before: Vec<Option<Before>>,
    /// The most metres that any mover can have gone in it.
    pub mover_travel: f64,
    /// Each after the number of ticks that come before it, earliest first.
    cues: Vec<(u64, Cue)>,
}

/// What a rollback restores beside the world.
#[derive(Clone, Debug, Default)]
pub(super) struct Progress {
    pub tick: u64,
    /// The actors that are in the world, by index.
    pub ids: BTreeMap<usize, CharacterId>,
    /// The last follower of each that has one.
    pub followers: BTreeMap<usize, Follower>,
    cues_given: usize,
}

#[derive(Clone, Debug)]
enum Cue {
    Edit(Edit),
    Order(MoverId, Order),
    Spawn(usize),
    Input(usize, Vec<Command>, Option<Errand>),
    Despawn(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum News {
    /// It was put somewhere, with no regard for what was there.
    MayBeBuried,
    /// Its time was stopped for a while.
    HitStop,
    /// A one-shot began, which ends within so many seconds.
    OneShot(PlayId, f64),
}

/// The ticks before the first that starts at or after a time.
pub(super) fn ticks_before(time: f64, hz: f64) -> u64 {
    // A time such as 0.1 is not exact, and must not slip to the tick after.
    (time * hz - 1e-6).ceil() as u64
}

impl Script {
    pub fn new(scenario: &Scenario, mut actors: Vec<Actor>) -> Result<Self> {
        let mut world = World::new(scenario.level.clone());
        let mut cues: Vec<_> =
            scenario.edits.iter().map(|edit| (edit.time, Cue::Edit(edit.clone()))).collect();
        let mut movers = Vec::new();
        for scripted in &scenario.movers {
            let id = world.add_mover(scripted.mover.clone());
            movers.push(id);
            cues.extend(
                scripted.orders.iter().map(|&(time, order, _)| (time, Cue::Order(id, order))),
            );
        }
        let mut triggers = FxHashMap::<_, Vec<_>>::default();
        for trigger in &scenario.triggers {
            let id = world.add_trigger(trigger.clone());
            triggers.entry(trigger.name().to_owned()).or_default().push(id);
        }
        let mut seen = FxHashSet::default();
        let defs = actors.iter().map(|actor| &actor.def);
        let defs = defs.filter(|def| seen.insert(Arc::as_ptr(&def.0))).cloned().collect();
        for (index, actor) in actors.iter_mut().enumerate() {
            cues.push((actor.spawn, Cue::Spawn(index)));
            actor.inputs.sort_by(|a, b| a.when.time.total_cmp(&b.when.time));
            let cue = |input: Input| {
                (
                    input.when.time.max(actor.spawn),
                    Cue::Input(index, input.commands, input.when.errand),
                )
            };
            cues.extend(std::mem::take(&mut actor.inputs).into_iter().map(cue));
            cues.extend(actor.despawn.map(|time| (time, Cue::Despawn(index))));
        }
        cues.sort_by(|a, b| a.0.total_cmp(&b.0));

        let hz = scenario.hz;
        let cues = cues.into_iter().map(|(time, cue)| (ticks_before(time, hz), cue)).collect();
        let progress = Progress::default();
        let mut script = Self {
            world,
            hz,
            bookmark: progress.clone(),
            progress,
            news: vec![Vec::new(); actors.len()],
            has_edited_blocks: false,
            trigger_limit: TriggerLimit::new(&scenario.triggers, actors.len()),
            before: vec![None; actors.len()],
            mover_travel: 0.0,
            actors,
            defs,
            navigators: Navigators::with_search_limit(SEARCH_LIMIT),
            movers,
            triggers,
            cues,
        };
        // These can be seen before the first tick.
        for index in 0..script.actors.len() {
            if ticks_before(script.actors[index].spawn, hz) == 0 {
                script.spawn(index)?;
            }
        }
        Ok(script)
    }

    pub fn add_input(&mut self, actor: usize, input: Input) {
        let time = input.when.time.max(self.actors[actor].spawn);
        let tick = ticks_before(time, self.hz).max(self.progress.tick);
        let place = self.cues.partition_point(|cue| cue.0 <= tick);
        self.cues.insert(place, (tick, Cue::Input(actor, input.commands, input.when.errand)));
    }

    fn give(&mut self, cue: usize) -> Result<()> {
        match self.cues[cue].1 {
            Cue::Edit(ref edit) => {
                edit.apply(self.world.level_mut())?;
                self.has_edited_blocks = true;
            }
            Cue::Order(id, order) => {
                self.world.mover_mut(id).map_or(Ok(()), |mover| order.apply(mover))?;
            }
            Cue::Spawn(index) => {
                self.spawn(index)?;
                // After a rollback, it may have news from when it was last there.
                self.news[index] = vec![News::MayBeBuried];
            }
            Cue::Input(index, ref commands, errand) => {
                let Some(&id) = self.progress.ids.get(&index) else { return Ok(()) };
                let (character, news) = (&mut self.world[id], &mut self.news[index]);
                let followers = &mut self.progress.followers;
                let moves = commands.iter().any(|it| matches!(it, Command::WishedVelocity(_)));
                if (moves || errand.is_some())
                    && let Some(mut follower) = followers.remove(&index)
                {
                    character.apply(&follower.stop())?;
                }
                // They were checked before the run.
                followers.extend(errand.map(Errand::follower).transpose()?.map(|it| (index, it)));
                for command in commands {
                    let play = command.run(character)?;
                    if let Some((play, seconds)) = play.zip(one_shot_seconds(command, character)) {
                        news.push(News::OneShot(play, seconds));
                    }
                    if matches!(command, Command::Teleport(_)) {
                        news.push(News::MayBeBuried);
                    }
                }
                if character.input.hit_stop > 0.0 {
                    news.push(News::HitStop);
                }
            }
            Cue::Despawn(index) => {
                self.progress.followers.remove(&index);
                self.progress.ids.remove(&index).map(|id| self.world.despawn(id));
            }
        }
        Ok(())
    }

    fn steer_followers(&mut self) -> Result<()> {
        let Self { world, progress, navigators, hz, .. } = self;
        for (index, follower) in &mut progress.followers {
            if follower.status() == Status::Going {
                let id = progress.ids[index];
                let input = follower.steer(navigators.of(world[id].def()), world, id, 1.0 / *hz);
                world[id].apply(&input)?;
            }
        }
        Ok(())
    }

    /// Unless it is there already.
    fn spawn(&mut self, index: usize) -> Result<()> {
        if !self.progress.ids.contains_key(&index) {
            let actor = &self.actors[index];
            let id = self.world.spawn(&actor.def, actor.position)?;
            self.world[id].set_facing(actor.facing)?;
            self.progress.ids.insert(index, id);
        }
        Ok(())
    }

    /// The actors that are in the world.
    pub fn present(&self) -> impl Iterator<Item = (&Actor, CharacterId)> {
        self.progress.ids.iter().map(|(&index, &id)| (&self.actors[index], id))
    }
}

/// The longest that a command's one-shot can last, if it plays one.
fn one_shot_seconds(command: &Command, character: &Character) -> Option<f64> {
    let rig = character.def().rig();
    match command {
        Command::Play(name) => Some(rig[rig.find_clip(name).ok()?].duration()),
        Command::Action(action) if !action.play.looping => {
            let fade = action.transition.map_or(0.0, |transition| transition.seconds);
            Some(rig[action.play.clip()?].duration() / action.play.speed.abs() + fade)
        }
        _ => None,
    }
}

impl Game for Script {
    fn world(&mut self) -> &mut World {
        &mut self.world
    }

    fn defs(&self) -> Vec<&CharacterDef> {
        self.defs.iter().collect()
    }

    fn set_bookmark(&mut self) {
        self.bookmark.clone_from(&self.progress);
    }

    fn return_to_bookmark(&mut self) {
        self.progress.clone_from(&self.bookmark);
    }

    fn step(&mut self, caches: Caches) -> Result<()> {
        for &index in self.progress.ids.keys() {
            self.news[index].clear();
        }
        self.has_edited_blocks = false;
        while self.cues.get(self.progress.cues_given).is_some_and(|cue| cue.0 <= self.progress.tick)
        {
            self.give(self.progress.cues_given)?;
            self.progress.cues_given += 1;
        }
        self.steer_followers()?;
        self.trigger_limit.check(&self.world, 1.0 / self.hz)?;
        for (&actor, &id) in &self.progress.ids {
            self.before[actor] = Some(Before::of(&self.world[id]));
        }
        caches.tick(&mut self.world, 1.0 / self.hz)?;
        let travels = self.world.movers().map(|(_, mover)| mover.most_travel());
        self.mover_travel = travels.fold(0.0, f64::max);
        self.progress.tick += 1;
        Ok(())
    }
}

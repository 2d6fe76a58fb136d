//! Calls on each judge only when it has something to do, so that a tick costs nothing for the
//! expectations of other times and other events.

use std::collections::{BTreeMap, BTreeSet};

use super::expect::Probe;
use super::invariants::{Cores, Invariants};
use super::judge::{Judge, Topic};
use super::looks::LooksMeter;
use super::reach;
use super::report::Mismatch;
use crate::route::Navigators;
use crate::scenario::Actor;
use crate::scenario::script::Script;

#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    /// The rest are indices of these. In one tick, failures come in this order.
    judges: Vec<Judge>,
    /// Each after its first tick, the earliest last.
    waiting: Vec<(u64, usize)>,
    /// Those under way, each after its last tick.
    running: BTreeSet<(u64, usize)>,
    /// Of those, the ones that test a state, and the ones that count events.
    watching: BTreeSet<usize>,
    listening: BTreeSet<(Topic, usize)>,
    /// For each actor that any judge holds to them. They see all its ticks.
    invariants: BTreeMap<usize, Invariants>,
    /// Likewise, for how they look.
    meters: BTreeMap<usize, LooksMeter>,
}

impl Schedule {
    pub fn new(judges: Vec<Judge>) -> Self {
        let mut waiting: Vec<_> = judges.iter().map(Judge::first_tick).zip(0..).collect();
        waiting.sort_unstable_by(|a, b| b.cmp(a));
        let (running, watching, listening) = Default::default();
        let held = judges.iter().filter(|judge| judge.expect.invariants);
        let held: BTreeSet<usize> = held.map(|judge| judge.actor).collect();
        let invariants = held.into_iter().map(|actor| (actor, Invariants::default())).collect();
        let watched = judges.iter().filter(|judge| judge.expect.tests_looks());
        let meters = watched.map(|judge| (judge.actor, LooksMeter::default())).collect();
        Self { judges, waiting, running, watching, listening, invariants, meters }
    }

    pub fn is_done(&self) -> bool {
        self.waiting.is_empty() && self.running.is_empty()
    }

    /// Tells of those that fail in this tick. They are not called on again.
    pub fn after_tick(
        &mut self,
        script: &Script,
        navigators: &mut Navigators,
        mut fail: impl FnMut(&Judge, Mismatch, &mut Navigators),
    ) {
        let tick = script.progress.tick;
        while let Some(&(_, index)) = self.running.first().filter(|first| first.0 < tick) {
            self.stop(index);
        }
        let mut called = BTreeSet::new();
        while let Some((_, index)) = self.waiting.pop_if(|next| next.0 <= tick) {
            self.start(index);
            called.insert(index);
        }
        called.extend(&self.watching);
        called.extend(self.running.range(..=(tick, usize::MAX)).map(|ending| ending.1));
        self.count_events(script, &mut called);

        let broken = self.check_invariants(script);
        self.measure_looks(script);
        for index in called {
            let judge = &self.judges[index];
            let looks = self.meters.get(&judge.actor).map(|meter| meter.looks).unwrap_or_default();
            let mismatch = match judge.expect.reach {
                Some(reach) => {
                    let Actor { def, position, .. } = &script.actors[judge.actor];
                    reach::compare(navigators.of(def), &script.world, *position, reach)
                }
                None => judge.after_tick(script, broken.get(&judge.actor), &looks),
            };
            if let Some(mismatch) = mismatch {
                fail(judge, mismatch, navigators);
                self.stop(index);
            }
        }
    }

    /// What each actor broke in this tick.
    fn check_invariants(&mut self, script: &Script) -> BTreeMap<usize, Mismatch> {
        let (cores, mut broken) = (Cores::default(), BTreeMap::new());
        for (&actor, &id) in &script.progress.ids {
            if let Some(invariants) = self.invariants.get_mut(&actor)
                && let Some(mismatch) = invariants.after_tick(script, &cores, actor, id)
            {
                broken.insert(actor, mismatch);
            }
        }
        broken
    }

    fn measure_looks(&mut self, script: &Script) {
        for (&actor, meter) in &mut self.meters {
            if let (Some(&id), Some(before)) =
                (script.progress.ids.get(&actor), script.before[actor])
            {
                let (world, character) = (&script.world, &script.world[id]);
                let dt = character.time_scale() / script.hz;
                // Whoever an edit buries is put outside it.
                let was_placed = before.was_placed || script.has_edited_blocks;
                meter.after_tick(world, character, before.position, was_placed, dt);
            }
        }
    }

    /// The probes that were tried after the last tick.
    pub fn probes(&self) -> impl Iterator<Item = Probe> {
        let probe = |&index: &usize| self.judges[index].expect.probe.as_ref().map(|it| it.0);
        self.watching.iter().filter_map(probe)
    }

    fn count_events(&mut self, script: &Script, called: &mut BTreeSet<usize>) {
        if self.listening.is_empty() {
            return;
        }
        let world = &script.world;
        for (&actor, &id) in &script.progress.ids {
            for event in world[id].events() {
                let names = world.names_in(id, event).map(Some).chain([None]);
                for topic in names.map(|name| Topic::new(actor, event.kind(), name)) {
                    for &(_, index) in self.listening.range((topic, 0)..=(topic, usize::MAX)) {
                        if self.judges[index].count(event, world, id) {
                            called.insert(index);
                        }
                    }
                }
            }
        }
    }

    fn start(&mut self, index: usize) {
        let judge = &self.judges[index];
        self.running.insert((judge.last_tick(), index));
        match judge.topic() {
            Some(topic) => self.listening.insert((topic, index)),
            None => self.watching.insert(index),
        };
    }

    fn stop(&mut self, index: usize) {
        let judge = &self.judges[index];
        self.running.remove(&(judge.last_tick(), index));
        match judge.topic() {
            Some(topic) => self.listening.remove(&(topic, index)),
            None => self.watching.remove(&index),
        };
    }
}

//! Holds one character to one expectation as a run goes by.

use std::fmt::Write;
use std::hash::BuildHasher;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::expect::{Expect, Outcome, Probe, Span, When};
use super::looks::Looks;
use super::report::Mismatch;
use crate::animation::LayerId;
use crate::base::slots::CharacterId;
use crate::character::{Character, Event, EventKind};
use crate::scenario::script::Script;
use crate::world::World;

#[derive(Clone, Debug)]
pub(crate) struct Judge {
    pub expect: Arc<Expect>,
    /// Its index among the actors.
    pub actor: usize,
    /// The index of the mover that it names.
    mover: Option<usize>,
    /// The actor is there after each.
    ticks: RangeInclusive<u64>,
    /// Events so far that it is about.
    seen: u32,
}

/// An actor's events of one kind: all of them, or those with one name in them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Topic {
    actor: usize,
    kind: u8,
    name_hash: Option<u64>,
}

impl Topic {
    pub fn new(actor: usize, kind: EventKind, name: Option<(&str, &str)>) -> Self {
        Self { actor, kind: kind as u8, name_hash: name.map(|name| FxBuildHasher.hash_one(name)) }
    }
}

impl Judge {
    pub fn new(
        expect: Arc<Expect>,
        actor: usize,
        mover: Option<usize>,
        ticks: RangeInclusive<u64>,
    ) -> Self {
        Self { expect, actor, mover, ticks, seen: 0 }
    }

    pub fn first_tick(&self) -> u64 {
        *self.ticks.start()
    }

    pub fn last_tick(&self) -> u64 {
        *self.ticks.end()
    }

    /// Among which events are those that it counts.
    pub(super) fn topic(&self) -> Option<Topic> {
        Some(Topic::new(self.actor, self.expect.event?, self.expect.names().last()))
    }

    /// Whether a stop could be why it fails. None explains an invariant, or where a mover is.
    pub fn is_about_travel(&self) -> bool {
        !self.expect.invariants
            && !self.expect.tests_looks()
            && (self.mover.is_none() || self.expect.event.is_some())
    }

    /// Counts an event of its [topic](Self::topic), if it is about that one, and says whether it is.
    pub fn count(&mut self, event: &Event, world: &World, id: CharacterId) -> bool {
        let Expect { stance, mode, .. } = &*self.expect;
        let is_stance = |name| event.stance() == world[id].def().find_stance(name).ok();
        let is_mode = |name| event.name().is_some_and(|own| *own == name);
        let counts = stance.as_deref().is_none_or(is_stance)
            && mode.as_deref().is_none_or(is_mode)
            && self.expect.names().all(|name| world.names_in(id, event).any(|own| own == name));
        self.seen = self.seen.saturating_add(counts.into());
        counts
    }

    /// `broken` is the invariant that its actor broke in this tick.
    pub(super) fn after_tick(
        &self,
        script: &Script,
        broken: Option<&Mismatch>,
        looks: &Looks,
    ) -> Option<Mismatch> {
        match (self.expect.event, broken) {
            (Some(kind), _) => self.compare_count(kind, script.progress.tick),
            (None, Some(broken)) if self.expect.invariants => Some(broken.clone()),
            (None, _) => self.compare_state(script, script.progress.ids[&self.actor], looks),
        }
    }

    fn compare_count(&self, kind: EventKind, tick: u64) -> Option<Mismatch> {
        let wanted = self.expect.count.unwrap_or(Span { min: 1.0, max: f64::INFINITY });
        let seen = f64::from(self.seen);
        if seen <= wanted.max && (seen >= wanted.min || tick < *self.ticks.end()) {
            return None;
        }
        let mut expected = format!("{wanted} `{kind}`");
        let _ = self.expect.stance.as_ref().map(|stance| write!(expected, " of stance {stance}"));
        let _ = self.expect.mode.as_ref().map(|name| write!(expected, " of {name:?}"));
        for (what, name) in self.expect.names() {
            let _ = write!(expected, " of {what} {name:?}");
        }
        if let When::During(from, to) = self.expect.when {
            let _ = write!(expected, " from {from} to {to} s");
        }
        Some((expected, self.seen.to_string()))
    }

    fn compare_state(&self, script: &Script, id: CharacterId, looks: &Looks) -> Option<Mismatch> {
        let world = &script.world;
        let (expect, character) = (&self.expect, &world[id]);
        let mut wrong = Vec::new();
        let mover = self.mover.and_then(|index| world.mover(script.movers[index]));
        let (position, velocity) = match mover.map(|mover| (mover, mover.placement())) {
            Some((mover, at)) => (at.translation, mover.velocity_at(at.translation)),
            None => (character.position(), character.body().velocity()),
        };
        for (quantity, span) in &expect.ranges {
            let (key, value) = (quantity.key(), quantity.of(position, velocity, looks));
            if !span.contains(value) {
                wrong.push((format!("{key} {span}"), format!("{key} {value:.4}")));
            }
        }
        let is_other =
            |name: &&String| character.def().find_stance(name).ok() != Some(character.stance());
        if let Some(stance) = expect.stance.as_ref().filter(is_other) {
            let actual = character.def().stance_name(character.stance());
            wrong.push((format!("stance {stance}"), format!("stance {actual}")));
        }
        if let Some(mode) = expect.mode.as_deref().filter(|&mode| character.mode() != mode) {
            wrong.push((format!("mode {mode}"), format!("mode {}", character.mode())));
        }
        if let Some(grounded) =
            expect.grounded.filter(|&grounded| grounded != character.body().is_grounded())
        {
            let word = |grounded| if grounded { "grounded" } else { "in the air" }.to_owned();
            wrong.push((word(grounded), word(!grounded)));
        }
        let rig = character.def().rig();
        let layer = expect.layer.as_deref().and_then(|name| rig.find_layer(name).ok());
        let playing = character.controller().clip_on(layer.unwrap_or(LayerId::BASE));
        let playing = playing.map_or("", |clip| rig[clip].name());
        if let Some(clip) = expect.clip.as_ref().filter(|&clip| clip != playing) {
            wrong.push((format!("clip {clip:?}"), format!("clip {playing:?}")));
        }
        let states = || character.states().filter_map(|state| character.def().state_name(state));
        if let Some(name) =
            expect.state.as_ref().filter(|&name| states().all(|other| other != name))
        {
            wrong.push((
                format!("state {name:?}"),
                format!("states {:?}", states().collect::<Vec<_>>()),
            ));
        }
        if let Some(name) = expect.trigger.as_ref().filter(|name| !is_in(script, character, name)) {
            wrong.push((format!("in trigger {name:?}"), "outside it".into()));
        }
        wrong.extend(expect.probe.as_ref().and_then(|probe| compare_hits(probe, world, id)));
        wrong.into_iter().reduce(|all, next| {
            (format!("{}, {}", all.0, next.0), format!("{}, {}", all.1, next.1))
        })
    }
}

fn is_in(script: &Script, character: &Character, trigger: &str) -> bool {
    script.triggers[trigger].iter().any(|id| character.triggers().binary_search(id).is_ok())
}

fn compare_hits(probe: &(Probe, Outcome), world: &World, id: CharacterId) -> Option<Mismatch> {
    let joints = world[id].def().rig().skeleton().joints();
    let bones = probe.0.bones(world, id);
    let names: Vec<&str> = bones.iter().map(|bone| joints[bone.index()].name()).collect();
    let expected = match &probe.1 {
        Outcome::Nothing if !names.is_empty() => "a miss".to_owned(),
        Outcome::AnyBone if names.is_empty() => "a hit".to_owned(),
        Outcome::Bone(name) if !names.contains(&name.as_str()) => format!("a hit on {name:?}"),
        _ => return None,
    };
    Some((expected, if names.is_empty() { "a miss".into() } else { format!("a hit on {names:?}") }))
}

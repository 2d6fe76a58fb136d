//! Holds one character to one expectation as a run goes by.

use std::fmt::Write;
use std::ops::RangeInclusive;

use super::cores::Cores;
use super::expect::{Expect, Outcome, Span, When};
use super::invariants::Invariants;
use super::probe::Probe;
use super::report::Mismatch;
use crate::animation::LayerId;
use crate::character::{Event, EventKind};
use crate::ids::CharacterId;
use crate::scenario::Actor;
use crate::scenario::script::{Script, ticks_before};
use crate::world::World;

#[derive(Clone, Debug)]
pub(crate) struct Judge {
    pub expect: Expect,
    /// Its index among the actors.
    pub actor: usize,
    /// The index of the mover that it names.
    mover: Option<usize>,
    ticks: RangeInclusive<u64>,
    invariants: Option<Box<Invariants>>,
    /// Events so far that it is about.
    seen: u32,
}

impl Judge {
    /// `None` if the expectation is for no tick that the actor is there.
    pub fn new(
        expect: &Expect,
        actors: &[Actor],
        actor: usize,
        mover: Option<usize>,
        hz: f64,
        last_tick: u64,
    ) -> Option<Self> {
        let Actor { spawn, despawn, .. } = actors[actor];
        let first = ticks_before(spawn, hz) + 1;
        let last = despawn.map_or(last_tick, |time| ticks_before(time, hz).min(last_tick));
        let nearest = |time: f64| ((time * hz).round() as u64).min(last_tick).max(1);
        let (from, to) = match expect.when {
            When::During(from, to) => (nearest(from), nearest(to)),
            When::Always => (first, last),
            When::AtEnd => (last, last),
        };
        let ticks = Some(from.max(first)..=to.min(last)).filter(|ticks| !ticks.is_empty())?;
        let invariants = expect.invariants.then(Box::default);
        Some(Self { expect: expect.clone(), actor, mover, ticks, invariants, seen: 0 })
    }

    /// Whether a stop could be why it fails. None explains an invariant, or where a mover is.
    pub fn is_about_travel(&self) -> bool {
        self.invariants.is_none() && (self.mover.is_none() || self.expect.event.is_some())
    }

    /// The probe that it tries after this tick, if any.
    pub fn probe_at(&self, tick: u64) -> Option<Probe> {
        self.expect.probe.as_ref().filter(|_| self.ticks.contains(&tick)).map(|probe| probe.0)
    }

    pub fn after_tick(
        &mut self,
        script: &Script,
        cores: &Cores,
        id: CharacterId,
    ) -> Option<Mismatch> {
        let (tick, world) = (script.progress.tick, &script.world);
        let broken =
            self.invariants.as_mut().and_then(|all| all.after_tick(script, cores, self.actor, id));
        if !self.ticks.contains(&tick) {
            return None;
        }
        match self.expect.event {
            Some(kind) => self.count_events(kind, tick, world, id),
            None => broken.or_else(|| self.compare_state(script, id)),
        }
    }

    fn count_events(
        &mut self,
        kind: EventKind,
        tick: u64,
        world: &World,
        id: CharacterId,
    ) -> Option<Mismatch> {
        let stance =
            self.expect.stance.as_deref().map(|name| world[id].def().find_stance(name).ok());
        let counts = |event: &&Event| {
            event.kind() == kind
                && stance.is_none_or(|stance| event.stance() == stance)
                && self
                    .expect
                    .mode
                    .as_deref()
                    .is_none_or(|name| event.name().is_some_and(|own| *own == name))
                && self
                    .expect
                    .names()
                    .all(|name| world.names_in(id, event).any(|other| other == name))
        };
        self.seen += world[id].events().iter().filter(counts).count() as u32;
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

    fn compare_state(&self, script: &Script, id: CharacterId) -> Option<Mismatch> {
        let world = &script.world;
        let (expect, character) = (&self.expect, &world[id]);
        let mut wrong = Vec::new();
        let mover = self.mover.and_then(|index| world.mover(script.movers[index]));
        let (position, velocity) = match mover.map(|mover| (mover, mover.placement())) {
            Some((mover, at)) => (at.translation, mover.velocity_at(at.translation)),
            None => (character.position(), character.body().velocity()),
        };
        for (quantity, span) in &expect.ranges {
            let (key, value) = (quantity.key(), quantity.of(position, velocity));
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
        let mut inside = character.triggers().iter().filter_map(|&id| world.trigger(id));
        if let Some(name) = expect.trigger.as_ref().filter(|&name| inside.all(|t| t.name() != name))
        {
            wrong.push((format!("in trigger {name:?}"), "outside it".into()));
        }
        wrong.extend(expect.probe.as_ref().and_then(|probe| compare_hits(probe, world, id)));
        wrong.into_iter().reduce(|all, next| {
            (format!("{}, {}", all.0, next.0), format!("{}, {}", all.1, next.1))
        })
    }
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

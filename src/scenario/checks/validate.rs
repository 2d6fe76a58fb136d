//! Finds the expectations that are mistaken in themselves, or would never be tested.

use std::ops::RangeInclusive;

use super::expect::{Expect, Outcome, When};
use crate::base::check;
use crate::body::Name;
use crate::character::EventKind;
use crate::scenario::names::Directory;
use crate::scenario::script::ticks_before;
use crate::scenario::{Actor, Scenario};
use crate::{Error, Result};

impl Expect {
    /// Refuses an expectation that tests nothing, or has a bad number or an unknown name.
    pub(in crate::scenario) fn check(
        &self,
        actors: &[Actor],
        scenario: &Scenario,
        directory: &Directory,
    ) -> Result<()> {
        let seconds = scenario.seconds;
        if let When::During(from, to) = self.when {
            let key = if from == to { "at" } else { "during" };
            check::in_range(key, to, check::in_range(key, from, 0.0..=seconds)?..=seconds)?;
        }
        let (character, names) = (self.character.as_deref(), actors.iter().map(|it| &*it.name));
        directory.actors.check_known("character", character, names)?;
        directory.movers.check_known("mover", self.mover.as_deref(), scenario.mover_names())?;
        let trigger = self.trigger.as_deref();
        directory.triggers.check_known("trigger", trigger, scenario.trigger_names())?;
        for Actor { def, .. } in &actors[directory.actors_named(character)] {
            let rig = def.rig();
            check::name("clip", &self.clip, |name| rig.find_clip(name))?;
            check::name("layer", &self.layer, |name| rig.find_layer(name))?;
            check::name("marker", &self.marker, |name| rig.find_marker(name))?;
            check::name("stance", &self.stance, |name| def.find_stance(name))?;
            // A move can emit any name, and refuse even if it is off.
            if !matches!(self.event, Some(EventKind::Emitted | EventKind::MoveRefused)) {
                check::name("mode", &self.mode, |name| {
                    let modes = def.moves().modes().map(Name::as_str);
                    modes
                        .clone()
                        .find(|&mode| mode == name)
                        .ok_or_else(|| Error::unknown("mode", name, modes))
                })?;
            }
            check::name("state", &self.state, |name| def.find_state(name))?;
            if let Some((_, Outcome::Bone(name))) = &self.probe {
                rig.skeleton().find_joint(name).map_err(|error| error.for_key("hits"))?;
            }
        }
        self.probe.as_ref().map_or(Ok(()), |probe| probe.0.check())?;
        self.ranges.iter().try_for_each(|(quantity, span)| span.check(quantity.key()))?;
        self.count.map_or(Ok(()), |count| count.check("count"))?;

        let tests_motion = !self.ranges.is_empty()
            || self.grounded.is_some()
            || self.probe.is_some()
            || self.invariants;
        let tests_names = self.stance.is_some()
            || self.mode.is_some()
            || self.clip.is_some()
            || self.trigger.is_some()
            || self.state.is_some();
        if let Some((point, reaches)) = self.reach {
            check::point(if reaches { "reaches" } else { "cannot_reach" }, point)?;
        }
        let (cause, cure) = match self.event {
            _ if self.reach.is_some() && (tests_motion || tests_names || self.event.is_some()) => {
                ("one expectation tests both a route and a run", "split it in two")
            }
            _ if self.reach.is_some() && matches!(self.when, When::Always) => {
                ("a route is tested once", "give it a time with `at`, or none")
            }
            Some(_) if tests_motion => {
                ("one expectation tests both an event and a state", "split it in two")
            }
            None if self.mover.is_some() && self.tests_looks() => {
                ("a `mover` has no feet or joints to measure", "remove `mover`")
            }
            None if self.count.is_some() => ("`count` has no `event` to count", "name the event"),
            None if self.marker.is_some() => {
                ("`marker` has no `event`", "add `event = \"marker\"`")
            }
            _ if self.layer.is_some() && (self.clip.is_none() || self.event.is_some()) => {
                ("`layer` goes only with the `clip` that is playing", "remove it, or test a `clip`")
            }
            None if self.mover.is_some() && self.ranges.is_empty() => {
                ("nothing is tested of the `mover`", "add a position or an `event`")
            }
            None if !tests_motion && !tests_names && self.reach.is_none() => {
                ("the expectation tests nothing", "add a position, `stance`, `grounded` or `event`")
            }
            _ => return Ok(()),
        };
        Err(Error::invalid(cause, cure))
    }
}

impl Actor {
    /// The ticks after which it is there, or why there are none.
    pub(in crate::scenario) fn stay(
        &self,
        hz: f64,
        last_tick: u64,
    ) -> Result<RangeInclusive<u64>, String> {
        let first = ticks_before(self.spawn, hz) + 1;
        let last = self.despawn.map_or(last_tick, |time| ticks_before(time, hz).min(last_tick));
        if last_tick == 0 {
            return Err("the run has no ticks; raise `seconds` or `hz`".into());
        }
        if first > last_tick {
            return Err(format!("it spawns at {} s, too late for the run's last tick", self.spawn));
        }
        if first > last {
            return Err("it despawns before its first tick".into());
        }
        Ok(first..=last)
    }
}

impl Expect {
    /// The ticks of a character's stay after which it is tested.
    pub(in crate::scenario) fn ticks(
        &self,
        stay: &RangeInclusive<u64>,
        hz: f64,
        last_tick: u64,
    ) -> RangeInclusive<u64> {
        let (first, last) = (*stay.start(), *stay.end());
        let nearest = |time: f64| ((time * hz).round() as u64).min(last_tick).max(1);
        match self.when {
            When::During(from, to) => nearest(from).max(first)..=nearest(to).min(last),
            When::Always => first..=last,
            When::AtStart => first..=first,
            When::AtEnd => last..=last,
        }
    }

    /// Why no event could ever count, if it asks for a name that its kind does not have.
    pub(in crate::scenario) fn impossible_event(&self) -> Option<String> {
        use EventKind::*;
        let kind = self.event?;
        let about_stance = matches!(kind, StanceChanged | StanceBlocked);
        let about_trigger = matches!(kind, TriggerEntered | TriggerLeft);
        let about_move = matches!(kind, ModeEntered | ModeLeft | MoveRefused | Emitted);
        let about_body = matches!(kind, Stuck | Squeezed | Jumped | HitCeiling | Landed | Crushed);
        let about_other = matches!(kind, StateEntered | Struck | Arrived | NoRoute);
        let about_clip =
            !(about_stance || about_trigger || about_move || about_body || about_other);
        let names = [
            ("stance", &self.stance, about_stance),
            ("trigger", &self.trigger, about_trigger),
            ("mode", &self.mode, about_move),
            ("clip", &self.clip, about_clip),
            ("marker", &self.marker, matches!(kind, Marker | WindowOpened | WindowClosed | Struck)),
            ("state", &self.state, kind == StateEntered),
            ("mover", &self.mover, kind == Crushed),
        ];
        let (key, ..) = names.into_iter().find(|(_, name, has)| name.is_some() && !has)?;
        Some(format!("no `{kind}` has a `{key}`; test that in an expectation of its own"))
    }
}

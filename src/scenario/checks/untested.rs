//! When an expectation is tested, or why it never is.

use std::ops::RangeInclusive;

use super::expect::{Expect, When};
use crate::character::EventKind;
use crate::scenario::Actor;
use crate::scenario::script::ticks_before;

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
        let about_clip =
            !(about_stance || about_trigger || about_move || about_body || kind == StateEntered);
        let names = [
            ("stance", &self.stance, about_stance),
            ("trigger", &self.trigger, about_trigger),
            ("mode", &self.mode, about_move),
            ("clip", &self.clip, about_clip),
            ("marker", &self.marker, kind == Marker),
            ("state", &self.state, kind == StateEntered),
            ("mover", &self.mover, kind == Crushed),
        ];
        let (key, ..) = names.into_iter().find(|(_, name, has)| name.is_some() && !has)?;
        Some(format!("no `{kind}` has a `{key}`; test that in an expectation of its own"))
    }
}

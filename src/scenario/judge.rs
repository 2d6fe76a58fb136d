//! Holds one character to one expectation as a run goes by.

use std::fmt::Write;
use std::ops::RangeInclusive;

use super::Expect;
use super::expect::{Span, When};
use crate::animation::ClipId;
use crate::character::{Character, Event, EventKind};

/// What was expected, and what was found.
pub(super) type Mismatch = (String, String);

#[derive(Clone, Debug)]
pub(super) struct Judge {
    pub expect: Expect,
    ticks: RangeInclusive<u64>,
    /// Events so far that it is about.
    seen: u32,
}

impl Judge {
    pub fn new(expect: &Expect, hz: f64, last_tick: u64) -> Self {
        let nearest = |time: f64| ((time * hz).round() as u64).min(last_tick).max(1);
        let ticks = match expect.when {
            When::During(from, to) => nearest(from)..=nearest(to),
            When::Always => 1..=last_tick,
            When::AtEnd => last_tick..=last_tick,
        };
        Self { expect: expect.clone(), ticks, seen: 0 }
    }

    pub fn after_tick(&mut self, tick: u64, character: &Character) -> Option<Mismatch> {
        if !self.ticks.contains(&tick) {
            return None;
        }
        match self.expect.event {
            Some(kind) => self.count_events(kind, tick, character),
            None => self.compare_state(character),
        }
    }

    fn is_expected_clip(&self, clip: Option<ClipId>, character: &Character) -> bool {
        self.expect
            .clip
            .as_deref()
            .is_none_or(|expected| clip_name(clip, character) == Some(expected))
    }

    fn count_events(
        &mut self,
        kind: EventKind,
        tick: u64,
        character: &Character,
    ) -> Option<Mismatch> {
        let counts = |event: &&Event| {
            event.kind() == kind
                && self.expect.stance.is_none_or(|stance| event.stance() == Some(stance))
                && self.is_expected_clip(event.clip(), character)
        };
        self.seen += character.events().iter().filter(counts).count() as u32;
        let wanted = self.expect.count.unwrap_or(Span { min: 1.0, max: f64::INFINITY });
        let seen = f64::from(self.seen);
        if seen <= wanted.max && (seen >= wanted.min || tick < *self.ticks.end()) {
            return None;
        }
        let mut expected = format!("{wanted} `{kind}`");
        let _ = self.expect.stance.map(|stance| write!(expected, " of stance {stance}"));
        let _ = self.expect.clip.as_ref().map(|clip| write!(expected, " of clip {clip:?}"));
        if let When::During(from, to) = self.expect.when {
            let _ = write!(expected, " from {from} to {to} s");
        }
        Some((expected, self.seen.to_string()))
    }

    fn compare_state(&self, character: &Character) -> Option<Mismatch> {
        let expect = &self.expect;
        let mut wrong = Vec::new();
        for (quantity, span) in &expect.ranges {
            let (key, value) = (quantity.key(), quantity.of(character));
            if !span.contains(value) {
                wrong.push((format!("{key} {span}"), format!("{key} {value:.4}")));
            }
        }
        if let Some(stance) = expect.stance.filter(|&stance| stance != character.stance()) {
            wrong.push((format!("stance {stance}"), format!("stance {}", character.stance())));
        }
        if let Some(grounded) =
            expect.grounded.filter(|&grounded| grounded != character.body().is_grounded())
        {
            let word = |grounded| if grounded { "grounded" } else { "in the air" }.to_owned();
            wrong.push((word(grounded), word(!grounded)));
        }
        let playing = character.controller().clip();
        if let Some(clip) =
            expect.clip.as_ref().filter(|_| !self.is_expected_clip(playing, character))
        {
            let name = clip_name(playing, character).unwrap_or_default();
            wrong.push((format!("clip {clip:?}"), format!("clip {name:?}")));
        }
        wrong.into_iter().reduce(|all, next| {
            (format!("{}, {}", all.0, next.0), format!("{}, {}", all.1, next.1))
        })
    }
}

fn clip_name(clip: Option<ClipId>, character: &Character) -> Option<&str> {
    clip.map(|clip| character.def().rig()[clip].name())
}

//! What a scenario says that will not happen as it is written.

use std::fmt::Arguments;

use super::Scenario;
use super::script::ticks_before;
use crate::Printable;

/// More would bury the results, and mostly repeat one mistake.
const MAX_WARNINGS: usize = 10;

impl Scenario {
    /// What is timed so late that it never comes: an edit of blocks, a spawn, a despawn or an input.
    /// Each is text for a person, with its place and its cure. There are ten at most, and then one
    /// that counts the rest.
    pub fn warnings(&self) -> Vec<String> {
        // A length that is out of range is an error at the start.
        let Ok(ticks) = self.ticks() else { return Vec::new() };
        let mut warnings = Warnings { scenario: self, ticks, shown: Vec::new(), rest: 0 };
        for edit in &self.edits {
            warnings.check(format_args!("the edit of blocks"), edit.time, Some(edit.line), None);
        }
        for actor in &self.actors {
            let (name, line) = (&actor.name, actor.line);
            // It is there from the start, even in a run of no ticks.
            if actor.spawn > 0.0 {
                warnings.check(
                    format_args!("the spawn of character {name:?}"),
                    actor.spawn,
                    line,
                    None,
                );
            }
            if let Some(time) = actor.despawn {
                warnings.check(format_args!("the despawn of character {name:?}"), time, line, None);
            }
            for input in &actor.inputs {
                let what = format_args!("the input of character {name:?}");
                warnings.check(what, input.when.time, input.when.line, actor.despawn);
            }
        }
        for scripted in &self.movers {
            let name = scripted.mover.name();
            for &(time, _, line) in &scripted.orders {
                warnings.check(format_args!("the input of mover {name:?}"), time, Some(line), None);
            }
        }
        let Warnings { mut shown, rest, .. } = warnings;
        shown.extend((rest > 0).then(|| format!("and {rest} more")));
        shown
    }
}

struct Warnings<'a> {
    scenario: &'a Scenario,
    /// In the run.
    ticks: u64,
    shown: Vec<String>,
    rest: usize,
}

impl Warnings<'_> {
    /// Warns of something that is timed after the run's end, or after its character's `despawn`.
    fn check(&mut self, what: Arguments, time: f64, line: Option<usize>, despawn: Option<f64>) {
        let Scenario { hz, seconds, ref file, .. } = *self.scenario;
        let tick = ticks_before(time, hz);
        let (end, at, key) = match despawn {
            _ if tick >= self.ticks => ("the run ends", seconds, "seconds"),
            Some(gone) if tick >= ticks_before(gone, hz) => ("it despawns", gone, "despawn"),
            _ => return,
        };
        if self.shown.len() == MAX_WARNINGS {
            self.rest += 1;
            return;
        }
        let place = match (file, line) {
            (Some(file), Some(line)) => format!("{}:{line}: ", file.display()),
            (None, Some(line)) => format!("line {line}: "),
            (_, None) => String::new(),
        };
        let cause = format!("{place}{what} at {time} s never comes: {end} at {at} s");
        let cure = format!("raise `{key}`, or give it an earlier time");
        self.shown.push(format!("{}\n  help: {cure}", Printable(&cause)));
    }
}

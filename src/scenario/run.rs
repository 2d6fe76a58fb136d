//! A scenario under way.

use super::builder::{check_name, default_actor};
use super::judge::{Judge, Mismatch};
use super::rollback::Rollback;
use super::side_view::side_view;
use super::stage::Stage;
use super::{Failure, Input, Probe, Report, Scenario};
use crate::world::{CharacterId, World};
use crate::{Error, Result};

/// A scenario under way. [`step`](Self::step) it to watch each tick.
#[derive(Clone, Debug)]
pub struct Run {
    stage: Stage,
    last_tick: u64,
    /// Those that have not failed.
    judges: Vec<Judge>,
    rollback: Option<Rollback>,
    report: Report,
}

impl Run {
    pub(super) fn new(scenario: &Scenario) -> Result<Self> {
        let (hz, last_tick, mut actors) = (scenario.hz, scenario.ticks()?, scenario.actors.clone());
        actors.extend(actors.is_empty().then(default_actor));
        for (index, actor) in actors.iter().enumerate() {
            check_name(actor, &actors[..index]).and(actor.check())?;
        }
        let mut judges = Vec::new();
        for expect in &scenario.expectations {
            let place = |error: Error| error.within(&expect.origin);
            expect.check(&actors, scenario).map_err(place)?;
            let before = judges.len();
            judges.extend(
                (0..actors.len()).flat_map(|at| Judge::new(expect, &actors, at, hz, last_tick)),
            );
            if judges.len() == before {
                let cure = "raise `seconds` or `hz`, or test a time when the character is there";
                return Err(place(Error::invalid("the run has no tick to test", cure)));
            }
        }
        judges.sort_by_key(|judge| judge.actor);

        let stage = Stage::new(scenario, actors)?;
        let rollback = (scenario.rollback > 0).then(|| Rollback::new(scenario.rollback, &stage));
        let checks = judges.len() + usize::from(rollback.is_some());
        Ok(Self {
            stage,
            last_tick,
            judges,
            rollback,
            report: Report { checks, failures: Vec::new() },
        })
    }

    /// Runs one tick. Returns false, and does nothing, once the run is over.
    ///
    /// # Errors
    /// If an input is refused, which the checks at the start rule out.
    pub fn step(&mut self) -> Result<bool> {
        if self.tick() == self.last_tick {
            return Ok(false);
        }
        self.stage.step()?;
        self.judge();
        if let Some(rollback) = &mut self.rollback
            && let Some(mismatch) = rollback.after_tick(&mut self.stage, self.last_tick)?
        {
            self.rollback = None;
            self.report.failures.push(failure(&self.stage, "rollback", "the world", mismatch));
        }
        Ok(true)
    }

    /// Gives the first character one more input, as if the scenario had it.
    ///
    /// # Errors
    /// If a number in it is out of range, or a name is unknown.
    pub fn input(&mut self, input: Input) -> Result<()> {
        input.check(&self.stage.actors[0].def)?;
        self.stage.add_input(0, input);
        Ok(())
    }

    fn judge(&mut self) {
        let Self { stage, judges, report, .. } = self;
        judges.retain_mut(|judge| {
            let Some(id) = stage.progress.ids[judge.actor] else { return true };
            let Some(mismatch) = judge.after_tick(stage, id) else { return true };
            report.failures.push(Failure {
                view: side_view(&stage.world.scenery(), &stage.world[id]),
                ..failure(stage, &judge.expect.origin, &stage.actors[judge.actor].name, mismatch)
            });
            false
        });
    }

    /// Runs the ticks that are left.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn finish(mut self) -> Result<Report> {
        while self.step()? {}
        Ok(self.report)
    }

    /// The world, after the last tick.
    pub fn world(&self) -> &World {
        &self.stage.world
    }

    /// The names and ids of the characters that are in the world now, in the scenario's order.
    pub fn actors(&self) -> impl Iterator<Item = (&str, CharacterId)> {
        self.stage.present().map(|(actor, id)| (actor.name.as_str(), id))
    }

    /// The probes that its expectations tried after the last tick, to draw them.
    pub fn probes(&self) -> impl Iterator<Item = Probe> {
        self.judges.iter().filter_map(|judge| judge.probe_at(self.tick()))
    }

    /// The number of ticks that have run.
    pub fn tick(&self) -> u64 {
        self.stage.progress.tick
    }

    /// The number of ticks in the whole run.
    pub fn ticks(&self) -> u64 {
        self.last_tick
    }

    /// Ticks in a second.
    pub fn hz(&self) -> f64 {
        self.stage.hz
    }

    /// Seconds since the start.
    pub fn time(&self) -> f64 {
        self.tick() as f64 / self.hz()
    }
}

fn failure(stage: &Stage, origin: &str, name: &str, (expected, actual): Mismatch) -> Failure {
    let (tick, origin, character) = (stage.progress.tick, origin.to_owned(), name.to_owned());
    let time = tick as f64 / stage.hz;
    Failure { origin, character, tick, time, expected, actual, view: String::new() }
}

//! A scenario under way.

use super::actor::default_actor;
use super::builder::MAX_TICKS;
use super::checks::cores::Cores;
use super::checks::judge::Judge;
use super::checks::report::Mismatch;
use super::checks::side_view::side_view;
use super::checks::stops::Stops;
use super::names::{Directory, Names};
use super::rollback::{Game, Rollback};
use super::script::Script;
use super::{Failure, Input, Probe, Report, Scenario};
use crate::ids::CharacterId;
use crate::world::World;
use crate::{Error, Result, check, sort};

/// A scenario under way. [`step`](Self::step) it to watch each tick.
#[derive(Clone, Debug)]
pub struct Run {
    script: Script,
    last_tick: u64,
    /// Those that have not failed.
    judges: Vec<Judge>,
    /// For each actor.
    stops: Vec<Stops>,
    rollback: Option<Rollback>,
    report: Report,
}

impl Scenario {
    /// Starts a run that the caller steps, to watch each tick.
    ///
    /// # Errors
    /// If a number is out of range, a name is unknown, or an expectation could never be tested.
    pub fn start(&self) -> Result<Run> {
        Run::new(self)
    }

    /// Starts a run for a player, who drives the first character through [`Run::input`]. That
    /// character is there throughout, its own input and all expectations are dropped, and the run
    /// lasts as long as any may.
    ///
    /// # Errors
    /// As for [`start`](Self::start).
    pub fn start_live(&self) -> Result<Run> {
        let mut live = self.clone().seconds((MAX_TICKS / self.hz).min(check::MAX_SECONDS));
        (live.expectations, live.rollback) = Default::default();
        if let Some(actor) = live.actors.first_mut() {
            (actor.inputs, actor.spawn, actor.despawn) = Default::default();
        }
        live.start()
    }

    /// Runs it to its end.
    ///
    /// # Errors
    /// As for [`start`](Self::start). A failed expectation is no error: see the report.
    pub fn run(&self) -> Result<Report> {
        self.start()?.finish()
    }

    /// Runs it, for a `#[test]`.
    ///
    /// # Panics
    /// If it cannot start or an expectation fails, with the explanation.
    #[track_caller]
    pub fn assert_passes(&self) {
        match self.run() {
            Ok(report) => assert!(report.passed(), "{report}"),
            Err(error) => panic!("{error}"),
        }
    }
}

impl Run {
    pub(super) fn new(scenario: &Scenario) -> Result<Self> {
        let (hz, last_tick, mut actors) = (scenario.hz, scenario.ticks()?, scenario.actors.clone());
        actors.extend(actors.is_empty().then(|| default_actor(&scenario.implied_moves())));
        let mut names = Names::default();
        for actor in &actors {
            names.take("character", &actor.name).and(actor.check())?;
        }
        let directory = Directory::new(&actors, scenario);
        let mut judges = Vec::new();
        for expect in &scenario.expectations {
            let place = |error: Error| error.within(&expect.origin);
            expect.check(&actors, scenario, &directory).map_err(place)?;
            let before = judges.len();
            let mover = expect.mover.as_deref().and_then(|name| directory.movers.find(name));
            let judge = |actor| Judge::new(expect, &actors, actor, mover, hz, last_tick);
            judges.extend(directory.actors_named(expect.character.as_deref()).filter_map(judge));
            if judges.len() == before {
                let cure = "raise `seconds` or `hz`, or test a time when the character is there";
                return Err(place(Error::invalid("the run has no tick to test", cure)));
            }
        }
        sort::by_number(&mut judges, |judge| judge.actor as f64);

        let mut script = Script::new(scenario, actors)?;
        let rollback =
            (scenario.rollback > 0).then(|| Rollback::new(scenario.rollback, &mut script));
        let checks = judges.len() + usize::from(rollback.is_some());
        Ok(Self {
            stops: vec![Stops::default(); script.actors.len()],
            script,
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
        self.script.step()?;
        self.judge();
        let tick = self.tick();
        if let Some(rollback) = &mut self.rollback
            && let Some(mismatch) = rollback.after_tick(&mut self.script, tick, self.last_tick)?
        {
            self.rollback = None;
            self.report.failures.push(failure(&self.script, "rollback", "the world", mismatch));
        }
        Ok(true)
    }

    /// Gives the first character one more input, as if the scenario had it.
    ///
    /// # Errors
    /// If a number in it is out of range, or a name is unknown.
    pub fn input(&mut self, input: Input) -> Result<()> {
        input.check(&self.script.actors[0].def)?;
        self.script.add_input(0, input);
        Ok(())
    }

    fn judge(&mut self) {
        let time = self.time();
        let Self { script, judges, stops, report, .. } = self;
        if judges.is_empty() {
            return;
        }
        for (stops, id) in stops.iter_mut().zip(&script.progress.ids) {
            id.iter().for_each(|&id| stops.after_tick(&script.world[id], time));
        }
        let cores = Cores::default();
        judges.retain_mut(|judge| {
            let Some(id) = script.progress.ids[judge.actor] else { return true };
            let Some(mismatch) = judge.after_tick(script, &cores, id) else { return true };
            let explain = || stops[judge.actor].explain(script, &script.world[id], time);
            report.failures.push(Failure {
                causes: if judge.is_about_travel() { explain() } else { Vec::new() },
                view: side_view(&script.world.scenery(), &script.world[id]),
                ..failure(script, &judge.expect.origin, &script.actors[judge.actor].name, mismatch)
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
        &self.script.world
    }

    /// The names and ids of the characters that are in the world now, in the scenario's order.
    pub fn actors(&self) -> impl Iterator<Item = (&str, CharacterId)> {
        self.script.present().map(|(actor, id)| (actor.name.as_str(), id))
    }

    /// The probes that its expectations tried after the last tick, to draw them.
    pub fn probes(&self) -> impl Iterator<Item = Probe> {
        self.judges.iter().filter_map(|judge| judge.probe_at(self.tick()))
    }

    /// The number of ticks that have run.
    pub fn tick(&self) -> u64 {
        self.script.progress.tick
    }

    /// The number of ticks in the whole run.
    pub fn ticks(&self) -> u64 {
        self.last_tick
    }

    /// Ticks in a second.
    pub fn hz(&self) -> f64 {
        self.script.hz
    }

    /// Seconds since the start.
    pub fn time(&self) -> f64 {
        self.tick() as f64 / self.hz()
    }
}

fn failure(script: &Script, origin: &str, name: &str, (expected, actual): Mismatch) -> Failure {
    let (tick, origin, character) = (script.progress.tick, origin.to_owned(), name.to_owned());
    let time = tick as f64 / script.hz;
    Failure {
        origin,
        character,
        tick,
        time,
        expected,
        actual,
        causes: Vec::new(),
        view: String::new(),
    }
}

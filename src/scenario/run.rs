//! A scenario under way.

use std::sync::Arc;

use glam::DVec3;

use super::actor::default_actor;
use super::builder::MAX_TICKS;
use super::checks::judge::Judge;
use super::checks::reach;
use super::checks::report::{Mismatch, shortened, side_view};
use super::checks::schedule::Schedule;
use super::checks::stops::Stops;
use super::names::{Directory, Names};
use super::rollback::{Caches, Game, Rollback};
use super::script::Script;
use super::{Actor, Failure, Input, Probe, Report, Scenario, limits};
use crate::Result;
use crate::base::check;
use crate::base::slots::CharacterId;
use crate::character::CharacterDef;
use crate::route::{Navigators, Status};
use crate::world::World;

/// Failures after so many have no causes and no side view.
const MAX_EXPLAINED: usize = 1000;

/// A scenario under way. [`step`](Self::step) it to watch each tick.
#[derive(Clone, Debug)]
pub struct Run {
    script: Script,
    last_tick: u64,
    schedule: Schedule,
    /// For each actor.
    stops: Vec<Stops>,
    rollback: Option<Rollback>,
    report: Report,
    /// They join the report at the end.
    untested: Vec<Failure>,
}

impl Scenario {
    /// Starts a run that the caller steps, to watch each tick.
    ///
    /// # Errors
    /// If a number is out of range, a name is unknown, or it is past a limit.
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
        limits::check_characters(actors.len())?;
        let mut names = Names::default();
        for actor in &actors {
            names.take("character", &actor.name).and(actor.check())?;
        }
        let (judges, mut untested) = appoint_judges(scenario, &actors, last_tick)?;

        let mut script = Script::new(scenario, actors)?;
        let rollback =
            (scenario.rollback > 0).then(|| Rollback::new(scenario.rollback, &mut script));
        let checks = judges.len() + untested.len() + usize::from(rollback.is_some());
        if rollback.is_some() && last_tick == 0 {
            untested.push(rollback_failure(0, hz, never_tested("the run has no ticks")));
        }
        Ok(Self {
            stops: vec![Stops::default(); script.actors.len()],
            script,
            last_tick,
            schedule: Schedule::new(judges),
            rollback,
            report: Report { checks, failures: Vec::new() },
            untested,
        })
    }

    /// Runs one tick. Returns false, and does nothing, once the run is over.
    ///
    /// # Errors
    /// If an input is refused, which the checks at the start rule out, or millions of characters
    /// and triggers meet in one tick.
    pub fn step(&mut self) -> Result<bool> {
        if self.tick() == self.last_tick {
            return Ok(false);
        }
        self.script.step(Caches::On)?;
        self.judge();
        let tick = self.tick();
        if let Some(rollback) = &mut self.rollback
            && let Some(mismatch) = rollback.after_tick(&mut self.script, tick, self.last_tick)?
        {
            self.rollback = None;
            self.report.failures.push(rollback_failure(tick, self.hz(), mismatch));
        }
        Ok(true)
    }

    /// Gives the first character one more input, as if the scenario had it.
    ///
    /// # Errors
    /// If a number in it is out of range, or a name is unknown.
    pub fn input(&mut self, input: Input) -> Result<()> {
        input.check_with_time(&self.script.actors[0].def)?;
        self.script.add_input(0, input);
        Ok(())
    }

    fn judge(&mut self) {
        let (tick, time) = (self.tick(), self.time());
        let Self { script, schedule, stops, report, .. } = self;
        if schedule.is_done() {
            return;
        }
        for (&actor, &id) in &script.progress.ids {
            stops[actor].after_tick(&script.world[id], time);
        }
        let mut navigators = std::mem::take(&mut script.navigators);
        schedule.after_tick(script, &mut navigators, |judge, mismatch, navigators| {
            let (origin, name) = (&judge.expect.origin, &script.actors[judge.actor].name);
            let mut failure = Failure::new(origin.clone(), name.clone(), tick, script.hz, mismatch);
            if report.failures.len() < MAX_EXPLAINED {
                let character = &script.world[script.progress.ids[&judge.actor]];
                if judge.is_about_travel() {
                    let mut causes = stops[judge.actor].explain(script, character, time);
                    causes.extend(explain_route(script, navigators, judge));
                    failure.causes = causes.iter().map(|cause| shortened(cause)).collect();
                }
                failure.view = side_view(&script.world.scenery(), character);
            }
            report.failures.push(failure);
        });
        script.navigators = navigators;
    }

    /// Runs the ticks that are left.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn finish(mut self) -> Result<Report> {
        while self.step()? {}
        self.report.failures.append(&mut self.untested);
        Ok(self.report)
    }

    /// The world, after the last tick.
    pub fn world(&self) -> &World {
        &self.script.world
    }

    /// The names and ids of the characters that are in the world now, in the scenario's order.
    pub fn actors(&self) -> impl Iterator<Item = (&str, CharacterId)> {
        self.script.present().map(|(actor, id)| (&*actor.name, id))
    }

    /// The name, kind and start of each character, whether or not it is in the world now.
    pub fn starts(&self) -> impl Iterator<Item = (&str, &CharacterDef, DVec3)> {
        self.script.actors.iter().map(|actor| (&*actor.name, &actor.def, actor.position))
    }

    /// The probes that its expectations tried after the last tick, to draw them.
    pub fn probes(&self) -> impl Iterator<Item = Probe> {
        self.schedule.probes()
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

/// Why the route that a judge asks for does not exist, or why its actor's follower has given up.
fn explain_route(script: &Script, navigators: &mut Navigators, judge: &Judge) -> Option<String> {
    let (actor, world) = (&script.actors[judge.actor], &script.world);
    if let Some((goal, _)) = judge.expect.reach {
        return reach::obstacle(navigators.of(&actor.def), world, actor.position, goal);
    }
    let follower = script.progress.followers.get(&judge.actor)?;
    let Status::NoRoute(reason) = follower.status() else { return None };
    let (start, goal) = (world[script.progress.ids[&judge.actor]].position(), follower.goal());
    let cause = reach::obstacle(navigators.of(&actor.def), world, start, goal);
    Some(format!("no route to {goal}: {}", cause.unwrap_or(reason.to_string())))
}

/// A judge for each expectation and each character that it tests, in the order of characters, and a
/// failure for each that it should test and never will.
fn appoint_judges(
    scenario: &Scenario,
    actors: &[Actor],
    last_tick: u64,
) -> Result<(Vec<Judge>, Vec<Failure>)> {
    let (directory, hz) = (Directory::new(actors, scenario), scenario.hz);
    let stays: Vec<_> = actors.iter().map(|actor| actor.stay(hz, last_tick)).collect();
    let (mut judges, mut untested, mut checks) = (Vec::new(), Vec::new(), 0);
    for expect in &scenario.expectations {
        let named = directory.actors_named(expect.character.as_deref());
        checks += named.len();
        let checked =
            limits::check_checks(checks).and_then(|()| expect.check(actors, scenario, &directory));
        checked.map_err(|error| error.within(&expect.origin))?;

        let mut fail = |actor: usize, why: &str| {
            let (origin, name) = (expect.origin.clone(), actors[actor].name.clone());
            untested.push(Failure::new(origin, name, last_tick, hz, never_tested(why)));
        };
        if let Some(why) = expect.impossible_event() {
            for actor in named {
                fail(actor, &why);
            }
            continue;
        }
        let mover = expect.mover.as_deref().and_then(|name| directory.movers.find(name));
        let (shared, before, mut absent) = (Arc::new(expect.clone()), judges.len(), Vec::new());
        for actor in named {
            match stays[actor].as_ref().map(|stay| expect.ticks(stay, hz, last_tick)) {
                Err(why) => fail(actor, why),
                Ok(ticks) if ticks.is_empty() => absent.push(actor),
                Ok(ticks) => judges.push(Judge::new(shared.clone(), actor, mover, ticks)),
            }
        }
        // One that is about everybody at a time is about those who are there then, if any are.
        if judges.len() == before {
            for actor in absent {
                fail(actor, "it is not there at that time");
            }
        }
    }
    judges.sort_by_key(|judge| judge.actor);
    Ok((judges, untested))
}

fn never_tested(why: &str) -> Mismatch {
    ("a test of it".into(), format!("never tested: {why}"))
}

fn rollback_failure(tick: u64, hz: f64, mismatch: Mismatch) -> Failure {
    Failure::new("rollback".into(), "the world".into(), tick, hz, mismatch)
}

//! A scenario under way.

use std::collections::VecDeque;

use super::builder::{check_name, default_actor};
use super::judge::Judge;
use super::machine::Order;
use super::side_view::side_view;
use super::{Failure, Input, Probe, Report, Scenario};
use crate::collision::MoverId;
use crate::world::{CharacterId, World};
use crate::{Error, Result};

/// A scenario under way. [`step`](Self::step) it to watch each tick.
#[derive(Clone, Debug)]
pub struct Run {
    world: World,
    hz: f64,
    tick: u64,
    last_tick: u64,
    players: Vec<Player>,
    /// For each mover, its orders that are still to come.
    orders: Vec<(MoverId, VecDeque<(f64, Order)>)>,
    report: Report,
}

#[derive(Clone, Debug)]
struct Player {
    name: String,
    id: CharacterId,
    /// Those still to come, earliest first.
    inputs: VecDeque<Input>,
    /// Those that have not failed.
    judges: Vec<Judge>,
}

impl Run {
    pub(super) fn new(scenario: &Scenario) -> Result<Self> {
        let (hz, last_tick) = (scenario.hz, scenario.ticks()?);
        let default = scenario.actors.is_empty().then(default_actor);
        let actors = if default.is_some() { default.as_slice() } else { &scenario.actors };
        for expect in &scenario.expectations {
            let place = |error: Error| error.within(&expect.origin);
            expect.check(actors, scenario).map_err(place)?;
            if last_tick == 0 {
                return Err(place(Error::invalid(
                    "the run has no tick to test",
                    "raise `seconds` or `hz`",
                )));
            }
        }

        let mut world = World::new(scenario.level.clone());
        let machines = scenario.machines.iter().cloned();
        let orders =
            machines.map(|machine| (world.add_mover(machine.mover), machine.orders)).collect();
        for trigger in &scenario.triggers {
            world.add_trigger(trigger.clone());
        }
        let mut players = Vec::new();
        for (index, actor) in actors.iter().enumerate() {
            check_name(actor, &actors[..index])?;
            actor.check()?;
            let id = world.spawn(&actor.def, actor.position)?;
            world[id].set_facing(actor.facing)?;
            let mut inputs = actor.inputs.clone();
            inputs.sort_by(|a, b| a.time.total_cmp(&b.time));
            let expectations =
                scenario.expectations.iter().filter(|expect| expect.applies_to(actor));
            let judges = expectations.map(|expect| Judge::new(expect, hz, last_tick)).collect();
            players.push(Player { name: actor.name.clone(), id, inputs: inputs.into(), judges });
        }
        let checks = players.iter().map(|player| player.judges.len()).sum();
        Ok(Self {
            world,
            hz,
            tick: 0,
            last_tick,
            players,
            orders,
            report: Report { checks, failures: Vec::new() },
        })
    }

    /// Runs one tick. Returns false, and does nothing, once the run is over.
    ///
    /// # Errors
    /// If an input is refused, which the checks at the start rule out.
    pub fn step(&mut self) -> Result<bool> {
        if self.tick == self.last_tick {
            return Ok(false);
        }
        // A time such as 0.1 is not exact, and must not slip to the tick after.
        let is_due = |time: f64| time * self.hz <= self.tick as f64 + 1e-6;
        for (id, orders) in &mut self.orders {
            while let Some((_, order)) = orders.pop_front_if(|order| is_due(order.0)) {
                self.world.mover_mut(*id).map_or(Ok(()), |mover| order.apply(mover))?;
            }
        }
        for player in &mut self.players {
            while let Some(input) = player.inputs.pop_front_if(|input| is_due(input.time)) {
                input.apply(&mut self.world[player.id])?;
            }
        }
        #[cfg(feature = "rayon")]
        self.world.par_tick(1.0 / self.hz)?;
        #[cfg(not(feature = "rayon"))]
        self.world.tick(1.0 / self.hz)?;
        self.tick += 1;
        self.judge();
        Ok(true)
    }

    /// Gives the first character one more input, as if the scenario had it.
    ///
    /// # Errors
    /// If a number in it is out of range, or a name is unknown.
    pub fn input(&mut self, input: Input) -> Result<()> {
        let player = &mut self.players[0];
        input.check(self.world[player.id].def())?;
        let place = player.inputs.partition_point(|other| other.time <= input.time);
        player.inputs.insert(place, input);
        Ok(())
    }

    fn judge(&mut self) {
        let (tick, time) = (self.tick, self.time());
        for player in &mut self.players {
            let character = &self.world[player.id];
            player.judges.retain_mut(|judge| {
                let Some((expected, actual)) = judge.after_tick(tick, &self.world, player.id)
                else {
                    return true;
                };
                self.report.failures.push(Failure {
                    origin: judge.expect.origin.clone(),
                    character: player.name.clone(),
                    view: side_view(&self.world.scenery(), character),
                    tick,
                    time,
                    expected,
                    actual,
                });
                false
            });
        }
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
        &self.world
    }

    /// The characters' names and ids, in the scenario's order.
    pub fn actors(&self) -> impl ExactSizeIterator<Item = (&str, CharacterId)> {
        self.players.iter().map(|player| (player.name.as_str(), player.id))
    }

    /// The probes that its expectations tried after the last tick, to draw them.
    pub fn probes(&self) -> impl Iterator<Item = Probe> {
        let judges = self.players.iter().flat_map(|player| &player.judges);
        judges.filter_map(|judge| judge.probe_at(self.tick))
    }

    /// The number of ticks that have run.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The number of ticks in the whole run.
    pub fn ticks(&self) -> u64 {
        self.last_tick
    }

    /// Ticks in a second.
    pub fn hz(&self) -> f64 {
        self.hz
    }

    /// Seconds since the start.
    pub fn time(&self) -> f64 {
        self.tick as f64 / self.hz
    }
}

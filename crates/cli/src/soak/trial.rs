//! Runs one scenario of a soak, and watches its memory.

use std::collections::BTreeMap;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use surefoot::scenario::{Loader, Run};

use super::episode::{Episode, Style};
use super::watch::Watch;
use crate::error::CliError;

/// Bytes that a run may grow by after its first quarter: for edited blocks, and for each character
/// that it has. A character is held twice where there is a rollback.
const LEVEL_ALLOWANCE: i64 = 128 << 10;
const CHARACTER_ALLOWANCE: i64 = 32 << 10;

pub struct Fault {
    /// `None` for a growth in memory or a shake, which no one tick shows.
    pub tick: Option<u64>,
    pub text: String,
}

/// What has been run, to show that the soak met what it is meant to.
#[derive(Default)]
pub struct Tally {
    pub ticks: u64,
    scenarios: u64,
    most_growth: i64,
    events: Vec<(surefoot::EventKind, u64)>,
}

pub fn run(
    episode: &Episode,
    loader: &Loader,
    tally: &mut Tally,
) -> Result<Option<Fault>, CliError> {
    let mut run = loader.parse(&episode.to_string())?.start()?;
    let (warm, end, mut growth) = (run.ticks() / 4, run.ticks(), 0);
    let mut watcher = Watcher { episode, watch: Watch::default(), fault: None };
    let played = catch_unwind(AssertUnwindSafe(|| {
        let mut result = play(&mut run, warm, tally, &mut watcher);
        let cached = run.world().cache_bytes() as i64;
        let rest =
            || result = result.clone().and_then(|()| play(&mut run, end, tally, &mut watcher));
        growth = allocation_counter::measure(rest).bytes_current;
        // The caches have a bound of their own, which a dense map may take long to reach.
        growth -= run.world().cache_bytes() as i64 - cached;
        result
    }));
    let Ok(played) = played else {
        return Ok(Some(Fault { tick: Some(run.tick() + 1), text: "it panicked".into() }));
    };
    if watcher.fault.is_some() {
        return Ok(watcher.fault);
    }
    let world = run.world().clone();
    let report = played.and_then(|()| run.finish())?;
    if let Some(failure) = report.failures().first() {
        return Ok(Some(Fault { tick: Some(failure.tick()), text: failure.to_string() }));
    }
    if let Some(text) = super::rest::shaking(&world, episode.seed)? {
        return Ok(Some(Fault { tick: None, text }));
    }
    (tally.scenarios, tally.most_growth) = (tally.scenarios + 1, tally.most_growth.max(growth));
    let allowed = LEVEL_ALLOWANCE + CHARACTER_ALLOWANCE * episode.players.len() as i64;
    let text = || format!("its memory grew by {growth} bytes, where {allowed} are allowed");
    Ok((growth > allowed).then(|| Fault { tick: None, text: text() }))
}

struct Watcher<'a> {
    episode: &'a Episode,
    watch: Watch,
    /// The first that it has seen.
    fault: Option<Fault>,
}

fn play(
    run: &mut Run,
    until: u64,
    tally: &mut Tally,
    Watcher { episode, watch, fault }: &mut Watcher,
) -> surefoot::Result<()> {
    while fault.is_none() && run.tick() < until && run.step()? {
        if episode.style == Style::Course {
            let seen = watch.after_tick(run, &episode.players);
            *fault = seen.map(|text| Fault { tick: Some(run.tick()), text });
        }
        tally.ticks += run.world().characters().len() as u64;
        for kind in run.world().events().map(|(_, event)| event.kind()) {
            match tally.events.iter_mut().find(|entry| entry.0 == kind) {
                Some(entry) => entry.1 += 1,
                None => tally.events.push((kind, 1)),
            }
        }
    }
    Ok(())
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let events: BTreeMap<_, _> =
            self.events.iter().map(|(kind, count)| (kind.to_string(), count)).collect();
        events.iter().try_for_each(|(kind, count)| writeln!(f, "{count:>10} {kind}"))?;
        let Self { ticks, scenarios, most_growth, .. } = self;
        writeln!(f, "\n{ticks} character ticks in {scenarios} scenarios, with no fault")?;
        writeln!(f, "no scenario's memory grew by more than {most_growth} bytes")
    }
}

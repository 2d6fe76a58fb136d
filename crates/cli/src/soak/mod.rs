//! `surefoot soak`: random scenarios, until one fails or enough ticks have run.

mod cast;
mod course;
mod dice;
mod episode;
mod map;
mod rest;
mod room;
mod trial;
mod watch;

use std::io::Write;
use std::path::PathBuf;

use surefoot::LoadOptions;
use surefoot::scenario::Loader;

use self::cast::Model;
use self::episode::Episode;
use self::map::Map;
use self::trial::{Fault, Tally};
use crate::Outcome;
use crate::error::CliError;
use crate::output::Terminal;
use crate::progress::Progress;

#[derive(clap::Args)]
pub struct Arguments {
    /// Character ticks to run, not counting those that are replayed
    #[arg(long, value_name = "N", default_value_t = 10_000_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    ticks: u64,
    /// Of the first scenario; each of the others takes the next
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// A model or character file, in place of the mannequin
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// A level to play in, in place of random rooms: a mesh, a .vox file or a heightmap
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
}

pub fn soak(
    arguments: &Arguments,
    options: &LoadOptions,
    out: &mut impl Write,
) -> Result<Outcome, CliError> {
    let model = Model::load(arguments.model.as_deref(), options)?;
    let loader = Loader::default().options(options.clone());
    let map = arguments.level.as_deref().map(|path| Map::load(path, &loader)).transpose()?;
    let progress = Progress::new(arguments.ticks);
    let (mut tally, mut seed) = (Tally::default(), arguments.seed);
    while tally.ticks < arguments.ticks {
        let episode = match &map {
            Some(map) => Episode::on_map(seed, &model, map),
            None => Episode::in_room(seed, &model),
        };
        if let Some(fault) = trial::run(&episode, &loader, &mut tally)? {
            drop(progress);
            return report(episode, fault, &loader, out);
        }
        progress.show(tally.ticks);
        seed = seed.wrapping_add(1);
    }
    drop(progress);
    write!(out, "{tally}")?;
    Ok(Outcome::Success)
}

/// The scenario alone goes to standard output, so that it can be sent to a file.
fn report(
    episode: Episode,
    mut fault: Fault,
    loader: &Loader,
    out: &mut impl Write,
) -> Result<Outcome, CliError> {
    Terminal::tell(format_args!("seed {} failed; cutting its scenario down", episode.seed));
    // Memory is allowed by the character, so taking parts out would change the question.
    let episode = match fault.tick {
        None => episode,
        Some(tick) => episode.shrunk(tick, |smaller| {
            let found = trial::run(smaller, loader, &mut Tally::default()).ok()??;
            let tick = found.tick?;
            fault = found;
            Some(tick)
        }),
    };
    write!(out, "{episode}")?;
    Terminal::tell(fault.text.trim_end());
    Ok(Outcome::ExpectationFailed)
}

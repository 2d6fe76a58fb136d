//! `surefoot run`.

use std::io::Write;
use std::path::PathBuf;

use surefoot::LoadOptions;
use surefoot::scenario::Loader;
use surefoot_film::Film;

use crate::built_in::BuiltIn;
use crate::error::CliError;
use crate::guard::Guard;
use crate::output::OutputFile;
use crate::progress::Progress;
use crate::trace::Trace;
use crate::{Outcome, timeline};

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// A scenario file [default: a crouch tunnel that fits the model]
    scenario: Option<PathBuf>,
    /// A model or character file for every character
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Ticks a second, in place of the file's
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    hz: Option<f64>,
    /// Write each character's state after each tick, as JSON Lines
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Put the joints' positions in the trace
    #[arg(long)]
    joints: bool,
    /// Draw the run
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// Where the GIF sees the first character from
    #[arg(long, value_enum, default_value_t, requires = "gif")]
    view: View,
    /// Print the hash of the final state, to compare machines
    #[arg(long)]
    hash: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum View {
    #[default]
    Side,
    Front,
    Back,
}

impl From<View> for surefoot_film::View {
    fn from(view: View) -> Self {
        match view {
            View::Side => Self::Side,
            View::Front => Self::Front,
            View::Back => Self::Back,
        }
    }
}

pub fn run(
    arguments: &Arguments,
    options: &LoadOptions,
    out: &mut impl Write,
) -> Result<Outcome, CliError> {
    let (guard, options) = Guard::new(options);
    let loader = arguments.model.iter().fold(Loader::default().options(options), Loader::model);
    let (scenario, remark) = match &arguments.scenario {
        Some(path) => (loader.load(path)?, None),
        None => {
            let built_in = BuiltIn::tunnel(&loader, arguments.model.as_deref())?;
            (built_in.scenario, built_in.remark)
        }
    };
    let scenario = arguments.hz.into_iter().fold(scenario, |scenario, hz| scenario.hz(hz));
    let mut run = scenario.start()?;
    timeline::print_warnings(&scenario);
    guard.claim("--trace", arguments.trace.as_deref())?;
    guard.claim("--gif", arguments.gif.as_deref())?;
    let mut trace =
        arguments.trace.as_deref().map(|path| Trace::create(path, arguments.joints)).transpose()?;
    let gif = arguments.gif.as_deref().map(OutputFile::create).transpose()?;
    let mut film = gif.as_ref().map(|_| Film::new().view(arguments.view.into()));
    film.as_mut().map_or(Ok(()), |film| film.record_run(&run))?;

    timeline::print_cast(&run, remark.as_deref(), out)?;
    let (progress, mut lines) = (Progress::new(run.ticks()), Vec::new());
    while run.step()? {
        lines.clear();
        timeline::print_events(&run, &mut lines)?;
        progress.print(&lines, out)?;
        progress.show(run.tick());
        trace.as_mut().map_or(Ok(()), |trace| trace.record(&run))?;
        film.as_mut().map_or(Ok(()), |film| film.record_run(&run))?;
    }
    drop(progress);
    timeline::print_end(&run, out)?;
    if arguments.hash {
        writeln!(out, "state hash {:016x}", run.world().state_hash())?;
    }
    trace.map_or(Ok(()), Trace::finish)?;
    if let Some((film, mut gif)) = film.zip(gif) {
        gif.write_with(|writer| film.write(writer))?;
        gif.commit()?;
    }

    let report = run.finish()?;
    writeln!(out, "\n{report}")?;
    Ok(Outcome::of(&report))
}

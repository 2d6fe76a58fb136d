//! A scenario that is being played: its clock, its reloading and its saving.

use std::collections::VecDeque;
use std::io::Write;
use std::path::{Path, PathBuf};

use surefoot::glam::DVec3;
use surefoot::scenario::{Loader, Run};
use surefoot::{Character, CharacterId, FixedStep, LoadOptions};
use surefoot_film::shared::text::describe;

use super::recording::{Order, Recording};
use super::watch::Watch;
use crate::built_in::BuiltIn;
use crate::error::CliError;
use crate::output::{OutputFile, Terminal};
use crate::source::Source;
use crate::timeline;

const RECENT_EVENTS: usize = 8;
/// Metres under the level at which a falling character is put back.
const ABYSS: f64 = 25.0;

pub struct Session {
    arguments: Arguments,
    loader: Loader,
    watch: Watch,
    take: Take,
    /// Each with its time, newest last.
    pub events: VecDeque<(f64, String)>,
    /// What came of the last save or reload.
    pub notice: String,
    out: Terminal,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// A scenario file, whose first character you drive [default: the built-in playground]
    scenario: Option<PathBuf>,
    /// A model or character file for every character
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
}

/// One run, from its start.
struct Take {
    run: Run,
    hero: CharacterId,
    start: DVec3,
    /// The height under which it has fallen out of the level.
    depth: f64,
    clock: FixedStep,
    recording: Recording,
    /// How the playground was fitted.
    remark: Option<String>,
}

impl Take {
    fn new(Arguments { scenario, model }: &Arguments, loader: &Loader) -> surefoot::Result<Self> {
        let (text, run, remark) = match scenario {
            Some(path) => (loader.text(path)?, loader.load(path)?.start_live()?, None),
            None => {
                let BuiltIn { scenario, text, remark } =
                    BuiltIn::playground(loader, model.as_deref())?;
                (text, scenario.start_live()?, remark)
            }
        };
        let hero = run.actors().map(|actor| actor.1).next().unwrap_or_default();
        let start = run.world()[hero].position();
        let folder = scenario.as_deref().and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
        Ok(Self {
            depth: run.world().level().bounds().map_or(start.y, |bounds| bounds.min.y.min(start.y))
                - ABYSS,
            clock: FixedStep::new(run.hz())?,
            recording: Recording {
                source: Source { text, folder, model: model.clone() },
                orders: Vec::new(),
            },
            remark,
            run,
            hero,
            start,
        })
    }
}

impl Session {
    pub fn open(arguments: Arguments, options: &LoadOptions) -> Result<Self, CliError> {
        let (watch, options) = Watch::new(options);
        let loader = arguments.model.iter().fold(Loader::default().options(options), Loader::model);
        let take = Take::new(&arguments, &loader)?;
        let (events, notice, out) = (VecDeque::new(), String::new(), Terminal::new());
        Ok(Self { arguments, loader, watch, take, events, notice, out })
    }

    pub fn introduce(&mut self) -> std::io::Result<()> {
        writeln!(self.out, "playing at {} Hz", self.take.run.hz())?;
        timeline::print_cast(&self.take.run, self.take.remark.as_deref(), &mut self.out)
    }

    pub fn run(&self) -> &Run {
        &self.take.run
    }

    pub fn hero(&self) -> &Character {
        &self.take.run.world()[self.take.hero]
    }

    /// How far to draw between the last two ticks.
    pub fn alpha(&self) -> f64 {
        self.take.clock.alpha()
    }

    /// It takes effect in the next tick.
    pub fn order(&mut self, order: Order) -> surefoot::Result<()> {
        // Rounded down, to read well and still fall in the same tick.
        let time = (self.take.run.time() * 1e6).floor() / 1e6;
        self.take.run.input(order.input(time))?;
        self.take.recording.add(time, order);
        Ok(())
    }

    pub fn advance(&mut self, seconds: f64) -> Result<(), CliError> {
        (0..self.take.clock.advance(seconds)?).try_for_each(|_| self.step())
    }

    pub fn step(&mut self) -> Result<(), CliError> {
        if self.hero().position().y < self.take.depth {
            self.order(Order::Teleport(self.take.start))?;
        }
        let Take { run, hero, .. } = &mut self.take;
        if !run.step()? {
            self.notice = "The run is as long as one can be. R starts again.".into();
            return Ok(());
        }
        timeline::print_events(run, &mut self.out)?;
        let events = run.world()[*hero].events().iter().filter(|event| !event.kind().is_routine());
        self.events.extend(events.map(|event| (run.time(), describe(event, *hero, run.world()))));
        self.events.drain(..self.events.len().saturating_sub(RECENT_EVENTS));
        Ok(())
    }

    /// Starts again if asked to, or, with the character where it is, if a file has changed. A
    /// mistake in a file leaves the run as it was. Returns whether it started again.
    pub fn restart_if(&mut self, asked: bool) -> Result<bool, CliError> {
        if !asked && !self.watch.has_news() {
            return Ok(false);
        }
        let position = self.hero().position();
        match Take::new(&self.arguments, &self.loader) {
            Ok(take) => self.take = take,
            Err(error) => return self.say(format!("error: {error}")).map(|()| false),
        }
        self.events.clear();
        if !asked {
            self.order(Order::Teleport(position))?;
        }
        self.say(if asked { "restarted" } else { "reloaded" }.into())?;
        self.introduce()?;
        Ok(true)
    }

    /// Writes all that was played since the start to a new file in the current folder. A failure
    /// is reported, and play goes on.
    pub fn save(&mut self) -> Result<(), CliError> {
        let names = (1..).map(|number: u32| PathBuf::from(format!("played-{number}.toml")));
        let path =
            names.into_iter().find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        let write = || {
            let mut file = OutputFile::create(&path)?;
            file.write_with(|out| {
                out.write_all(self.take.recording.scenario(self.run(), &path)?.as_bytes())
            })?;
            file.commit()
        };
        let (ticks, position) = (self.run().tick(), self.hero().position());
        self.say(match (ticks > 0).then(write) {
            Some(Ok(())) => {
                let saved = format!("saved {}: {ticks} ticks, to {position:.3}", path.display());
                // After many hours it may be too large to read.
                match Loader::default().text(&path) {
                    Ok(_) => saved,
                    Err(error) => format!("{saved}\nwarning: {error}"),
                }
            }
            Some(Err(error)) => format!("error: {error}"),
            None => "nothing has been played yet".into(),
        })
    }

    fn say(&mut self, notice: String) -> Result<(), CliError> {
        self.notice = notice;
        Ok(writeln!(self.out, "{}", self.notice)?)
    }
}

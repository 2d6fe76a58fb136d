//! The `surefoot` command.

mod built_in;
mod check;
mod error;
mod guard;
mod inspect;
mod json;
mod names;
mod output;
mod play;
mod pose;
mod progress;
mod run;
mod soak;
mod source;
mod test;
mod timeline;
mod trace;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use surefoot::LoadOptions;

use crate::error::CliError;
use crate::output::Terminal;

/// Runs, tests and draws animated characters in levels.
///
/// With no command, runs the built-in scenario: a character ducks through a tunnel.
/// Exits with 0 on success, 1 if an expectation or a check failed, and 2 on bad usage or input.
#[derive(Parser)]
#[command(name = "surefoot", bin_name = "surefoot", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Let a model name files outside its own folder
    #[arg(long, global = true)]
    allow_outside: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Run a scenario and print its events as a timeline
    Run(run::Arguments),
    /// Run scenario files, or folders of them, and check their expectations
    Test(test::Arguments),
    /// Explore a level, and report its reach, traps, leaks and near misses
    Check(check::Arguments),
    /// Print a model's joint positions at one time of a clip, as JSON
    Pose(pose::Arguments),
    /// Say what a model, character file or level holds, and what was inferred from it
    Inspect(inspect::Arguments),
    /// Open a window and drive a character with the keyboard
    Play(play::Arguments),
    /// Play random scenarios, and print the first that breaks an invariant
    Soak(soak::Arguments),
}

/// How a command came out, worst last. The numbers are exit statuses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Success = 0,
    ExpectationFailed = 1,
    BadInput = 2,
}

impl Outcome {
    fn of(report: &surefoot::scenario::Report) -> Self {
        if report.passed() { Self::Success } else { Self::ExpectationFailed }
    }
}

fn main() -> ExitCode {
    let Arguments { command, allow_outside } = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        // It may quote what was typed.
        Err(mistake) if mistake.use_stderr() => {
            Terminal::tell(mistake.to_string().trim_end());
            return ExitCode::from(Outcome::BadInput as u8);
        }
        Err(help) => help.exit(),
    };
    let mut out = Terminal::new();
    let files = LoadOptions::default();
    let files = if allow_outside { files.allow_outside() } else { files };
    let result = match command.unwrap_or(Command::Run(run::Arguments::default())) {
        Command::Run(arguments) => run::run(&arguments, &files, &mut out),
        Command::Test(arguments) => test::test(&arguments, &files, &mut out),
        Command::Check(arguments) => check::check(&arguments, &files, &mut out),
        Command::Pose(arguments) => pose::pose(&arguments, &files, &mut out),
        Command::Play(arguments) => play::play(arguments, &files),
        Command::Soak(arguments) => soak::soak(&arguments, &files, &mut out),
        Command::Inspect(arguments) => inspect::inspect(&arguments, &files, &mut out),
    };
    ExitCode::from(result.unwrap_or_else(|error| complain(&error)) as u8)
}

fn complain(error: &CliError) -> Outcome {
    Terminal::tell(format_args!("error: {error}"));
    Outcome::BadInput
}

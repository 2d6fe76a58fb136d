//! The headless Bevy app that both sides start from, and how it fails.

use std::error::Error;
use std::fmt::Display;

use bevy::app::ScheduleRunnerPlugin;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;

use crate::protocol::TICK;

pub type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

pub fn headless() -> App {
    // lightyear logs each late input as an error, but here it is just a cause for a correction.
    let log = LogPlugin { level: Level::WARN, filter: "lightyear_debug=off".into(), ..default() };
    let mut app = App::new();
    // Bevy's default is to panic, and a peer can make lightyear's systems return errors.
    app.set_error_handler(bevy::ecs::error::error);
    app.add_plugins((MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(TICK)), StatesPlugin, log));
    app
}

/// Pipe a system into this if the process cannot go on without it.
pub fn exit_on_error(In(outcome): In<Outcome>, mut exit: MessageWriter<AppExit>) {
    if let Err(problem) = outcome {
        exit.write(failure(problem));
    }
}

pub fn failure(problem: impl Display) -> AppExit {
    eprintln!("error: {problem}");
    AppExit::error()
}

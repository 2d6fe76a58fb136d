//! A run as text for a person.

use std::collections::BTreeSet;
use std::io::{self, Write};

use surefoot::Character;
use surefoot::scenario::{Run, Scenario};
use surefoot_film::shared::text::{describe, printable};

use crate::output::Terminal;

/// Characters that are introduced by name; a crowd is only counted.
const MAX_INTRODUCED: usize = 8;

/// To standard error, so that what reads the results sees no change.
pub fn print_warnings(scenario: &Scenario) {
    for warning in scenario.warnings() {
        Terminal::tell(format_args!("warning: {warning}"));
    }
}

/// `remark` says how a built-in level was fitted.
pub fn print_cast(run: &Run, remark: Option<&str>, out: &mut impl Write) -> io::Result<()> {
    let (mut notes, mut guesses) = (BTreeSet::new(), BTreeSet::new());
    for (name, id) in run.actors().take(MAX_INTRODUCED) {
        let character = &run.world()[id];
        let settings = character.body().settings();
        let (stand, crouch) = (settings.stand, settings.crouch);
        let sizes = format!(
            "{:.2} m tall, {:.2} m crouched, core {:.2} m wide",
            stand.height, crouch.height, stand.width
        );
        writeln!(out, "{}: {sizes}", printable(name))?;
        for guess in character.def().guesses().iter().filter(|it| guesses.insert(it.to_string())) {
            writeln!(out, "  guess: {}", printable(&guess.to_string()))?;
        }
        for note in character.def().notes().iter().filter(|&note| notes.insert(note)) {
            writeln!(out, "  note: {}", printable(note))?;
        }
    }
    if run.actors().count() > MAX_INTRODUCED {
        writeln!(out, "and {} more", run.actors().count() - MAX_INTRODUCED)?;
    }
    if !guesses.is_empty() {
        writeln!(
            out,
            "To change a guess: surefoot inspect MODEL --write hero.toml, and edit its line."
        )?;
    }
    remark.into_iter().try_for_each(|remark| writeln!(out, "level: {remark}"))?;
    writeln!(out)
}

pub fn print_events(run: &Run, out: &mut impl Write) -> io::Result<()> {
    for (name, id) in run.actors() {
        let character = &run.world()[id];
        for event in character.events().iter().filter(|event| !event.kind().is_routine()) {
            print_line(run, name, character, &describe(event, id, run.world()), out)?;
        }
    }
    Ok(())
}

pub fn print_end(run: &Run, out: &mut impl Write) -> io::Result<()> {
    for (name, id) in run.actors().take(MAX_INTRODUCED) {
        let character = &run.world()[id];
        let stance = printable(character.def().stance_name(character.stance()));
        print_line(run, name, character, &format!("ends in stance {stance}"), out)?;
    }
    Ok(())
}

fn print_line(
    run: &Run,
    name: &str,
    character: &Character,
    what: &str,
    out: &mut impl Write,
) -> io::Result<()> {
    // Adding zero drops the sign of a negative zero.
    let [x, y, z] =
        character.position().to_array().map(|metres| (metres * 100.0).round() / 100.0 + 0.0);
    writeln!(
        out,
        "{:7.2} s  {}  {what:<30} at [{x:.2}, {y:.2}, {z:.2}]",
        run.time(),
        printable(name)
    )
}

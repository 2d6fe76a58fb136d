//! A bar for long work. It shows only on a terminal.

use std::io::{self, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Work that is over sooner shows nothing.
const DELAY: Duration = Duration::from_millis(400);

pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(ticks: u64) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left");
        let bar = ProgressBar::new(ticks).with_finish(ProgressFinish::AndClear);
        Self(bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())))
    }

    pub fn show(&self, tick: u64) {
        if !self.0.is_hidden() && self.0.elapsed() > DELAY {
            self.0.set_position(tick);
        }
    }

    /// For work whose end comes to light only as it is done.
    pub fn show_of(&self, done: usize, known: usize) {
        if !self.0.is_hidden() && self.0.elapsed() > DELAY {
            self.0.set_length(known as u64);
            self.0.set_position(done as u64);
        }
    }

    /// Prints above the bar.
    pub fn print(&self, text: &[u8], out: &mut impl Write) -> io::Result<()> {
        match self.0.position() {
            _ if text.is_empty() => Ok(()),
            0 => out.write_all(text),
            _ => self.0.suspend(|| out.write_all(text)),
        }
    }
}

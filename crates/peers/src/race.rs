//! Times two pieces of work in turns, so that both meet the same machine.

use std::time::Instant;

/// Microseconds for each item, and theirs over ours. Each is the median of the rounds.
pub struct Times {
    pub ours: f64,
    pub theirs: f64,
    pub ratio: f64,
}

pub struct Outcome {
    pub times: Times,
    /// How the two were found to have done the same work.
    pub note: String,
}

#[derive(Default)]
pub struct Race(Vec<[f64; 2]>);

/// Microseconds for each of `items`.
pub fn time(items: usize, work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e6 / items as f64
}

impl Race {
    pub fn round(&mut self, ours: f64, theirs: f64) {
        self.0.push([ours, theirs]);
    }

    pub fn finish(self, note: String) -> Outcome {
        let median = |of: fn(&[f64; 2]) -> f64| {
            let mut values: Vec<f64> = self.0.iter().map(of).collect();
            values.sort_by(f64::total_cmp);
            values[values.len() / 2]
        };
        let (ours, theirs) = (median(|round| round[0]), median(|round| round[1]));
        Outcome { times: Times { ours, theirs, ratio: median(|round| round[1] / round[0]) }, note }
    }
}

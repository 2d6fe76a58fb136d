//! Sums over a value that is known frame by frame.

use std::ops::{Add, Mul};

use crate::animation::TAKE_RATE;

/// Three passes of a moving mean, which is near enough to a bell curve. Ends keep their slopes.
pub(super) fn smoothed<T>(mut values: Vec<T>, span: usize) -> Vec<T>
where
    T: Copy + Add<Output = T> + Mul<f64, Output = T>,
{
    for _ in 0..3 {
        let mean = |at: usize| {
            let span = span.min(at).min(values.len() - 1 - at);
            let near = values[at - span + 1..=at + span].iter();
            near.fold(values[at - span], |sum, &value| sum + value) * (1.0 / (2 * span + 1) as f64)
        };
        values = (0..values.len()).map(mean).collect();
    }
    values
}

/// The change of each in a second.
pub(super) fn rates<T>(values: &[T]) -> Vec<T>
where
    T: Copy + Add<Output = T> + Mul<f64, Output = T>,
{
    let rate = |at: usize| {
        let (before, after) = (at.saturating_sub(1), (at + 1).min(values.len() - 1));
        (values[after] + values[before] * -1.0) * (TAKE_RATE / (after - before).max(1) as f64)
    };
    (0..values.len()).map(rate).collect()
}

/// The value that a `share` of them are under. There must be one.
pub(super) fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    let place = (values.len() as f64 * share) as usize;
    *values.select_nth_unstable_by(place, f64::total_cmp).1
}

/// Inverts each run of a `value` that is shorter than `least`.
pub(super) fn erase_short_runs(flags: &mut [bool], value: bool, least: usize) {
    for run in flags.chunk_by_mut(|a, b| a == b) {
        if run[0] == value && run.len() < least {
            run.fill(!value);
        }
    }
}

/// Set wherever one is within a `span`.
pub(super) fn widened(flags: &[bool], span: usize) -> Vec<bool> {
    let near = |at: usize| &flags[at.saturating_sub(span)..(at + span + 1).min(flags.len())];
    (0..flags.len()).map(|at| near(at).contains(&true)).collect()
}

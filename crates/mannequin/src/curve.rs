//! Timing curves.

use std::f64::consts::TAU;

use glam::FloatExt;

/// A `(time, value)` that a curve passes through.
pub type Knot = (f64, f64);

/// A cosine that repeats when `phase` grows by 1, and is 1 at `peak`.
pub fn wave(phase: f64, peak: f64) -> f64 {
    libm::cos(TAU * (phase - peak))
}

/// Rises smoothly from 0 at `start` to 1 at `end`.
pub fn ease(time: f64, start: f64, end: f64) -> f64 {
    spline(time, &[(start, 0.0), (end, 1.0)])
}

/// Leaves 0 at full speed, and comes to rest on 1 at `end`.
pub fn ease_out(time: f64, end: f64) -> f64 {
    spline_with_slopes(time, &[(0.0, 0.0), (end, 1.0)], [2.0 / end, 0.0])
}

/// A smooth curve that does not overshoot its knots, and is at rest before and after them.
pub fn spline(time: f64, knots: &[Knot]) -> f64 {
    spline_with_slopes(time, knots, [0.0; 2])
}

/// A [`spline`] for each column of a table of `(time, values)`.
pub fn track<const N: usize>(time: f64, rows: &[(f64, [f64; N])]) -> [f64; N] {
    std::array::from_fn(|column| {
        let knots: Vec<_> = rows.iter().map(|(at, values)| (*at, values[column])).collect();
        spline(time, &knots)
    })
}

/// A [`track`] that repeats when `phase` grows by 1. Its rows' times are in `0..1`.
pub fn cycle<const N: usize>(phase: f64, rows: &[(f64, [f64; N])]) -> [f64; N] {
    let lap = |start: f64| rows.iter().map(move |&(at, values)| (start + at, values));
    track(phase, &[-1.0, 0.0, 1.0].into_iter().flat_map(lap).collect::<Vec<_>>())
}

/// A [`spline`] that starts and ends with the given slopes.
pub fn spline_with_slopes(time: f64, knots: &[Knot], [first, last]: [f64; 2]) -> f64 {
    let next = match knots.iter().position(|&(at, _)| at > time) {
        Some(0) => return knots[0].1,
        Some(next) => next,
        None => return knots[knots.len() - 1].1,
    };
    let chord = |end: usize| (knots[end].1 - knots[end - 1].1) / (knots[end].0 - knots[end - 1].0);
    let slope = |knot: usize| match knot {
        0 => first,
        _ if knot == knots.len() - 1 => last,
        _ if chord(knot) * chord(knot + 1) <= 0.0 => 0.0,
        // The harmonic mean is at most twice the lesser chord, which rules out overshoot.
        _ => 2.0 / (chord(knot).recip() + chord(knot + 1).recip()),
    };
    let ((start, from), (end, to)) = (knots[next - 1], knots[next]);
    let t = f64::inverse_lerp(start, end, time);
    let bend = (slope(next - 1) * (1.0 - t) - slope(next) * t) * (end - start);
    from.lerp(to, t * t * (3.0 - 2.0 * t)) + bend * t * (1.0 - t)
}

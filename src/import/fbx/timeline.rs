//! The times at which a take is sampled.

use std::ops::RangeInclusive;

use ufbx::{AnimCurve, AnimStack, Extrapolation, ExtrapolationMode, Interpolation};

use super::curves::varies;
use super::scene::damaged;
use crate::base::check::MAX_SECONDS;
use crate::{Error, ErrorKind, Result};

/// Of the file's keys, counted for each take that uses them and each cycle. Takes can share curves.
const MAX_KEYS: u64 = 1 << 25;
/// Frames a second. A slower file is sampled between its frames too.
const RATES: RangeInclusive<f64> = 24.0..=120.0;
/// Seconds that a stepped key takes.
const STEP: f64 = 1e-3;
/// Seconds. Keys that are closer are one.
const SAME_TIME: f64 = 1e-4;

/// Every key of a take, and frames across the gaps: FBX turns by Euler angles and along splines,
/// which linear keys follow only if they are close.
pub(super) struct Timeline {
    /// Seconds, rising. At least one.
    keys: Vec<f64>,
    rate: f64,
}

impl Timeline {
    /// From a take's first key to its last. `None` for a take with no keys.
    pub fn new(take: &AnimStack, curves: &[&AnimCurve], file_rate: f64) -> Result<Option<Self>> {
        let mut keys: Vec<f64> = curves.iter().flat_map(|curve| own_times(curve)).collect();
        keys.sort_unstable_by(f64::total_cmp);
        let (Some(&first), Some(&last)) = (keys.first(), keys.last()) else { return Ok(None) };

        // A take may be one cut of longer curves, or keep its editor's range, far past its keys.
        let cut = (take.time_begin.max(first), take.time_end.min(last));
        let (start, end) = if cut.0 < cut.1 { cut } else { (first, last) };
        Self::between(start, end, keys, file_rate).map(Some)
    }

    /// As far as a take's curves move within its range, if any goes on there past its own keys.
    /// Adds the keys that are repeated to `key_count`.
    pub fn with_cycles(
        take: &AnimStack,
        curves: &[&AnimCurve],
        file_rate: f64,
        key_count: &mut u64,
    ) -> Result<Option<Self>> {
        let (mut start, mut end, mut goes_on) = (f64::MAX, f64::MIN, false);
        for curve in curves {
            let [from, to] = moving_span(curve);
            let (from, to) = (from.max(take.time_begin), to.min(take.time_end));
            goes_on |=
                from < to && (from < curve.min_time - SAME_TIME || to > curve.max_time + SAME_TIME);
            (start, end) = (start.min(from), end.max(to));
        }
        if !goes_on {
            return Ok(None);
        }
        let mut keys = Vec::new();
        for curve in curves {
            let own: Vec<f64> = own_times(curve).collect();
            keys.extend(&own);
            let period = curve.max_time - curve.min_time;
            let [from, to] = moving_span(curve);
            if period <= STEP {
                continue;
            }
            let cycle_at = |time: f64| (time - curve.min_time) / period;
            let (first, last) = (cycle_at(from.max(start)).floor(), cycle_at(to.min(end)).ceil());
            let count = ((last - first) * (own.len() + 2) as f64) as u64;
            count_keys(key_count, count)?;
            for cycle in (first as i64..last as i64).filter(|&cycle| cycle != 0) {
                add_cycle(curve, &own, cycle, &mut keys);
            }
        }
        keys.sort_unstable_by(f64::total_cmp);
        Self::between(start, end, keys, file_rate).map(Some)
    }

    fn between(start: f64, end: f64, mut keys: Vec<f64>, file_rate: f64) -> Result<Self> {
        if !(start.abs() <= MAX_SECONDS && end.abs() <= MAX_SECONDS) {
            return Err(damaged(format!("it has keys over {MAX_SECONDS} seconds from zero")));
        }
        keys.retain(|&time| start < time && time < end - SAME_TIME);
        keys.insert(0, start);
        keys.push(end);
        keys.dedup_by(|later, earlier| *later - *earlier < SAME_TIME);
        keys.shrink_to_fit();

        let rate = if file_rate >= 1.0 { file_rate } else { 30.0 };
        let rate = (rate * (RATES.start() / rate).ceil()).min(*RATES.end());
        Ok(Self { keys, rate })
    }

    /// How many [`times`](Self::times) there are.
    pub fn len(&self) -> u64 {
        1 + self.keys.windows(2).map(|gap| self.frames_in(gap)).sum::<u64>()
    }

    pub fn times(&self) -> impl Iterator<Item = f64> {
        let across = |gap: &[f64]| {
            let (start, span, frames) = (gap[0], gap[1] - gap[0], self.frames_in(gap));
            (0..frames).map(move |frame| start + span * frame as f64 / frames as f64)
        };
        self.keys.windows(2).flat_map(across).chain(self.keys.last().copied())
    }

    fn frames_in(&self, gap: &[f64]) -> u64 {
        (((gap[1] - gap[0]) * self.rate).round() as u64).max(1)
    }
}

pub(super) fn count_keys(count: &mut u64, more: u64) -> Result<()> {
    *count = count.saturating_add(more);
    if *count > MAX_KEYS { Err(too_long(format!("have over {MAX_KEYS} keys"))) } else { Ok(()) }
}

pub(super) fn too_long(what: String) -> Error {
    let cure = "shorten them, or export a file for each";
    Error::new(ErrorKind::TooLarge, format!("the takes {what}"), cure)
}

fn own_times(curve: &AnimCurve) -> impl Iterator<Item = f64> {
    let keys = &curve.keyframes;
    keys.iter().map(|key| key.time).chain(keys.windows(2).filter_map(edge_of_step))
}

/// The times between which a curve moves, with its cycles and slopes. Either may be infinite.
fn moving_span(curve: &AnimCurve) -> [f64; 2] {
    let reach = |beyond: &Extrapolation| match beyond.mode {
        ExtrapolationMode::Constant => 0.0,
        _ if !varies(curve) => 0.0,
        ExtrapolationMode::Slope => f64::INFINITY,
        _ if beyond.repeat_count < 0 => f64::INFINITY,
        _ => f64::from(beyond.repeat_count) * (curve.max_time - curve.min_time),
    };
    [
        curve.min_time - reach(&curve.pre_extrapolation),
        curve.max_time + reach(&curve.post_extrapolation),
    ]
}

/// Adds a curve's `own` times as they come in a cycle after its keys, or before them if that is negative.
fn add_cycle(curve: &AnimCurve, own: &[f64], cycle: i64, keys: &mut Vec<f64>) {
    let mode = if cycle < 0 { curve.pre_extrapolation.mode } else { curve.post_extrapolation.mode };
    if matches!(mode, ExtrapolationMode::Constant | ExtrapolationMode::Slope) {
        return;
    }
    let shift = cycle as f64 * (curve.max_time - curve.min_time);
    if mode == ExtrapolationMode::Mirror && cycle % 2 != 0 {
        keys.extend(own.iter().map(|time| curve.max_time - (time - curve.min_time) + shift));
    } else {
        keys.extend(own.iter().map(|time| time + shift));
    }
    // One that ends elsewhere than it began jumps back.
    let values =
        [curve.keyframes.first(), curve.keyframes.last()].map(|key| key.map(|it| it.value));
    if mode == ExtrapolationMode::Repeat && values[0] != values[1] {
        let seam = shift + if cycle < 0 { curve.max_time } else { curve.min_time };
        keys.extend([seam - STEP, seam + STEP]);
    }
}

/// Just before or after the jump between two keys, if there is one.
fn edge_of_step(keys: &[ufbx::Keyframe]) -> Option<f64> {
    let (from, to) = (&keys[0], &keys[1]);
    let edge = match from.interpolation {
        Interpolation::ConstantPrev => to.time - STEP,
        Interpolation::ConstantNext => from.time + STEP,
        Interpolation::Linear | Interpolation::Cubic => return None,
    };
    (from.value != to.value && to.time - from.time > STEP).then_some(edge)
}

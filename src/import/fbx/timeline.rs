//! The times at which a take is sampled.

use std::ops::RangeInclusive;

use ufbx::{AnimCurve, AnimStack, Interpolation};

use super::scene::damaged;
use crate::Result;
use crate::check::MAX_SECONDS;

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
    /// `None` for a take with no keys.
    pub fn new(take: &AnimStack, curves: &[&AnimCurve], file_rate: f64) -> Result<Option<Self>> {
        let mut keys = Vec::new();
        for curve in curves {
            keys.extend(curve.keyframes.iter().map(|key| key.time));
            keys.extend(curve.keyframes.windows(2).filter_map(edge_of_step));
        }
        keys.sort_unstable_by(f64::total_cmp);
        let (Some(&first), Some(&last)) = (keys.first(), keys.last()) else { return Ok(None) };

        // A take may be one cut of longer curves, or keep its editor's range, far past its keys.
        let cut = (take.time_begin.max(first), take.time_end.min(last));
        let (start, end) = if cut.0 < cut.1 { cut } else { (first, last) };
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
        Ok(Some(Self { keys, rate }))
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

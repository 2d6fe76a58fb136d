//! A blend space in play: its smoothed position, and what follows from that.

use glam::Vec2;

use super::blend_space::{BlendSpace, LAPS, Point, Weights};
use crate::animation::{MAX_FEET, Rig};

/// Gaits that have less of the pose than this are a shuffle, and take no steps.
const STEPPING: f32 = 0.2;
/// Whole poses that may be replaced in one smoothing time: a little over the most that the spring
/// does between two clips.
const MAX_CHANGE: f64 = 1.2;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Blend {
    pub target: Vec2,
    pub position: Vec2,
    pub velocity: Vec2,
    pub weights: Weights,
    /// Cycles a second.
    pub pace: f64,
    /// Seconds played, for the clips that keep their own pace.
    pub clock: f64,
    /// Whole cycles played, up to [`LAPS`].
    pub lap: u8,
    /// The share of the cycle at which each foot comes down.
    pub footfalls: [Option<f32>; MAX_FEET],
}

impl Blend {
    pub fn new(space: &BlendSpace, position: Vec2, phase: f64) -> Self {
        let mut blend = Self { target: position, position, ..Self::default() };
        blend.weigh(space, phase);
        blend
    }

    pub fn of_clip() -> Self {
        Self { pace: 1.0, ..Self::default() }
    }

    /// A critically damped spring, solved exactly: neither the position nor its rate jumps.
    pub fn smooth(&mut self, space: &BlendSpace, phase: f64, dt: f64) {
        if self.position == self.target && self.velocity == Vec2::ZERO {
            return;
        }
        let rate = 3.0 / space.smoothing.max(1e-9);
        let (gap, velocity) = ((self.position - self.target).as_dvec2(), self.velocity.as_dvec2());
        let (pull, decay) = ((velocity + gap * rate) * dt, libm::exp(-rate * dt));
        let (gap, velocity) = ((gap + pull) * decay, (velocity - pull * rate) * decay);
        let has_arrived = gap.length() + velocity.length() / rate < 1e-4 || space.smoothing == 0.0;
        let (position, velocity) = if has_arrived {
            (self.target, Vec2::ZERO)
        } else {
            (self.target + gap.as_vec2(), velocity.as_vec2())
        };
        let most = (MAX_CHANGE * dt / space.smoothing) as f32;
        (self.position, self.velocity) = (self.no_further_than(space, position, most), velocity);
        self.weigh(space, phase);
    }

    /// A far target would rush the position across clips that lie close together. This is as far
    /// toward `goal` as changes at most that share of the pose.
    fn no_further_than(&self, space: &BlendSpace, goal: Vec2, most: f32) -> Vec2 {
        let is_too_far =
            |position: Vec2| space.change(&self.weights, &space.weights(position)) > most;
        if !is_too_far(goal) {
            return goal;
        }
        let halve = |(near, far): (Vec2, Vec2), _| {
            let middle = near.midpoint(far);
            if is_too_far(middle) { (near, middle) } else { (middle, far) }
        };
        (0..10).fold((self.position, goal), halve).1
    }

    pub fn weigh(&mut self, space: &BlendSpace, phase: f64) {
        self.weights = space.weights(self.position);
        self.pace = space.pace(self.position, &self.weights);
        let Some((heaviest, _)) = space.strides(&self.weights).next() else { return };
        let short_way = |cycles: f32| cycles - (cycles + 2.5) as i32 as f32 + 2.0;
        for (slot, desired) in self.footfalls.iter_mut().zip(heaviest.footfalls) {
            // A footfall that moved across the present would be missed, or come twice.
            let crosses = slot.zip(desired).is_some_and(|(old, new)| {
                let ahead = short_way(old - phase as f32);
                ahead * (ahead + short_way(new - old)) < 1e-8
            });
            *slot = if crosses { *slot } else { desired };
        }
    }

    pub fn footfalls(&self, space: &BlendSpace) -> [Option<f32>; MAX_FEET] {
        let stepping: f32 = space.strides(&self.weights).map(|(_, weight)| weight).sum();
        if stepping >= STEPPING { self.footfalls } else { Default::default() }
    }

    pub fn count_laps(&mut self, laps: f64) {
        self.lap = (f64::from(self.lap) + laps).rem_euclid(LAPS.into()) as u8;
    }

    /// A point's time in its clip, and the seconds of that in a second of play.
    #[inline]
    pub fn time_of(&self, rig: &Rig, point: &Point, phase: f64) -> (f64, f64) {
        let duration = rig[point.clip].duration();
        let (share, rate) = match &point.stride {
            Some(stride) => {
                let cycles = f64::from(self.lap) + phase;
                (stride.offset + cycles / stride.count, self.pace * duration / stride.count)
            }
            None if duration > 0.0 => (self.clock / duration, 1.0),
            None => (0.0, 0.0),
        };
        let fraction = share - share as i64 as f64;
        (if fraction < 0.0 { fraction + 1.0 } else { fraction } * duration, rate)
    }
}

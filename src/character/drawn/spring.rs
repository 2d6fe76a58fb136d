//! What every discontinuity goes into: an offset that dies away with no jump in itself or its speed.

use std::ops::{Add, Mul, Sub};

use glam::{DVec2, DVec3, DVec4};

use crate::base::math::OnGrid;

/// A spring that is this near its target, in metres or radians, is at it.
const AT_REST: f64 = 5e-4;

pub(crate) trait Amount:
    Copy + Default + Add<Output = Self> + Sub<Output = Self> + Mul<f64, Output = Self>
{
    fn squared(self) -> f64;
}

impl Amount for f64 {
    fn squared(self) -> f64 {
        self * self
    }
}

impl Amount for DVec2 {
    fn squared(self) -> f64 {
        self.length_squared()
    }
}

impl Amount for DVec3 {
    fn squared(self) -> f64 {
        self.length_squared()
    }
}

impl Amount for DVec4 {
    fn squared(self) -> f64 {
        self.length_squared()
    }
}

/// It is critically damped.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spring<T> {
    pub value: T,
    pub velocity: T,
}

impl<T: OnGrid> OnGrid for Spring<T> {
    #[inline]
    fn round_to_grid(&mut self) {
        self.value.round_to_grid();
        self.velocity.round_to_grid();
    }
}

impl<T: Amount> Spring<T> {
    pub fn at(value: T) -> Self {
        Self { value, velocity: T::default() }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.value.squared() + self.velocity.squared() == 0.0
    }

    /// It lags a moving target by `2 / rate` seconds.
    #[inline]
    pub fn follow(&mut self, target: T, rate: f64, dt: f64) {
        let gap = self.value - target;
        if (gap.squared() * rate * rate + self.velocity.squared()) < AT_REST * AT_REST * rate * rate
        {
            *self = Self::at(target);
            return;
        }
        // Near enough to e⁻ˣ, at a fraction of its cost.
        let x = rate * dt;
        let decay = 1.0 / (1.0 + x * (1.0 + x * (0.48 + x * 0.235)));
        let pull = (self.velocity + gap * rate) * dt;
        self.value = target + (gap + pull) * decay;
        self.velocity = (self.velocity - pull * rate) * decay;
    }

    /// Steers along the gentlest curve that is at `end` in so many `seconds`.
    pub fn arrive(&mut self, end: Self, seconds: f64, dt: f64) {
        // Seen from a point that gets there at the same speed, it comes to rest.
        let guide = end.value - end.velocity * seconds;
        let (gap, velocity) = (self.value - guide, self.velocity - end.velocity);
        let t = (dt / seconds).min(1.0);
        let left = 1.0 - t;
        let gap_after = (gap * (1.0 + 2.0 * t) + velocity * (seconds * t)) * (left * left);
        self.value = guide + end.velocity * (seconds * t) + gap_after;
        self.velocity =
            end.velocity + (velocity * (1.0 - 3.0 * t) - gap * (6.0 * t / seconds)) * left;
    }

    /// Something has held it at `held`, by a share of `grip`. It was at `before` a tick ago.
    #[inline]
    pub fn hold(&mut self, before: T, held: T, grip: f64, dt: f64) {
        self.value = self.value + (held - self.value) * grip;
        if dt > 0.0 {
            let velocity = (self.value - before) * (1.0 / dt);
            self.velocity = self.velocity + (velocity - self.velocity) * grip;
        }
    }

    /// Takes up a sudden change of velocity, as far as carries it no further than `reach`.
    #[inline]
    pub fn absorb(&mut self, change: T, reach: f64, rate: f64) {
        self.velocity = self.velocity - change;
        let fastest = reach * rate * std::f64::consts::E;
        if self.velocity.squared() > fastest * fastest {
            self.velocity = self.velocity * (fastest / self.velocity.squared().sqrt());
        }
    }
}

/// From 0 to 1 as `value` goes between two limits, and at rest at both.
#[inline]
pub(super) fn smoothstep(from: f64, to: f64, value: f64) -> f64 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

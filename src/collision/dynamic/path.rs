//! The keyed path of a mover.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::base::check::{self, MAX_SPEED};
use crate::collision::Placement;
use crate::{Error, Result};

/// What a [`Path`] does at its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Repeat {
    /// It stays there.
    #[default]
    Once,
    /// It starts again. The last key must be where the first is.
    Loop,
    /// It runs backward to its start, and then forward again.
    PingPong,
}

/// Where a [`Mover`](crate::collision::Mover) is at each time. It waits at the first key until that key's time.
///
/// Rotations are vectors, about which it is turned by their length in radians. Unlike quaternions
/// they can hold a whole turn or more between two keys.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Path {
    pub(crate) keys: Vec<Key>,
    pub(crate) repeat: Repeat,
    pub(crate) smooth: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Key {
    pub time: f64,
    pub position: DVec3,
    pub rotation: DVec3,
}

impl Key {
    fn placement(&self) -> Placement {
        Placement::turned(self.position, self.rotation)
    }
}

impl Path {
    /// No keys yet.
    pub fn new(repeat: Repeat) -> Self {
        Self { repeat, ..Self::default() }
    }

    /// Adds a key at a time in seconds, which must be later than the one before.
    pub fn key(
        mut self,
        time: f64,
        position: impl Into<DVec3>,
        rotation: impl Into<DVec3>,
    ) -> Self {
        self.keys.push(Key { time, position: position.into(), rotation: rotation.into() });
        self
    }

    /// Comes to rest at each key along half a cosine wave, in place of an even pace.
    pub fn smooth(self) -> Self {
        Self { smooth: true, ..self }
    }

    /// Seconds to its last key.
    pub fn duration(&self) -> f64 {
        self.keys.last().map_or(0.0, |key| key.time)
    }

    pub(crate) fn check(&self) -> Result<()> {
        let refuse = |cause: String, cure: &str| Err(Error::invalid(cause, cure).for_key("path"));
        let [first, .., last] = self.keys.as_slice() else {
            return refuse("the path has fewer than two keys".into(), "add keys");
        };
        for (index, key) in self.keys.iter().enumerate() {
            (check::seconds("time", key.time))
                .and(check::point("at", key.position))
                .and(check::point("rotation", key.rotation))
                .map_err(|error| error.within(format!("key {index}")).for_key("path"))?;
            if index > 0 && key.time <= self.keys[index - 1].time {
                let cause =
                    format!("key {index} at {} s is no later than the one before", key.time);
                return refuse(cause, "list the keys in the order of their times");
            }
        }
        if self.top_speeds().iter().any(|&speed| speed > 2.0 * MAX_SPEED) {
            return refuse("the path is too fast".into(), "put more time between its keys");
        }
        let (start, end) = (first.placement(), last.placement());
        let is_closed = start.translation.distance(end.translation) < 1e-6
            && start.turn_to(&end).xyz().length() < 1e-6;
        if self.repeat == Repeat::Loop && !is_closed {
            let cure = "end it with a key like the first, or repeat it as `ping_pong`";
            return refuse("the path loops, but does not end where it starts".into(), cure);
        }
        Ok(())
    }

    /// The greatest speed in m/s, and the greatest spin in radians a second.
    pub(crate) fn top_speeds(&self) -> [f64; 2] {
        let peak = if self.smooth { FRAC_PI_2 } else { 1.0 };
        self.keys.windows(2).fold([0.0f64; 2], |[speed, spin], pair| {
            let per_second = peak / (pair[1].time - pair[0].time);
            [
                speed.max(pair[0].position.distance(pair[1].position) * per_second),
                spin.max(pair[0].rotation.distance(pair[1].rotation) * per_second),
            ]
        })
    }

    /// Where it is at its keys, in order. A wait is one stop.
    pub(crate) fn stops(&self) -> Vec<Placement> {
        let mut stops: Vec<_> = self.keys.iter().map(Key::placement).collect();
        stops.dedup();
        stops
    }

    pub(crate) fn repeat(&self) -> Repeat {
        self.repeat
    }

    /// Brings a time into one cycle.
    pub(super) fn wrap(&self, time: f64) -> f64 {
        match self.repeat {
            Repeat::Once => time.clamp(0.0, self.duration()),
            Repeat::Loop => time.rem_euclid(self.duration()),
            Repeat::PingPong => time.rem_euclid(2.0 * self.duration()),
        }
    }

    pub(super) fn placement_at(&self, time: f64) -> Placement {
        let time = self.wrap(time);
        let time = time.min(2.0 * self.duration() - time);
        let next = self.keys.partition_point(|key| key.time <= time).clamp(1, self.keys.len() - 1);
        let (from, to) = (&self.keys[next - 1], &self.keys[next]);
        let share = ((time - from.time) / (to.time - from.time)).clamp(0.0, 1.0);
        let share = if self.smooth { (1.0 - libm::cos(PI * share)) / 2.0 } else { share };
        let between = |a: DVec3, b: DVec3| a + (b - a) * share;
        Placement::turned(between(from.position, to.position), between(from.rotation, to.rotation))
    }
}

//! Stands in for a bad network, one way. Its time is counted in ticks.

use fastrand::Rng;

use crate::{DELAY, JITTER};

/// The share of the messages that never come.
const LOSS: f64 = 0.08;

pub struct Channel<T> {
    dice: Rng,
    /// Each with its time of arrival.
    in_flight: Vec<(u32, T)>,
    /// Totals.
    pub bytes: usize,
    pub lost: u32,
    pub overtaken: u32,
}

impl<T> Channel<T> {
    pub fn new(seed: u64) -> Self {
        Self { dice: Rng::with_seed(seed), in_flight: Vec::new(), bytes: 0, lost: 0, overtaken: 0 }
    }

    pub fn send(&mut self, now: u32, bytes: usize, message: T) {
        self.bytes += bytes;
        if self.dice.f64() < LOSS {
            self.lost += 1;
            return;
        }
        let arrival = now + DELAY + self.dice.u32(..=JITTER);
        self.overtaken += u32::from(self.in_flight.iter().any(|earlier| earlier.0 > arrival));
        self.in_flight.push((arrival, message));
    }

    pub fn receive(&mut self, now: u32) -> impl Iterator<Item = T> {
        self.in_flight.extract_if(.., move |message| message.0 <= now).map(|message| message.1)
    }
}

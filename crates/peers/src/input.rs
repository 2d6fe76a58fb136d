//! What the walkers wish for.

use std::f64::consts::TAU;

use fastrand::Rng;
use surefoot::glam::DVec2;

use crate::levels::DT;

/// Of a steady walk, in m/s.
pub const SPEED: f64 = 1.4;

/// Each walker keeps to one speed, and turns by 40° once a second.
pub fn steady(count: usize, second: usize) -> Vec<DVec2> {
    (0..count)
        .map(|walker| DVec2::from_angle(walker as f64 + second as f64 * 0.7) * SPEED)
        .collect()
}

/// Each walker changes heading and speed every 1 to 3 s. A fifth stand, and the rest go at 0.8 to
/// 6 m/s.
#[derive(Clone)]
pub struct Mixed {
    rng: Rng,
    wishes: Vec<DVec2>,
    seconds_left: Vec<f64>,
}

impl Mixed {
    pub fn new(count: usize, seed: u64) -> Self {
        let (wishes, seconds_left) = (vec![DVec2::ZERO; count], vec![0.0; count]);
        Self { rng: Rng::with_seed(seed), wishes, seconds_left }
    }

    /// The wishes for the next so many ticks.
    pub fn next(&mut self, ticks: usize) -> &[DVec2] {
        let rng = &mut self.rng;
        for (wish, left) in self.wishes.iter_mut().zip(&mut self.seconds_left) {
            if *left <= 0.0 {
                let speed = if rng.u8(..5) == 0 { 0.0 } else { 0.8 + 5.2 * rng.f64() };
                *wish = DVec2::from_angle(TAU * rng.f64()) * speed;
                *left = 1.0 + 2.0 * rng.f64();
            }
            *left -= ticks as f64 * DT;
        }
        &self.wishes
    }
}

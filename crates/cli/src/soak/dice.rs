//! Random values, as a scenario file writes them.

use std::ops::Range;

use fastrand::Rng;
use surefoot::glam::DVec3;

pub struct Dice {
    rng: Rng,
    /// What lengths and speeds are multiplied by, for a character that is not 1.8 m tall.
    scale: f64,
}

/// Four decimals keep a file readable.
fn short(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}

impl Dice {
    pub fn new(seed: u64, scale: f64) -> Self {
        Self { rng: Rng::with_seed(seed), scale }
    }

    pub fn number(&mut self, range: Range<f64>) -> f64 {
        short(range.start + (range.end - range.start) * self.rng.f64())
    }

    pub fn count(&mut self, range: Range<u32>) -> u32 {
        self.rng.u32(range)
    }

    pub fn one_in(&mut self, odds: u32) -> bool {
        self.count(0..odds) == 0
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.count(0..items.len() as u32) as usize].clone()
    }

    pub fn between(&mut self, min: [f64; 3], max: [f64; 3]) -> DVec3 {
        DVec3::from([0, 1, 2].map(|axis| self.number(min[axis]..max[axis])))
    }

    pub fn around(&mut self, half: f64) -> DVec3 {
        self.between([-half; 3], [half; 3])
    }

    /// Degrees about each axis.
    pub fn turn(&mut self, most: f64) -> String {
        list(self.around(most).to_array())
    }

    pub fn scaled(&self, metres: f64) -> f64 {
        short(metres * self.scale)
    }

    pub fn length(&mut self, range: Range<f64>) -> f64 {
        let metres = self.number(range);
        self.scaled(metres)
    }

    pub fn point(&self, point: impl Into<DVec3>) -> String {
        list(point.into().to_array().map(|metres| self.scaled(metres)))
    }

    pub fn corners(&self, min: impl Into<DVec3>, max: impl Into<DVec3>) -> String {
        format!("min = {}, max = {}", self.point(min), self.point(max))
    }

    /// From three corners for each triangle.
    pub fn mesh(&self, corners: &[DVec3]) -> String {
        let vertices = list(corners.iter().map(|&corner| self.point(corner)));
        let triangles = list((0..corners.len()).step_by(3).map(|first| list(first..first + 3)));
        format!("vertices = {vertices}, triangles = {triangles}")
    }
}

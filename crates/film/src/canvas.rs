//! A z-buffer rasteriser.

use surefoot::glam::{Vec2, Vec3, Vec3Swizzles};

use crate::shared::colors::Color;

pub const SKY: Color = Vec3::new(0.11, 0.13, 0.17);

/// Pixels.
pub const WIDTH: usize = 640;
pub const HEIGHT: usize = 360;

/// Samples along each side of a pixel, for smooth edges.
const SAMPLES: usize = 2;
const COLUMNS: usize = WIDTH * SAMPLES;
const ROWS: usize = HEIGHT * SAMPLES;

/// A colour and a depth.
type Sample = (Color, f32);

/// Finished pixels, row by row.
pub struct Picture(pub Vec<Color>);

/// Takes points as [`Camera::project`](crate::camera::Camera::project) gives them.
pub struct Canvas {
    colors: Vec<Color>,
    depths: Vec<f32>,
}

impl Canvas {
    pub fn new() -> Self {
        Self { colors: vec![SKY; COLUMNS * ROWS], depths: vec![f32::INFINITY; COLUMNS * ROWS] }
    }

    pub fn clear(&mut self) {
        self.colors.fill(SKY);
        self.depths.fill(f32::INFINITY);
    }

    /// `shade` gives the colour from the corners' weights.
    pub fn triangle(&mut self, corners: [Vec3; 3], shade: impl Fn(Vec3) -> Color) {
        self.cover(corners, |weights, depth, _| (shade(weights), depth));
    }

    /// Recolours what is behind a triangle, and not what lies in its plane. It hides nothing.
    pub fn wash(&mut self, corners: [Vec3; 3], tint: impl Fn(Color) -> Color) {
        let corners = corners.map(|corner| corner + Vec3::Z * 0.1);
        self.cover(corners, |_, _, (color, depth)| (tint(color), depth));
    }

    /// Replaces each sample that a triangle is in front of, given its weights and depth there.
    fn cover(&mut self, corners: [Vec3; 3], replace: impl Fn(Vec3, f32, Sample) -> Sample) {
        let [a, b, c] = corners.map(|corner| corner.xy() * SAMPLES as f32);
        let area = (b - a).perp_dot(c - a);
        if !area.is_normal() {
            return;
        }
        let first = a.min(b).min(c).max(Vec2::ZERO).as_usizevec2();
        let last = a.max(b).max(c).min(Vec2::new(COLUMNS as f32, ROWS as f32) - 1.0).as_usizevec2();
        let depths = Vec3::from(corners.map(|corner| corner.z));
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let p = Vec2::new(x as f32, y as f32) + 0.5;
                let weights = Vec3::new(
                    (b - p).perp_dot(c - p),
                    (c - p).perp_dot(a - p),
                    (a - p).perp_dot(b - p),
                ) / area;
                let (depth, index) = (weights.dot(depths), y * COLUMNS + x);
                if weights.min_element() >= 0.0 && depth < self.depths[index] {
                    let old = (self.colors[index], self.depths[index]);
                    (self.colors[index], self.depths[index]) = replace(weights, depth, old);
                }
            }
        }
    }

    /// A line `width` pixels wide. It is drawn a little nearer, so that it shows on a surface.
    pub fn line(&mut self, from: Vec3, to: Vec3, width: f32, color: Color) {
        let side = ((to - from).xy().perp().normalize_or_zero() * width / 2.0).extend(0.0);
        let [from, to] = [from, to].map(|end| end - Vec3::Z * 4.0);
        self.triangle([from - side, from + side, to + side], |_| color);
        self.triangle([from - side, to + side, to - side], |_| color);
    }

    pub fn resolve(&self) -> Picture {
        let pixel = |index: usize| {
            let corner = (index / WIDTH * COLUMNS + index % WIDTH) * SAMPLES;
            let rows =
                (0..SAMPLES).flat_map(|row| &self.colors[corner + row * COLUMNS..][..SAMPLES]);
            rows.sum::<Color>() / (SAMPLES * SAMPLES) as f32
        };
        Picture((0..WIDTH * HEIGHT).map(pixel).collect())
    }
}

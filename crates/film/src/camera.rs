//! Where one frame is seen from.

use surefoot::collision::Aabb;
use surefoot::glam::{DMat3, DVec3, Vec3};

use crate::canvas::{HEIGHT, WIDTH};

/// An orthographic view.
pub struct Camera {
    pub center: DVec3,
    /// From the world to right, down and away, in pixels.
    pub view: DMat3,
    /// The horizontal axis that runs away from the viewer: X (0) or Z (2).
    pub depth_axis: usize,
    /// +1 or -1: which way along that axis is away.
    pub away: f64,
    /// The level is cut away where it is both nearer than this point and above it.
    pub cut: DVec3,
    /// The space around the lead, while it climbs what is on the near side of the cut.
    pub climbed: Option<Aabb>,
    /// Metres from the centre to the picture's corners.
    pub radius: f64,
}

impl Camera {
    /// Right and down from the picture's corner, and away, in pixels.
    pub fn project(&self, point: DVec3) -> Vec3 {
        (self.view * (point - self.center)).as_vec3()
            + Vec3::new(WIDTH as f32, HEIGHT as f32, 0.0) / 2.0
    }

    /// All that could be in the picture.
    pub fn region(&self) -> Aabb {
        Aabb::around(self.center, DVec3::splat(1.5 * self.radius))
    }

    /// How brightly a surface is lit, from either side, by a lamp over the viewer's shoulder.
    pub fn light(&self, normal: DVec3) -> f32 {
        let seen = (self.view * normal).normalize_or_zero();
        let facing = if seen.z > 0.0 { -seen } else { seen };
        0.68 + 0.32 * facing.dot(DVec3::new(0.36, -0.8, -0.48)) as f32
    }
}

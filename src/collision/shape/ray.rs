//! A ray against one solid.

use glam::DVec3;

use super::aabb::Aabb;
use super::hit::Hit;
use super::solid::{Shape, Solid};

/// A share of a triangle's size by which it is widened, so that no ray slips through a seam.
const SEAM: f64 = 1e-9;

impl Solid {
    /// Where the line from `origin` to `origin + motion` first meets it.
    pub(crate) fn cast_ray(&self, origin: DVec3, motion: DVec3) -> Option<Hit> {
        let (fraction, normal) = match &self.shape {
            Shape::Cuboid(bounds) => through_box(bounds, origin, motion)?,
            Shape::Triangle(corners) => through_triangle(corners, origin, motion)?,
            Shape::Turned(frame) => {
                let inverse = frame.matrix3.try_inverse()?;
                let cube = Aabb::new(DVec3::NEG_ONE, DVec3::ONE);
                let (fraction, normal) =
                    through_box(&cube, inverse * (origin - frame.translation), inverse * motion)?;
                (fraction, inverse.transpose() * normal)
            }
        };
        Some(self.hit(fraction, normal.normalize_or(-motion.normalize_or(DVec3::NEG_Y))))
    }
}

/// The normal is zero if the ray starts inside. One that starts on a face and leaves is free.
fn through_box(bounds: &Aabb, origin: DVec3, motion: DVec3) -> Option<(f64, DVec3)> {
    let (mut enter, mut leave, mut normal) = (0.0, f64::INFINITY, DVec3::ZERO);
    for (axis, unit) in DVec3::AXES.into_iter().enumerate() {
        let (low, high) = (bounds.min[axis] - origin[axis], bounds.max[axis] - origin[axis]);
        if motion[axis] == 0.0 {
            (low <= 0.0 && 0.0 <= high).then_some(())?;
            continue;
        }
        let (low, high) = (low / motion[axis], high / motion[axis]);
        if low.min(high) >= enter {
            (enter, normal) = (low.min(high), unit * -motion[axis].signum());
        }
        leave = leave.min(low.max(high));
    }
    (enter <= leave.min(1.0) && leave > 0.0 && motion.is_finite()).then_some((enter, normal))
}

fn through_triangle(&[a, b, c]: &[DVec3; 3], origin: DVec3, motion: DVec3) -> Option<(f64, DVec3)> {
    let (ab, ac, from_a) = (b - a, c - a, origin - a);
    let normal = ab.cross(ac);
    let closing = -motion.dot(normal);
    let sweep = from_a.cross(motion);
    let fraction = from_a.dot(normal) / closing;
    let (u, v) = (ac.dot(sweep) / closing, -ab.dot(sweep) / closing);
    let inside = u >= -SEAM && v >= -SEAM && u + v <= 1.0 + SEAM;
    (inside && (0.0..=1.0).contains(&fraction)).then(|| (fraction, normal * closing.signum()))
}

//! A ray against one solid.

use glam::{DAffine3, DVec3, Vec3Swizzles};

use super::aabb::Aabb;
use super::hit::Hit;
use super::solid::{Shape, Solid};
use super::triangle::Triangle;

/// A share of a triangle's size by which it is widened, so that no ray slips through a seam.
const SEAM: f64 = 1e-9;

/// Finds the first of the solids that a ray meets.
pub(crate) struct Ray {
    origin: DVec3,
    motion: DVec3,
    first: Option<Hit>,
}

impl Ray {
    #[inline]
    pub fn new(origin: DVec3, motion: DVec3) -> Self {
        Self { origin, motion, first: None }
    }

    /// Returns the fraction of the first hit so far.
    #[inline(always)]
    pub fn meet(&mut self, solid: &Solid) -> Option<f64> {
        if let Some(hit) = solid.cast_ray(self.origin, self.motion)
            && self.first.is_none_or(|best| hit.fraction < best.fraction)
        {
            self.first = Some(hit);
        }
        self.first.map(|hit| hit.fraction)
    }

    pub fn first(&self) -> Option<Hit> {
        self.first
    }
}

impl Solid {
    /// Where the line from `origin` to `origin + motion` first meets it.
    #[inline]
    pub(crate) fn cast_ray(&self, origin: DVec3, motion: DVec3) -> Option<Hit> {
        let (fraction, normal) = match &self.shape {
            Shape::Cuboid(bounds) => through_box(bounds, origin, motion)?,
            Shape::Triangle(triangle) => through_triangle(triangle, origin, motion)?,
            Shape::Turned(frame) => through_turned_box(frame, origin, motion)?,
        };
        let is_inside = normal == DVec3::ZERO;
        Some(
            self.hit(fraction, if is_inside { -motion.normalize_or(DVec3::NEG_Y) } else { normal }),
        )
    }

    /// The same for a ray that goes down by `depth`, as the metres that it drops and the normal.
    #[inline(always)]
    pub(crate) fn cast_down(&self, origin: DVec3, depth: f64) -> Option<(f64, DVec3)> {
        let Shape::Triangle(Triangle { corners: [a, b, c], normal }) = &self.shape else {
            let hit = self.cast_ray(origin, DVec3::NEG_Y * depth)?;
            return Some((hit.fraction * depth, hit.normal));
        };
        let side = 1f64.copysign(normal.y);
        let [p, q, r] = [a, b, c].map(|corner| corner.xz() - origin.xz());
        let areas = DVec3::new(q.perp_dot(p), r.perp_dot(q), p.perp_dot(r)) * side;
        let whole = areas.element_sum();
        if !areas.cmpge(DVec3::splat(-SEAM * whole)).all() || whole <= 0.0 {
            return None;
        }
        let drop = origin.y - (c.y + (areas.y * (a.y - c.y) + areas.z * (b.y - c.y)) / whole);
        (0.0..=depth).contains(&drop).then(|| (drop, *normal * side))
    }
}

fn through_turned_box(frame: &DAffine3, origin: DVec3, motion: DVec3) -> Option<(f64, DVec3)> {
    let inverse = frame.matrix3.try_inverse()?;
    let cube = Aabb::new(DVec3::NEG_ONE, DVec3::ONE);
    let (fraction, normal) =
        through_box(&cube, inverse * (origin - frame.translation), inverse * motion)?;
    Some((fraction, (inverse.transpose() * normal).normalize_or_zero()))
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

#[inline(always)]
fn through_triangle(triangle: &Triangle, origin: DVec3, motion: DVec3) -> Option<(f64, DVec3)> {
    let [a, b, c] = triangle.corners;
    let (ab, ac, from_a) = (b - a, c - a, origin - a);
    let sweep = from_a.cross(motion);
    let axis = ab.cross(ac);
    let closing = -motion.dot(axis);
    // All are times the closing, so that a miss takes no division.
    let (side, whole) = (1f64.copysign(closing), closing.abs());
    let [u, v, depth] = [ac.dot(sweep) * side, -ab.dot(sweep) * side, from_a.dot(axis) * side];
    let seam = SEAM * whole;
    let is_inside = (u >= -seam) & (v >= -seam) & (u + v <= whole + seam);
    let is_reached = (0.0 <= depth) & (depth <= whole) & (whole > 0.0);
    (is_inside & is_reached).then(|| (depth / whole, triangle.normal * side))
}

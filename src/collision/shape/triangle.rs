//! A triangle, and the quick tests that settle most of its meetings with a box.

use glam::{DVec3, Vec3A, Vec3Swizzles};

use super::aabb::Aabb;

/// Metres by which a face is widened, to close the cracks that `f32` vertices leave.
pub(super) const CRACK: f64 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Triangle {
    pub corners: [DVec3; 3],
    /// A unit vector, about which the corners go anticlockwise. Zero if it has no area.
    pub normal: DVec3,
}

/// A box, in the form that tests against oblique solids use.
#[derive(Clone, Copy)]
pub(crate) struct Centered {
    pub center: DVec3,
    pub half: DVec3,
}

impl From<&Aabb> for Centered {
    #[inline(always)]
    fn from(shape: &Aabb) -> Self {
        Self { center: shape.center(), half: shape.size() * 0.5 }
    }
}

impl Triangle {
    #[inline]
    pub fn new(corners @ [a, b, c]: [DVec3; 3]) -> Self {
        let (first, second) = (b - a, c - b);
        let axis = first.cross(second);
        let square = axis.length_squared();
        let has_area = square > first.length_squared() * second.length_squared() * 1e-20;
        Self { corners, normal: if has_area { axis / square.sqrt() } else { DVec3::ZERO } }
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        let [a, b, c] = self.corners;
        Aabb { min: a.min(b).min(c), max: a.max(b).max(c) }
    }

    /// The normal of the side that a box's centre is on, and how far the box clears that plane.
    #[inline(always)]
    pub(super) fn facing(&self, shape: &Centered) -> (DVec3, f64) {
        let height = (shape.center - self.corners[0]).dot(self.normal);
        (self.normal * 1f64.copysign(height), height.abs() - shape.half.dot(self.normal.abs()))
    }

    /// Whether a box that went straight to its plane, against `normal`, would land on it.
    #[inline]
    pub(super) fn is_under(&self, shape: &Centered, normal: DVec3) -> bool {
        // The box lands with a corner, or with the edge or side that lies along the plane.
        let lies_along = (normal.abs() * shape.half).cmplt(DVec3::splat(CRACK / 2.0));
        let half = DVec3::select(lies_along, shape.half, DVec3::ZERO);
        let middle = shape.center - (shape.half - half).copysign(normal);
        let [a, b, c] = self.corners;
        let [a, b, c] = [a - middle, b - middle, c - middle];
        let is_outside = |from: DVec3, to: DVec3| {
            let outward = (to - from).cross(self.normal);
            let gap = -from.dot(outward) - half.dot(outward.abs());
            gap > 0.0 && gap * gap > CRACK * CRACK * outward.length_squared()
        };
        if is_outside(a, b) || is_outside(b, c) || is_outside(c, a) {
            return false;
        }
        // Each part is for the axis across the normal and X, Y or Z.
        let [a, b, c] = [a.cross(normal), b.cross(normal), c.cross(normal)];
        let radius = half.yzx() * normal.zxy().abs() + half.zxy() * normal.yzx().abs();
        let gap = a.min(b).min(c).max(-a.max(b).max(c)) - radius;
        gap.max_element() <= CRACK
    }

    /// Whether an axis across one of its edges keeps a box more than `margin` from it, all the way
    /// through `motion`. It may miss that one does: it works in `f32`, and allows for the rounding.
    #[inline]
    pub(super) fn edges_clear(&self, shape: &Centered, motion: DVec3, margin: f64) -> bool {
        let center = shape.center + motion * 0.5;
        let [a, b, c] = self.corners;
        let [a, b, c] = [(a - center).as_vec3a(), (b - center).as_vec3a(), (c - center).as_vec3a()];
        let (half, half_motion) = (shape.half.as_vec3a(), (motion * 0.5).as_vec3a());
        let size = a.abs().max(b.abs()).max(c.abs()) + half + half_motion.abs();
        let size = size.max_element();
        let (rounding, margin) = (size * size * 2e-6, (margin * 1.001) as f32);
        let clears = |from: Vec3A, to: Vec3A, apex: Vec3A| {
            // Each part is for the axis across the edge and X, Y or Z.
            let edge = to - from;
            let (next, last) = (edge.yzx(), edge.zxy());
            let across = |point: Vec3A| point.yzx() * last - point.zxy() * next;
            let (along, beyond) = (across(from), across(apex));
            let radius = half.yzx() * last.abs() + half.zxy() * next.abs();
            let gap = along.min(beyond).max(-along.max(beyond))
                - (radius + across(half_motion).abs() + rounding);
            (gap * gap.abs()).cmpgt((next * next + last * last) * (margin * margin)).bitmask()
        };
        clears(a, b, c) | clears(b, c, a) | clears(c, a, b) != 0
    }
}

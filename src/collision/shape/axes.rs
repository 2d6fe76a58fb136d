//! The axes that could separate a solid from a box.

use std::ops::ControlFlow;

use glam::{DVec3, Vec3Swizzles};

use super::aabb::Aabb;
use super::solid::{Shape, Solid};

/// A face of the volume in which a box's centre may not be: the box clears the solid by
/// `distance` along the unit vector `normal`, or overlaps it that way if it is negative.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    pub normal: DVec3,
    pub distance: f64,
    /// It is that of a face of an oblique solid, and not of an edge or a corner.
    pub is_face: bool,
}

impl Plane {
    /// Further from clear than any real one.
    pub const NONE: Self = Self::aligned(DVec3::Y, f64::NEG_INFINITY);

    const fn aligned(normal: DVec3, distance: f64) -> Self {
        Self { normal, distance, is_face: false }
    }
}

impl Solid {
    /// Visits both planes of each axis that could separate this solid from `shape`.
    /// Ties go to the earlier, so a solid's faces come before its edges, and Y before X and Z.
    #[inline]
    pub(super) fn planes(
        &self,
        shape: &Aabb,
        mut visit: impl FnMut(Plane) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        // Positions are taken from the box, so that precision is the same far from the origin.
        match &self.shape {
            Shape::Cuboid(bounds) => aligned_planes(bounds, shape, &mut visit),
            Shape::Triangle(corners) => {
                let [a, b, c] = corners.map(|corner| corner - shape.center());
                let span = |normal: DVec3| {
                    let [a, b, c] = [a, b, c].map(|corner| corner.dot(normal));
                    (a.min(b).min(c), a.max(b).max(c))
                };
                self.oblique_planes([b - a, c - b, a - c], 1, span, shape, &mut visit)
            }
            Shape::Turned(frame) => {
                let center = frame.translation - shape.center();
                let edges = [0, 1, 2].map(|axis| frame.matrix3.col(axis));
                let span = |normal: DVec3| {
                    let radius: f64 = edges.iter().map(|edge| edge.dot(normal).abs()).sum();
                    (center.dot(normal) - radius, center.dot(normal) + radius)
                };
                self.oblique_planes(edges, 3, span, shape, &mut visit)
            }
        }
    }

    /// The first `faces` pairs of `edges` span the solid's faces. `span` gives its extent along a
    /// unit vector.
    #[inline]
    fn oblique_planes(
        &self,
        edges: [DVec3; 3],
        faces: usize,
        span: impl Fn(DVec3) -> (f64, f64),
        shape: &Aabb,
        visit: &mut impl FnMut(Plane) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let half = shape.size() * 0.5;
        let across = |a: DVec3, b: DVec3, is_face: bool| {
            let axis = a.cross(b);
            // Parallel vectors and degenerate triangles give no axis; the others cover for it.
            (axis.length_squared() > a.length_squared() * b.length_squared() * 1e-20).then(|| {
                let normal = axis / axis.length();
                let ((low, high), radius) = (span(normal), half.dot(normal.abs()));
                [
                    Plane { normal, distance: -high - radius, is_face },
                    Plane { normal: -normal, distance: low - radius, is_face },
                ]
            })
        };
        for face in 0..faces {
            if let Some([front, back]) = across(edges[face], edges[(face + 1) % 3], true) {
                visit(front)?;
                visit(back)?;
            }
        }
        aligned_planes(&self.bounds(), shape, visit)?;
        for edge in edges {
            for unit in DVec3::AXES {
                if let Some([front, back]) = across(edge, unit, false) {
                    visit(front)?;
                    visit(back)?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}

#[inline(always)]
fn aligned_planes(
    bounds: &Aabb,
    shape: &Aabb,
    visit: &mut impl FnMut(Plane) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let gaps = gaps(bounds, shape);
    (0..6).try_for_each(|side| visit(Plane::aligned(ALIGNED[side], gaps[side])))
}

/// The normals of an aligned box's sides.
pub(super) const ALIGNED: [DVec3; 6] =
    [DVec3::Y, DVec3::NEG_Y, DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z];

/// How far `shape` clears each of those sides.
#[inline(always)]
pub(super) fn gaps(bounds: &Aabb, shape: &Aabb) -> [f64; 6] {
    let (past, short) = (shape.min - bounds.max, bounds.min - shape.max);
    [past.y, short.y, past.x, short.x, past.z, short.z]
}

/// The side of a triangle that a box's centre is on.
pub(super) struct Face {
    pub normal: DVec3,
    /// How far the box clears its plane.
    pub distance: f64,
    /// Taken from the box's corner that is nearest to that plane, and anticlockwise about the normal.
    corners: [DVec3; 3],
}

impl Face {
    /// `None` for a triangle with no area.
    #[inline(always)]
    pub fn new(&[a, b, c]: &[DVec3; 3], shape: &Aabb) -> Option<Self> {
        let (first, second) = (b - a, c - b);
        let axis = first.cross(second);
        if axis.length_squared() <= first.length_squared() * second.length_squared() * 1e-20 {
            return None;
        }
        let (normal, is_behind) = (axis / axis.length(), axis.dot(a - shape.center()) > 0.0);
        let (normal, [a, b]) = if is_behind { (-normal, [b, a]) } else { (normal, [a, b]) };
        let nearest = DVec3::select(normal.cmpgt(DVec3::ZERO), shape.min, shape.max);
        let corners = [a - nearest, b - nearest, c - nearest];
        Some(Self { normal, distance: -corners[0].dot(normal), corners })
    }

    /// Whether that corner is over the triangle once the box has moved by `shift`.
    #[inline(always)]
    pub fn is_met_inside(&self, shift: DVec3) -> bool {
        let [a, b, c] = [self.corners[0] - shift, self.corners[1] - shift, self.corners[2] - shift];
        [a.cross(b), b.cross(c), c.cross(a)].iter().all(|turn| turn.dot(self.normal) >= 0.0)
    }
}

/// Whether an axis across one of a triangle's edges keeps a box more than `margin` from it, all the
/// way through `motion`. It takes no roots, and so is quicker than the planes themselves.
#[inline]
pub(super) fn edges_clear(corners: &[DVec3; 3], shape: &Aabb, motion: DVec3, margin: f64) -> bool {
    let (center, half) = (shape.center() + motion * 0.5, shape.size() * 0.5);
    let [a, b, c] = [corners[0] - center, corners[1] - center, corners[2] - center];
    let clears = |from: DVec3, to: DVec3, apex: DVec3| {
        // Each part is for the axis across the edge and X, Y or Z.
        let edge = to - from;
        let (along, beyond, swing) = (from.cross(edge), apex.cross(edge), motion.cross(edge));
        let radius =
            half.yzx() * edge.zxy().abs() + half.zxy() * edge.yzx().abs() + swing.abs() * 0.5;
        let gap = along.min(beyond).max(-along.max(beyond)) - radius;
        let square = edge * edge;
        // A nearly parallel axis is all rounding, and the last term rules it out.
        let least = (square.yzx() + square.zxy() + square * 1e-12) * (margin * margin * 1.001);
        (gap * gap.abs()).cmpgt(least).bitmask()
    };
    clears(a, b, c) | clears(b, c, a) | clears(c, a, b) != 0
}

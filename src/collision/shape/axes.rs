//! The axes that could separate a solid from a box.

use std::ops::ControlFlow;

use glam::DVec3;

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
    pub const NONE: Self = Self::of_edge(DVec3::Y, f64::NEG_INFINITY);

    pub const fn of_edge(normal: DVec3, distance: f64) -> Self {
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
            Shape::Triangle(triangle) => {
                let [a, b, c] = triangle.corners.map(|corner| corner - shape.center());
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
    (0..6).try_for_each(|side| visit(Plane::of_edge(ALIGNED[side], gaps[side])))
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

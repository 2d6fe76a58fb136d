//! The convex pieces that all geometry is made of.

use std::ops::ControlFlow;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::Aabb;

/// A game's own number for a kind of surface, such as grass or metal. The default is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SurfaceId(pub u16);

/// A convex piece of a [`Geometry`](super::Geometry).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solid {
    shape: Shape,
    surface: SurfaceId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Cuboid(Aabb),
    Triangle([DVec3; 3]),
}

/// A face of the volume in which a box's centre may not be: the box clears the solid by
/// `distance` along the unit vector `normal`, or overlaps it that way if it is negative.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    pub normal: DVec3,
    pub distance: f64,
}

impl Solid {
    /// An axis-aligned box.
    pub fn cuboid(bounds: Aabb) -> Self {
        Self { shape: Shape::Cuboid(bounds), surface: SurfaceId::default() }
    }

    /// A triangle. Both of its faces are solid.
    pub fn triangle(corners: [DVec3; 3]) -> Self {
        Self { shape: Shape::Triangle(corners), surface: SurfaceId::default() }
    }

    /// The same solid, with a surface that contacts report.
    #[must_use]
    pub fn with_surface(self, surface: SurfaceId) -> Self {
        Self { surface, ..self }
    }

    /// Its surface.
    pub fn surface(&self) -> SurfaceId {
        self.surface
    }

    /// The box around it.
    pub fn bounds(&self) -> Aabb {
        match self.shape {
            Shape::Cuboid(bounds) => bounds,
            Shape::Triangle([a, b, c]) => Aabb { min: a.min(b).min(c), max: a.max(b).max(c) },
        }
    }

    /// Whether it fills its [`bounds`](Self::bounds).
    pub fn is_cuboid(&self) -> bool {
        matches!(self.shape, Shape::Cuboid(_))
    }

    /// Visits the corners of each flat face, to draw it. A box's faces wind anticlockwise.
    pub fn faces(&self, mut visit: impl FnMut(&[DVec3])) {
        match self.shape {
            Shape::Triangle(corners) => visit(&corners),
            Shape::Cuboid(bounds) => {
                for (axis, unit) in DVec3::AXES.into_iter().enumerate() {
                    let u = DVec3::AXES[(axis + 1) % 3] * bounds.size();
                    let v = DVec3::AXES[(axis + 2) % 3] * bounds.size();
                    let (low, high) = (bounds.min, bounds.min + unit * bounds.size());
                    visit(&[low, low + v, low + u + v, low + u]);
                    visit(&[high, high + u, high + u + v, high + v]);
                }
            }
        }
    }

    /// Visits both planes of each axis that could separate this solid from `shape`.
    /// Ties go to the earlier, so a triangle's face comes before its edges, and Y before X and Z.
    #[inline]
    pub(super) fn planes(
        &self,
        shape: &Aabb,
        mut visit: impl FnMut(Plane) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let corners = match self.shape {
            Shape::Cuboid(bounds) => return aligned_planes(&bounds, shape, &mut visit),
            // Relative to the box, so that precision is the same far from the origin.
            Shape::Triangle(corners) => corners.map(|corner| corner - shape.center()),
        };
        let half = shape.size() * 0.5;
        let edges = [0, 1, 2].map(|index| corners[(index + 1) % 3] - corners[index]);
        let size = edges[0].length_squared() * edges[1].length_squared();
        oblique_planes(edges[0].cross(edges[1]), size, &corners, half, &mut visit)?;
        aligned_planes(&self.bounds(), shape, &mut visit)?;
        for edge in edges {
            for unit in DVec3::AXES {
                oblique_planes(
                    edge.cross(unit),
                    edge.length_squared(),
                    &corners,
                    half,
                    &mut visit,
                )?;
            }
        }
        ControlFlow::Continue(())
    }
}

#[inline]
fn aligned_planes(
    bounds: &Aabb,
    shape: &Aabb,
    visit: &mut impl FnMut(Plane) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let (past, short) = (shape.min - bounds.max, bounds.min - shape.max);
    visit(Plane { normal: DVec3::Y, distance: past.y })?;
    visit(Plane { normal: DVec3::NEG_Y, distance: short.y })?;
    visit(Plane { normal: DVec3::X, distance: past.x })?;
    visit(Plane { normal: DVec3::NEG_X, distance: short.x })?;
    visit(Plane { normal: DVec3::Z, distance: past.z })?;
    visit(Plane { normal: DVec3::NEG_Z, distance: short.z })
}

/// `axis` is the cross product of two vectors whose squared lengths multiply to `size`.
#[inline]
fn oblique_planes(
    axis: DVec3,
    size: f64,
    corners: &[DVec3; 3],
    half: DVec3,
    visit: &mut impl FnMut(Plane) -> ControlFlow<()>,
) -> ControlFlow<()> {
    // Parallel vectors and degenerate triangles give no axis; the others cover for it.
    if axis.length_squared() <= size * 1e-20 {
        return ControlFlow::Continue(());
    }
    let normal = axis / axis.length();
    let [a, b, c] = corners.map(|corner| corner.dot(normal));
    let radius = half.dot(normal.abs());
    visit(Plane { normal, distance: -a.max(b).max(c) - radius })?;
    visit(Plane { normal: -normal, distance: a.min(b).min(c) - radius })
}

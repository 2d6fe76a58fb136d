//! The directions in which a convex shape gets a flat face.

use std::collections::BTreeMap;
use std::f64::consts::{FRAC_PI_2, PI};

use surefoot::glam::{DVec2, DVec3};

use super::parry::math::Vector;
use super::parry::shape::{Cone, SharedShape, Triangle, TypedShape};
use super::wide;

/// Faces in half a turn of a round shape. Its corners then stick out by 1% of its radius.
const FACES: u32 = 16;
const STEP: f64 = PI / FACES as f64;
/// Radians within which two normals are the same.
const SAME: f64 = 1e-4;

/// A shape's own normals, so that what is flat or straight stays so, and then those of a ball if any
/// of it curves both ways. A skin makes every corner do that.
pub(super) fn of(shape: &SharedShape, has_skin: bool) -> Vec<DVec3> {
    let (own, is_rounded) = match shape.as_typed_shape() {
        TypedShape::Cylinder(_) => {
            (sides(1.0, 0.0).chain([DVec3::Y, DVec3::NEG_Y]).collect(), false)
        }
        TypedShape::Cone(cone) => (of_cone(cone), false),
        TypedShape::RoundCone(round) => (of_cone(&round.inner_shape), true),
        TypedShape::Capsule(own) => (around(wide(own.segment.b) - wide(own.segment.a)), true),
        TypedShape::RoundTriangle(round) => (of_triangle(&round.inner_shape), true),
        TypedShape::ConvexPolyhedron(hull) => (of_hull(hull.to_trimesh()), false),
        TypedShape::RoundConvexPolyhedron(round) => (of_hull(round.inner_shape.to_trimesh()), true),
        // Those of a rounded box or cylinder are among a ball's.
        _ => (Vec::new(), true),
    };
    let ball = if is_rounded || has_skin { of_ball() } else { Vec::new() };
    let mut all: Vec<DVec3> = Vec::new();
    for normal in own.into_iter().chain(ball).filter_map(DVec3::try_normalize) {
        if all.iter().all(|other| other.distance_squared(normal) > SAME * SAME) {
            all.push(normal);
        }
    }
    all
}

/// All the way round the Y axis, so far out and so far up.
fn sides(out: f64, up: f64) -> impl Iterator<Item = DVec3> {
    (0..2 * FACES).map(move |face| {
        let way = DVec2::from_angle(f64::from(face) * STEP) * out;
        DVec3::new(way.x, up, way.y)
    })
}

fn of_ball() -> Vec<DVec3> {
    let mut normals = vec![DVec3::Y, DVec3::NEG_Y];
    for ring in 1..FACES {
        let lean = DVec2::from_angle(f64::from(ring) * STEP - FRAC_PI_2);
        normals.extend(sides(lean.x, lean.y));
    }
    normals
}

fn of_cone(cone: &Cone) -> Vec<DVec3> {
    sides(2.0 * f64::from(cone.half_height), cone.radius.into()).chain([DVec3::NEG_Y]).collect()
}

/// Square to an axis.
fn around(axis: DVec3) -> Vec<DVec3> {
    let Some(axis) = axis.try_normalize() else { return Vec::new() };
    let (first, second) = axis.any_orthonormal_pair();
    sides(1.0, 0.0).map(|way| first * way.x + second * way.z).collect()
}

fn of_triangle(triangle: &Triangle) -> Vec<DVec3> {
    of_hull((triangle.vertices().to_vec(), vec![[0, 1, 2], [0, 2, 1]]))
}

/// Those of its faces, and those that fan out over each edge from one face to the next.
fn of_hull((vertices, triangles): (Vec<Vector>, Vec<[u32; 3]>)) -> Vec<DVec3> {
    let vertex = |index: u32| wide(vertices[index as usize]);
    let (mut normals, mut edges) = (Vec::new(), BTreeMap::new());
    for [a, b, c] in triangles {
        let across = (vertex(b) - vertex(a)).cross(vertex(c) - vertex(a));
        if let Some(normal) = across.try_normalize() {
            normals.push(normal);
            edges.extend([(a, b), (b, c), (c, a)].map(|edge| (edge, normal)));
        }
    }
    for (&(a, b), &normal) in &edges {
        let Some(next) = edges.get(&(b, a)).filter(|_| a < b) else { continue };
        let outward = (vertex(b) - vertex(a)).cross(normal).normalize();
        let angle = DVec2::new(next.dot(normal), next.dot(outward)).to_angle().abs();
        // Closer than a ball's, since a corner has only those of a ball's that lie between its edges.
        let steps = (4.0 * angle / STEP).ceil();
        for step in 1..steps as u32 {
            let way = DVec2::from_angle(angle * f64::from(step) / steps);
            normals.push(normal * way.x + outward * way.y);
        }
    }
    normals
}

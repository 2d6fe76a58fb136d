//! Paints the level, with what would hide the character cut away.

use surefoot::collision::{Aabb, Geometry, Owner, Solid};
use surefoot::glam::{DAffine3, DMat3, DVec3};
use surefoot::scenario::Run;

use super::camera::Camera;
use super::canvas::Canvas;
use super::markers;
use crate::colors::{Color, GRASS, MOVER, STONE};

pub fn paint(run: &Run, camera: &Camera, canvas: &mut Canvas) {
    let region = camera.region();
    run.world().level().solids(&region, &mut |solid| {
        let color = if solid.owner() == Owner::Terrain { GRASS } else { STONE };
        paint_solid(solid, (color, DAffine3::IDENTITY), camera, canvas);
    });
    for (_, mover) in run.world().movers() {
        let look = (MOVER, mover.placement().affine().inverse());
        mover.object().solids(&region, &mut |solid| {
            paint_solid(solid, look, camera, canvas);
            // What the cutaway hides of it still shows, so that its motion can be read.
            if solid.bounds().overlaps(&region) {
                markers::paint_box_edges(solid, MOVER, camera, canvas);
            }
        });
    }
}

/// A colour, and the transform from the world to the frame that its squares are laid in.
type Look = (Color, DAffine3);

fn paint_solid(solid: &Solid, look: Look, camera: &Camera, canvas: &mut Canvas) {
    for part in kept_parts(camera) {
        let bounds = solid.bounds();
        if !solid.is_cuboid() {
            solid.faces(|corners| paint_face(&clip(corners, &part), look, camera, canvas));
        } else if bounds.overlaps(&part) {
            // A box is cut as a box, so that the cut has a face.
            let cut = Solid::cuboid(Aabb::new(bounds.min.max(part.min), bounds.max.min(part.max)));
            cut.faces(|corners| paint_face(corners, look, camera, canvas));
        }
    }
}

/// What lies beyond the cut, and what lies before it but lower.
fn kept_parts(camera: &Camera) -> [Aabb; 2] {
    let (mut beyond, mut before) = (camera.region(), camera.region());
    let (axis, plane) = (camera.depth_axis, camera.cut[camera.depth_axis]);
    if camera.away > 0.0 {
        (beyond.min[axis], before.max[axis]) = (plane, plane);
    } else {
        (beyond.max[axis], before.min[axis]) = (plane, plane);
    }
    before.max.y = camera.cut.y;
    [beyond, before]
}

/// The part of a convex polygon that is inside a box.
fn clip(corners: &[DVec3], bounds: &Aabb) -> Vec<DVec3> {
    let faces =
        (0..3).flat_map(|axis| [(axis, bounds.min[axis], 1.0), (axis, bounds.max[axis], -1.0)]);
    faces.fold(corners.to_vec(), |polygon, (axis, plane, inward)| {
        let mut kept = Vec::new();
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let [start, end] = [from, to].map(|corner: DVec3| (corner[axis] - plane) * inward);
            kept.extend((start >= 0.0).then_some(from));
            kept.extend((start * end < 0.0).then(|| from.lerp(to, start / (start - end))));
        }
        kept
    })
}

/// Chequered in one-metre squares, to show size and travel.
fn paint_face(corners: &[DVec3], (color, to_own): Look, camera: &Camera, canvas: &mut Canvas) {
    for pair in corners.windows(2).skip(1) {
        let world = [corners[0], pair[0], pair[1]];
        let normal = (world[1] - world[0]).cross(world[2] - world[0]);
        let lit = color * camera.light(normal);
        // The squares are laid along the face, so that it never lies in their boundary.
        let mut along = DVec3::ONE;
        along[(to_own.matrix3 * normal).abs().max_position()] = 0.0;
        let [a, b, c] = world.map(|corner| to_own.transform_point3(corner));
        let corners = DMat3::from_cols(a, b, c);
        canvas.triangle(world.map(|corner| camera.project(corner)), |weights| {
            let square = (corners * weights.as_dvec3() * along + 1e6).as_i64vec3().element_sum();
            lit * if square % 2 == 0 { 1.0 } else { 0.92 }
        });
    }
}

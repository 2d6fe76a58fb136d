//! Paints the level, with what would hide the character cut away.

use surefoot::collision::{Aabb, Geometry, Mover, Owner, Solid};
use surefoot::glam::{DAffine3, DMat3, DVec3};

use crate::camera::Camera;
use crate::canvas::Canvas;
use crate::markers;
use crate::shared::colors::{Color, GRASS, MOVER, ONE_WAY, STONE};

pub fn paint_level(level: &dyn Geometry, camera: &Camera, canvas: &mut Canvas) {
    level.solids(&camera.region(), &mut |solid| {
        let color = if solid.owner() == Owner::Terrain { GRASS } else { STONE };
        paint_solid(solid, (color, DAffine3::IDENTITY), camera, canvas);
    });
    // A wall that is being climbed keeps its edges where it is cut away.
    let Some(reach) = camera.climbed else { return };
    level.solids(&reach, &mut |solid| {
        let bounds = solid.bounds();
        let is_kept = bounds.overlaps(&kept_parts(camera)[0]) && solid.is_cuboid();
        if !is_kept && bounds.overlaps(&reach) {
            solid.faces(|corners| paint_outline(&clip(corners, &reach), camera, canvas));
        }
    });
}

pub fn paint_mover(mover: &Mover, camera: &Camera, canvas: &mut Canvas) {
    let (region, look) = (camera.region(), (MOVER, mover.placement().affine().inverse()));
    mover.object().solids(&region, &mut |solid| {
        paint_solid(solid, look, camera, canvas);
        // What the cutaway hides of it still shows, so that its motion can be read.
        if solid.bounds().overlaps(&region) {
            markers::paint_box_edges(solid, MOVER, camera, canvas);
        }
    });
}

fn paint_outline(corners: &[DVec3], camera: &Camera, canvas: &mut Canvas) {
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        canvas.line(camera.project(from), camera.project(to), 1.0, Color::ONE);
    }
}

/// A colour, and the transform from the world to the frame that its squares are laid in.
type Look = (Color, DAffine3);

fn paint_solid(solid: &Solid, (color, to_own): Look, camera: &Camera, canvas: &mut Canvas) {
    let look = (if solid.is_one_way() { ONE_WAY } else { color }, to_own);
    kept_faces(solid, camera, |corners| paint_face(corners, look, camera, canvas));
}

/// Visits the faces of what the cutaway leaves of a solid.
pub fn kept_faces(solid: &Solid, camera: &Camera, mut visit: impl FnMut(&[DVec3])) {
    for part in kept_parts(camera) {
        let bounds = solid.bounds();
        if !solid.is_cuboid() {
            solid.faces(|corners| visit(&clip(corners, &part)));
        } else if bounds.overlaps(&part) {
            // A box is cut as a box, so that the cut has a face.
            let cut = Solid::cuboid(Aabb::new(bounds.min.max(part.min), bounds.max.min(part.max)));
            cut.faces(&mut visit);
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

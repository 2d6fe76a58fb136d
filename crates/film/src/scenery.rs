//! Paints the level, with what would hide the character cut away.

use surefoot::collision::{Aabb, Geometry, Mover, Owner, Solid};
use surefoot::glam::{DAffine3, DMat3, DVec3, Vec3};

use crate::camera::Camera;
use crate::canvas::Canvas;
use crate::markers;
use crate::shared::colors::{CUT, Color, GRASS, MOVER, ONE_WAY, STONE};

/// The share of the light that reaches what is under a roof.
const SHADE: f32 = 0.55;
/// Metres to each side of the cut that a roof shades, at least.
const DEPTH: f64 = 1.6;
/// Each is tested for every pixel.
const MAX_ROOFS: usize = 16;
/// Pixels from one line of the hatching to the next.
const HATCH: f32 = 8.0;

pub fn paint_level(level: &dyn Geometry, camera: &Camera, canvas: &mut Canvas) {
    let roofs = roofs(level, camera);
    level.solids(&camera.region(), &mut |solid| {
        let color = if solid.owner() == Owner::Terrain { GRASS } else { STONE };
        paint_solid(
            solid,
            Look { color, to_own: DAffine3::IDENTITY, roofs: &roofs },
            camera,
            canvas,
        );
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
    let region = camera.region();
    let look = Look { color: MOVER, to_own: mover.placement().affine().inverse(), roofs: &[] };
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

/// The boxes over the lead's floor that the cut goes through.
fn roofs(level: &dyn Geometry, camera: &Camera) -> Vec<Aabb> {
    let [mut slice, _] = kept_parts(camera);
    let (axis, plane) = (camera.depth_axis, camera.cut[camera.depth_axis]);
    (slice.min[axis], slice.max[axis], slice.min.y) = (plane - 1e-3, plane + 1e-3, camera.cut.y);
    let mut roofs = Vec::new();
    level.solids(&camera.region(), &mut |solid| {
        let bounds = solid.bounds();
        if solid.is_cuboid() && bounds.min.y > camera.cut.y && bounds.overlaps(&slice) {
            roofs.push(bounds);
        }
    });
    let distance = |roof: &Aabb| roof.nearest_point(camera.cut).distance(camera.cut);
    roofs.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    roofs.truncate(MAX_ROOFS);
    // Blocks come in pieces, so the roof may go on behind this box.
    for roof in &mut roofs {
        (roof.min[axis], roof.max[axis]) =
            (roof.min[axis].min(plane - DEPTH), roof.max[axis].max(plane + DEPTH));
    }
    roofs
}

#[derive(Clone, Copy)]
struct Look<'a> {
    color: Color,
    /// From the world to the frame that its squares are laid in.
    to_own: DAffine3,
    roofs: &'a [Aabb],
}

fn paint_solid(solid: &Solid, look: Look, camera: &Camera, canvas: &mut Canvas) {
    let look = Look { color: if solid.is_one_way() { ONE_WAY } else { look.color }, ..look };
    let (axis, cut, bounds) = (camera.depth_axis, camera.cut, solid.bounds());
    let is_cut = bounds.max.y > cut.y;
    let is_on_cut = |corner: &DVec3| (corner[axis] - cut[axis]).abs() < 1e-9;
    kept_faces(solid, camera, |corners| {
        let is_footprint = corners.iter().all(|corner| (corner.y - cut.y).abs() < 1e-9);
        if is_cut && (is_footprint || corners.iter().all(is_on_cut)) {
            return paint_cut(corners, camera, canvas);
        }
        paint_face(corners, look, camera, canvas);
        // A mesh has no inside, so its cut is a line.
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            if is_cut
                && !solid.is_cuboid()
                && is_on_cut(from)
                && is_on_cut(to)
                && from.y.max(to.y) > cut.y
            {
                canvas.line(camera.project(*from), camera.project(*to), 2.0, CUT);
            }
        }
    });
}

/// Hatched, as in a drawing of a section.
fn paint_cut(corners: &[DVec3], camera: &Camera, canvas: &mut Canvas) {
    for pair in corners.windows(2).skip(1) {
        let seen = [corners[0], pair[0], pair[1]].map(|corner| camera.project(corner));
        let across = Vec3::from(seen.map(|corner| corner.x + corner.y));
        canvas.triangle(seen, |weights| {
            CUT * if weights.dot(across).rem_euclid(HATCH) < 2.0 { 0.7 } else { 1.0 }
        });
    }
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
fn paint_face(corners: &[DVec3], look: Look, camera: &Camera, canvas: &mut Canvas) {
    let Look { color, to_own, roofs } = look;
    let floor = camera.cut.y - 0.1;
    for pair in corners.windows(2).skip(1) {
        let world = [corners[0], pair[0], pair[1]];
        let normal = (world[1] - world[0]).cross(world[2] - world[0]);
        let lit = color * camera.light(normal);
        // The squares are laid along the face, so that it never lies in their boundary.
        let mut along = DVec3::ONE;
        along[(to_own.matrix3 * normal).abs().max_position()] = 0.0;
        let [a, b, c] = world.map(|corner| to_own.transform_point3(corner));
        let corners = DMat3::from_cols(a, b, c);
        // Off the face, so that one that is flush with a roof's end is not half in its shade.
        let lift = (DVec3::ONE - along) * (to_own.matrix3 * normal).signum() * 0.005;
        canvas.triangle(world.map(|corner| camera.project(corner)), |weights| {
            let point = corners * weights.as_dvec3() + lift;
            let square = (point * along + 1e6).as_i64vec3().element_sum();
            let is_under = |roof: &Aabb| {
                let Aabb { min, max } = *roof;
                (floor..min.y).contains(&point.y)
                    && (min.x..max.x).contains(&point.x)
                    && (min.z..max.z).contains(&point.z)
            };
            let shade = if roofs.iter().any(is_under) { SHADE } else { 1.0 };
            lit * shade * if square % 2 == 0 { 1.0 } else { 0.92 }
        });
    }
}

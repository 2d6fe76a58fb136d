//! Overlap and crossing as `parry3d` judges them, to check the library's own geometry.

use parry3d_f64::math::{Pose, Rotation, Vector};
use parry3d_f64::query::{Ray, RayCast, intersection_test};
use parry3d_f64::shape::{Cuboid, Shape, Triangle};
use surefoot::collision::{Aabb, Placement};
use surefoot::glam::{DQuat, DVec3};

fn vector(value: DVec3) -> Vector {
    Vector::from_array(value.to_array())
}

/// `pose` is taken from the core's centre, to keep parry's precision far from the origin.
fn overlaps(core: &Aabb, pose: &Pose, shape: &dyn Shape) -> bool {
    let cuboid = Cuboid::new(vector(core.size() / 2.0));
    intersection_test(&Pose::IDENTITY, &cuboid, pose, shape).unwrap().intersecting
}

pub fn overlaps_box(core: &Aabb, bounds: &Aabb, placement: &Placement) -> bool {
    if placement.rotation == DQuat::IDENTITY {
        let solid = bounds.translated(placement.translation);
        return (0..3)
            .all(|axis| solid.min[axis] < core.max[axis] && core.min[axis] < solid.max[axis]);
    }
    let center = placement.affine().transform_point3(bounds.center()) - core.center();
    let pose =
        Pose::from_parts(vector(center), Rotation::from_array(placement.rotation.to_array()));
    overlaps(core, &pose, &Cuboid::new(vector(bounds.size() / 2.0)))
}

pub fn overlaps_triangle(core: &Aabb, corners: [DVec3; 3]) -> bool {
    let [a, b, c] = corners;
    let is_near = (a.min(b).min(c).cmple(core.max) & a.max(b).max(c).cmpge(core.min)).all();
    let [a, b, c] = corners.map(|corner| vector(corner - core.center()));
    is_near && overlaps(core, &Pose::IDENTITY, &Triangle::new(a, b, c))
}

/// The share of the way from `from` to `to` at which a triangle is met.
pub fn crossing(from: DVec3, to: DVec3, corners: [DVec3; 3]) -> Option<f64> {
    let [a, b, c] = corners.map(vector);
    Triangle::new(a, b, c).cast_local_ray(&Ray::new(vector(from), vector(to - from)), 1.0, true)
}

//! Parry's shapes as solids.
//!
//! Each Parry has a glam of its own, so vectors go by arrays.

mod facets;

use surefoot::collision::{Aabb, Geometry, Placement, Solid};
use surefoot::glam::{DAffine3, DQuat, DVec3, Quat, Vec3};

use self::facets::Faceted;
pub use self::facets::Facets;
use super::parry::math::{Pose, Vector};
use super::parry::shape::{Segment, SharedShape, Triangle, TypedShape};
use super::parry::{self, bounding_volume::Aabb as Bounds};

/// Metres by which a region grows as it is rounded to `f32`, beside a share of its distance.
const ROUNDING: f64 = 1e-4;

fn wide(vector: Vector) -> DVec3 {
    Vec3::from(vector.to_array()).into()
}

fn narrow(vector: DVec3) -> Vector {
    vector.as_vec3().to_array().into()
}

pub fn placement(pose: &Pose) -> Placement {
    Placement::new(
        wide(pose.translation),
        Quat::from_array(pose.rotation.to_array()).as_dquat().normalize(),
    )
}

pub fn narrowed(region: &Aabb) -> Bounds {
    let region = region.grown(ROUNDING + 2e-7 * region.center().abs().max_element());
    Bounds::new(narrow(region.min), narrow(region.max))
}

/// Visits the solids of a shape at `pose` that may overlap `region`.
pub fn solids(
    shape: &SharedShape,
    pose: &Pose,
    region: &Aabb,
    facets: &Facets,
    visit: &mut dyn FnMut(&Solid),
) {
    // A ball's faces would only rattle if they turned with it.
    let pose =
        if shape.as_ball().is_some() { &Pose::from_translation(pose.translation) } else { pose };
    let to_world = placement(pose).affine();
    let to_own = to_world.matrix3.transpose();
    let center = to_own * (region.center() - to_world.translation);
    let region = Aabb::around(center, to_own.abs() * region.size() / 2.0);
    own_solids(shape, &region, facets, &mut |solid| visit(&solid.transformed(&to_world)));
}

fn own_solids(shape: &SharedShape, region: &Aabb, facets: &Facets, visit: &mut dyn FnMut(&Solid)) {
    let bounds = narrowed(region);
    let triangle = |it: &Triangle| Solid::triangle(it.vertices().map(wide));
    let line = |it: &Segment| triangle(&Triangle::new(it.a, it.b, it.b));
    let cuboid = |it: Bounds| Solid::cuboid(Aabb::new(wide(it.mins), wide(it.maxs)));
    match shape.as_typed_shape() {
        TypedShape::Cuboid(own) => visit(&cuboid(own.local_aabb())),
        TypedShape::Triangle(own) => visit(&triangle(own)),
        TypedShape::Segment(own) => visit(&line(own)),
        TypedShape::TriMesh(mesh) => {
            mesh.bvh()
                .intersect_aabb(&bounds)
                .for_each(|index| visit(&triangle(&mesh.triangle(index))));
        }
        TypedShape::Polyline(lines) => {
            lines
                .bvh()
                .intersect_aabb(&bounds)
                .for_each(|index| visit(&line(&lines.segment(index))));
        }
        TypedShape::HeightField(field) => {
            field.map_elements_in_local_aabb(&bounds, &mut |_, own| visit(&triangle(own)));
        }
        TypedShape::Voxels(voxels) => {
            let filled =
                voxels.voxels_intersecting_local_aabb(&bounds).filter(|it| !it.state.is_empty());
            let size = wide(voxels.voxel_size());
            let corners =
                filled.map(|voxel| DVec3::from(voxel.grid_coords.to_array().map(f64::from)));
            corners.for_each(|at| visit(&Solid::cuboid(Aabb::new(at * size, (at + 1.0) * size))));
        }
        TypedShape::Compound(compound) => {
            for index in compound.bvh().intersect_aabb(&bounds) {
                let (pose, part) = &compound.shapes()[index as usize];
                solids(part, pose, region, facets, visit);
            }
        }
        TypedShape::HalfSpace(own) => visit(&half_space(wide(own.normal).normalize(), region)),
        _ => match facets.of(shape) {
            Some(Faceted::Solid(convex)) => convex.solids(region, visit),
            Some(Faceted::Hollow(mesh)) => mesh.solids(region, visit),
            None => visit(&cuboid(shape.compute_local_aabb())),
        },
    }
}

/// A box of it that holds all of it that is in the region.
fn half_space(normal: DVec3, region: &Aabb) -> Solid {
    let turn = DQuat::from_rotation_arc(DVec3::Y, normal);
    let around =
        Aabb::around(turn.inverse() * region.center(), DVec3::splat(region.size().length() + 1.0));
    let own = Aabb::new(around.min.with_y(around.min.y.min(-1.0)), around.max.with_y(0.0));
    Solid::cuboid(own).transformed(&DAffine3::from_quat(turn))
}

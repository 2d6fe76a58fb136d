//! Parry's shapes as solids.
//!
//! Each Parry has a glam of its own, so vectors go by arrays.

mod facets;
mod normals;
mod skin;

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

/// Visits the solids of a shape at `pose` that may overlap `region`. `skin` is the metres at which its
/// engine keeps other bodies from it.
pub fn solids(
    shape: &SharedShape,
    pose: &Pose,
    skin: f32,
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
    // The greater of NaN and 0 is 0.
    own_solids(shape, skin.max(0.0), &region, facets, &mut |solid| {
        visit(&solid.transformed(&to_world))
    });
}

fn own_solids(
    shape: &SharedShape,
    own_skin: f32,
    region: &Aabb,
    facets: &Facets,
    visit: &mut dyn FnMut(&Solid),
) {
    let skin = f64::from(own_skin);
    let bounds = narrowed(&region.grown(skin));
    let mut triangle = |it: &Triangle| skin::triangle(it.vertices().map(wide), skin, visit);
    let line = |it: &Segment| Triangle::new(it.a, it.b, it.b);
    let cuboid = |min: DVec3, max: DVec3| Solid::cuboid(Aabb::new(min, max).grown(skin));
    let bounding = |it: Bounds| cuboid(wide(it.mins), wide(it.maxs));
    match shape.as_typed_shape() {
        TypedShape::Cuboid(own) => visit(&bounding(own.local_aabb())),
        TypedShape::Triangle(own) => triangle(own),
        TypedShape::Segment(own) => triangle(&line(own)),
        TypedShape::TriMesh(mesh) => {
            mesh.bvh().intersect_aabb(&bounds).for_each(|index| triangle(&mesh.triangle(index)));
        }
        TypedShape::Polyline(lines) => {
            lines
                .bvh()
                .intersect_aabb(&bounds)
                .for_each(|index| triangle(&line(&lines.segment(index))));
        }
        TypedShape::HeightField(field) => {
            field.map_elements_in_local_aabb(&bounds, &mut |_, own| triangle(own));
        }
        TypedShape::Voxels(voxels) => {
            let filled =
                voxels.voxels_intersecting_local_aabb(&bounds).filter(|it| !it.state.is_empty());
            let size = wide(voxels.voxel_size());
            let corners =
                filled.map(|voxel| DVec3::from(voxel.grid_coords.to_array().map(f64::from)));
            corners.for_each(|at| visit(&cuboid(at * size, (at + 1.0) * size)));
        }
        TypedShape::Compound(compound) => {
            for index in compound.bvh().intersect_aabb(&bounds) {
                let (pose, part) = &compound.shapes()[index as usize];
                solids(part, pose, own_skin, region, facets, visit);
            }
        }
        TypedShape::HalfSpace(own) => {
            visit(&half_space(wide(own.normal).normalize(), skin, region))
        }
        _ => match facets.of(shape, skin) {
            Some(Faceted::Solid(convex)) => convex.solids(region, visit),
            Some(Faceted::Hollow(mesh)) => mesh.solids(region, visit),
            None => visit(&bounding(shape.compute_local_aabb())),
        },
    }
}

/// A box of it that holds all of it that is in the region.
fn half_space(normal: DVec3, skin: f64, region: &Aabb) -> Solid {
    let turn = DQuat::from_rotation_arc(DVec3::Y, normal);
    let around =
        Aabb::around(turn.inverse() * region.center(), DVec3::splat(region.size().length() + 1.0));
    let own = Aabb::new(around.min.with_y(around.min.y.min(-1.0)), around.max.with_y(skin));
    Solid::cuboid(own).transformed(&DAffine3::from_quat(turn))
}

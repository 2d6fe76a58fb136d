//! A posed character in the world, for the GIFs and the window.

use surefoot::Pose;
use surefoot::animation::{MeshPart, Skeleton, Vertex};
use surefoot::character::DrawTransform;
use surefoot::glam::{DVec3, Mat4};

/// A position and a normal.
pub type Corner = (DVec3, DVec3);

pub fn placed(part: &MeshPart, skinning: &[Mat4], transform: &DrawTransform) -> Vec<Corner> {
    let rotation = transform.rotation().as_dquat();
    let place = |vertex: &Vertex| {
        let matrix = vertex.matrix(skinning);
        let point = rotation * matrix.transform_point3(vertex.position).as_dvec3();
        (
            transform.translation + point,
            rotation * matrix.transform_vector3(vertex.normal).as_dvec3(),
        )
    };
    part.vertices.iter().map(place).collect()
}

/// Where the file has no normals, each corner gets the face's.
pub fn corners(vertices: &[Corner], triangle: &[u32; 3]) -> [Corner; 3] {
    let [a, b, c] = triangle.map(|index| vertices[index as usize]);
    let face = || (b.0 - a.0).cross(c.0 - a.0).normalize_or(DVec3::Y);
    [a, b, c].map(|(position, normal)| (position, normal.try_normalize().unwrap_or_else(face)))
}

/// The two ends of each bone.
pub fn sticks(skeleton: &Skeleton, pose: &Pose, transform: &DrawTransform) -> Vec<[DVec3; 2]> {
    let joints = skeleton.joints();
    let place = |joint| pose.position(joint).map(|point| transform.transform_point(point));
    let ends = joints.iter().filter_map(|joint| {
        let parent = joint.parent().filter(|parent| joints[parent.index()].is_bone())?;
        Some([place(parent)?, place(joint.id())?])
    });
    ends.collect()
}

//! The numbers of `ufbx`, as the library's.

use glam::{DMat4, DQuat, DVec3};

use crate::animation::Transform;

pub(super) fn vector(value: ufbx::Vec3) -> DVec3 {
    DVec3::new(value.x, value.y, value.z)
}

pub(super) fn matrix(m: &ufbx::Matrix) -> DMat4 {
    DMat4::from_cols_array_2d(&[
        [m.m00, m.m10, m.m20, 0.0],
        [m.m01, m.m11, m.m21, 0.0],
        [m.m02, m.m12, m.m22, 0.0],
        [m.m03, m.m13, m.m23, 1.0],
    ])
}

pub(super) fn transform(value: &ufbx::Transform) -> Transform {
    let ufbx::Quat { x, y, z, w } = value.rotation;
    Transform {
        translation: vector(value.translation).as_vec3(),
        rotation: DQuat::from_xyzw(x, y, z, w).as_quat(),
        scale: vector(value.scale).as_vec3(),
    }
}

/// A node's place in [`ufbx::Scene::nodes`], where parents come first.
pub(super) fn index(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

/// The node itself, unless `ufbx` made it to hold its parent's scale.
pub(super) fn owner(node: &ufbx::Node) -> &ufbx::Node {
    node.parent.as_deref().filter(|_| node.is_scale_helper).unwrap_or(node)
}

//! Quaternion arithmetic that gives the same bits on every processor.

use glam::{DMat3, DQuat, Mat4, Quat};

pub(crate) fn product(a: Quat, b: Quat) -> Quat {
    (a.as_dquat() * b.as_dquat()).as_quat()
}

/// A turn in model space, as a joint whose parent is there sees it.
pub(crate) fn in_frame_of(parent: &Mat4, turn: Quat) -> Quat {
    let (axes, turn) = (DMat3::from_mat4(parent.as_dmat4()), turn.as_dquat());
    // In a mirrored frame, a turn goes the other way.
    let axis = (axes.inverse() * turn.xyz() * axes.determinant().signum()).normalize_or_zero();
    DQuat::from_vec4((axis * turn.xyz().length()).extend(turn.w)).as_quat()
}

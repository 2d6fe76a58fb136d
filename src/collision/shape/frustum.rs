//! What a camera sees.

use glam::{DMat4, DVec3, DVec4, Vec4Swizzles};

use super::aabb::Aabb;

/// The space that a camera sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    /// Each is positive on the inside.
    planes: [DVec4; 6],
}

impl Frustum {
    /// From a projection matrix times a view matrix. Any depth range will do, reversed or
    /// infinite; one from 0 to 1 takes in a little more at one end.
    pub fn new(world_to_clip: DMat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| world_to_clip.row(row));
        Self { planes: [w + x, w - x, w + y, w - y, w + z, w - z] }
    }

    /// Whether some of a box may be in view. It errs toward yes beside the frustum's edges.
    pub fn may_see(&self, bounds: &Aabb) -> bool {
        self.planes.iter().all(|plane| {
            let innermost = DVec3::select(plane.xyz().cmpge(DVec3::ZERO), bounds.max, bounds.min);
            plane.dot(innermost.extend(1.0)) >= 0.0
        })
    }
}

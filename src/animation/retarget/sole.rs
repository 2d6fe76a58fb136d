//! The outline of a foot's skin, so that a big shoe is kept out of the floor as it tips.

use glam::{IVec3, Mat4, Vec3};

use crate::animation::{JointId, Pose, Rig};

/// Points, each in the frame of the joint that moves it most.
pub(super) struct Sole(Vec<(JointId, Vec3)>);

impl Sole {
    /// Of the skin that the `ankle` carries, the points that stick out furthest in 26 directions.
    pub fn of(rig: &Rig, rest: &[Mat4], ankle: JointId) -> Self {
        let foot: Vec<JointId> = rig.skeleton().branch(ankle).collect();
        let points = rig.mesh().skin().filter_map(|vertex| {
            let binding = &rig.mesh().bindings()[usize::from(vertex.bindings[0])];
            foot.binary_search(&binding.joint).ok()?;
            Some((binding.joint, binding.inverse_bind.transform_point3(vertex.position)))
        });
        let points: Vec<_> = points.collect();
        let furthest = |index: i32| {
            let way = (IVec3::new(index % 3, index / 3 % 3, index / 9) - 1).as_vec3();
            let along = |it: &(JointId, Vec3)| rest[it.0.index()].transform_point3(it.1).dot(way);
            points.iter().copied().max_by(|a, b| along(a).total_cmp(&along(b)))
        };
        Self((0..27).filter_map(furthest).collect())
    }

    /// The height of its lowest point, if it has any skin.
    pub fn height(&self, pose: &Pose) -> Option<f64> {
        let height = |it: &(JointId, Vec3)| pose.matrices()[it.0.index()].transform_point3(it.1).y;
        self.0.iter().map(height).reduce(f32::min).map(f64::from)
    }
}

//! The buffer that a controller's pose is evaluated into.

use glam::{Mat4, Vec3};

use super::{JointId, LocalPose};

/// An evaluated pose. It is a buffer of the caller's: keep one and use it for any number of
/// characters, and it allocates only until it has held the largest.
#[derive(Clone, Debug, Default)]
pub struct Pose {
    pub(super) local: LocalPose,
    pub(super) matrices: Vec<Mat4>,
    /// For the clip that is being blended in, and the earlier pose of an interpolation.
    pub(super) scratch: [LocalPose; 2],
}

impl Pose {
    /// Each joint's transform in its parent's frame.
    pub fn local(&self) -> &LocalPose {
        &self.local
    }

    /// Each joint's transform in model space, by [`JointId::index`].
    pub fn matrices(&self) -> &[Mat4] {
        &self.matrices
    }

    /// Where a joint is in model space, or `None` if the pose has no such joint.
    pub fn position(&self, joint: JointId) -> Option<Vec3> {
        self.matrices.get(joint.index()).map(|matrix| matrix.w_axis.truncate())
    }
}

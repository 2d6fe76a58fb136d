//! The buffer that a controller's pose is evaluated into.

pub(crate) mod graft;
pub(crate) mod ik;
pub(crate) mod kernels;
pub(crate) mod local;

use glam::{Mat4, Vec3};

use self::local::LocalPose;
use super::{JointId, Skeleton};

/// An evaluated pose. It is a buffer of the caller's: keep one and use it for any number of
/// characters, and it allocates only until it has held the largest.
#[derive(Clone, Debug, Default)]
pub struct Pose {
    pub(super) local: LocalPose,
    pub(super) matrices: Vec<Mat4>,
    /// The later pose of an interpolation.
    pub(super) later: LocalPose,
    /// The pose of a layer, before it goes over the rest.
    pub(super) layer: LocalPose,
    /// For a playback that is being blended in, and for a clip of that.
    pub(super) scratch: [LocalPose; 2],
}

impl Pose {
    /// Sizes every buffer at once, so that the first blend or layer allocates nothing.
    pub(super) fn make_room(&mut self, skeleton: &Skeleton) {
        let rest = skeleton.rest_pose();
        self.matrices.resize(skeleton.joints().len(), Mat4::IDENTITY);
        if self.layer.groups.capacity() < rest.groups.len() {
            let [first, second] = &mut self.scratch;
            for buffer in [first, second, &mut self.layer, &mut self.later] {
                buffer.copy_from(rest);
            }
        }
    }

    /// Makes the matrices again from the local pose.
    pub(crate) fn update(&mut self, skeleton: &Skeleton) {
        skeleton.local_to_model(&self.local, &mut self.matrices);
    }

    /// Each joint's transform in its parent's frame.
    pub fn local(&self) -> &LocalPose {
        &self.local
    }

    /// Each joint's transform in model space, by [`JointId::index`].
    pub fn matrices(&self) -> &[Mat4] {
        &self.matrices
    }

    /// Where a joint is in model space, in metres, or `None` if the pose has no such joint.
    pub fn position(&self, joint: JointId) -> Option<Vec3> {
        self.matrices.get(joint.index()).map(|matrix| matrix.w_axis.truncate())
    }
}

//! The id of a joint.

use serde::{Deserialize, Serialize};

/// A joint of one [`Skeleton`](crate::animation::Skeleton).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JointId(pub(super) u16);

impl JointId {
    pub(crate) fn new(index: usize) -> Self {
        Self(index as u16)
    }

    /// Its place in [`Skeleton::joints`](crate::animation::Skeleton::joints) and in a pose's matrices.
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

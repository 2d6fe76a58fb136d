//! The id of a joint, and joints that belong together.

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

/// A `joint` that moves as if it were a child of another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Graft {
    pub joint: JointId,
    pub onto: JointId,
}

/// Three joints that bend like a leg or an arm. Twist bones may lie between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limb {
    pub(crate) joints: [JointId; 3],
}

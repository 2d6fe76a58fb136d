//! How poses are laid out for vector arithmetic.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Joints to a group: one 256-bit vector.
pub(crate) const LANES: usize = 8;

/// One number for each joint of a group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[repr(align(32))]
pub(crate) struct Row(pub [f32; LANES]);

/// Rotation, translation and scale of a group, at the rows that [`Channel::rows`] gives.
pub(crate) type Group = [Row; 10];

/// The translations and scales of each group.
pub(crate) type Offsets = Arc<[[Row; 6]]>;

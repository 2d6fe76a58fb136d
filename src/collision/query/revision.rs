//! What tells whether a geometry has changed.

use crate::base::shared::new_stamp;

/// Names one state of a [`Geometry`](crate::collision::Geometry). While that is the same, a body
/// keeps the solids around it from tick to tick, and a character that stands still sleeps.
///
/// Keep one beside your geometry, and replace it with a [`new`](Self::new) one at each edit. It
/// changes no result, and means nothing in another process.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Revision(pub(crate) u64);

impl Revision {
    /// One that differs from all before it.
    pub fn new() -> Self {
        Self(new_stamp())
    }

    /// That of two geometries together.
    #[must_use]
    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self(self.0.rotate_left(1).wrapping_add(other.0))
    }
}

impl Default for Revision {
    fn default() -> Self {
        Self::new()
    }
}

/// Its number would make equal worlds print differently.
impl std::fmt::Debug for Revision {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Revision")
    }
}

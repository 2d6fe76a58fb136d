//! Solids that stop only some bodies, or only from above.

use crate::collision::Layers;

/// Who can pass through a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Passage {
    /// The layers of those that it stops.
    pub mask: Layers,
    pub is_one_way: bool,
}

impl Passage {
    pub const NONE: Self = Self { mask: Layers::ALL, is_one_way: false };
}

/// Which solids one body meets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SolidFilter {
    pub layers: Layers,
    /// It is dropping through one-way floors.
    pub is_dropping: bool,
}

impl SolidFilter {
    pub const ALL: Self = Self { layers: Layers::ALL, is_dropping: false };

    /// One that is on no layer still meets what stops everyone.
    #[inline(always)]
    pub fn meets(&self, passage: Passage) -> bool {
        let Passage { mask, is_one_way } = passage;
        (mask == Layers::ALL || mask.intersects(self.layers)) && !(is_one_way && self.is_dropping)
    }
}

//! One body's solids, kept for as long as it asks for the same region of the same level.

use std::fmt;

use super::cache::{CachedLevel, MAX_SOLIDS, SolidCache};
use crate::collision::{Aabb, Geometry, Revision, SolidFilter};

/// Solids that each body has room for. On a real map one in twenty is among hundreds, and borrows more.
const OWN_ROOM: usize = 64;
/// Buffers to borrow that are there from the start, and that are kept at most.
const SPARES: [usize; 2] = [4, 64];

/// They are no part of a body's state. A clone has none, and a restore leaves them as they are.
#[derive(Default)]
pub(crate) struct KeptSolids(Option<Box<Kept>>);

#[derive(Default)]
struct Kept {
    found_for: Option<(Revision, SolidFilter, Aabb)>,
    own: SolidCache,
    borrowed: Option<SolidCache>,
}

/// Buffers that hold as many solids as are ever gathered.
#[derive(Debug, Default)]
pub(crate) struct SpareCaches {
    next: SolidCache,
    others: Vec<SolidCache>,
}

impl Clone for SpareCaches {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl KeptSolids {
    /// The solids of a region of a `level`, which has that `revision`.
    #[inline]
    pub fn gather<'a>(
        &'a mut self,
        level: &'a dyn Geometry,
        revision: Option<Revision>,
        filter: SolidFilter,
        region: &Aabb,
        spare: &'a mut SpareCaches,
    ) -> CachedLevel<'a> {
        let Some(revision) = revision else {
            return CachedLevel::gather(level, filter, region, &mut spare.next);
        };
        let (kept, wanted) = (self.0.get_or_insert_default(), Some((revision, filter, *region)));
        if kept.found_for != wanted {
            CachedLevel::gather(level, filter, region, &mut spare.next);
            kept.take_next(spare);
            kept.found_for = wanted;
        }
        CachedLevel::of(level, filter, Some(kept.borrowed.as_ref().unwrap_or(&kept.own)))
    }
}

impl Kept {
    fn take_next(&mut self, SpareCaches { next, others }: &mut SpareCaches) {
        // Room up front, so that an ordinary tick never allocates.
        self.own.expect(OWN_ROOM);
        if others.capacity() == 0 {
            others.reserve(SPARES[1]);
            others.resize_with(SPARES[0], SolidCache::default);
            others.iter_mut().for_each(|cache| cache.expect(MAX_SOLIDS));
        }
        if let Some(borrowed) = self.borrowed.take()
            && others.len() < SPARES[1]
        {
            others.push(borrowed);
        }
        if next.len() <= OWN_ROOM {
            self.own.copy_from(next);
        } else {
            self.borrowed = Some(std::mem::replace(next, others.pop().unwrap_or_default()));
        }
    }
}

impl Clone for KeptSolids {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {}
}

impl PartialEq for KeptSolids {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for KeptSolids {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("KeptSolids")
    }
}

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

/// The buffer that solids are gathered into, and those that bodies in dense places borrow.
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
    pub fn bytes(&self) -> usize {
        let caches = self.0.iter().flat_map(|kept| kept.borrowed.iter().chain([&kept.own]));
        caches.map(SolidCache::bytes).sum()
    }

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
    fn take_next(&mut self, spare: &mut SpareCaches) {
        // Room up front, so that an ordinary tick never allocates.
        self.own.expect(OWN_ROOM);
        if let Some(borrowed) = self.borrowed.take() {
            spare.give_back(borrowed);
        }
        let solids = spare.next.len();
        spare.stock();
        let cache = if solids <= OWN_ROOM {
            &mut self.own
        } else {
            self.borrowed.insert(spare.lend(solids))
        };
        cache.copy_from(&spare.next);
    }
}

impl SpareCaches {
    pub fn bytes(&self) -> usize {
        self.others.iter().chain([&self.next]).map(SolidCache::bytes).sum()
    }

    fn stock(&mut self) {
        if self.others.capacity() == 0 {
            self.others.reserve(SPARES[1]);
            self.others.resize_with(SPARES[0], SolidCache::default);
            self.others
                .iter_mut()
                .chain([&mut self.next])
                .for_each(|cache| cache.expect(MAX_SOLIDS));
        }
    }

    /// The smallest that holds so many solids.
    fn lend(&mut self, solids: usize) -> SolidCache {
        let fitting = self.others.iter().enumerate().filter(|it| it.1.room() >= solids);
        if let Some((place, _)) = fitting.min_by_key(|it| it.1.room()) {
            return self.others.swap_remove(place);
        }
        // One that is too small is grown, so that there are no more buffers than borrowers.
        let mut cache = self.others.pop().unwrap_or_default();
        cache.expect(solids.next_multiple_of(OWN_ROOM));
        cache
    }

    fn give_back(&mut self, cache: SolidCache) {
        if self.others.len() < SPARES[1] {
            self.others.push(cache);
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

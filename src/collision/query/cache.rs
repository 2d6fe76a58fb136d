//! The solids around one body, looked up once for all the queries of its step.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::geometry::{Geometry, Sweep};
use crate::collision::{Aabb, Hit, SKIN, Solid};

/// More than this are quicker to find again than to sift.
const MAX_SOLIDS: usize = 96;

/// All the solids of a region. It lives on the stack.
pub(crate) struct SolidCache {
    /// `None` if that has too much in it.
    region: Option<Aabb>,
    /// Each with its bounds.
    solids: ArrayVec<(Aabb, Solid), MAX_SOLIDS>,
}

impl SolidCache {
    #[inline(always)]
    pub fn new() -> Self {
        Self { region: None, solids: ArrayVec::new() }
    }

    #[inline]
    pub(super) fn fill(&mut self, region: &Aabb, find: impl FnOnce(&mut dyn FnMut(&Solid))) {
        find(&mut |solid| _ = self.solids.try_push((solid.bounds(), *solid)));
        self.region = (!self.solids.is_full()).then_some(*region);
    }

    /// The solids that touch `region`, if it has them all.
    #[inline(always)]
    pub(super) fn within<'a>(
        &'a self,
        region: &'a Aabb,
    ) -> Option<impl Iterator<Item = &'a Solid>> {
        let touching = self.solids.iter().filter(|(bounds, _)| bounds.touches(region));
        self.region.as_ref()?.holds(region).then(|| touching.map(|(_, solid)| solid))
    }
}

/// A level that answers from a cache within the cache's region, and by itself outside that.
///
/// The solver sees every type of level through this one, so it is compiled only once.
#[derive(Clone, Copy)]
pub(crate) struct CachedLevel<'a> {
    level: &'a dyn Geometry,
    cache: Option<&'a SolidCache>,
}

impl<'a> CachedLevel<'a> {
    pub fn gather(level: &'a dyn Geometry, region: &Aabb, cache: &'a mut SolidCache) -> Self {
        cache.fill(region, |visit| level.solids(region, visit));
        Self { level, cache: Some(cache) }
    }

    /// For a few queries, which a cache would not repay.
    pub fn uncached(level: &'a dyn Geometry) -> Self {
        Self { level, cache: None }
    }

    #[inline(always)]
    fn within<'b>(&'b self, region: &'b Aabb) -> Option<impl Iterator<Item = &'b Solid>> {
        self.cache?.within(region)
    }
}

impl Geometry for CachedLevel<'_> {
    #[inline(always)]
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        match self.within(region) {
            Some(solids) => solids.for_each(visit),
            None => self.level.solids(region, visit),
        }
    }

    #[inline]
    fn sweep(&self, shape: &Aabb, motion: DVec3) -> Option<Hit> {
        let region = shape.swept(motion).grown(SKIN);
        let Some(solids) = self.within(&region) else {
            return self.level.sweep(shape, motion);
        };
        let mut sweep = Sweep::new(shape, motion);
        // Faces are quick, and what they find rules most edges out.
        let mut doubtful = ArrayVec::<&Solid, MAX_SOLIDS>::new();
        for solid in solids {
            if !sweep.meet_if_plain(solid) {
                doubtful.push(solid);
            }
        }
        for solid in &doubtful {
            sweep.meet_by_edges(solid);
        }
        sweep.first()
    }

    #[inline]
    fn overlaps(&self, shape: &Aabb) -> bool {
        match self.within(&shape.grown(SKIN)) {
            Some(mut solids) => solids.any(|solid| solid.overlaps(shape)),
            None => self.level.overlaps(shape),
        }
    }
}

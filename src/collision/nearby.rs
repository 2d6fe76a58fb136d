//! The solids around one body, looked up once for all the queries of its step.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::geometry::Sweep;
use super::{Aabb, Geometry, Hit, SKIN, Solid};

/// More than this are quicker to find again than to sift.
const MAX_SOLIDS: usize = 96;

/// All the solids of a region. It lives on the stack.
pub(crate) struct Shortlist {
    /// `None` if that has too much in it.
    region: Option<Aabb>,
    /// Each with its bounds.
    solids: ArrayVec<(Aabb, Solid), MAX_SOLIDS>,
}

impl Shortlist {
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

/// A geometry that answers from a shortlist within a region, and as the level does outside it.
pub(crate) struct Nearby<'a, G: ?Sized> {
    level: &'a G,
    list: &'a Shortlist,
}

impl<'a, G: Geometry + ?Sized> Nearby<'a, G> {
    pub fn new(level: &'a G, region: &Aabb, list: &'a mut Shortlist) -> Self {
        list.fill(region, |visit| level.solids(region, visit));
        Self { level, list }
    }
}

impl<G: Geometry + ?Sized> Geometry for Nearby<'_, G> {
    #[inline(always)]
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        match self.list.within(region) {
            Some(solids) => solids.for_each(visit),
            None => self.level.solids(region, visit),
        }
    }

    #[inline]
    fn sweep(&self, shape: &Aabb, motion: DVec3) -> Option<Hit> {
        let region = shape.swept(motion).grown(SKIN);
        let Some(solids) = self.list.within(&region) else {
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
        match self.list.within(&shape.grown(SKIN)) {
            Some(mut solids) => solids.any(|solid| solid.overlaps(shape)),
            None => self.level.overlaps(shape),
        }
    }
}

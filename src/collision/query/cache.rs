//! The solids around one body, looked up once for all the queries of many steps.

use std::ops::ControlFlow::{self, Break, Continue};

use arrayvec::ArrayVec;
use glam::DVec3;

use super::geometry::{Geometry, Sweep};
use crate::collision::broad::boxes::{FourBoxes, Probe};
use crate::collision::shape::ray::Ray;
use crate::collision::{
    Aabb, Hit, Motion, Owner, SKIN, Solid, SolidFilter, SurfaceId, Traction, Zone,
};

/// More than this are quicker to find again than to sift.
pub(super) const MAX_SOLIDS: usize = 1024;
/// With more than this, their bounds are tested in two tiers.
const FEW_SOLIDS: usize = 32;
/// Solids whose edges one sweep leaves for last.
const MAX_DEFERRED: usize = 32;

/// All the solids of a region. It is a buffer.
#[derive(Debug, Default)]
pub(crate) struct SolidCache {
    /// `None` if that has too much in it.
    region: Option<Aabb>,
    solids: Vec<Solid>,
    /// Their bounds, taken from the region's least corner.
    bounds: Vec<FourBoxes>,
    /// Those of each sixteen together, unless there are few.
    clumps: Vec<FourBoxes>,
}

impl Clone for SolidCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl SolidCache {
    /// Makes room, so that it need not grow in a later tick.
    #[inline]
    pub(super) fn expect(&mut self, solids: usize) {
        if self.solids.capacity() < solids {
            self.solids.reserve_exact(solids - self.solids.len());
            self.bounds.reserve_exact(solids.div_ceil(4) - self.bounds.len());
            self.clumps.reserve_exact(solids.div_ceil(64) - self.clumps.len());
        }
    }

    pub(super) fn room(&self) -> usize {
        self.solids.capacity()
    }

    pub fn bytes(&self) -> usize {
        let fours = self.bounds.capacity() + self.clumps.capacity();
        self.solids.capacity() * size_of::<Solid>() + fours * size_of::<FourBoxes>()
    }

    pub(super) fn len(&self) -> usize {
        self.solids.len()
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        self.region = other.region;
        self.solids.clone_from(&other.solids);
        self.bounds.clone_from(&other.bounds);
        self.clumps.clone_from(&other.clumps);
    }

    #[inline]
    pub(super) fn fill(
        &mut self,
        region: &Aabb,
        filter: SolidFilter,
        find: impl FnOnce(&mut dyn FnMut(&Solid)),
    ) {
        let Self { solids, bounds, clumps, .. } = self;
        solids.clear();
        bounds.clear();
        clumps.clear();
        find(&mut |solid| {
            let index = solids.len();
            if index < MAX_SOLIDS && filter.meets(solid.passage()) {
                if index % 4 == 0 {
                    bounds.push(FourBoxes::EMPTY);
                }
                let (min, max) = solid.bounds().narrowed(region.min);
                bounds[index / 4].set(index % 4, min, max);
                solids.push(*solid);
            }
        });
        if solids.len() > FEW_SOLIDS {
            clumps.extend(bounds.chunks(16).map(FourBoxes::around_fours));
        }
        self.region = (solids.len() < MAX_SOLIDS).then_some(*region);
    }

    /// The solids that touch `region`, if it has them all.
    #[inline(always)]
    pub(super) fn within(&self, region: &Aabb) -> Option<Touching<'_>> {
        let own = self.region.as_ref().filter(|own| own.holds(region))?;
        Some(Touching { cache: self, probe: Probe::new(region, own.min) })
    }
}

pub(super) struct Touching<'a> {
    cache: &'a SolidCache,
    probe: Probe,
}

impl<'a> Touching<'a> {
    #[inline(always)]
    fn try_each(&self, mut visit: impl FnMut(&'a Solid) -> ControlFlow<()>) -> ControlFlow<()> {
        // Sixty-four at a time with no branch, as which are touched cannot be foreseen.
        for (index, solids) in self.cache.solids.chunks(64).enumerate() {
            let mut touched = self.touched(index);
            while let Some(solid) = solids.get(touched.trailing_zeros() as usize) {
                visit(solid)?;
                touched &= touched - 1;
            }
        }
        Continue(())
    }

    /// A bit for each of the sixty-four solids at an `index`.
    #[inline(always)]
    fn touched(&self, index: usize) -> u64 {
        let SolidCache { bounds, clumps, .. } = self.cache;
        let test = |fours: &[FourBoxes]| {
            let fours = fours.iter().rev();
            fours.fold(0u64, |bits, four| bits << 4 | u64::from(four.touching(&self.probe)))
        };
        let Some(clumps) = clumps.get(index) else { return test(bounds) };
        let (mut near, mut touched) = (clumps.touching(&self.probe), 0);
        while near != 0 {
            let clump = near.trailing_zeros() as usize;
            let first = 16 * index + 4 * clump;
            touched |= test(&bounds[first..bounds.len().min(first + 4)]) << (16 * clump);
            near &= near - 1;
        }
        touched
    }

    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(&'a Solid)) {
        let _ = self.try_each(|solid| {
            visit(solid);
            Continue(())
        });
    }

    #[inline(always)]
    pub fn any(&self, test: impl Fn(&Solid) -> bool) -> bool {
        self.try_each(|solid| if test(solid) { Break(()) } else { Continue(()) }).is_break()
    }
}

/// Those of a level's solids that one body meets.
#[derive(Clone, Copy)]
struct Filtered<'a> {
    all: &'a dyn Geometry,
    filter: SolidFilter,
}

impl Geometry for Filtered<'_> {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        self.all.solids(region, &mut |solid| {
            if self.filter.meets(solid.passage()) {
                visit(solid);
            }
        });
    }
}

/// A level that answers from a cache within the cache's region, and by itself outside that.
///
/// The solver sees every type of level through this one, so it is compiled only once.
#[derive(Clone, Copy)]
pub(crate) struct CachedLevel<'a> {
    level: Filtered<'a>,
    cache: Option<&'a SolidCache>,
}

impl<'a> CachedLevel<'a> {
    pub fn gather(
        all: &'a dyn Geometry,
        filter: SolidFilter,
        region: &Aabb,
        cache: &'a mut SolidCache,
    ) -> Self {
        cache.expect(MAX_SOLIDS);
        cache.fill(region, filter, |visit| all.solids(region, visit));
        Self::of(all, filter, Some(cache))
    }

    /// For a few queries, which a cache would not repay.
    pub fn uncached(all: &'a dyn Geometry, filter: SolidFilter) -> Self {
        Self::of(all, filter, None)
    }

    #[inline]
    pub(super) fn of(
        all: &'a dyn Geometry,
        filter: SolidFilter,
        cache: Option<&'a SolidCache>,
    ) -> Self {
        Self { level: Filtered { all, filter }, cache }
    }

    pub fn filter(&self) -> SolidFilter {
        self.level.filter
    }

    #[inline(always)]
    pub fn each_solid(&self, region: &Aabb, mut visit: impl FnMut(&Solid)) {
        match self.within(region) {
            Some(solids) => solids.each(visit),
            None => self.level.solids(region, &mut visit),
        }
    }

    #[inline(always)]
    fn within(&self, region: &Aabb) -> Option<Touching<'a>> {
        self.cache?.within(region)
    }
}

impl Geometry for CachedLevel<'_> {
    #[inline(always)]
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        self.each_solid(region, visit);
    }

    #[inline]
    fn sweep(&self, shape: &Aabb, motion: DVec3) -> Option<Hit> {
        let Some(solids) = self.within(&shape.swept(motion).grown(SKIN)) else {
            return self.level.sweep(shape, motion);
        };
        let mut sweep = Sweep::new(shape, motion);
        // Faces are quick, and what they find rules most edges out.
        let mut deferred = ArrayVec::<&Solid, MAX_DEFERRED>::new();
        solids.each(|solid| {
            if !sweep.meet_if_plain(solid) && deferred.try_push(solid).is_err() {
                sweep.meet_by_edges(solid);
            }
        });
        for solid in deferred.iter() {
            sweep.meet_by_edges(solid);
        }
        sweep.first()
    }

    fn cast_ray(&self, origin: DVec3, motion: DVec3) -> Option<Hit> {
        let Some(solids) = self.within(&Aabb::new(origin, origin).swept(motion).grown(SKIN)) else {
            return self.level.cast_ray(origin, motion);
        };
        let mut ray = Ray::new(origin, motion);
        solids.each(|solid| _ = ray.meet(solid));
        ray.first()
    }

    #[inline]
    fn overlaps(&self, shape: &Aabb) -> bool {
        match self.within(&shape.grown(SKIN)) {
            Some(solids) => solids.any(|solid| solid.overlaps(shape)),
            None => self.level.overlaps(shape),
        }
    }

    fn zones(&self, region: &Aabb, visit: &mut dyn FnMut(&Zone)) {
        self.level.all.zones(region, visit);
    }

    fn traction(&self, owner: Owner, surface: SurfaceId) -> Traction {
        self.level.all.traction(owner, surface)
    }

    fn motion(&self, owner: Owner) -> Option<Motion> {
        self.level.all.motion(owner)
    }
}

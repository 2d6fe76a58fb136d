//! All that one body can meet: the level, movers and other characters.

use glam::{DVec2, DVec3, Vec3Swizzles};
use slotmap::Key;

use super::cache::{CachedLevel, SolidCache};
use super::geometry::Geometry;
use crate::collision::shape::separation::Cast;
use crate::collision::{
    Aabb, Crowd, Hit, Member, Motion, MoverId, Movers, Owner, Placement, SKIN, Solid, SolidFilter,
    SurfaceId, Traction, Zone,
};

/// Movers that may be going on through one body at a time.
pub(crate) const MAX_PASSING: usize = 4;

/// Solids of movers and characters near one body. Their buffer may first be needed late in a game,
/// so it starts small.
const USUAL_MOVING: usize = 128;

/// Metres: two surfaces that a sweep meets this near together are flush.
const FLUSH: f64 = 1e-7;

#[derive(Clone, Copy)]
pub(crate) struct Scene<'a, L = CachedLevel<'a>> {
    level: L,
    movers: Option<&'a Movers>,
    filter: SolidFilter,
    /// Movers that are not solid here: those that go on through the body, and those that move it.
    passing: [MoverId; MAX_PASSING],
    skipped: &'a [MoverId],
    /// The others, and the one whose scene this is.
    crowd: Option<(&'a Crowd, &'a Member)>,
    /// The movers and characters of a region.
    cache: Option<&'a SolidCache>,
}

impl<'a, L: Geometry> Scene<'a, L> {
    pub fn of(level: L) -> Self {
        Self {
            level,
            movers: None,
            filter: SolidFilter::ALL,
            passing: [MoverId::null(); MAX_PASSING],
            skipped: &[],
            crowd: None,
            cache: None,
        }
    }

    pub fn with_movers(mut self, movers: &'a Movers, but: impl Iterator<Item = MoverId>) -> Self {
        for (slot, id) in self.passing.iter_mut().zip(but) {
            *slot = id;
        }
        Self { movers: (!movers.is_empty()).then_some(movers), ..self }
    }

    pub fn with_crowd(self, crowd: &'a Crowd, member: &'a Member) -> Self {
        Self { crowd: Some((crowd, member)), ..self }
    }

    /// Looks up the movers and characters of a region once, for the queries that stay in it.
    /// Only [`scenery`](Self::scenery) may narrow it after this.
    pub fn cached(self, region: &Aabb, cache: &'a mut SolidCache) -> Self {
        if self.movers.is_none() && self.crowd.is_none() {
            return self;
        }
        cache.expect(USUAL_MOVING);
        cache.fill(region, self.filter, |visit| self.moving_solids(region, visit));
        Self { cache: Some(cache), ..self }
    }

    pub fn without_movers(self, skipped: &'a [MoverId]) -> Self {
        Self { skipped, ..self }
    }

    /// The level and its movers, without the characters.
    pub fn scenery(self) -> Self {
        Self { crowd: None, ..self }
    }

    pub fn has_crowd(&self) -> bool {
        self.crowd.is_some()
    }

    pub fn has_movers(&self) -> bool {
        self.movers.is_some()
    }

    /// How fast something moved at a point in the last tick. A character counts as still on its own
    /// base, as it does not carry what is on its head when it walks.
    pub fn velocity_at(&self, owner: Owner, point: DVec3) -> DVec3 {
        let velocity = match owner {
            Owner::Mover(id) => {
                self.movers.and_then(|movers| Some(movers.get(id)?.velocity_at(point)))
            }
            Owner::Character(id) => {
                self.crowd.and_then(|(crowd, _)| Some(crowd.get(id)?.base_velocity.into()))
            }
            Owner::External(_) => self.level.motion(owner).map(|motion| motion.velocity_at(point)),
            _ => None,
        };
        velocity.unwrap_or_default()
    }

    /// How far along X and Z a surface takes what stands on it in so many seconds.
    #[inline]
    pub fn conveyed(&self, owner: Owner, surface: SurfaceId, seconds: f64) -> DVec2 {
        self.traction(owner, surface).conveyor.xz() * seconds
    }

    /// How far something has carried a point of it in the last tick.
    #[inline]
    pub fn carried(&self, owner: Owner, point: DVec3) -> DVec3 {
        let carried = match owner {
            Owner::Mover(id) => self.movers.and_then(|movers| Some(movers.get(id)?.carried(point))),
            _ => self.motion_of(owner).map(|motion| motion.from.carry(&motion.to, point)),
        };
        carried.unwrap_or_default()
    }

    #[inline]
    pub fn motion_of(&self, owner: Owner) -> Option<Motion> {
        matches!(owner, Owner::External(_)).then(|| self.level.motion(owner)).flatten()
    }

    /// Where a thing that moves is. All else is at the origin.
    pub fn placement_of(&self, owner: Owner) -> Option<Placement> {
        match owner {
            Owner::Mover(id) => Some(self.movers?.get(id)?.placement()),
            _ => Some(self.motion_of(owner).map_or_else(Placement::default, |motion| motion.to)),
        }
    }

    #[inline(always)]
    fn moving_solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        if self.movers.is_none() && self.crowd.is_none() {
            return;
        }
        if let Some(solids) = self.cache.and_then(|cache| cache.within(region)) {
            return solids.each(|solid| {
                if self.crowd.is_some() || matches!(solid.owner(), Owner::Mover(_)) {
                    visit(solid);
                }
            });
        }
        if let Some(movers) = self.movers {
            let is_skipped = |id| self.passing.contains(&id) || self.skipped.contains(&id);
            movers.solids(region, is_skipped, self.filter, visit);
        }
        if let Some((crowd, member)) = self.crowd {
            crowd.solids_for(member, region, visit);
        }
    }
}

impl<'a> Scene<'a> {
    /// For the body that the level is filtered for.
    #[inline]
    pub fn for_body(level: CachedLevel<'a>) -> Self {
        Self { filter: level.filter(), ..Self::of(level) }
    }

    /// [`Geometry::solids`], with no call through a pointer for each.
    #[inline(always)]
    pub fn each_solid(&self, region: &Aabb, mut visit: impl FnMut(&Solid)) {
        self.level.each_solid(region, &mut visit);
        self.moving_solids(region, &mut visit);
    }

    /// The metres down to the first surface within `depth`, and what `describe` makes of its solid and
    /// normal. A one-way floor counts only if it is no higher than the `sole` of the core that asks.
    #[inline]
    pub fn cast_down<T>(
        &self,
        origin: DVec3,
        depth: f64,
        sole: f64,
        describe: impl Fn(&Solid, DVec3) -> T,
    ) -> Option<(f64, T)> {
        let mut first: Option<(f64, T)> = None;
        let region = Aabb::new(origin - DVec3::Y * depth, origin).grown(SKIN);
        self.each_solid(&region, |solid| {
            if let Some((drop, normal)) = solid.cast_down(origin, depth)
                && first.as_ref().is_none_or(|first| drop < first.0)
                && !(solid.is_one_way() && origin.y - drop > sole)
            {
                first = Some((drop, describe(solid, normal)));
            }
        });
        first
    }
}

/// Each query asks the level first, which may have a faster way of its own.
impl<L: Geometry> Geometry for Scene<'_, L> {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        self.level.solids(region, visit);
        self.moving_solids(region, visit);
    }

    #[inline]
    fn sweep(&self, shape: &Aabb, motion: DVec3) -> Option<Hit> {
        let fixed = self.level.sweep(shape, motion);
        let is_quiet = || {
            let region = shape.swept(motion).grown(2.0 * SKIN);
            self.cache
                .and_then(|cache| cache.within(&region))
                .is_some_and(|solids| !solids.any(|_| true))
        };
        if self.movers.is_none() && self.crowd.is_none() || is_quiet() {
            return fixed;
        }
        let (cast, length) = (Cast::new(shape, motion), motion.length());
        let free = fixed.map_or(1.0, |hit| hit.fraction);
        let mut first: Option<(f64, Hit)> = None;
        self.moving_solids(&shape.swept(motion * free).grown(2.0 * SKIN), &mut |solid| {
            let Some(hit) = solid.sweep(&cast) else { return };
            // Where a platform is flush with a floor, the one under the box's middle supports it.
            let is_central =
                solid.bounds().nearest_point(shape.center()).xz() == shape.center().xz();
            let rank = hit.fraction * length + if is_central { -FLUSH } else { FLUSH };
            if first.is_none_or(|(best, _)| rank < best) {
                first = Some((rank, hit));
            }
        });
        match first.filter(|&(rank, _)| fixed.is_none() || rank < free * length) {
            Some((_, hit)) => Some(Hit { fraction: hit.fraction.min(free), ..hit }.settled()),
            None => fixed,
        }
    }

    fn cast_ray(&self, origin: DVec3, motion: DVec3) -> Option<Hit> {
        let mut first = self.level.cast_ray(origin, motion);
        let free = first.map_or(1.0, |hit| hit.fraction);
        let region = Aabb::new(origin, origin).swept(motion * free).grown(SKIN);
        self.moving_solids(&region, &mut |solid| {
            let hit = solid.cast_ray(origin, motion);
            first =
                hit.filter(|hit| first.is_none_or(|best| hit.fraction < best.fraction)).or(first);
        });
        first
    }

    #[inline]
    fn overlaps(&self, shape: &Aabb) -> bool {
        let mut found = self.level.overlaps(shape);
        if !found {
            self.moving_solids(&shape.grown(SKIN), &mut |solid| found |= solid.overlaps(shape));
        }
        found
    }

    fn zones(&self, region: &Aabb, visit: &mut dyn FnMut(&Zone)) {
        self.level.zones(region, visit);
        if let Some(movers) = self.movers {
            movers.search(region, |id, mover| {
                for zone in mover.zones() {
                    visit(&Zone { owner: Owner::Mover(id), ..zone });
                }
            });
        }
    }

    fn traction(&self, owner: Owner, surface: SurfaceId) -> Traction {
        let traction = self.level.traction(owner, surface);
        let Owner::Mover(id) = owner else { return traction };
        let mover = self.movers.and_then(|movers| movers.get(id));
        mover.map_or(traction, |mover| Traction { conveyor: mover.object().conveyor(), ..traction })
    }
}

//! The trait through which a body sees its world.

use std::sync::Arc;

use glam::DVec3;

use super::revision::Revision;
use crate::collision::shape::ray::Ray;
use crate::collision::shape::separation::{Cast, Stop};
use crate::collision::{Aabb, Hit, Motion, Owner, SKIN, Solid, SurfaceId, Zone};

/// Metres. A longer cast is looked up in pieces: the box around a diagonal holds far more than
/// the diagonal meets.
const PIECE: f64 = 4.0;
const MAX_PIECES: f64 = 4096.0;

/// Anything solid. To use a world of your own, say which solids lie in a region; the casts come
/// with the trait.
///
/// ```
/// use surefoot::collision::{Aabb, Geometry, Solid};
/// use surefoot::glam::DVec3;
///
/// /// An endless floor at y = 0.
/// struct Floor;
///
/// impl Geometry for Floor {
///     fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
///         let around = region.grown(1.0);
///         visit(&Solid::cuboid(Aabb::new(around.min.with_y(-1.0), around.max.with_y(0.0))));
///     }
/// }
///
/// let falling = Aabb::new([0.0, 1.0, 0.0], [1.0, 2.0, 1.0]);
/// let hit = Floor.sweep(&falling, DVec3::new(0.0, -2.0, 0.0)).unwrap();
/// assert_eq!(hit.normal, DVec3::Y);
/// ```
pub trait Geometry {
    /// Visits every solid that overlaps `region`, in an order that depends on nothing but the
    /// geometry and the region. Extra solids do no harm, and a solid may be cut off outside it.
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid));

    /// Moves a box until it is [`SKIN`] from something, however far that is.
    /// `None` if the whole motion is free.
    fn sweep(&self, shape: &Aabb, motion: DVec3) -> Option<Hit> {
        let mut sweep = Sweep::new(shape, motion);
        along(self, shape, motion, motion.length(), |solid| sweep.meet(solid));
        sweep.first()
    }

    /// The first surface on the line from `origin` to `origin + motion`, exactly. A ray that
    /// starts inside a box hits it at once.
    fn cast_ray(&self, origin: DVec3, motion: DVec3) -> Option<Hit> {
        let mut ray = Ray::new(origin, motion);
        along(self, &Aabb::new(origin, origin), motion, motion.length(), |solid| ray.meet(solid));
        ray.first()
    }

    /// Whether a box overlaps anything, or is within half of [`SKIN`] of it.
    fn overlaps(&self, shape: &Aabb) -> bool {
        let mut found = false;
        self.solids(&shape.grown(SKIN), &mut |solid| found = found || solid.overlaps(shape));
        found
    }

    /// Visits its ladders, water and other zones that may overlap `region`. By default it has none.
    fn zones(&self, _region: &Aabb, _visit: &mut dyn FnMut(&Zone)) {}

    /// What a floor of it does to whoever stands there. By default, nothing special.
    fn traction(&self, _owner: Owner, _surface: SurfaceId) -> Traction {
        Traction::default()
    }

    /// Whether any of its solids has a [`motion`](Self::motion) or is [pushable](Solid::pushable).
    /// By default none is, which spares each character a search.
    fn is_dynamic(&self) -> bool {
        false
    }

    /// How an [owner of the game's](Solid::with_owner) has moved since the last tick, if it can move.
    /// A [`World`](crate::World) has it carry and push characters, as a mover does.
    fn motion(&self, _owner: Owner) -> Option<Motion> {
        None
    }

    /// What is the same for as long as its solids, zones and traction are, and nothing in it moves.
    /// By default it has none, and is asked for its solids in every tick.
    fn revision(&self) -> Option<Revision> {
        None
    }

    /// Its part of [`World::state_hash`](crate::World::state_hash). The default of 0 suits a
    /// geometry that never changes.
    fn state_hash(&self) -> u64 {
        0
    }
}

/// Visits the solids near the path of `shape`, as far as the least fraction that `cast` returns.
#[inline]
fn along<G: Geometry + ?Sized>(
    geometry: &G,
    shape: &Aabb,
    motion: DVec3,
    length: f64,
    mut cast: impl FnMut(&Solid) -> Option<f64>,
) {
    let pieces = if length > PIECE {
        (length / PIECE.max(shape.size().max_element())).min(MAX_PIECES) as u32 + 1
    } else {
        1
    };
    let piece = if pieces == 1 { motion } else { motion / f64::from(pieces) };
    let (mut region, mut least) = (shape.swept(piece).grown(SKIN), 1.0f64);
    for done in 1..=pieces {
        geometry.solids(&region, &mut |solid| least = least.min(cast(solid).unwrap_or(1.0)));
        if least * f64::from(pieces) <= f64::from(done) {
            return;
        }
        region = region.translated(piece);
    }
}

/// Finds the first of the solids that a moving box meets.
pub(super) struct Sweep<'a> {
    cast: Cast<'a>,
    /// With the bounds of what was hit.
    first: Option<(Hit, Aabb)>,
}

impl<'a> Sweep<'a> {
    #[inline]
    pub fn new(shape: &'a Aabb, motion: DVec3) -> Self {
        Self { cast: Cast::new(shape, motion), first: None }
    }

    /// Returns the fraction of the first hit so far.
    #[inline(always)]
    pub fn meet(&mut self, solid: &Solid) -> Option<f64> {
        if !self.meet_if_plain(solid) {
            self.meet_by_edges(solid);
        }
        self.first.as_ref().map(|(best, _)| best.fraction)
    }

    /// Returns false, and does nothing, for a solid whose edges may matter.
    #[inline(always)]
    pub fn meet_if_plain(&mut self, solid: &Solid) -> bool {
        let Some(stop) = solid.sweep_plainly(&self.cast, self.limit_for(solid)) else {
            return false;
        };
        if let Some(stop) = stop {
            self.note(solid, stop);
        }
        true
    }

    pub fn meet_by_edges(&mut self, solid: &Solid) {
        let stop = solid.sweep_edges(&self.cast, self.limit_for(solid));
        if let Some(stop) = stop {
            self.note(solid, stop);
        }
    }

    /// What a solid's stop must come before, to count. A tie counts only if it would be told apart.
    #[inline(always)]
    fn limit_for(&self, solid: &Solid) -> f64 {
        match &self.first {
            Some((best, _)) if best.is_like(solid) => best.fraction,
            Some((best, _)) => best.fraction.next_up(),
            None => f64::INFINITY,
        }
    }

    #[inline(always)]
    fn note(&mut self, solid: &Solid, (fraction, normal): Stop) {
        if !solid.stops(self.cast.shape, normal) {
            return;
        }
        let hit = solid.hit(fraction, normal);
        // A box that stands on two surfaces reports the one under its middle.
        let is_more_central = |other: &Aabb| {
            let center = self.cast.centered.center + self.cast.motion * hit.fraction;
            let distance = |bounds: &Aabb| bounds.nearest_point(center).distance_squared(center);
            distance(&solid.bounds()) < distance(other)
        };
        if self.first.as_ref().is_none_or(|(best, bounds)| {
            hit.fraction < best.fraction
                || hit.fraction == best.fraction && !best.is_like(solid) && is_more_central(bounds)
        }) {
            self.first = Some((hit, solid.bounds()));
        }
    }

    #[inline]
    pub fn first(&self) -> Option<Hit> {
        self.first.as_ref().map(|(hit, _)| hit.settled())
    }
}

/// A few solids, searched one by one.
impl Geometry for [Solid] {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        self.iter().filter(|solid| solid.bounds().overlaps(region)).for_each(visit);
    }
}

impl Geometry for Vec<Solid> {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        self.as_slice().solids(region, visit);
    }
}

macro_rules! through_pointers {
    ($($pointer:ty),*) => {
        $(impl<G: Geometry + ?Sized> Geometry for $pointer {
            fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
                G::solids(self, region, visit);
            }

            fn sweep(&self, shape: &Aabb, motion: DVec3) -> Option<Hit> {
                G::sweep(self, shape, motion)
            }

            fn cast_ray(&self, origin: DVec3, motion: DVec3) -> Option<Hit> {
                G::cast_ray(self, origin, motion)
            }

            fn overlaps(&self, shape: &Aabb) -> bool {
                G::overlaps(self, shape)
            }

            fn zones(&self, region: &Aabb, visit: &mut dyn FnMut(&Zone)) {
                G::zones(self, region, visit);
            }

            fn traction(&self, owner: Owner, surface: SurfaceId) -> Traction {
                G::traction(self, owner, surface)
            }

            fn is_dynamic(&self) -> bool {
                G::is_dynamic(self)
            }

            fn motion(&self, owner: Owner) -> Option<Motion> {
                G::motion(self, owner)
            }

            fn revision(&self) -> Option<Revision> {
                G::revision(self)
            }

            fn state_hash(&self) -> u64 {
                G::state_hash(self)
            }
        })*
    };
}

through_pointers!(&G, Box<G>, Arc<G>);

/// What a floor does to whoever stands on it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Traction {
    /// What a body's acceleration is multiplied by: about 0.05 for ice. Default: 1.
    pub grip: f64,
    /// The velocity at which its surface carries them, in m/s. Default: none.
    pub conveyor: DVec3,
}

impl Default for Traction {
    fn default() -> Self {
        Self { grip: 1.0, conveyor: DVec3::ZERO }
    }
}

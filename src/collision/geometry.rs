//! The trait through which a body sees its world.

use glam::DVec3;

use super::{Aabb, SKIN, Solid, SurfaceId};

/// Where a swept box stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The share of the motion that is free, from 0 to 1.
    pub fraction: f64,
    /// A unit vector out of what was hit.
    pub normal: DVec3,
    /// Its surface.
    pub surface: SurfaceId,
}

/// Anything solid. To use a world of your own, say which solids lie in a region; the sweeps come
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
        let length = motion.length();
        let mut first: Option<(Hit, Solid)> = None;
        self.solids(&shape.swept(motion).grown(SKIN), &mut |solid| {
            let Some(hit) = solid.sweep(shape, motion, length) else { return };
            let is_first = first.as_ref().is_none_or(|(best, best_solid)| {
                hit.fraction < best.fraction
                    || hit.fraction == best.fraction
                        && hit.surface != best.surface
                        && is_more_central(
                            solid,
                            best_solid,
                            shape.center() + motion * hit.fraction,
                        )
            });
            if is_first {
                first = Some((hit, *solid));
            }
        });
        first.map(|(hit, _)| Hit { fraction: hit.fraction.max(0.0), ..hit })
    }

    /// Whether a box overlaps anything, or is within half of [`SKIN`] of it.
    fn overlaps(&self, shape: &Aabb) -> bool {
        let mut found = false;
        self.solids(&shape.grown(SKIN), &mut |solid| found = found || solid.overlaps(shape));
        found
    }
}

/// A box that stands on two surfaces reports the one under its middle.
fn is_more_central(solid: &Solid, other: &Solid, center: DVec3) -> bool {
    let distance = |bounds: Aabb| center.max(bounds.min).min(bounds.max).distance_squared(center);
    distance(solid.bounds()) < distance(other.bounds())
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

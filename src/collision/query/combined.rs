//! Geometries that are made of others.

use glam::DVec3;

use crate::collision::{
    Aabb, Geometry, Hit, Layers, Motion, Owner, Revision, SKIN, Solid, SolidFilter, SurfaceId,
    Traction, Zone,
};

/// A world's own level, and one that it has borrowed.
pub(crate) struct Both<'a, A: ?Sized, B: ?Sized>(pub &'a A, pub &'a B);

impl<A: Geometry + ?Sized, B: Geometry + ?Sized> Geometry for Both<'_, A, B> {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        self.0.solids(region, visit);
        self.1.solids(region, visit);
    }

    fn zones(&self, region: &Aabb, visit: &mut dyn FnMut(&Zone)) {
        self.0.zones(region, visit);
        self.1.zones(region, visit);
    }

    fn traction(&self, owner: Owner, surface: SurfaceId) -> Traction {
        let own = Some(self.0.traction(owner, surface)).filter(|&own| own != Traction::default());
        own.unwrap_or_else(|| self.1.traction(owner, surface))
    }

    fn is_dynamic(&self) -> bool {
        self.0.is_dynamic() || self.1.is_dynamic()
    }

    fn motion(&self, owner: Owner) -> Option<Motion> {
        self.0.motion(owner).or_else(|| self.1.motion(owner))
    }

    fn revision(&self) -> Option<Revision> {
        Some(self.0.revision()?.and(self.1.revision()?))
    }
}

/// The solids of a geometry, but for some.
pub(crate) struct Except<'a>(pub &'a dyn Geometry, pub &'a dyn Fn(&Solid) -> bool);

impl Geometry for Except<'_> {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        self.0.solids(region, &mut |solid| {
            if !self.1(solid) {
                visit(solid);
            }
        });
    }
}

/// A geometry whose casts go through what is masked, unless that stops some of these layers.
pub(crate) struct CastOn<G>(pub G, pub Layers);

impl<G: Geometry> CastOn<G> {
    /// The geometry is asked first, since it may have a faster way of its own and few solids are masked.
    fn cast(
        &self,
        shape: &Aabb,
        motion: DVec3,
        cast: impl Fn(&dyn Geometry) -> Option<Hit>,
    ) -> Option<Hit> {
        let first = cast(&self.0)?;
        let filter = SolidFilter { layers: self.1, is_dropping: false };
        let is_passed = |solid: &Solid| !filter.meets(solid.passage());
        let mut may_be_passed = false;
        let end = shape.translated(motion * first.fraction).grown(2.0 * SKIN);
        self.0.solids(&end, &mut |solid| may_be_passed |= is_passed(solid));
        if may_be_passed { cast(&Except(&self.0, &is_passed)) } else { Some(first) }
    }
}

impl<G: Geometry> Geometry for CastOn<G> {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        self.0.solids(region, visit);
    }

    fn sweep(&self, shape: &Aabb, motion: DVec3) -> Option<Hit> {
        self.cast(shape, motion, |geometry| geometry.sweep(shape, motion))
    }

    fn cast_ray(&self, origin: DVec3, motion: DVec3) -> Option<Hit> {
        self.cast(&Aabb::new(origin, origin), motion, |geometry| geometry.cast_ray(origin, motion))
    }

    fn overlaps(&self, shape: &Aabb) -> bool {
        self.0.overlaps(shape)
    }

    fn zones(&self, region: &Aabb, visit: &mut dyn FnMut(&Zone)) {
        self.0.zones(region, visit);
    }

    fn traction(&self, owner: Owner, surface: SurfaceId) -> Traction {
        self.0.traction(owner, surface)
    }
}

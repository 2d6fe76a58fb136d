//! Geometries that are made of others.

use crate::collision::{Aabb, Geometry, Motion, Owner, Solid, SurfaceId, Traction, Zone};

/// A world's own level, and one that it has borrowed.
pub(crate) struct Both<'a>(pub &'a dyn Geometry, pub &'a dyn Geometry);

impl Geometry for Both<'_> {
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

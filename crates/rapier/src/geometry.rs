//! A Rapier scene as a geometry.

use rapier3d::prelude::*;
use surefoot::collision::{Aabb, ExternalId, Geometry, Layers, Motion, Owner, Solid};

use crate::link::Link;
use crate::scene::Scene;
use crate::shapes;

/// The colliders that characters meet, for `World::touches_in`, `Body::fits` and casts. Get it from
/// [`Link::geometry`].
pub struct SceneGeometry<'a> {
    pub(crate) link: &'a Link,
    pub(crate) scene: &'a Scene<'a>,
}

/// The collider that a contact or a cast has met, if it is one.
pub fn collider_of(owner: Owner) -> Option<ColliderHandle> {
    let Owner::External(id) = owner else { return None };
    Some(ColliderHandle::from_raw_parts(id.bits() as u32, (id.bits() >> 32) as u32))
}

fn id_of(collider: ColliderHandle) -> ExternalId {
    let (index, generation) = collider.into_raw_parts();
    ExternalId::from_bits(u64::from(generation) << 32 | u64::from(index))
}

impl Geometry for SceneGeometry<'_> {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        let (Scene { broad_phase, narrow_phase, bodies, colliders, .. }, link) =
            (self.scene, self.link);
        let filter = QueryFilter::new().exclude_sensors();
        let query = broad_phase.as_query_pipeline(
            narrow_phase.query_dispatcher(),
            bodies,
            colliders,
            filter,
        );
        for (handle, collider) in query.intersect_aabb_conservative(shapes::narrowed(region)) {
            let groups = collider.collision_groups();
            if !collider.is_enabled()
                || link.proxies.has(handle)
                || !groups.memberships.intersects(link.filter)
            {
                continue;
            }
            let is_dynamic = collider.parent().is_some_and(|body| bodies[body].is_dynamic());
            let mask = Layers::from_bits(groups.filter.bits());
            shapes::solids(
                collider.shared_shape(),
                collider.position(),
                region,
                &link.facets,
                &mut |solid| {
                    let solid = solid.with_owner(id_of(handle)).with_mask(mask);
                    visit(&if is_dynamic { solid.pushable() } else { solid });
                },
            );
        }
    }

    fn is_dynamic(&self) -> bool {
        true
    }

    fn motion(&self, owner: Owner) -> Option<Motion> {
        let handle = self.scene.colliders.get(collider_of(owner)?)?.parent()?;
        let body = self.scene.bodies.get(handle).filter(|body| !body.is_fixed())?;
        let (now, before) = (body.position(), self.link.poses.get(&handle));
        let [from, to] = [before.unwrap_or(now), now].map(shapes::placement);
        let (linear, spin) = (body.velocity_at_point(now.translation), body.angvel());
        Motion::new(from, to, 0.0).and_then(|motion| motion.ending_at(linear, spin)).ok()
    }
}

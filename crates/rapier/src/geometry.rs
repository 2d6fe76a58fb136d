//! A Rapier scene as a geometry.

use rapier3d::prelude::*;
use surefoot::collision::{Aabb, ExternalId, Geometry, Layers, Motion, Owner, Solid};

use crate::link::Link;
use crate::proxies::SOLVER_GROUPS;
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

impl SceneGeometry<'_> {
    /// The layers of the characters that a collider stops: those whose proxies it would.
    fn stopped_by(&self, handle: ColliderHandle) -> Layers {
        let (collider, proxies) = (&self.scene.colliders[handle], &self.link.proxies);
        let groups = collider.collision_groups();
        if collider.is_sensor()
            || !collider.is_enabled()
            || collider.parent().is_some_and(|body| !self.scene.bodies[body].is_enabled())
            || proxies.has(handle)
            || !groups.memberships.intersects(self.link.filter)
            || !collider.solver_groups().test(SOLVER_GROUPS)
        {
            return Layers::NONE;
        }
        // One on a proxy, such as a hurtbox, must not stop its own character.
        let wearer = collider.parent().map_or(Layers::NONE, |body| proxies.layers_of(body));
        Layers::from_bits(groups.filter.bits() & !wearer.bits())
    }
}

impl Geometry for SceneGeometry<'_> {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        let (Scene { broad_phase, narrow_phase, bodies, colliders, .. }, link) =
            (self.scene, self.link);
        let dispatcher = narrow_phase.query_dispatcher();
        let query =
            broad_phase.as_query_pipeline(dispatcher, bodies, colliders, QueryFilter::new());
        for (handle, collider) in query.intersect_aabb_conservative(shapes::narrowed(region)) {
            let mask = self.stopped_by(handle);
            if mask == Layers::NONE {
                continue;
            }
            let is_dynamic = collider.parent().is_some_and(|body| bodies[body].is_dynamic());
            let (shape, skin) = (collider.shared_shape(), collider.contact_skin());
            shapes::solids(shape, collider.position(), skin, region, &link.facets, &mut |solid| {
                let solid = solid.with_owner(id_of(handle)).with_mask(mask);
                visit(&if is_dynamic { solid.pushable() } else { solid });
            });
        }
    }

    fn is_dynamic(&self) -> bool {
        true
    }

    fn motion(&self, owner: Owner) -> Option<Motion> {
        let handle = self.scene.colliders.get(collider_of(owner)?)?.parent()?;
        self.link.tracks.get(&handle)?.motion()
    }
}

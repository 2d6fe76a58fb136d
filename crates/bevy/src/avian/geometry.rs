//! An Avian scene as a geometry.

use avian3d::collider_tree::ColliderTrees;
use avian3d::parry::math::Pose;
use avian3d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use surefoot::collision::{Aabb, ExternalId, Geometry, Layers, Motion, Owner, Placement, Solid};

use super::{Link, ProxyOf, shapes};
use crate::convert::wide;
use crate::{AnimationCallback, Character};

/// A callback may write to all of its entity in the tick.
type NoCharacter = (Without<Character>, Without<AnimationCallback>);
type Solids = (Without<Sensor>, Without<ColliderDisabled>, Without<ProxyOf>, NoCharacter);

type Part = (
    &'static Collider,
    (&'static Position, &'static Rotation),
    Option<&'static CollisionLayers>,
    Option<(&'static ColliderOf, &'static ColliderTransform)>,
);

type Body = (
    &'static RigidBody,
    (&'static Position, &'static Rotation),
    (&'static LinearVelocity, &'static AngularVelocity, &'static ComputedCenterOfMass),
);

#[derive(SystemParam)]
pub(super) struct SceneGeometry<'w, 's> {
    link: Res<'w, Link>,
    trees: Res<'w, ColliderTrees>,
    colliders: Query<'w, 's, Part, Solids>,
    bodies: Query<'w, 's, Body, NoCharacter>,
    time: Res<'w, Time>,
}

/// The entity of the Avian collider that a contact has met, if it is one. Needs the feature `avian`.
pub fn collider_of(owner: Owner) -> Option<Entity> {
    let Owner::External(id) = owner else { return None };
    Entity::try_from_bits(id.bits())
}

pub(super) fn placement(position: &Position, rotation: &Rotation) -> Placement {
    shapes::placement(&Pose::from_parts(position.0, rotation.0))
}

impl SceneGeometry<'_, '_> {
    fn solids_of(&self, entity: Entity, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        let Ok((collider, (position, rotation), layers, mount)) = self.colliders.get(entity) else {
            return;
        };
        let layers = layers.copied().unwrap_or_default();
        if layers.memberships & self.link.filter == LayerMask::NONE {
            return;
        }
        let body = mount.and_then(|(of, offset)| Some((self.bodies.get(of.body).ok()?, offset)));
        let pose = match body.filter(|_| mount.is_some_and(|mount| mount.0.body != entity)) {
            // A child's own position is a step behind its body's.
            Some(((_, (position, rotation), _), offset)) => {
                Pose::from_parts(position.0, rotation.0)
                    * Pose::from_parts(offset.translation, offset.rotation.0)
            }
            None => Pose::from_parts(position.0, rotation.0),
        };
        let is_dynamic = body.is_some_and(|((kind, ..), _)| kind.is_dynamic());
        let (id, mask) =
            (ExternalId::from_bits(entity.to_bits()), Layers::from_bits(layers.filters.0));
        shapes::solids(collider.shape_scaled(), &pose, region, &self.link.facets, &mut |solid| {
            let solid = solid.with_owner(id).with_mask(mask);
            visit(&if is_dynamic { solid.pushable() } else { solid });
        });
    }
}

impl Geometry for SceneGeometry<'_, '_> {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        let bounds = shapes::narrowed(region);
        for tree in self.trees.iter_trees() {
            tree.aabb_traverse(ColliderAabb::from_min_max(bounds.mins, bounds.maxs).into(), |id| {
                tree.get_proxy(id)
                    .into_iter()
                    .for_each(|it| self.solids_of(it.collider, region, visit));
                true
            });
        }
    }

    fn is_dynamic(&self) -> bool {
        true
    }

    fn motion(&self, owner: Owner) -> Option<Motion> {
        let body = self.colliders.get(collider_of(owner)?).ok()?.3?.0.body;
        let (kind, (position, rotation), (linear, spin, center)) = self.bodies.get(body).ok()?;
        let now = placement(position, rotation);
        let before = self.link.placements.get(&body).copied().unwrap_or(now);
        let motion = Motion::new(before, now, self.time.delta_secs_f64());
        match kind {
            RigidBody::Static => None,
            // One that is moved by its transform has no velocity.
            RigidBody::Kinematic => motion.ok(),
            RigidBody::Dynamic => {
                let at_origin = linear.0 - spin.0.cross(rotation.0 * center.0);
                motion.ok()?.ending_at(wide(at_origin), wide(spin.0)).ok()
            }
        }
    }
}

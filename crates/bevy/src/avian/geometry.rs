//! An Avian scene as a geometry.

use avian3d::collider_tree::ColliderTrees;
use avian3d::parry::math::Pose;
use avian3d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use surefoot::collision::{Aabb, ExternalId, Geometry, Layers, Motion, Owner, Solid};

use super::{Link, ProxyOf, shapes};
use crate::{AnimationCallback, Character};

/// A callback may write to all of its entity in the tick.
type NoCharacter = (Without<Character>, Without<AnimationCallback>);
type Solids = (Without<Sensor>, Without<ColliderDisabled>, Without<ProxyOf>, NoCharacter);

type Part = (
    &'static Collider,
    (&'static ColliderOf, &'static ColliderTransform),
    &'static CollisionLayers,
    Option<&'static CollisionMargin>,
);

type Body =
    (&'static RigidBody, &'static Position, &'static Rotation, Option<&'static CollisionMargin>);

#[derive(SystemParam)]
pub(super) struct SceneGeometry<'w, 's> {
    link: Res<'w, Link>,
    trees: Res<'w, ColliderTrees>,
    colliders: Query<'w, 's, Part, Solids>,
    bodies: Query<'w, 's, Body, (Without<RigidBodyDisabled>, NoCharacter)>,
    wearers: Wearers<'w, 's>,
}

/// Finds the character that a collider is part of, as a hurtbox on a bone is.
#[derive(SystemParam)]
pub(super) struct Wearers<'w, 's> {
    link: Res<'w, Link>,
    parents: Query<'w, 's, &'static ChildOf, NoCharacter>,
}

impl Wearers<'_, '_> {
    /// The layers of that character, which the collider must not stop. None if there is none.
    pub fn layers(&self, mut entity: Entity) -> u32 {
        loop {
            if let Some(layers) = self.link.characters.get(&entity) {
                return layers.bits();
            }
            let Ok(child) = self.parents.get(entity) else { return 0 };
            entity = child.parent();
        }
    }
}

/// The entity of the Avian collider that a contact has met, if it is one. Needs the feature `avian`.
pub fn collider_of(owner: Owner) -> Option<Entity> {
    let Owner::External(id) = owner else { return None };
    Entity::try_from_bits(id.bits())
}

impl SceneGeometry<'_, '_> {
    fn solids_of(&self, entity: Entity, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        // As in Avian, a collider stops nothing unless it is on a body that is enabled.
        let Ok((collider, (of, offset), layers, margin)) = self.colliders.get(entity) else {
            return;
        };
        let Ok((kind, position, rotation, body_margin)) = self.bodies.get(of.body) else { return };
        if layers.memberships & self.link.filter == LayerMask::NONE {
            return;
        }
        let followed = self.link.bodies.get(&of.body);
        let mut pose = followed.map_or(Pose::from_parts(position.0, rotation.0), |it| it.pose);
        // A child's own position is a step behind its body's.
        if of.body != entity {
            pose *= Pose::from_parts(offset.translation, offset.rotation.0);
        }
        let id = ExternalId::from_bits(entity.to_bits());
        let mask = Layers::from_bits(layers.filters.0 & !self.wearers.layers(entity));
        let skin = margin.or(body_margin).map_or(0.0, |margin| margin.0);
        let (shape, facets) = (collider.shape_scaled(), &self.link.facets);
        shapes::solids(shape, &pose, skin, region, facets, &mut |solid| {
            let solid = solid.with_owner(id).with_mask(mask);
            visit(&if kind.is_dynamic() { solid.pushable() } else { solid });
        });
    }
}

impl Geometry for SceneGeometry<'_, '_> {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        let bounds = shapes::narrowed(&region.grown(f64::from(self.link.slack)));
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
        let (_, (of, _), ..) = self.colliders.get(collider_of(owner)?).ok()?;
        self.link.bodies.get(&of.body)?.track.motion()
    }
}

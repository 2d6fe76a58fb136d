//! The Surefoot world, and which entity is what in it.

use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use surefoot::CharacterId;
use surefoot::collision::{Aabb, Owner};
use surefoot::world::Targets;

use crate::convert::wide;

/// The Surefoot [`World`](surefoot::World), for all that components do not cover: casts, triggers,
/// block edits and a character's whole API. It derefs to that world.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Simulation {
    #[deref]
    world: surefoot::World,
    owners: EntityHashMap<Owner>,
    entities: HashMap<Owner, Entity>,
    /// Some level geometry has not loaded yet.
    pub(crate) is_loading: bool,
}

impl Simulation {
    /// An entity's character, once that has loaded.
    pub fn character(&self, entity: Entity) -> Option<&surefoot::Character> {
        self.world.character(self.character_id(entity)?)
    }

    /// The same, to give orders to.
    pub fn character_mut(&mut self, entity: Entity) -> Option<&mut surefoot::Character> {
        let id = self.character_id(entity)?;
        self.world.character_mut(id)
    }

    /// The id of an entity's character.
    pub fn character_id(&self, entity: Entity) -> Option<CharacterId> {
        match self.owner(entity)? {
            Owner::Character(id) => Some(id),
            _ => None,
        }
    }

    /// What an entity is in the world.
    pub fn owner(&self, entity: Entity) -> Option<Owner> {
        self.owners.get(&entity).copied()
    }

    /// The entity that a contact or a cast has met.
    pub fn entity(&self, owner: Owner) -> Option<Entity> {
        self.entities.get(&owner).copied()
    }

    /// The share of `motion`, from 0 to 1, that a cube which reaches `radius` from `from` can go
    /// before it meets the level or a mover. It keeps a camera out of walls.
    pub fn free_share(&self, from: Vec3, motion: Vec3, radius: f32) -> f32 {
        let cube = Aabb::around(wide(from), wide(Vec3::splat(radius)));
        let impact = self.world.cast_box(&cube, wide(motion), Targets::SCENERY);
        impact.ok().flatten().map_or(1.0, |impact| impact.fraction as f32)
    }

    pub(crate) fn link(&mut self, entity: Entity, owner: Owner) {
        self.owners.insert(entity, owner);
        // There is one set of blocks and one terrain, and the newest entity has it.
        if let Some(ousted) = self.entities.insert(owner, entity) {
            self.owners.remove(&ousted);
        }
    }

    /// Takes whatever an entity is out of the world.
    pub(crate) fn remove(&mut self, entity: Entity) {
        let Some(owner) = self.owners.remove(&entity) else { return };
        self.entities.remove(&owner);
        match owner {
            Owner::Character(id) => _ = self.world.despawn(id),
            Owner::Mover(id) => drop(self.world.remove_mover(id)),
            Owner::Object(id) => drop(self.world.level_mut().remove_object(id)),
            Owner::Terrain => *self.world.level_mut().terrain_mut() = default(),
            _ => *self.world.level_mut().blocks_mut() = default(),
        }
    }
}

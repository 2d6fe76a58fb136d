//! The Surefoot world, and which entity is what in it.

use std::collections::BTreeMap;
use std::mem::take;

use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use surefoot::collision::{Aabb, Blocks, Mover, Owner, Terrain};
use surefoot::world::Targets;
use surefoot::{CharacterId, Snapshot};

use crate::convert::wide;

/// The Surefoot [`World`](surefoot::World), for all that components do not cover: casts, triggers,
/// block edits and a character's whole API. It derefs to that world.
///
/// To go back to an earlier state, entities and all, use [`SavedSimulation`](crate::SavedSimulation).
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Simulation {
    #[deref]
    world: surefoot::World,
    owners: EntityHashMap<Owner>,
    entities: HashMap<Owner, Entity>,
    /// What disabled entities were in the world.
    put_away: BTreeMap<Entity, Thing>,
    /// Some level geometry has not loaded yet.
    pub(crate) is_loading: bool,
}

/// A [`Simulation`] as it was, with the entities that it had then.
#[derive(Clone)]
pub struct State {
    world: Snapshot,
    owners: EntityHashMap<Owner>,
    put_away: BTreeMap<Entity, Thing>,
}

/// What has a state of its own, and so cannot be made again from its components.
#[derive(Clone)]
enum Thing {
    Character(Box<surefoot::Character>),
    Mover(Box<Mover>),
    Blocks(Box<Blocks>),
    Terrain(Box<Terrain>),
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

    pub(crate) fn state(&self) -> State {
        let (owners, put_away) = (self.owners.clone(), self.put_away.clone());
        State { world: self.world.snapshot(), owners, put_away }
    }

    /// `heirs` has, for each entity of that state, the one that stands for it now.
    pub(crate) fn set_state(&mut self, state: &State, heirs: &EntityHashMap<Entity>) {
        self.world.restore(&state.world);
        let owners =
            state.owners.iter().filter_map(|(was, &owner)| Some((*heirs.get(was)?, owner)));
        self.owners = owners.collect();
        self.entities = self.owners.iter().map(|(&entity, &owner)| (owner, entity)).collect();
        let put_away = state.put_away.iter();
        self.put_away =
            put_away.filter_map(|(was, thing)| Some((*heirs.get(was)?, thing.clone()))).collect();
    }

    pub(crate) fn link(&mut self, entity: Entity, owner: Owner) {
        self.owners.insert(entity, owner);
        // There is one set of blocks and one terrain, and the newest entity has it.
        if let Some(ousted) = self.entities.insert(owner, entity) {
            self.owners.remove(&ousted);
        }
    }

    /// Takes whatever an entity is out of the world, for good.
    pub(crate) fn remove(&mut self, entity: Entity) {
        self.put_away.remove(&entity);
        self.take_out(entity);
    }

    /// Takes it out until it is [brought back](Self::bring_back).
    pub(crate) fn put_away(&mut self, entity: Entity) {
        if let Some(thing) = self.take_out(entity) {
            self.put_away.insert(entity, thing);
        }
    }

    pub(crate) fn all_put_away(&self) -> Vec<Entity> {
        self.put_away.keys().copied().collect()
    }

    pub(crate) fn bring_back(&mut self, entity: Entity) {
        let Some(thing) = self.put_away.remove(&entity) else { return };
        let owner = match thing {
            Thing::Character(character) => Owner::Character(self.world.spawn_from(&character)),
            Thing::Mover(mut mover) => {
                // They are given again, as they are by now.
                mover.set_zones([]);
                Owner::Mover(self.world.add_mover(*mover))
            }
            Thing::Blocks(blocks) => {
                *self.world.level_mut().blocks_mut() = *blocks;
                Owner::Level
            }
            Thing::Terrain(terrain) => {
                *self.world.level_mut().terrain_mut() = *terrain;
                Owner::Terrain
            }
        };
        self.link(entity, owner);
    }

    fn take_out(&mut self, entity: Entity) -> Option<Thing> {
        let owner = self.owners.remove(&entity)?;
        self.entities.remove(&owner);
        Some(match owner {
            Owner::Character(id) => {
                let character = self.world.character(id)?.clone();
                self.world.despawn(id);
                Thing::Character(character.into())
            }
            Owner::Mover(id) => Thing::Mover(self.world.remove_mover(id)?.into()),
            Owner::Object(id) => {
                self.world.level_mut().remove_object(id);
                return None;
            }
            Owner::Terrain => Thing::Terrain(take(self.world.level_mut().terrain_mut()).into()),
            _ => Thing::Blocks(take(self.world.level_mut().blocks_mut()).into()),
        })
    }
}

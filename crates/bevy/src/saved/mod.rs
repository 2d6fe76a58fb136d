//! Saves the simulation with its entities, and goes back to that.

mod kept;
mod member;

use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::entity_disabling::Disabled;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;

use self::member::{IsMember, Member};
use crate::Simulation;
use crate::level::zone::Zones;
use crate::serial::{Serial, in_order};
use crate::simulation::State;
use crate::tick::Intake;

/// The [`Simulation`] at one moment, with each character, piece of level and zone: its Surefoot
/// components, its `Transform`, its parent and whether it is `Disabled`.
///
/// It is for the app that it came from. The game's own components, and Avian's, are not in it.
#[derive(Clone)]
pub struct SavedSimulation {
    state: State,
    zones: Zones,
    members: Vec<Member>,
    saved_at: Tick,
}

/// Triggered on an entity that a [restore](SavedSimulation::restore) has spawned in place of one that
/// was despawned. Give it its scene and the game's own components again.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Respawned {
    /// The new entity.
    pub entity: Entity,
    /// The entity that was saved.
    pub was: Entity,
}

impl SavedSimulation {
    /// Saves it as it is. `None` if the app has no [`SurefootPlugin`](crate::SurefootPlugin).
    pub fn new(world: &mut World) -> Option<Self> {
        let intake = world.get_resource_ref::<Intake>()?.last_changed();
        // Whatever is spawned from now on is newer than this.
        let saved_at = world.increment_change_tick();
        let mut members = world.query_filtered::<(&Serial, Entity), Allow<Disabled>>();
        let members = in_order(members.iter(world));
        Some(Self {
            members: members.filter_map(|entity| Member::new(world, entity, intake)).collect(),
            state: world.get_resource::<Simulation>()?.state(),
            zones: world.get_resource::<Zones>()?.clone(),
            saved_at,
        })
    }

    /// Goes back to it, as often as you like. The same input then gives the same ticks again.
    ///
    /// A character, piece of level or zone that has been spawned since is despawned; an older entity
    /// that has become one only loses Surefoot's components. One that has been despawned is
    /// [`Respawned`].
    pub fn restore(&self, world: &mut World) {
        self.restore_beside(world, |_| false);
    }

    /// `is_managed` tells the entities whose lives and parents something else has restored.
    pub(crate) fn restore_beside(&self, world: &mut World, is_managed: fn(EntityRef) -> bool) {
        self.dismiss_newcomers(world, is_managed);
        let (heirs, respawned) = self.find_heirs(world);
        for member in &self.members {
            let Ok(mut heir) = world.get_entity_mut(heirs[&member.entity]) else { continue };
            member.restore_components(&mut heir);
            if !heir.is_despawned() && !is_managed(heir.as_readonly()) {
                member.restore_parent(&mut heir, &heirs);
            }
        }
        // Last, since the observers of the components above write to the simulation.
        if let Some(mut simulation) = world.get_resource_mut::<Simulation>() {
            simulation.set_state(&self.state, &heirs);
        }
        world.insert_resource(self.zones.clone());
        for member in self.members.iter().filter(|member| respawned.contains(&member.entity)) {
            world.trigger(Respawned { entity: heirs[&member.entity], was: member.entity });
        }
        world.flush();
    }

    fn dismiss_newcomers(&self, world: &mut World, is_managed: fn(EntityRef) -> bool) {
        let saved: HashSet<Serial> = self.members.iter().map(|member| member.serial).collect();
        let mut members =
            world.query_filtered::<(Entity, Option<&Serial>), (IsMember, Allow<Disabled>)>();
        let newcomers: Vec<Entity> = members
            .iter(world)
            .filter(|(_, serial)| !serial.is_some_and(|serial| saved.contains(serial)))
            .map(|(entity, _)| entity)
            .collect();
        for entity in newcomers {
            let now = world.change_tick();
            // It may have gone with its parent.
            let Ok(mut entity) = world.get_entity_mut(entity) else { continue };
            let is_new = entity.spawn_tick().is_newer_than(self.saved_at, now);
            if is_new && !is_managed(entity.as_readonly()) {
                entity.despawn();
            } else {
                member::strip(&mut entity, self.saved_at);
            }
        }
    }

    /// The entity that stands for each saved one, and the saved ones that needed a new entity.
    fn find_heirs(&self, world: &mut World) -> (EntityHashMap<Entity>, EntityHashSet) {
        let mut serials = world.query_filtered::<(&Serial, Entity), Allow<Disabled>>();
        let living: HashMap<Serial, Entity> =
            serials.iter(world).map(|(&serial, entity)| (serial, entity)).collect();
        let (mut heirs, mut respawned) = (EntityHashMap::new(), EntityHashSet::new());
        for member in &self.members {
            let heir = living.get(&member.serial).copied().unwrap_or_else(|| {
                respawned.insert(member.entity);
                world.spawn(member.serial).id()
            });
            heirs.insert(member.entity, heir);
        }
        (heirs, respawned)
    }
}

//! Calls the game back from inside the tick.

use std::sync::Arc;

use bevy::ecs::resource::IsResource;
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use surefoot::animation::AnimationEvent;
use surefoot::{Character, CharacterId};

use crate::Simulation;

type Callback = dyn Fn(&mut Character, AnimationEvent, EntityMut) -> Result + Send + Sync;

/// Hears the animation of the [`Character`](crate::Character) beside it inside the tick, at the moment
/// of each event. A clip that it plays gets the rest of that tick's time.
#[derive(Component, Clone)]
pub struct AnimationCallback(Arc<Callback>);

impl AnimationCallback {
    /// `callback` has the character, the event, and the entity's components to read and write. An
    /// error that it returns is logged.
    pub fn new(
        callback: impl Fn(&mut Character, AnimationEvent, EntityMut) -> Result + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(callback))
    }
}

impl std::fmt::Debug for AnimationCallback {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("AnimationCallback").finish_non_exhaustive()
    }
}

/// The entities that have a callback.
#[derive(SystemParam)]
pub struct Callbacks<'w, 's> {
    entities: Query<'w, 's, EntityMut<'static>, (With<AnimationCallback>, Without<IsResource>)>,
}

impl<'w, 's> Callbacks<'w, 's> {
    /// What to give to the world's tick.
    pub fn for_tick<'a>(
        &'a mut self,
        simulation: &Simulation,
    ) -> impl FnMut(CharacterId, &mut Character, AnimationEvent) + use<'a, 'w, 's> {
        let entities = self.entities.iter().map(|entity| entity.id());
        let listeners: HashMap<CharacterId, Entity> = entities
            .filter_map(|entity| Some((simulation.character_id(entity)?, entity)))
            .collect();
        move |id, character, event| {
            let Some(&entity) = listeners.get(&id) else { return };
            let Ok(components) = self.entities.get_mut(entity) else { return };
            let Some(callback) = components.get::<AnimationCallback>().cloned() else { return };
            if let Err(error) = callback.0(character, event, components) {
                error!("{entity}: its animation callback failed: {error}");
            }
        }
    }
}

//! Ticks the world, and triggers its events.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use surefoot::Event;
use surefoot::collision::{Geometry, Owner};

use crate::callback::Callbacks;
use crate::{CharacterEvent, Simulation};

/// Another plugin ticks the world, in its physics scene.
#[derive(Resource)]
pub struct TickedElsewhere;

#[derive(SystemParam)]
pub struct Ticker<'w, 's> {
    commands: Commands<'w, 's>,
    simulation: ResMut<'w, Simulation>,
    callbacks: Callbacks<'w, 's>,
    time: Res<'w, Time>,
}

pub fn tick(mut ticker: Ticker) -> Result {
    ticker.tick(None)
}

impl Ticker<'_, '_> {
    pub fn tick(&mut self, scene: Option<&dyn Geometry>) -> Result {
        let Self { commands, simulation, callbacks, time } = self;
        let (mut callback, dt) = (callbacks.for_tick(simulation), time.delta_secs_f64());
        match scene {
            None => simulation.tick_with(dt, &mut callback)?,
            Some(scene) => drop(simulation.tick_in_with_events(scene, dt, |context, event| {
                if let Event::Animation(event) = event {
                    callback(context.id(), context.character(), event);
                }
            })?),
        }
        for (id, event) in simulation.events() {
            if let Some(entity) = simulation.entity(Owner::Character(id)) {
                let clip =
                    event.clip().map(|clip| simulation[id].def().rig()[clip].name().to_owned());
                commands.trigger(CharacterEvent { entity, event, clip });
            }
        }
        Ok(())
    }
}

//! Ticks the world, and triggers its events.

use bevy::prelude::*;
use surefoot::collision::Owner;

use crate::callback::Callbacks;
use crate::{CharacterEvent, Simulation};

pub fn tick(
    mut commands: Commands,
    mut simulation: ResMut<Simulation>,
    mut callbacks: Callbacks,
    time: Res<Time>,
) -> Result {
    let mut callback = callbacks.for_tick(&simulation);
    simulation.tick_with(time.delta_secs_f64(), &mut callback)?;
    for (id, event) in simulation.events() {
        if let Some(entity) = simulation.entity(Owner::Character(id)) {
            let clip = event.clip().map(|clip| simulation[id].def().rig()[clip].name().to_owned());
            commands.trigger(CharacterEvent { entity, event, clip });
        }
    }
    Ok(())
}

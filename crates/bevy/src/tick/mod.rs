//! Ticks the world, and triggers its events.

pub(crate) mod pace;
pub(crate) mod timeline;

use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::{ScheduleSystem, SystemParam};
use bevy::prelude::*;
use surefoot::collision::{Geometry, Owner};

use crate::character::callback::Callbacks;
use crate::character::follower::Followers;
use crate::level::{self, mover, zone};
use crate::{CharacterEvent, Simulation, character, disabled};

/// Another plugin ticks the world, in its physics scene.
#[derive(Resource)]
pub struct TickedElsewhere;

/// Is marked as changed after each [`take_in`]. A later change to a component waits for the next.
#[derive(Resource, Default)]
pub struct Intake;

#[derive(SystemParam)]
pub struct Ticker<'w, 's> {
    commands: Commands<'w, 's>,
    simulation: ResMut<'w, Simulation>,
    /// A callback may write to its entity's follower, so these take turns.
    components: ParamSet<'w, 's, (Followers<'static, 'static>, Callbacks<'static, 'static>)>,
}

/// The systems that bring what has changed into the world, before a tick.
pub fn take_in() -> ScheduleConfigs<ScheduleSystem> {
    let disabled = (disabled::put_away, disabled::bring_back).chain();
    let scenery = (level::sync, zone::sync, mover::drive).chain();
    (disabled, scenery, character::spawn, character::steer, mark_intake).chain()
}

fn mark_intake(mut intake: ResMut<Intake>) {
    intake.set_changed();
}

pub fn tick(mut ticker: Ticker, time: Res<Time>) -> Result {
    ticker.tick(None, time.delta_secs_f64())
}

impl Ticker<'_, '_> {
    pub fn tick(&mut self, scene: Option<&dyn Geometry>, dt: f64) -> Result {
        let Self { commands, simulation, components } = self;
        components.p0().steer(simulation, scene, dt);
        let mut callbacks = components.p1();
        let mut callback = callbacks.for_tick(simulation);
        let tick = simulation.prepare_tick(dt).callback(&mut callback);
        match scene {
            None => tick.run()?,
            Some(scene) => tick.geometry(scene).run()?,
        };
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

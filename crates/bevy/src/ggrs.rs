//! Rollback under `bevy_ggrs`.

use bevy::prelude::*;
use bevy_ggrs::{
    GgrsResourceSnapshots, GgrsSchedule, LoadWorld, LoadWorldSystems, Rollback, RollbackApp,
    RollbackDespawned, RollbackFrameCount, SaveWorld, SaveWorldSystems,
};

use crate::serial::Serial;
use crate::{SavedSimulation, Simulation, SurefootPlugin};

/// Ticks in `GgrsSchedule`, rolls the [`Simulation`] and Surefoot's components back, and adds
/// `state_hash` to the checksum. Add it in place of [`SurefootPlugin`], beside `GgrsPlugin`. Needs the
/// feature `ggrs`.
#[derive(Clone, Debug, Default)]
pub struct SurefootGgrsPlugin;

type Saves = GgrsResourceSnapshots<Simulation, SavedSimulation>;

impl Plugin for SurefootGgrsPlugin {
    fn build(&self, app: &mut App) {
        let save = (Saves::sync_depth, Saves::discard_old_snapshots, save).chain();
        app.add_plugins(SurefootPlugin::in_schedule(GgrsSchedule))
            .init_resource::<Saves>()
            // By this, a restore knows an entity that `bevy_ggrs` has spawned again.
            .rollback_component_with_copy::<Serial>()
            .checksum_resource::<Simulation>(|simulation| simulation.state_hash())
            .add_observer(forget)
            .add_systems(SaveWorld, save.in_set(SaveWorldSystems::Snapshot))
            .add_systems(LoadWorld, load.after(LoadWorldSystems::Mapping));
    }
}

fn save(world: &mut World) {
    let frame = world.resource::<RollbackFrameCount>().0;
    let saved = SavedSimulation::new(world);
    world.resource_mut::<Saves>().push(frame, saved);
}

fn load(world: &mut World) {
    let frame = world.resource::<RollbackFrameCount>().0;
    world.resource_scope(|world, mut saves: Mut<Saves>| {
        if let Some(saved) = saves.rollback(frame).get() {
            saved.restore_beside(world, |entity| entity.contains::<Rollback>());
        }
    });
}

/// `despawn_rollback` only hides an entity, until its frame is confirmed.
fn forget(hidden: On<Add, RollbackDespawned>, mut simulation: ResMut<Simulation>) {
    simulation.remove(hidden.entity);
}

//! Puts the systems in their schedules.

use std::any::type_name;
use std::path::{Path, PathBuf};

use bevy::asset::io::embedded::EmbeddedAssetRegistry;
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;

use crate::character::{self, follower, joints};
use crate::level::{self, meshes, mover, zone};
use crate::tick::pace::{OutsideFixedLoop, is_fixed};
use crate::{Navigators, Simulation, assets, tick};

/// Runs Surefoot in `FixedUpdate`. Add it after `AssetPlugin`, which `DefaultPlugins` has.
#[derive(Clone, Debug, Default)]
pub struct SurefootPlugin;

/// The plugin's systems, to order yours by.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SurefootSystems {
    /// In `FixedUpdate`, or [the schedule that you choose](SurefootPlugin::in_schedule): takes in
    /// what has changed, ticks, and triggers [`CharacterEvent`](crate::CharacterEvent)s.
    /// With `SurefootAvianPlugin` it is in `FixedPostUpdate`, after Avian's step.
    Tick,
    /// After the fixed loop and before `Update`: writes transforms, between the last two ticks.
    /// If the tick is outside the fixed loop, this only poses joints, and is in `PostUpdate`.
    Draw,
}

impl SurefootPlugin {
    /// The plugin, with a tick each time that `schedule` runs, as long as `Time`'s delta is there.
    ///
    /// Outside Bevy's fixed schedules nothing is interpolated: each tick ends by writing transforms.
    /// `SurefootAvianPlugin` outranks this, as its tick must follow Avian's step.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> impl Plugin {
        InSchedule(schedule.intern())
    }
}

impl Plugin for SurefootPlugin {
    fn build(&self, app: &mut App) {
        Self::in_schedule(FixedUpdate).build(app);
    }
}

struct InSchedule(InternedScheduleLabel);

impl Plugin for InSchedule {
    fn build(&self, app: &mut App) {
        let embedded = app.world().resource::<EmbeddedAssetRegistry>();
        embedded.insert_asset(
            PathBuf::new(),
            Path::new("surefoot/mannequin.glb"),
            surefoot::MANNEQUIN_GLB,
        );
        app.add_plugins(assets::plugin)
            .init_resource::<Simulation>()
            .init_resource::<Navigators>()
            .init_resource::<tick::Intake>()
            .init_resource::<zone::Zones>()
            .init_resource::<meshes::KeptMeshes>()
            .add_observer(character::forget)
            .add_observer(character::forget_moves)
            .add_observer(follower::stop)
            .add_observer(level::forget)
            .add_observer(joints::unbind)
            .add_systems(Last, meshes::keep.run_if(resource_exists::<Assets<Mesh>>));
        add_tick(app, self.0);
        add_interpolation(app);
        if !is_in_fixed_loop(self.0) {
            let pose = (joints::bind, joints::pose).chain().run_if(not(is_fixed));
            let pose = pose.after(SurefootSystems::Tick).before(TransformSystems::Propagate);
            app.insert_resource(OutsideFixedLoop)
                .add_systems(PostUpdate, pose.in_set(SurefootSystems::Draw));
        }
    }

    /// So that Bevy takes it for the same plugin.
    fn name(&self) -> &str {
        type_name::<SurefootPlugin>()
    }
}

fn is_in_fixed_loop(schedule: InternedScheduleLabel) -> bool {
    let fixed = [
        FixedFirst.intern(),
        FixedPreUpdate.intern(),
        FixedUpdate.intern(),
        FixedPostUpdate.intern(),
        FixedLast.intern(),
    ];
    fixed.contains(&schedule)
}

fn add_tick(app: &mut App, schedule: InternedScheduleLabel) {
    // After every tick, so that a replay's systems read the transforms that they read at first.
    let place = (character::place, mover::place).chain().run_if(not(is_fixed));
    let tick = (tick::take_in(), tick::tick, place).chain();
    let tick = tick.run_if(not(resource_exists::<tick::TickedElsewhere>));
    app.add_systems(schedule, tick.in_set(SurefootSystems::Tick));
}

/// What bridges the frames and the fixed loop's ticks.
fn add_interpolation(app: &mut App) {
    let check = mover::check_after_tick.after(SurefootSystems::Tick);
    let record = mover::record_frame.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop);
    let draw = (character::place, mover::place, joints::bind, joints::pose)
        .chain()
        .in_set(SurefootSystems::Draw)
        .in_set(RunFixedMainLoopSystems::AfterFixedMainLoop);
    app.add_systems(FixedLast, check.run_if(is_fixed))
        .add_systems(Last, mover::measure_rides.run_if(is_fixed))
        .add_systems(RunFixedMainLoop, (record.run_if(is_fixed), draw.run_if(is_fixed)));
}

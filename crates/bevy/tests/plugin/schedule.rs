//! A tick in a schedule of the game's choosing.

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::{CharacterDef, Pose};

use super::{TICK, floor, frames, own, simulation, spawn_mannequin, start, steer};

fn app_with(plugin: impl Plugin) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), TransformPlugin, plugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(TICK));
    start(app)
}

fn drawn(app: &App, entity: Entity) -> Vec3 {
    app.world().get::<Transform>(entity).unwrap().translation
}

#[test]
fn it_ticks_only_when_the_games_schedule_runs_and_draws_the_last_tick() {
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Turn;

    let mut app = app_with(SurefootPlugin::in_schedule(Turn));
    assert!(app.is_plugin_added::<SurefootPlugin>());
    let lift = app.world_mut().spawn((floor(), Mover::moving(Vec3::Y, Vec3::ZERO))).id();
    let hero = spawn_mannequin(&mut app, Vec3::ZERO);
    frames(&mut app, 5);
    assert!(simulation(&app).character(hero).is_none());

    (0..32).for_each(|_| app.world_mut().run_schedule(Turn));
    for _ in 0..2 {
        assert_eq!(drawn(&app, lift), Vec3::ZERO);
        assert!((drawn(&app, hero).y - 0.5).abs() < 0.01);
        let last = own(&app, hero).interpolated_transform(1.0).translation;
        assert_eq!(drawn(&app, hero).y, last.y as f32);
        frames(&mut app, 5);
    }
}

#[test]
fn a_platform_that_the_game_moves_is_timed_by_the_tick() {
    let mut app = app_with(SurefootPlugin::in_schedule(Update));
    // In one of the fixed loop's ticks, 0.6 m would be a teleport, which carries nobody.
    app.insert_resource(TimeUpdateStrategy::ManualDuration(TICK * 4));
    let platform = app.world_mut().spawn((floor(), Mover::default())).id();
    let hero = spawn_mannequin(&mut app, Vec3::ZERO);
    frames(&mut app, 10);
    for _ in 0..5 {
        app.world_mut().get_mut::<Transform>(platform).unwrap().translation.x += 0.6;
        app.update();
    }
    assert!((drawn(&app, hero).x - 3.0).abs() < 1e-3, "{}", drawn(&app, hero));
}

#[test]
fn another_of_the_fixed_schedules_is_still_interpolated() {
    let mut app = app_with(SurefootPlugin::in_schedule(FixedPostUpdate));
    app.world_mut().spawn(floor());
    let hero = spawn_mannequin(&mut app, Vec3::ZERO);
    steer(&mut app, hero, 30, |input| input.velocity = Vec3::Z);
    let before = own(&app, hero).position().z as f32;
    app.insert_resource(TimeUpdateStrategy::ManualDuration(TICK * 3 / 2));
    app.update();
    let after = own(&app, hero).position().z as f32;
    assert!(after > before && (drawn(&app, hero).z - before.midpoint(after)).abs() < 1e-5);
}

#[test]
fn joints_have_the_pose_of_this_frames_tick() {
    let mut app = app_with(SurefootPlugin::in_schedule(Update));
    app.world_mut().spawn(floor());
    let hero = spawn_mannequin(&mut app, Vec3::ZERO);
    let def = CharacterDef::mannequin();
    let joints = def.rig().skeleton().joints().iter().filter(|joint| joint.parent().is_some());
    let mut spawn = |name: &str| {
        app.world_mut().spawn((Name::new(name.to_owned()), Transform::IDENTITY, ChildOf(hero))).id()
    };
    let joints: Vec<_> = joints.map(|joint| (joint.id(), spawn(joint.name()))).collect();
    steer(&mut app, hero, 20, |input| input.velocity = Vec3::Z * 3.0);

    let mut pose = Pose::default();
    own(&app, hero).interpolated_pose(1.0, &mut pose);
    for (joint, entity) in joints {
        let drawn = app.world().get::<Transform>(entity).unwrap().rotation;
        assert_eq!(drawn.to_array(), pose.local().get(joint).unwrap().rotation.to_array());
    }
}

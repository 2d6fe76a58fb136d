//! `bevy_ggrs`'s sync test, which rolls back in every frame.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LocalInputs, RollbackDespawnCommandExtension, RollbackFrameCount};
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::{CharacterDef, EventKind};
use bevy_surefoot::{CharacterAsset, SurefootGgrsPlugin};

use super::{TICK, floor, frames, simulation, start};

type Config = GgrsConfig<u8>;

const FRAMES: u32 = 150;
const RUN: u8 = 1;
const JUMP: u8 = 2;

#[derive(Resource)]
struct Model(Handle<CharacterAsset>);

#[derive(Component, Clone, Copy)]
struct Player;

/// The frame in which it is despawned.
#[derive(Component, Clone, Copy)]
struct Expiry(i32);

#[derive(Component)]
struct Slides;

/// What is not rolled back.
#[derive(Resource, Default)]
struct Record {
    ticks: u32,
    mismatches: u32,
    jumps: u32,
}

fn read_inputs(mut commands: Commands, frame: Res<RollbackFrameCount>) {
    let run = if frame.0 % 50 < 20 { RUN } else { 0 };
    let jump = if frame.0 % 70 == 10 { JUMP } else { 0 };
    commands.insert_resource(LocalInputs::<Config>(HashMap::from_iter([(0, run | jump)])));
}

fn steer(inputs: Res<PlayerInputs<Config>>, mut input: Single<&mut CharacterInput, With<Player>>) {
    let velocity = if inputs[0].0 & RUN != 0 { Vec3::Z } else { Vec3::ZERO };
    if input.velocity != velocity {
        input.velocity = velocity;
    }
    if inputs[0].0 & JUMP != 0 {
        input.jump();
    }
}

fn slide(mut pieces: Query<&mut Transform, With<Slides>>, time: Res<Time>) {
    for mut transform in &mut pieces {
        transform.translation.x += time.delta_secs();
    }
}

/// Guests come in pairs, beside where the player's transform is, with a raft that has a ladder.
fn spawn_guests(
    mut commands: Commands,
    (frame, model): (Res<RollbackFrameCount>, Res<Model>),
    player: Single<&Transform, With<Player>>,
) {
    if frame.0 % 17 != 5 {
        return;
    }
    let beside = |x| Transform::from_translation(player.translation + Vec3::new(x, 0.2, 0.0));
    let guest = |x| (Character(model.0.clone()), beside(x), Rollback);
    let mut input = CharacterInput::default();
    input.velocity = Vec3::X;
    commands.spawn((guest(1.5), Follower::to(Vec3::new(5.0, 0.0, 5.0)), Expiry(frame.0 + 20)));
    commands.spawn((guest(-1.5), input, Expiry(frame.0 + 2)));
    commands.spawn((
        (LevelGeometry::Cuboid(Cuboid::default()), Mover::moving(Vec3::Z, Vec3::Y), beside(-5.0)),
        (Rollback, Expiry(frame.0 + 10)),
        children![(LevelZone::ladder(Cuboid::default()), Rollback)],
    ));
}

fn despawn_guests(
    mut commands: Commands,
    frame: Res<RollbackFrameCount>,
    guests: Query<(Entity, &Expiry)>,
) {
    for (entity, _) in guests.iter().filter(|guest| guest.1.0 == frame.0) {
        if frame.0 % 2 == 0 {
            commands.entity(entity).despawn();
        } else {
            commands.entity(entity).despawn_rollback();
        }
    }
}

/// After the tick, so it is still to be taken in when the frame is saved.
fn nudge(
    frame: Res<RollbackFrameCount>,
    mut player: Single<(&mut Transform, &mut CharacterInput), With<Player>>,
    mut record: ResMut<Record>,
) {
    record.ticks += 1;
    match frame.0 {
        60 => player.0.translation.z -= 1.0,
        65 => player.1.play("Punch"),
        _ => {}
    }
}

fn game(check_distance: usize) -> App {
    let mut app = App::new();
    let before = (steer, slide, despawn_guests).chain().before(SurefootSystems::Tick);
    let after = (spawn_guests, nudge).chain().after(SurefootSystems::Tick);
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), TransformPlugin))
        .add_plugins((GgrsPlugin::<Config>::default(), SurefootGgrsPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
        .insert_resource(RollbackFrameRate(64))
        .init_resource::<Record>()
        .rollback_component_with_copy::<Player>()
        .rollback_component_with_copy::<Expiry>()
        .add_systems(ReadInputs, read_inputs)
        .add_systems(GgrsSchedule, (before, after))
        .add_observer(|_: On<SyncTestMismatch>, mut record: ResMut<Record>| record.mismatches += 1)
        .add_observer(|happened: On<CharacterEvent>, mut record: ResMut<Record>| {
            record.jumps += u32::from(happened.event.kind() == EventKind::Jumped);
        });
    let mut app = start(app);

    let world = app.world_mut();
    let model = world.add_asset::<CharacterAsset>(CharacterAsset::from(CharacterDef::mannequin()));
    world.spawn(floor());
    world.spawn((LevelGeometry::Cuboid(Cuboid::new(2.0, 0.2, 6.0)), Mover::default(), Slides));
    world.spawn((
        LevelGeometry::Cuboid(Cuboid::default()),
        Transform::from_xyz(0.0, 0.0, -8.0),
        Slides,
    ));
    world.spawn((Character(model.clone()), Transform::from_xyz(0.0, 0.2, 0.0), Player, Rollback));
    world.insert_resource(Model(model));
    let session = SessionBuilder::<Config>::new().with_num_players(1).unwrap();
    let session = session.with_check_distance(check_distance).start_synctest_session().unwrap();
    world.insert_resource(Session::SyncTest(session));
    app
}

#[test]
fn play_with_spawns_and_despawns_is_the_same_with_rollbacks_as_without() {
    let (mut plain, mut rolled) = (game(0), game(6));
    let mut crowds = Vec::new();
    for frame in 0..FRAMES {
        plain.update();
        rolled.update();
        assert_eq!(rolled.world().resource::<Record>().mismatches, 0, "frame {frame}");
        assert_eq!(simulation(&rolled).state_hash(), simulation(&plain).state_hash(), "{frame}");
        crowds.push(simulation(&rolled).characters().len());
    }
    let (plain, rolled) = (plain.world().resource::<Record>(), rolled.world().resource::<Record>());
    assert_eq!((plain.ticks, plain.jumps), (FRAMES, 2));
    assert!(rolled.ticks > 6 * FRAMES);
    assert!(crowds.windows(2).filter(|pair| pair[1] > pair[0]).count() >= 8, "{crowds:?}");
    assert!(crowds.windows(2).filter(|pair| pair[1] < pair[0]).count() >= 8, "{crowds:?}");
}

#[test]
fn the_checksum_catches_input_that_a_replay_does_not_repeat() {
    fn cheat(record: Res<Record>, mut input: Single<&mut CharacterInput, With<Player>>) {
        input.add_impulse(Vec3::X * 0.01 * record.ticks as f32);
    }
    let mut app = game(3);
    app.add_systems(GgrsSchedule, cheat.after(nudge));
    frames(&mut app, 12);
    assert!(app.world().resource::<Record>().mismatches > 0);
}

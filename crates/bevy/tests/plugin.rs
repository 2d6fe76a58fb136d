//! The plugin in an app that draws nothing.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_surefoot::CharacterAsset;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::collision::{self, Blocks, Object, Owner};
use bevy_surefoot::surefoot::{self, CharacterDef, EventKind, MANNEQUIN_GLB, Pose};

/// Bevy's default tick.
const TICK: Duration = Duration::from_micros(15_625);

#[derive(Resource, Default)]
struct Heard(Vec<surefoot::Event>);

fn app_in(folder: &str) -> App {
    let mut app = App::new();
    let assets = AssetPlugin { file_path: folder.into(), ..default() };
    app.add_plugins((MinimalPlugins, assets, TransformPlugin, SurefootPlugin))
        .add_plugins((
            bevy::mesh::MeshPlugin,
            bevy::world_serialization::WorldSerializationPlugin,
            bevy::gltf::GltfPlugin::default(),
        ))
        .init_asset::<Image>()
        .init_resource::<Heard>()
        .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
        .add_observer(|happened: On<CharacterEvent>, mut heard: ResMut<Heard>| {
            heard.0.push(happened.event)
        });
    app.finish();
    // The first frame has no length.
    app.update();
    app
}

fn simulation(app: &App) -> &Simulation {
    app.world().resource()
}

fn frames(app: &mut App, count: u32) {
    (0..count).for_each(|_| app.update());
}

/// Assets load on other threads.
fn wait(app: &mut App, is_ready: impl Fn(&mut App) -> bool) {
    for _ in 0..30_000 {
        if is_ready(app) {
            return;
        }
        app.update();
        std::thread::sleep(Duration::from_millis(1));
    }
    panic!("it never loaded");
}

fn spawn_mannequin(app: &mut App, at: Vec3) -> Entity {
    let asset = app
        .world_mut()
        .add_asset::<CharacterAsset>(CharacterAsset::from(CharacterDef::mannequin()));
    app.world_mut().spawn((Character(asset), Transform::from_translation(at))).id()
}

fn floor() -> impl Bundle {
    (
        LevelGeometry::Cuboid(Cuboid::new(4.0, 1.0, 4.0)),
        Transform::from_xyz(0.0, -0.5, 0.0).with_scale(Vec3::new(5.0, 1.0, 5.0)),
    )
}

#[test]
fn it_gives_the_positions_and_events_of_the_library_alone() {
    let mut roof = Blocks::new(0.25).unwrap();
    roof.fill([-4.0, 1.25, 3.0], [4.0, 3.0, 5.0]).unwrap();
    let mut alone = surefoot::World::new(collision::Level::from(roof.clone()));
    alone.level_mut().add_object(
        Object::cuboid([-10.0, -0.5, -10.0], [10.0, 0.5, 10.0])
            .unwrap()
            .placed([0.0, -0.5, 0.0])
            .unwrap(),
    );
    let mut table =
        collision::Mover::new(Object::cuboid([-1.0, -0.125, -1.0], [1.0, 0.125, 1.0]).unwrap());
    table.set_velocity([0.0; 3], [0.0, 0.5, 0.0]).unwrap();
    alone.add_mover(table);
    let def = CharacterDef::mannequin();
    let id = alone.spawn(&def, [0.5, 0.5, 0.0]).unwrap();

    let mut app = app_in("assets");
    app.world_mut().spawn(LevelGeometry::Blocks(roof));
    app.world_mut().spawn(floor());
    app.world_mut().spawn((
        LevelGeometry::Cuboid(Cuboid::new(2.0, 0.25, 2.0)),
        Mover::moving(Vec3::ZERO, Vec3::Y * 0.5),
    ));
    let hero = spawn_mannequin(&mut app, Vec3::new(0.5, 0.5, 0.0));

    let mut events = Vec::new();
    for tick in 0..600 {
        let (speed, crouch) = (if tick < 60 { 0.0 } else { 1.25 }, (100..260).contains(&tick));
        let mut input = app.world_mut().get_mut::<CharacterInput>(hero).unwrap();
        (input.velocity, input.crouch) = (Vec3::Z * speed, crouch);
        alone[id].set_wished_velocity([0.0, speed.into()]).unwrap();
        alone[id].set_crouch(crouch);
        if tick == 420 {
            input.jump();
            input.play("Punch");
            alone[id].jump();
            alone[id].play(def.rig().find_clip("Punch").unwrap()).unwrap();
        }
        app.update();
        alone.tick(TICK.as_secs_f64()).unwrap();
        events.extend(alone[id].events());
        assert_eq!(
            simulation(&app).character(hero).unwrap().position(),
            alone[id].position(),
            "tick {tick}"
        );
        assert_eq!(app.world().resource::<Heard>().0, events, "tick {tick}");
    }
    for kind in [EventKind::StanceBlocked, EventKind::Jumped, EventKind::ClipFinished] {
        assert!(events.iter().any(|event: &surefoot::Event| event.kind() == kind), "{kind}");
    }
}

#[test]
fn a_scene_from_the_asset_server_is_posed_between_ticks() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("cast")).unwrap();
    std::fs::write(folder.path().join("hero.glb"), MANNEQUIN_GLB).unwrap();
    std::fs::write(
        folder.path().join("cast/hero.toml"),
        "model = '../hero.glb'\nscale = 2\nforward = '-x'",
    )
    .unwrap();
    for (character, model) in [(MANNEQUIN, MANNEQUIN), ("cast/hero.toml", "hero.glb")] {
        let mut app = app_in(folder.path().to_str().unwrap());
        let assets = app.world().resource::<AssetServer>().clone();
        app.world_mut().spawn(floor());
        let hero = app.world_mut().spawn(Character(assets.load(character))).id();
        // The scene comes later than the character.
        wait(&mut app, |app| simulation(app).character(hero).is_some());
        app.world_mut()
            .entity_mut(hero)
            .insert(WorldAssetRoot(assets.load(GltfAssetLabel::Scene(0).from_asset(model))));
        let hand = |app: &mut App| {
            let mut named = app.world_mut().query::<(&Name, &GlobalTransform)>();
            named
                .iter(app.world())
                .find(|(name, _)| name.as_str() == "RightHand")
                .map(|(_, at)| at.translation())
        };
        wait(&mut app, |app| hand(app).is_some());
        app.world_mut().get_mut::<CharacterInput>(hero).unwrap().velocity = Vec3::X * 3.0;
        frames(&mut app, 30);
        app.insert_resource(TimeUpdateStrategy::ManualDuration(TICK / 4)).update();

        let (drawn, mut pose) = (hand(&mut app).unwrap(), Pose::default());
        let own = simulation(&app).character(hero).unwrap();
        own.interpolated_pose(0.25, &mut pose);
        let joint =
            pose.position(own.def().rig().skeleton().find_joint("RightHand").unwrap()).unwrap();
        let expected = Vec3::from(
            own.interpolated_transform(0.25).transform_point(joint).as_vec3().to_array(),
        );
        assert!(expected.x > 0.5 && drawn.distance(expected) < 1e-4, "{drawn} for {expected}");
    }
}

#[test]
fn a_character_waits_for_its_level_to_load() {
    let mut app = app_in("assets");
    let scene = app.world().resource::<AssetServer>().load(MANNEQUIN);
    // The level is a giant mannequin, and the character stands on its head.
    app.world_mut().spawn((LevelGeometry::Scene(scene), Transform::from_scale(Vec3::splat(10.0))));
    let hero = spawn_mannequin(&mut app, Vec3::Y * 18.5);
    wait(&mut app, |app| simulation(app).character(hero).is_some());
    assert_eq!(simulation(&app).level().objects().len(), 1);
    frames(&mut app, 60);
    assert!(simulation(&app).character(hero).unwrap().position().y > 17.0);
}

#[test]
fn transforms_drive_movers_and_teleport_characters() {
    let mut app = app_in("assets");
    let mesh = app.world_mut().add_asset::<Mesh>(Cuboid::new(4.0, 1.0, 4.0));
    let raft = app
        .world_mut()
        .spawn((LevelGeometry::Mesh(mesh), Mover::default(), Transform::from_xyz(0.0, -0.5, 0.0)))
        .id();
    let hero = spawn_mannequin(&mut app, Vec3::ZERO);
    frames(&mut app, 2);
    for _ in 0..100 {
        app.world_mut().get_mut::<Transform>(raft).unwrap().translation.x += 0.05;
        app.update();
    }
    let own = simulation(&app).character(hero).unwrap();
    assert!((own.position().x - 5.0).abs() < 1e-3);
    assert_eq!(simulation(&app).entity(own.body().ground().unwrap().owner), Some(raft));

    app.world_mut().get_mut::<Transform>(hero).unwrap().translation = Vec3::new(6.0, 0.0, 1.0);
    frames(&mut app, 5);
    assert!(
        app.world().get::<Transform>(hero).unwrap().translation.distance(Vec3::new(6.0, 0.0, 1.0))
            < 0.02
    );

    app.world_mut().entity_mut(raft).remove::<Mover>();
    app.update();
    assert!(matches!(simulation(&app).owner(raft), Some(Owner::Object(_))));
}

#[test]
fn despawning_and_removing_clean_up_and_bad_numbers_do_no_harm() {
    let mut app = app_in("assets");
    let mut blocks = Blocks::default();
    blocks.fill([5.0; 3], [6.0; 3]).unwrap();
    let pieces = [
        app.world_mut().spawn(floor()).id(),
        app.world_mut().spawn((floor(), Mover::default())).id(),
        app.world_mut().spawn(LevelGeometry::Blocks(blocks)).id(),
        app.world_mut().spawn(LevelGeometry::Cuboid(Cuboid::from_length(f32::NAN))).id(),
        spawn_mannequin(&mut app, Vec3::NAN),
        spawn_mannequin(&mut app, Vec3::ZERO),
    ];
    let other = spawn_mannequin(&mut app, Vec3::X);
    app.world_mut().get_mut::<CharacterInput>(other).unwrap().velocity = Vec3::NAN;
    let counts = |app: &App| {
        let world = simulation(app);
        (world.characters().len(), world.movers().len(), world.level().bounds().is_some())
    };
    frames(&mut app, 3);
    assert_eq!(counts(&app), (2, 1, true));
    pieces.into_iter().for_each(|entity| app.world_mut().entity_mut(entity).despawn());
    app.world_mut().entity_mut(other).remove::<Character>();
    app.update();
    assert_eq!(counts(&app), (0, 0, false));
}

//! The plugin in an app that draws nothing.

#[cfg(feature = "avian")]
mod avian;
mod callback;
mod disabled;
mod files;
mod follower;
#[cfg(feature = "ggrs")]
mod ggrs;
#[cfg(feature = "gizmos")]
mod gizmos;
mod meshes;
mod movers;
mod saved;
mod schedule;

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_surefoot::CharacterAsset;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::body::{Memory, Mode, Moves, Step};
use bevy_surefoot::surefoot::character::{CharacterSettings, Command, Move};
use bevy_surefoot::surefoot::collision::{
    self, Blocks, Layers, Object, Owner, Path, Repeat, SurfaceId,
};
use bevy_surefoot::surefoot::{self, CharacterDef, EventKind, MANNEQUIN_GLB, Pose, Stance};

/// Bevy's default tick.
const TICK: Duration = Duration::from_micros(15_625);

#[derive(Resource, Default)]
struct Heard(Vec<surefoot::Event>);

fn app_in(folder: &str) -> App {
    start(plugins(App::new(), AssetPlugin { file_path: folder.into(), ..default() }))
}

fn plugins(mut app: App, assets: AssetPlugin) -> App {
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
    app
}

fn start(mut app: App) -> App {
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
#[track_caller]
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

fn spawn_with_moves(app: &mut App, moves: &[Move], at: Vec3) -> Entity {
    let mut settings = CharacterSettings::default();
    settings.moves = Some(moves.to_vec());
    let def = CharacterDef::with_settings(surefoot::mannequin(), &settings).unwrap();
    let asset = app.world_mut().add_asset::<CharacterAsset>(CharacterAsset::from(def));
    app.world_mut().spawn((Character(asset), Transform::from_translation(at))).id()
}

fn own(app: &App, entity: Entity) -> &surefoot::Character {
    simulation(app).character(entity).unwrap()
}

/// Changes its input, and runs so many frames.
fn steer(app: &mut App, entity: Entity, count: u32, change: impl FnOnce(&mut CharacterInput)) {
    change(&mut app.world_mut().get_mut::<CharacterInput>(entity).unwrap());
    frames(app, count);
}

fn has_heard(app: &App, kind: EventKind, name: &str) -> bool {
    let mut heard = app.world().resource::<Heard>().0.iter();
    heard.any(|event| event.kind() == kind && event.name().is_some_and(|own| *own == name))
}

#[test]
fn input_reaches_stances_flight_dashes_and_impulses() {
    let mut app = app_in("assets");
    app.world_mut().spawn(floor());
    let hero = spawn_with_moves(&mut app, &[Move::Prone, Move::Dash], Vec3::ZERO);

    steer(&mut app, hero, 100, |input| (input.stance, input.crouch) = (Some(Stance::Prone), true));
    steer(&mut app, hero, 30, CharacterInput::dash);
    assert_eq!(own(&app, hero).stance(), Stance::Prone);
    assert!(has_heard(&app, EventKind::MoveRefused, "dash"));
    steer(&mut app, hero, 100, |input| (input.stance, input.crouch) = (None, false));
    assert_eq!(own(&app, hero).stance(), Stance::Stand);

    steer(&mut app, hero, 40, CharacterInput::dash);
    assert!(has_heard(&app, EventKind::ModeEntered, "dash"));
    assert!(has_heard(&app, EventKind::ModeLeft, "dash"));
    steer(&mut app, hero, 100, |input| input.add_impulse(Vec3::X * 4.0));
    let at = own(&app, hero).position();
    assert!(at.z > 2.5 && (at.x - 1.0).abs() < 0.1, "{at}");

    steer(&mut app, hero, 64, |input| (input.fly, input.vertical) = (true, 2.0));
    assert!(own(&app, hero).mode() == "fly" && own(&app, hero).position().y > 1.5);
    steer(&mut app, hero, 5, |input| input.push(Command::Teleport([-5.0, 9.0, 0.0].into())));
    assert!((app.world().get::<Transform>(hero).unwrap().translation.x + 5.0).abs() < 1e-3);
    steer(&mut app, hero, 1, |input| input.teleport(Vec3::new(7.0, 3.0, 0.0)));
    let drawn = app.world().get::<Transform>(hero).unwrap().translation;
    assert!(drawn.distance(Vec3::new(7.0, 3.0, 0.0)) < 1e-3, "{drawn}");
}

#[test]
fn a_ladder_is_climbed_in_the_level_and_on_a_mover() {
    for speed in [None, Some(1.0)] {
        let mut app = app_in("assets");
        let deck = app.world_mut().spawn(floor()).id();
        if let Some(speed) = speed {
            app.world_mut().entity_mut(deck).insert(Mover::moving(Vec3::X * speed, Vec3::ZERO));
        }
        // The deck's scale makes it 0.6 m wide, and puts it 1 m ahead.
        let ladder = LevelZone::ladder(Cuboid::new(0.12, 8.0, 0.02));
        app.world_mut().spawn((ladder, Transform::from_xyz(0.0, 4.5, 0.2), ChildOf(deck)));
        let hero = spawn_with_moves(&mut app, &[Move::Ladder], Vec3::ZERO);
        frames(&mut app, 10);
        steer(&mut app, hero, 128, |input| input.velocity = Vec3::Z * 1.5);
        if let Some(mut mover) = app.world_mut().get_mut::<Mover>(deck) {
            mover.set_changed();
        }
        frames(&mut app, 54);

        let at = own(&app, hero).position();
        assert!(has_heard(&app, EventKind::ModeEntered, "ladder"));
        assert!(own(&app, hero).mode() == "ladder" && at.y > 3.0, "{at}");
        assert!((at.x - f64::from(speed.unwrap_or(0.0)) * 3.0).abs() < 0.1, "{at}");
    }
}

#[test]
fn zones_follow_their_entities() {
    let mut app = app_in("assets");
    let counts = |app: &mut App| {
        frames(app, 2);
        let carried = simulation(app).movers().map(|(_, mover)| mover.zones().count());
        (simulation(app).level().all_zones().len(), carried.sum::<usize>())
    };
    let water = LevelZone::water(Cuboid::from_length(20.0)).current(Vec3::X);
    let pool = app.world_mut().spawn(water).id();
    app.world_mut().spawn(LevelZone::ladder(Cuboid::default()).rung_spacing(f32::NAN));
    let hero = spawn_with_moves(&mut app, &[Move::Swim], Vec3::Y * 8.0);
    frames(&mut app, 128);
    assert!(own(&app, hero).mode() == "swim" && own(&app, hero).position().x > 1.0);

    app.world_mut().get_mut::<Transform>(pool).unwrap().translation.y = -5.0;
    assert_eq!(counts(&mut app), (1, 0));
    assert_eq!(simulation(&app).level().all_zones().next().unwrap().1.bounds().max.y, 5.0);
    let ship = app.world_mut().spawn((floor(), Mover::default())).id();
    app.update();
    app.world_mut().entity_mut(pool).insert(ChildOf(ship));
    assert_eq!(counts(&mut app), (0, 1));
    app.world_mut().entity_mut(ship).insert(LevelSurface::default().one_way());
    assert_eq!(counts(&mut app), (0, 1));
    app.world_mut().entity_mut(pool).remove::<LevelZone>();
    assert_eq!(counts(&mut app), (0, 0));
    app.world_mut().entity_mut(ship).insert(LevelZone::water(Cuboid::default())).remove::<Mover>();
    assert_eq!(counts(&mut app), (1, 0));
    app.world_mut().entity_mut(ship).despawn();
    assert_eq!(counts(&mut app), (0, 0));
}

#[test]
fn a_ship_keeps_to_its_path_while_water_rises_in_it() {
    let mut app = app_in("assets");
    let path = Path::new(Repeat::Once).key(0.0, [0.0; 3], [0.0; 3]);
    let path = path.key(9.0, [9.0, 0.0, 0.0], [0.0; 3]);
    let ship = app.world_mut().spawn((floor(), Mover::following(path))).id();
    let bilge = app.world_mut().spawn((LevelZone::water(Cuboid::default()), ChildOf(ship))).id();
    for _ in 0..128 {
        app.world_mut().get_mut::<Transform>(bilge).unwrap().translation.y += 1.0 / 64.0;
        app.update();
    }
    let (_, mover) = simulation(&app).movers().next().unwrap();
    let (at, zones) = (mover.placement().translation, mover.zones().collect::<Vec<_>>());
    assert!((at.x - 2.0).abs() < 0.1, "{at}");
    assert_eq!(zones.len(), 1);
    assert!((zones[0].bounds().center() - at).abs_diff_eq([0.0, 2.0, 0.0].into(), 1e-6));
}

#[test]
fn a_surface_carries_and_lets_through() {
    let mut app = app_in("assets");
    app.world_mut().spawn(floor());
    let belt = LevelSurface::default().one_way().conveyor(Vec3::X).id(SurfaceId(7));
    let slab = LevelGeometry::Cuboid(Cuboid::new(9.0, 0.2, 9.0));
    let shelf = app.world_mut().spawn((slab, belt, Transform::from_xyz(0.0, 2.9, 0.0))).id();
    let hero = spawn_mannequin(&mut app, Vec3::Y * 3.0);
    frames(&mut app, 64);
    assert!(own(&app, hero).position().x > 0.8);
    assert_eq!(own(&app, hero).body().ground().unwrap().surface, SurfaceId(7));
    steer(&mut app, hero, 100, CharacterInput::drop_through);
    assert!(own(&app, hero).position().y < 0.1);

    let drop_onto = |app: &mut App| {
        app.world_mut().get_mut::<Transform>(hero).unwrap().translation = Vec3::Y * 3.2;
        frames(app, 100);
        own(app, hero).position()
    };
    let mask = Layers::of([3]).unwrap();
    app.world_mut().entity_mut(shelf).insert(LevelSurface::default().mask(mask));
    assert!(drop_onto(&mut app).y < 0.1);
    app.world_mut().entity_mut(shelf).remove::<LevelSurface>();
    assert!(drop_onto(&mut app).y > 2.9);
}

/// Goes at the velocity that came with the press, until the release.
struct Jet;

impl Mode for Jet {
    fn name(&self) -> &str {
        "jet"
    }

    fn try_begin(&self, _: &mut Memory, step: &mut Step) -> bool {
        step.button().is_held
    }

    fn step(&self, _: &mut Memory, step: &mut Step) {
        step.move_by(step.button().aim * step.dt());
        if !step.button().is_held {
            step.emit("cut_out");
            step.end_mode();
        }
    }
}

#[test]
fn a_character_takes_moves_of_the_games_own() {
    let mut app = app_in("assets");
    app.world_mut().spawn(floor());
    let hero = spawn_with_moves(&mut app, &[Move::Dash], Vec3::ZERO);
    frames(&mut app, 5);
    let moves = CharacterMoves::from(Moves::default().with_mode(Jet).unwrap());
    app.world_mut().entity_mut(hero).insert(moves);
    steer(&mut app, hero, 64, |input| input.press("jet", Vec3::Y * 2.0));
    assert!((own(&app, hero).position().y - 2.0).abs() < 0.1);
    steer(&mut app, hero, 2, |input| input.release("jet"));
    assert!(has_heard(&app, EventKind::Emitted, "cut_out"));

    let has = |app: &App, name: &str| own(app, hero).def().moves().names().any(|it| *it == name);
    assert!(has(&app, "jet") && has(&app, "dash"));
    app.world_mut().entity_mut(hero).remove::<CharacterMoves>();
    app.update();
    assert!(!has(&app, "jet") && has(&app, "dash"));
}

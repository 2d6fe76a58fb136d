//! WASD moves, Shift runs, Space jumps or mantles, C crouches or slides, Z lies prone, Q dashes, and
//! the arrows turn the camera. Walk into the ladder to climb it, and into a crate to push it.
//! The arguments are a model and its character file, if it has one, in one folder.

use std::path::PathBuf;

use avian3d::prelude::*;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_surefoot::SurefootAvianPlugin;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::character::{CharacterSettings, Move};
use bevy_surefoot::surefoot::{self, CharacterDef, Rig, Stance};

fn main() {
    let model = std::env::args().nth(1).and_then(|path| std::path::absolute(path).ok());
    let folder =
        model.map_or("assets".into(), |path| path.with_file_name("").display().to_string());
    App::new()
        .add_plugins((
            DefaultPlugins.set(AssetPlugin { file_path: folder, ..default() }),
            PhysicsPlugins::default(),
            SurefootPlugin,
            SurefootAvianPlugin::default(),
        ))
        .add_systems(Startup, (spawn_level, spawn_hero))
        .add_systems(Update, (steer, follow))
        .run();
}

fn spawn_level(mut commands: Commands, assets: Res<AssetServer>) {
    let block = |size: [f32; 3], at: [f32; 3], hue: f32| {
        let shape = Cuboid::from_size(size.into());
        let paint = MeshMaterial3d(assets.add(StandardMaterial::from(Color::hsl(hue, 0.3, 0.55))));
        (
            (RigidBody::Static, Collider::from(shape)),
            Mesh3d(assets.add(shape.into())),
            paint,
            Transform::from_translation(at.into()),
        )
    };
    commands.spawn(block([30.0, 1.0, 30.0], [0.0, -0.5, 0.0], 210.0));
    commands.spawn(block([2.0, 0.5, 3.0], [0.0, 1.5, 5.0], 30.0));
    commands.spawn_batch([-1.25, 1.25].map(|x| block([0.5, 1.75, 3.0], [x, 0.875, 5.0], 30.0)));
    commands.spawn_batch(
        [0.25, 0.5, 0.75].map(|y| block([2.0, y, 0.5], [4.0, y / 2.0, 2.0 + 2.0 * y], 120.0)),
    );
    let turntable = (RigidBody::Kinematic, AngularVelocity(Vec3::Y), TransformInterpolation);
    commands.spawn(block([3.0, 0.2, 3.0], [-4.0, 0.1, 3.0], 320.0)).insert(turntable);

    // Densities are in kg/m³. The last crate is too heavy to push.
    let loose = |density| (RigidBody::Dynamic, ColliderDensity(density), TransformInterpolation);
    for (x, density, hue) in [(2.0, 20.0, 50.0), (3.5, 80.0, 20.0), (5.0, 2000.0, 0.0)] {
        commands.spawn(block([1.0; 3], [x, 0.5, -1.0], hue)).insert(loose(density));
    }
    let pivot = commands.spawn(block([1.4, 0.4, 0.1], [-4.0, 0.2, 9.0], 30.0)).id();
    let plank =
        commands.spawn(block([1.4, 0.1, 6.0], [-4.0, 0.5, 9.0], 50.0)).insert(loose(50.0)).id();
    commands.spawn(
        RevoluteJoint::new(pivot, plank).with_hinge_axis(Vec3::X).with_local_anchor1(Vec3::Y * 0.3),
    );

    commands.spawn(block([3.0, 4.0, 3.0], [5.0, 2.0, 11.5], 260.0));
    commands.spawn(block([3.0, 1.5, 3.0], [2.0, 0.75, 11.5], 260.0));
    let ladder = LevelZone::ladder(Cuboid::new(0.6, 4.0, 0.1));
    commands
        .spawn(block([0.6, 4.0, 0.1], [5.0, 2.0, 9.95], 50.0))
        .remove::<(RigidBody, Collider)>()
        .insert(ladder);

    let sun = DirectionalLight { illuminance: 6000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::default().looking_to(Vec3::new(-1.0, -2.0, 1.0), Vec3::Y)));
    let view = Transform::default().looking_to(Vec3::new(0.0, -0.2, 1.0), Vec3::Y);
    commands.spawn((
        Camera3d::default(),
        Tonemapping::Reinhard,
        AmbientLight { brightness: 600.0, ..default() },
        view,
    ));
}

/// A bare model, or the mannequin, with some moves.
fn with_moves(model: Option<String>) -> surefoot::Result<CharacterDef> {
    let mut settings = CharacterSettings::default();
    settings.moves = Some(vec![Move::Ladder, Move::Mantle, Move::Slide, Move::Prone, Move::Dash]);
    settings.guess = Some(true);
    let rig = model.map(Rig::load).transpose()?;
    CharacterDef::with_settings(rig.map_or_else(surefoot::mannequin, Into::into), &settings)
}

fn spawn_hero(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    let name =
        |index| Some(PathBuf::from(std::env::args().nth(index)?).file_name()?.to_str()?.to_owned());
    let model = name(1).unwrap_or(MANNEQUIN.into());
    let character = Character(match name(2) {
        Some(file) => assets.load(file),
        None => assets.add(with_moves(std::env::args().nth(1))?.into()),
    });
    let scene = WorldAssetRoot(assets.load(GltfAssetLabel::Scene(0).from_asset(model)));
    commands.spawn((character, scene)).observe(|happened: On<CharacterEvent>| {
        if !happened.event.kind().is_routine() {
            let name = happened.event.name().map(|name| name.as_str()).or(happened.clip.as_deref());
            info!("{} {}", happened.event.kind(), name.unwrap_or(""));
        }
    });
    Ok(())
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    camera: Single<&Transform, With<Camera>>,
    mut input: Single<&mut CharacterInput>,
) {
    let axis = |plus, minus| f32::from(keys.pressed(plus)) - f32::from(keys.pressed(minus));
    let way = camera.right() * axis(KeyCode::KeyD, KeyCode::KeyA)
        + Vec3::Y.cross(*camera.right()) * axis(KeyCode::KeyW, KeyCode::KeyS);
    input.velocity =
        way.normalize_or_zero() * if keys.pressed(KeyCode::ShiftLeft) { 4.5 } else { 1.4 };
    input.crouch = keys.pressed(KeyCode::KeyC);
    if keys.just_pressed(KeyCode::Space) {
        input.jump();
    }
    if keys.just_pressed(KeyCode::KeyQ) {
        input.dash();
    }
    if keys.just_pressed(KeyCode::KeyZ) {
        input.stance = input.stance.xor(Some(Stance::Prone));
    }
}

fn follow(
    (keys, time, scene): (Res<ButtonInput<KeyCode>>, Res<Time>, SpatialQuery),
    bodies: Query<&RigidBody>,
    hero: Single<&Transform, With<Character>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Character>)>,
) {
    let turn =
        f32::from(keys.pressed(KeyCode::ArrowLeft)) - f32::from(keys.pressed(KeyCode::ArrowRight));
    camera.rotate_y(2.0 * turn * time.delta_secs());
    let (target, back) = (hero.translation + Vec3::Y * 0.8, camera.back());
    let is_wall = |entity| bodies.get(entity).is_ok_and(RigidBody::is_static);
    let wall = scene.cast_ray_predicate(target, back, 4.5, true, &default(), &is_wall);
    camera.translation = target + back * wall.map_or(4.5, |wall| (wall.distance - 0.15).max(0.1));
}

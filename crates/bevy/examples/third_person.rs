//! WASD moves, Shift runs, Space jumps, C crouches, and the arrows turn the camera.
//! The arguments are a model and its character file, if it has one, in one folder.

use std::path::PathBuf;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_surefoot::prelude::*;

fn main() {
    let model = std::env::args().nth(1).and_then(|path| std::path::absolute(path).ok());
    let folder =
        model.map_or("assets".into(), |path| path.with_file_name("").display().to_string());
    App::new()
        .add_plugins((
            DefaultPlugins.set(AssetPlugin { file_path: folder, ..default() }),
            SurefootPlugin,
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
            LevelGeometry::Cuboid(shape),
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
    commands.spawn((
        block([3.0, 0.2, 3.0], [-4.0, 0.1, 3.0], 320.0),
        Mover::moving(Vec3::ZERO, Vec3::Y),
    ));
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

fn spawn_hero(mut commands: Commands, assets: Res<AssetServer>) {
    let name =
        |index| Some(PathBuf::from(std::env::args().nth(index)?).file_name()?.to_str()?.to_owned());
    let model = name(1).unwrap_or(MANNEQUIN.into());
    let character = Character(assets.load(name(2).unwrap_or(model.clone())));
    let scene = WorldAssetRoot(assets.load(GltfAssetLabel::Scene(0).from_asset(model)));
    commands.spawn((character, scene)).observe(|happened: On<CharacterEvent>| {
        if !happened.event.kind().is_routine() {
            info!("{} {}", happened.event.kind(), happened.clip.as_deref().unwrap_or(""));
        }
    });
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
}

fn follow(
    (keys, time, world): (Res<ButtonInput<KeyCode>>, Res<Time>, Res<Simulation>),
    hero: Single<&Transform, With<Character>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Character>)>,
) {
    let turn =
        f32::from(keys.pressed(KeyCode::ArrowLeft)) - f32::from(keys.pressed(KeyCode::ArrowRight));
    camera.rotate_y(2.0 * turn * time.delta_secs());
    let (target, back) = (hero.translation + Vec3::Y * 0.8, camera.back() * 4.5);
    camera.translation = target + back * world.free_share(target, back, 0.15);
}

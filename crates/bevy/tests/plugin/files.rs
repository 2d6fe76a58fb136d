//! Models as a game's asset folder has them: with buffers, `.meta` files and edits.

use std::path::Path;
use std::sync::mpsc;

use bevy::asset::LoadState;
use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher};
use bevy::asset::meta::AssetMetaDyn;
use bevy::prelude::*;
use bevy::tasks::block_on;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::MANNEQUIN_GLB;
use bevy_surefoot::{CharacterAsset, LevelAsset};

use crate::{floor, frames, own, plugins, simulation, spawn_mannequin, start, wait};

/// An asset folder in memory, which is watched.
struct Folder {
    files: Dir,
    announce: Box<dyn Fn(AssetSourceEvent)>,
    server: AssetServer,
}

struct Watcher;

impl AssetWatcher for Watcher {}

impl Folder {
    fn with_app() -> (Self, App) {
        Self::with_app_in(AssetMode::Unprocessed)
    }

    fn with_app_in(mode: AssetMode) -> (Self, App) {
        let (files, mut app) = (Dir::default(), App::new());
        let (root, (hand_over, handed)) = (files.clone(), mpsc::channel());
        let reader = move || Box::new(MemoryAssetReader { root: root.clone() }) as _;
        let watcher = move |events| {
            hand_over.send(events).unwrap();
            Some(Box::new(Watcher) as _)
        };
        let source = AssetSourceBuilder::new(reader.clone());
        let source = match mode {
            AssetMode::Unprocessed => source.with_watcher(watcher),
            AssetMode::Processed => {
                source.with_processed_reader(reader).with_processed_watcher(watcher)
            }
        };
        app.register_asset_source(AssetSourceId::Default, source);
        let assets = AssetPlugin { mode, watch_for_changes_override: Some(true), ..default() };
        let app = start(plugins(app, assets));
        let events = handed.recv().unwrap();
        let announce = Box::new(move |event| events.try_send(event).unwrap());
        (Self { files, announce, server: app.world().resource::<AssetServer>().clone() }, app)
    }

    fn add(&self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.files.insert_asset(Path::new(name), bytes.into());
    }

    fn edit(&self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.add(name, bytes);
        (self.announce)(AssetSourceEvent::ModifiedAsset(name.into()));
    }

    /// The `.meta` file that Bevy itself would write.
    fn add_meta(&self, name: &'static str) {
        let loader = block_on(self.server.get_path_asset_loader(name)).unwrap();
        self.files.insert_meta(Path::new(name), AssetMetaDyn::serialize(&*loader.default_meta()));
    }

    fn scene(&self, name: &'static str) -> WorldAssetRoot {
        WorldAssetRoot(self.server.load(GltfAssetLabel::Scene(0).from_asset(name)))
    }
}

/// The mannequin as a `.gltf` whose buffer is at `uri`, and that buffer.
fn mannequin_gltf(uri: &str) -> (String, &'static [u8]) {
    let length = u32::from_le_bytes(MANNEQUIN_GLB[12..16].try_into().unwrap()) as usize;
    let (json, rest) = MANNEQUIN_GLB[20..].split_at(length);
    let json = str::from_utf8(json).unwrap();
    (json.replace(r#""buffers":[{"#, &format!(r#""buffers":[{{"uri":"{uri}","#)), &rest[8..])
}

/// The mannequin, with its right hand called `RightClaw`.
fn clawed_mannequin() -> Vec<u8> {
    let mut bytes = MANNEQUIN_GLB.to_vec();
    let name = bytes.windows(11).position(|word| word == br#""RightHand""#).unwrap();
    bytes[name..name + 11].copy_from_slice(br#""RightClaw""#);
    bytes
}

fn drawn(app: &mut App, name: &str) -> Option<Transform> {
    let mut named = app.world_mut().query::<(&Name, &Transform)>();
    named.iter(app.world()).find(|(own, _)| own.as_str() == name).map(|(_, transform)| *transform)
}

fn has_joint(app: &App, entity: Entity, name: &str) -> bool {
    let character = simulation(app).character(entity);
    character.is_some_and(|own| own.def().rig().skeleton().find_joint(name).is_ok())
}

fn outcome<A: Asset>(app: &mut App, handle: &Handle<A>) -> Result<(), String> {
    let server = app.world().resource::<AssetServer>().clone();
    wait(app, |_| !server.load_state(handle).is_loading());
    match server.load_state(handle) {
        LoadState::Failed(error) => Err(error.to_string()),
        _ => Ok(()),
    }
}

#[test]
fn a_buffer_is_found_however_its_name_is_escaped() {
    for (uri, file) in [
        ("My%20Hero.bin", "My Hero.bin"),
        ("My Hero.bin", "My Hero.bin"),
        ("data%20files/H%C3%A9ros%20%231.bin", "data files/Héros #1.bin"),
        ("100%25.bin", "100%.bin"),
        ("Not%20Escaped.bin", "Not%20Escaped.bin"),
    ] {
        let ((folder, mut app), (json, buffer)) = (Folder::with_app(), mannequin_gltf(uri));
        folder.add("cast/hero.gltf", json);
        folder.add(&format!("cast/{file}"), buffer);
        let character = folder.server.load::<CharacterAsset>("cast/hero.gltf");
        let level = folder.server.load::<LevelAsset>("cast/hero.gltf");
        assert_eq!(outcome(&mut app, &character), Ok(()), "{uri}");
        assert_eq!(outcome(&mut app, &level), Ok(()), "{uri}");
    }
}

#[test]
fn a_missing_buffer_is_named_with_its_place_in_the_model() {
    let (folder, mut app) = Folder::with_app();
    folder.add("hero.gltf", mannequin_gltf("My%20Hero.bin").0);
    let error = outcome(&mut app, &folder.server.load::<LevelAsset>("hero.gltf")).unwrap_err();
    assert!(error.contains("My Hero.bin") && error.contains("buffers[0]"), "{error}");
}

/// Edits the model of a character that is drawn. Both must follow, and the new scene be posed.
fn edit_a_character(character: &'static str, has_meta: bool) {
    let (folder, mut app) = Folder::with_app();
    folder.add("hero.glb", MANNEQUIN_GLB);
    folder.add("hero.toml", "model = 'hero.glb'");
    if has_meta {
        folder.add_meta("hero.glb");
    }
    app.world_mut().spawn(floor());
    let hero = (Character(folder.server.load(character)), folder.scene("hero.glb"));
    let hero = app.world_mut().spawn(hero).id();
    for (model, joint) in [(clawed_mannequin(), "RightClaw"), (MANNEQUIN_GLB.into(), "RightHand")] {
        wait(&mut app, |app| simulation(app).character(hero).is_some());
        wait(&mut app, |app| drawn(app, "Hips").is_some());
        // Bevy ignores a change to a scene in the frames just after another.
        frames(&mut app, 10);
        folder.edit("hero.glb", model);
        wait(&mut app, |app| has_joint(app, hero, joint));
        wait(&mut app, |app| drawn(app, joint).is_some());
    }
    let standing = drawn(&mut app, "Hips").unwrap().translation.y;
    app.world_mut().get_mut::<CharacterInput>(hero).unwrap().crouch = true;
    frames(&mut app, 64);
    assert!(drawn(&mut app, "Hips").unwrap().translation.y < standing - 0.1);
}

#[test]
fn an_edit_reaches_a_character_and_its_drawn_scene() {
    edit_a_character("hero.glb", false);
}

#[test]
fn an_edit_reaches_both_through_a_character_file() {
    edit_a_character("hero.toml", false);
}

#[test]
fn an_edit_reaches_both_past_a_meta_file() {
    edit_a_character("hero.glb", true);
}

#[test]
fn an_edit_reaches_a_level_and_a_mesh_that_is_drawn_from_it() {
    let (folder, mut app) = Folder::with_app();
    folder.add("level.glb", MANNEQUIN_GLB);
    let label = GltfAssetLabel::Primitive { mesh: 0, primitive: 0 };
    let mesh = folder.server.load::<Mesh>(label.from_asset("level.glb"));
    app.world_mut().spawn(LevelGeometry::Scene(folder.server.load("level.glb")));
    let vertices =
        |app: &App| app.world().resource::<Assets<Mesh>>().get(&mesh).map(Mesh::count_vertices);
    wait(&mut app, |app| vertices(app).is_some() && simulation(app).level().bounds().is_some());
    let in_the_file = vertices(&app);
    let mut meshes = app.world_mut().resource_mut::<Assets<Mesh>>();
    meshes.insert(&mesh, Triangle3d::default().into()).unwrap();
    folder.edit("level.glb", clawed_mannequin());
    wait(&mut app, |app| vertices(app) == in_the_file);
}

#[test]
fn a_level_with_a_meta_file_for_bevy_arrives_before_its_characters() {
    stand_on_a_level_with_a_meta_file(AssetMode::Unprocessed);
    stand_on_a_level_with_a_meta_file(AssetMode::Processed);
}

fn stand_on_a_level_with_a_meta_file(mode: AssetMode) {
    let (folder, mut app) = Folder::with_app_in(mode);
    folder.add("level.glb", MANNEQUIN_GLB);
    folder.add_meta("level.glb");
    let level = LevelGeometry::Scene(folder.server.load("level.glb"));
    app.world_mut().spawn((level, Transform::from_scale(Vec3::splat(10.0))));
    let hero = spawn_mannequin(&mut app, Vec3::Y * 18.5);
    wait(&mut app, |app| simulation(app).character(hero).is_some());
    assert_eq!(simulation(&app).level().objects().len(), 1);
    frames(&mut app, 60);
    assert!(own(&app, hero).position().y > 17.0);
}

#[test]
fn a_broken_level_with_a_meta_file_keeps_nobody_waiting() {
    let (folder, mut app) = Folder::with_app();
    folder.add("level.glb", &MANNEQUIN_GLB[..100]);
    folder.add_meta("level.glb");
    app.world_mut().spawn(LevelGeometry::Scene(folder.server.load("level.glb")));
    let hero = spawn_mannequin(&mut app, Vec3::ZERO);
    wait(&mut app, |app| simulation(app).character(hero).is_some());
    assert_eq!(simulation(&app).level().objects().len(), 0);
}

#[test]
fn an_edit_to_a_buffer_alone_reaches_a_level_and_its_drawn_scene() {
    let ((folder, mut app), (json, buffer)) = (Folder::with_app(), mannequin_gltf("level.bin"));
    folder.add("level.gltf", json);
    folder.add("level.bin", buffer);
    let level = LevelGeometry::Scene(folder.server.load("level.gltf"));
    let level = app.world_mut().spawn((level, folder.scene("level.gltf"))).id();
    // Each is made anew when its asset changes.
    let made = |app: &App| {
        let scene = app.world().get::<Children>(level)?.first().copied();
        simulation(app).owner(level).zip(scene)
    };
    wait(&mut app, |app| made(app).is_some());
    for _ in 0..2 {
        frames(&mut app, 10);
        let (solid, scene) = made(&app).unwrap();
        folder.edit("level.bin", buffer);
        wait(&mut app, |app| made(app).is_some_and(|now| now.0 != solid && now.1 != scene));
    }
}

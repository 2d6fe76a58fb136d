//! What a character gets with nothing set: guesses, ladders and water.

use std::f64::consts::PI;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use approx::assert_abs_diff_eq;
use serde_json::json;
use surefoot::animation::{Clip, Forward};
use surefoot::body::Moves;
use surefoot::character::{CharacterSettings, Role};
use surefoot::collision::{Level, Object, Zone};
use surefoot::glam::DQuat;
use surefoot::moves::Swim;
use surefoot::scenario::Loader;
use surefoot::{CharacterDef, LoadOptions, MANNEQUIN_GLB, Rig, World, mannequin};

use crate::support::{assert_error, character, files};

/// The mannequin with no crouch, under a node that scales and turns it.
pub fn export(scale: f64, yaw: f64, extensions: serde_json::Value) -> Vec<u8> {
    let length = u32::from_le_bytes(*MANNEQUIN_GLB[12..].first_chunk().unwrap()) as usize;
    let (text, binary) = MANNEQUIN_GLB[20..].split_at(length);
    let mut json: serde_json::Value = serde_json::from_slice(text).unwrap();
    let (roots, rotation) = (json["scenes"][0]["nodes"].take(), DQuat::from_rotation_y(yaw));
    let nodes = json["nodes"].as_array_mut().unwrap();
    nodes.push(json!({ "children": roots, "scale": vec![scale; 3], "rotation": rotation }));
    json["scenes"][0]["nodes"] = json!([nodes.len() - 1]);
    let clips = json["animations"].as_array_mut().unwrap();
    clips.retain(|clip| !clip["name"].as_str().unwrap().starts_with("Crouch"));
    json["extensions"] = extensions;
    let mut text = json.to_string().into_bytes();
    assert!(text.len() <= length);
    text.resize(length, b' ');
    [&MANNEQUIN_GLB[..20], &text, binary].concat()
}

pub fn with_file(model: &[u8], text: &str) -> CharacterDef {
    let text = format!("model = 'a.glb'\n{text}");
    CharacterDef::load_with("a.toml", &files(&[("a.glb", model), ("a.toml", text.as_bytes())]))
        .unwrap()
}

fn height(def: &CharacterDef) -> f64 {
    def.body_settings().stand.height
}

#[test]
fn every_way_of_loading_guesses_alike() {
    let model = export(100.0, PI, json!({}));
    let options = files(&[("a.glb", &model)]);
    let scenario = Loader::default().options(options.clone());
    let run = scenario.parse("[[character]]\nmodel = 'a.glb'").unwrap().start().unwrap();
    let (_, hero) = run.actors().next().unwrap();
    for def in [
        CharacterDef::load_with("a.glb", &options).unwrap(),
        CharacterDef::new(Rig::from_gltf(&model).unwrap()).unwrap(),
        with_file(&model, ""),
        with_file(&model, "height = 1.78"),
        run.world()[hero].def().clone(),
    ] {
        let guesses: Vec<_> = def.guesses().iter().map(|it| (it.key(), it.value())).collect();
        assert_eq!(guesses, [("scale", "0.01"), ("forward", "\"-z\""), ("borrow", "true")]);
        assert_abs_diff_eq!(height(&def), 1.78, epsilon = 0.01);
        assert!(def.is_built_in(def.clip_for(Role::CrouchWalk).unwrap()));
        assert!(!def.is_built_in(def.clip_for(Role::Walk).unwrap()));
    }
}

#[test]
fn what_is_said_is_not_guessed() {
    let model = export(100.0, 0.0, json!({}));
    let plain = with_file(&model, "guess = false");
    assert_eq!((plain.guesses(), plain.clip_for(Role::CrouchWalk)), (&[][..], None));
    let in_code = Rig::from_gltf(&model).unwrap().oriented(1.0, Forward::PlusZ).unwrap();
    let in_code = CharacterDef::new(in_code).unwrap();
    for def in [plain, in_code, with_file(&model, "scale = 1"), with_file(&model, "width = 50")] {
        assert_abs_diff_eq!(height(&def), 178.0, epsilon = 1.0);
    }
}

#[test]
fn a_size_that_could_be_meant_is_left_alone_with_a_note() {
    for (size, due) in [(15.0, 15.0), (30.0, 30.0), (0.07, 0.07), (70.0, 0.7), (0.018, 1.8)] {
        let def = with_file(&export(size / 1.78, 0.0, json!({})), "");
        assert_abs_diff_eq!(height(&def) / due, 1.0, epsilon = 0.02);
        assert_eq!(def.notes().iter().any(|note| note.contains("`scale")), size == due, "{size}");
    }
}

#[test]
fn a_role_may_name_a_clip_that_a_move_borrows() {
    let def = character("moves = ['dash']\nroles.fall = 'Dash'").unwrap();
    assert_eq!(def.clip_for(Role::Fall), def.clip_for(Role::Dash));
    assert_error(character("\nroles.fall = 'Dash'"), &["hero.toml:2:", "\"Dash\""]);
}

/// Its mode, its clip and the height that it has reached, after it walks into a zone.
fn after_entering(zone: Zone, def: &CharacterDef) -> (String, String, f64) {
    let mut level = Level::default();
    level.add_object(Object::cuboid([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]).unwrap());
    level.add_zone(zone);
    let mut world = World::new(level);
    let hero = world.spawn(def, [0.0; 3]).unwrap();
    world[hero].set_wished_velocity([0.0, 1.5]).unwrap();
    (0..180).for_each(|_| world.tick(1.0 / 60.0).unwrap());
    let clip = def.rig()[world[hero].controller().clip().unwrap()].name();
    (world[hero].mode().to_string(), clip.to_owned(), world[hero].position().y)
}

#[test]
fn ladders_and_water_work_unlisted_as_they_do_listed() {
    let ladder = Zone::ladder([-0.3, 0.0, 1.0], [0.3, 9.0, 1.1], 0.0).unwrap();
    let lake = Zone::water([-9.0, 0.0, -9.0], [9.0, 3.0, 9.0]).unwrap();
    let listed = character("moves = ['ladder', 'swim']").unwrap();
    for (zone, mode) in [(ladder, "ladder"), (lake, "swim")] {
        let due = after_entering(zone, &listed);
        assert!(due.0 == mode && due.2 > 1.0, "{due:?}");
        assert_eq!(after_entering(zone, &CharacterDef::mannequin()), due);
        for text in ["moves = ['dash']", "moves = []", "guess = false"] {
            assert_eq!(after_entering(zone, &character(text).unwrap()), due, "{text}");
        }
        let without = character(&format!("without_moves = ['{mode}']")).unwrap();
        assert_eq!(after_entering(zone, &without).0, "walk");
    }
}

#[test]
fn a_games_own_mode_takes_the_place_of_an_unlisted_one() {
    let mut sinker = Swim::default();
    sinker.float_speed = 0.0;
    let own = Moves::default().with_mode(sinker).unwrap();
    let def = CharacterDef::mannequin().with_moves(own.clone()).unwrap();
    let lake = Zone::water([-9.0, 0.0, -9.0], [9.0, 3.0, 9.0]).unwrap();
    let (mode, _, y) = after_entering(lake, &def);
    assert!(mode == "swim" && y < 0.1, "{mode} at {y}");
    assert_error(def.with_moves(own.clone()), &["two moves"]);
    let listed = character("moves = ['swim']").unwrap().with_moves(own).unwrap();
    assert_eq!(listed.moves().names().filter(|name| **name == "swim").count(), 1);
}

#[test]
fn a_rig_with_no_room_for_more_clips_still_loads() {
    let skeleton = mannequin().skeleton().clone();
    let clips = vec![Clip::new("Pose", &skeleton, []).unwrap(); 4096];
    let rig = Rig::new(skeleton, clips).unwrap();
    let def = CharacterDef::with_settings(rig, &CharacterSettings::default()).unwrap();
    assert_eq!((def.rig().clips().len(), def.clip_for(Role::Swim)), (4096, None));
}

#[test]
fn a_pack_is_read_once_and_too_many_entries_are_refused_before_any_is() {
    let load = |entries: usize| {
        let entry = |index| format!("{{ file = 'a.glb', clip = 'Kick', name = 'k{index}' }},");
        let text = format!("\nanimations = [{}]", (0..entries).map(entry).collect::<String>());
        let reads = Arc::new(AtomicUsize::new(0));
        let counter = reads.clone();
        let options = LoadOptions::default().read_with(move |path| {
            if path.ends_with("hero.toml") {
                return Ok(text.clone().into());
            }
            counter.fetch_add(1, Ordering::Relaxed);
            Ok(MANNEQUIN_GLB.to_vec())
        });
        (CharacterDef::load_with("hero.toml", &options), reads.load(Ordering::Relaxed))
    };
    let (def, reads) = load(50);
    assert!(def.unwrap().rig().find_clip("k49").is_ok() && reads == 1);
    let (def, reads) = load(5000);
    assert_error(def, &["hero.toml:2:", "5014 clips are too many", "4096", "fewer `animations`"]);
    assert_eq!(reads, 0);
}

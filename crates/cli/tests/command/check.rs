//! `surefoot check`.

use serde_json::Value;

use crate::support::{FLOOR, Folder, assets};

/// A floor of 4 × 4 m, with nothing around it.
const SLAB: &str = "v -2 0 -2\nv -2 0 2\nv 2 0 2\nv 2 0 -2\nf 1 2 3 4\n";
const CLOSED_ROOM: &str = "level.blocks = [
  { min = [-3, -1, -3], max = [3, 4, 3] },
  { min = [-2, 0, -2], max = [2, 3, 2], clear = true },
]";

fn folder_with_the_vault() -> Folder {
    let folder = Folder::new();
    folder.write("vault.toml", std::fs::read(assets().join("scenarios/vault.toml")).unwrap());
    folder
}

fn first_character(json: &str) -> Value {
    serde_json::from_str::<Value>(json).unwrap()["characters"][0].take()
}

fn kinds(character: &Value) -> Vec<&str> {
    let findings = character["findings"].as_array().unwrap();
    findings.iter().map(|finding| finding["kind"].as_str().unwrap()).collect()
}

#[test]
fn it_lists_faults_before_near_misses_and_fails() {
    let folder = folder_with_the_vault();
    let thief = first_character(&folder.run(&["check", "vault.toml", "--json"], 1).0);
    let mut kinds = kinds(&thief);
    kinds[2..].sort_unstable();
    assert_eq!(kinds, ["leak", "trap", "high_step", "low_opening", "narrow_opening"]);

    let (text, _) = folder.run(&["check", "vault.toml"], 1);
    assert!(text.contains("the opening is 1.10 high and its crouch needs 1.1"), "{text}");
}

#[test]
fn a_sound_level_passes() {
    let folder = Folder::new();
    folder.write("room.toml", CLOSED_ROOM);
    let hero = first_character(&folder.run(&["check", "room.toml", "--json"], 0).0);
    assert!(kinds(&hero).is_empty());
    assert!((12.0..=16.0).contains(&hero["area"].as_f64().unwrap()), "{hero}");
}

#[test]
fn each_finding_is_drawn_and_written_as_a_scenario_that_passes() {
    let folder = folder_with_the_vault();
    folder.run(&["check", "vault.toml", "--png", "reach.png", "--write", "found"], 1);
    assert!(folder.read("reach.png").starts_with(b"\x89PNG"));
    assert_eq!(std::fs::read_dir(folder.0.path().join("found")).unwrap().count(), 5);
    folder.run(&["test", "found"], 0);
}

#[test]
fn the_open_edge_of_an_obj_level_is_one_leak() {
    let folder = Folder::new();
    folder.write("slab.OBJ", SLAB);
    let (json, _) = folder.run(&["check", "slab.OBJ", "--json", "--write", "found"], 1);
    assert_eq!(kinds(&first_character(&json)), ["leak"]);
    folder.run(&["test", "found"], 0);
}

#[test]
fn a_start_that_is_no_place_to_stand_is_refused() {
    let folder = Folder::new();
    folder.write("floor.toml", FLOOR);
    for (from, cause) in [("-50,0,0", "no floor under it"), ("1,2", "three numbers")] {
        let (_, error) = folder.run(&["check", "floor.toml", "--from", from], 2);
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_picture_does_not_replace_the_level() {
    let folder = Folder::new();
    folder.write("slab.obj", SLAB);
    folder.run(&["check", "slab.obj", "--png", "slab.obj"], 2);
    assert_eq!(folder.read("slab.obj"), SLAB.as_bytes());
}

//! The place to stand that `surefoot inspect` gives for a level.

use std::path::{Path, PathBuf};
use std::process::Command;

use surefoot::collision::{Blocks, Level, Mesh, Terrain};
use surefoot::glam::DVec3;
use surefoot::{CharacterDef, Stance, World};

/// Checks that the text and the JSON agree.
fn place_in(path: &Path) -> Option<DVec3> {
    let inspect = |flags: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_surefoot"));
        String::from_utf8(command.arg("inspect").arg(path).args(flags).output().unwrap().stdout)
            .unwrap()
    };
    let json: serde_json::Value = serde_json::from_str(&inspect(&["--json"])).unwrap();
    let at: Option<[f64; 3]> =
        serde_json::from_value(json.get("stand_at").unwrap().clone()).unwrap();
    let line = at.map_or("found no floor".into(), |at| format!("a place to stand: at = {at:?}"));
    assert!(inspect(&[]).contains(&line), "{line}");
    at.map(DVec3::from)
}

fn place_in_scenario(text: &str) -> Option<DVec3> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.toml");
    std::fs::write(&path, text).unwrap();
    place_in(&path)
}

#[test]
fn it_is_in_the_hall_and_not_on_its_roof_or_in_the_crawlway_at_the_middle() {
    let at = place_in_scenario(
        "[level]\nblocks = [
            { min = [-12, 2, -5], max = [12, 3, 5] },
            { min = [-12, 4, -5], max = [2, 7, 5] },
            { min = [-12, 6, -5], max = [12, 7, 5] },
        ]",
    )
    .unwrap();
    assert!(at.y == 3.0 && (3.0..10.0).contains(&at.x) && at.z.abs() < 3.0, "{at}");
}

#[test]
fn it_is_not_inside_a_hollow_mesh() {
    // A closed pyramid covers the middle of the floor, whose faces go on beneath it.
    let at = place_in_scenario(
        "[[level.mesh]]
        vertices = [[-20, 0, -20], [-20, 0, 20], [20, 0, 20], [20, 0, -20],
            [-8, 0, -8], [-8, 0, 8], [8, 0, 8], [8, 0, -8], [0, 20, 0]]
        triangles = [[0, 1, 2], [0, 2, 3], [4, 5, 8], [5, 6, 8], [6, 7, 8], [7, 4, 8]]",
    )
    .unwrap();
    assert!(at.y == 0.0 && at.abs().max_element() > 8.0, "{at}");
}

#[test]
fn a_gentle_slope_has_one_and_a_cliff_has_none() {
    let ramp = |rise: f64| {
        place_in_scenario(&format!(
            "[[level.mesh]]\nvertices = [[0, 0, 0], [0, {rise}, 10], [10, 0, 0]]\ntriangles = [[0, 1, 2]]"
        ))
    };
    let at = ramp(5.0).unwrap();
    assert!((0.0..0.25).contains(&(at.y - at.z / 2.0)), "{at}");
    assert_eq!(ramp(20.0), None);
}

#[test]
#[ignore = "needs the corpus"]
fn a_character_stands_at_it_in_each_real_level() {
    let corpus = std::env::var_os("SUREFOOT_CORPUS").expect("set SUREFOOT_CORPUS to the corpus");
    let mut tried = 0;
    for entry in PathBuf::from(corpus).join("levels").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let level: Level = match path.extension().and_then(|extension| extension.to_str()) {
            Some("glb") => Mesh::load(&path).unwrap().into(),
            Some("vox") => Blocks::load_vox(&path, 1.0).unwrap().into(),
            Some("png") => Terrain::load(&path, [0.0; 3], 1.0, 1.0).unwrap().into(),
            _ => continue,
        };
        let at = place_in(&path).unwrap_or_else(|| panic!("none in {path:?}"));
        let mut world = World::new(level);
        let id = world.spawn(&CharacterDef::mannequin(), at).unwrap();
        (0..300).for_each(|_| world.tick(1.0 / 60.0).unwrap());
        let body = world[id].body();
        assert!(body.is_grounded() && !body.is_stuck() && body.stance() == Stance::Stand);
        assert!(body.position().distance(at) < 0.05, "{path:?}: {at}, {}", body.position());
        tried += 1;
    }
    assert!(tried >= 8);
}

//! What users have written and stored against the first release. A change that needs an edit here
//! breaks them too: add to these tests, and change none.

mod program;

use std::path::Path;

use approx::assert_abs_diff_eq;
use rmpv::Value;
use surefoot::glam::DVec3;
use surefoot::scenario::{Loader, Scenario};
use surefoot::{Character, CharacterDef, LoadOptions, MANNEQUIN_GLB, Snapshot, Stance, World};

use crate::snapshots::damage::unpack;

fn read(name: impl AsRef<Path>) -> std::io::Result<Vec<u8>> {
    match name.as_ref().extension().is_some_and(|extension| extension == "glb") {
        true => Ok(MANNEQUIN_GLB.into()),
        false => std::fs::read(Path::new("tests/files/v1").join(name)),
    }
}

fn options() -> LoadOptions {
    LoadOptions::default().read_with(|path| read(path))
}

fn scenario() -> Scenario {
    Loader::default().options(options()).load("scenario.toml").unwrap()
}

fn defs() -> Vec<CharacterDef> {
    scenario().start().unwrap().world().characters().map(|entry| entry.1.def().clone()).collect()
}

/// A later release may write more fields, but must have kept all of these.
#[track_caller]
fn assert_kept(old: &Value, new: &Value) {
    match (old, new) {
        (Value::Map(old), Value::Map(new)) => {
            for (key, value) in old {
                let kept = new.iter().find(|entry| entry.0 == *key);
                assert_kept(value, &kept.unwrap_or_else(|| panic!("{key} was lost")).1);
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| assert_kept(old, new));
        }
        _ => assert_eq!(old, new),
    }
}

#[test]
fn a_character_file_of_version_1_opens() {
    let def = CharacterDef::load_with("character.toml", &options()).unwrap();
    let body = def.body_settings();
    assert_eq!(
        (body.stand.height, body.crouch.width, body.max_slope),
        (1.9, 0.6, 40f64.to_radians())
    );
    assert!(def.rig().find_clip("Boot").is_ok() && def.find_state("roam").is_ok());
}

#[test]
fn a_scenario_of_version_1_passes() {
    scenario().assert_passes();
}

#[test]
fn a_world_snapshot_of_version_1_opens_whole_and_goes_on() {
    let (bytes, mut world) = (read("world.snapshot").unwrap(), <World>::default());
    world.restore(&Snapshot::from_bytes(&bytes, &defs()).unwrap());
    assert_kept(&unpack(&bytes), &unpack(&world.snapshot().to_bytes().unwrap()));

    (0..50).for_each(|_| world.tick(1.0 / 50.0).unwrap());
    let due = [
        ([0.0, 0.0, 3.0], Stance::Crouch),
        ([4.0, 1.0, 0.0], Stance::Stand),
        ([8.0, 0.1, 1.5], Stance::Hang),
    ];
    assert_eq!(world.characters().len(), due.len());
    for ((_, character), (position, stance)) in world.characters().zip(due) {
        assert_abs_diff_eq!(character.position(), DVec3::from(position), epsilon = 0.05);
        assert_eq!(character.stance(), stance);
    }
}

#[test]
fn a_character_snapshot_of_version_1_opens_whole() {
    let bytes = read("character.snapshot").unwrap();
    let fighter = Character::from_bytes(&bytes, &defs()).unwrap();
    assert_kept(&unpack(&bytes), &unpack(&fighter.to_bytes()));
    assert_eq!(fighter.action(), fighter.def().rig().find_clip("Boot").ok());
    assert!(fighter.controller().is_in_transition());
}

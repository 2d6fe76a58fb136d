//! Snapshots of version 3. Release 0.2.0 wrote each, and beside it all that a game could see.

use serde_json::{Value, json};
use surefoot::body::Body;
use surefoot::character::Takes;
use surefoot::collision::Level;
use surefoot::scenario::Scenario;
use surefoot::{Character, CharacterDef, Snapshot, World};

use super::{assert_as_seen, assert_plays_on, read, visible, visible_in_version_2};

/// Each was saved half way through.
const SHIPPED: [&str; 12] = [
    "crushers",
    "hits",
    "lift_and_turntable",
    "monkey_bar",
    "move_ladder_on_mover",
    "move_mantle",
    "move_prone",
    "move_swim",
    "planted_feet",
    "state_machine",
    "terrain",
    "triggers",
];

fn sample(file: &str) -> Vec<u8> {
    read(format!("../v3/{file}")).unwrap()
}

fn defs_of(scenario: &str) -> Vec<CharacterDef> {
    Scenario::load(scenario).unwrap().start().unwrap().starts().map(|it| it.1.clone()).collect()
}

fn matched() -> CharacterDef {
    let takes = Takes::new("studio", crate::matching::takes());
    CharacterDef::mannequin().with_motion_matching(&[takes]).unwrap()
}

fn visible_in_version_3(world: &World) -> Value {
    let added = |(_, character): (_, &Character)| {
        let footprints = character.footprints().map(|it| [it.heel, it.ball]);
        let take = character.take().map(|take| (take.name, take.time, take.is_mirrored));
        json!([character.is_down(), footprints.collect::<Vec<_>>(), take])
    };
    json!([visible_in_version_2(world), world.characters().map(added).collect::<Value>()])
}

#[track_caller]
fn open_whole(name: &str, defs: &[CharacterDef]) -> World {
    let snapshot = Snapshot::from_bytes(&sample(&format!("{name}.snapshot")), defs).unwrap();
    assert_eq!(snapshot.notes(), [""; 0]);
    let mut world = World::default();
    world.restore(&snapshot);
    assert_as_seen(&format!("../v3/{name}.json"), &visible_in_version_3(&world));
    world
}

#[test]
fn those_from_the_shipped_scenarios_open_whole_and_play_on() {
    for name in SHIPPED {
        assert_plays_on(open_whole(name, &defs_of(&format!("assets/scenarios/{name}.toml"))), name);
    }
}

#[test]
fn one_with_gear_and_transitions_opens_whole_and_strikes_nobody_again() {
    let mut world = open_whole("gear", &defs_of("tests/files/v3/gear.toml"));
    let mut kinds = Vec::new();
    for _ in 0..60 {
        world.tick(1.0 / 60.0).unwrap();
        kinds.extend(world.events().map(|(_, event)| event.kind().to_string()));
    }
    let count = |kind: &str| kinds.iter().filter(|it| *it == kind).count();
    assert_eq!((count("window_closed"), count("struck")), (1, 0), "{kinds:?}");
}

#[test]
fn one_from_a_matched_turn_opens_whole() {
    let world = open_whole("matched", &[matched()]);
    assert!(world.characters().any(|(_, character)| character.take().is_some()));
}

#[test]
fn a_lone_character_opens_whole() {
    let defs = defs_of("tests/files/v3/gear.toml");
    let porter = Character::from_bytes(&sample("character.snapshot"), &defs).unwrap();
    assert_as_seen("../v3/character.json", &visible::character(&porter));
}

#[test]
fn a_body_and_a_level_in_their_serde_forms_open_whole() {
    let forms: [(Body, Level); 2] = [
        serde_json::from_slice(&sample("serde_forms.json")).unwrap(),
        rmp_serde::from_slice(&sample("serde_forms.msgpack")).unwrap(),
    ];
    for (body, level) in forms {
        let seen = json!([visible::body(&body), visible::level(&level)]);
        assert_as_seen("../v3/body_and_level.json", &seen);
    }
}

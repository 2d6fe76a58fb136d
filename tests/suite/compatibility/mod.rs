//! What users have stored with each release. A change that needs an edit here
//! breaks them too: add to these tests, and change none.

mod new_defaults;
mod old_defaults;
mod old_saves;
mod third_release;
mod visible;

use std::path::Path;

use approx::assert_abs_diff_eq;
use serde_json::Value;
use surefoot::body::{Body, BodyInput};
use surefoot::collision::Level;
use surefoot::glam::DVec3;
use surefoot::scenario::{Loader, Scenario};
use surefoot::{Character, CharacterDef, LoadOptions, MANNEQUIN_GLB, Snapshot, Stance, World};

pub fn read(name: impl AsRef<Path>) -> std::io::Result<Vec<u8>> {
    if name.as_ref().extension().is_some_and(|extension| extension == "glb") {
        Ok(MANNEQUIN_GLB.into())
    } else {
        std::fs::read(Path::new("tests/files/v1").join(name))
    }
}

fn options() -> LoadOptions {
    LoadOptions::default().read_with(|path| read(path))
}

fn scenario() -> Scenario {
    Loader::default().options(options()).load("scenario.toml").unwrap()
}

pub fn defs() -> Vec<CharacterDef> {
    scenario().start().unwrap().world().characters().map(|entry| entry.1.def().clone()).collect()
}

/// Compares with what the first release saw, in a `.json` file. Numbers may differ by their rounding.
#[track_caller]
fn assert_as_seen(file: &str, now: &Value) {
    fn compare(then: &Value, now: &Value, place: &str) {
        match then {
            // The built-in mantle is the library's own art and no part of a save, and has new legs.
            Value::Object(all) if all.contains_key("drawn") && shows_the_mantle(then) => {
                let mut rest = all.clone();
                let drawn = rest.remove("drawn").unwrap();
                compare(&rest.into(), now, place);
                (0..2).for_each(|at| compare(&drawn[at][0], &now["drawn"][at][0], place));
            }
            Value::Object(all) => all
                .iter()
                .for_each(|(key, then)| compare(then, &now[key], &format!("{place}/{key}"))),
            Value::Array(all) if now.as_array().map(Vec::len) == Some(all.len()) => {
                (0..all.len()).for_each(|at| compare(&all[at], &now[at], &format!("{place}/{at}")))
            }
            _ => match (then.as_f64(), now.as_f64()) {
                (Some(then), Some(now)) => {
                    assert!((then - now).abs() < 2e-6, "{place}: {now}, was {then}")
                }
                _ => assert_eq!(then, now, "{place}"),
            },
        }
    }
    compare(&serde_json::from_slice(&read(file).unwrap()).unwrap(), now, file);
}

fn shows_the_mantle(character: &Value) -> bool {
    character["weights"].as_array().unwrap().iter().any(|entry| entry[0] == "Mantle")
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
    assert_as_seen("world.json", &visible::world(&world));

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
    assert_as_seen("character.json", &visible::character(&fighter));
    assert_eq!(fighter.action(), fighter.def().rig().find_clip("Boot").ok());
    assert!(fighter.controller().is_in_transition());
}

#[test]
fn snapshots_from_half_way_through_each_shipped_scenario_open_whole_and_play_on() {
    let files =
        std::fs::read_dir("tests/files/v1/halfway").unwrap().map(|entry| entry.unwrap().path());
    let snapshots: Vec<_> = files.filter(|path| path.extension().unwrap() == "snapshot").collect();
    assert_eq!(snapshots.len(), 18);
    for path in snapshots {
        let name = path.file_stem().unwrap().display();
        let mut run =
            Scenario::load(format!("assets/scenarios/{name}.toml")).unwrap().start().unwrap();
        while run.tick() < run.ticks() / 2 {
            run.step().unwrap();
        }
        let defs = || run.world().characters().map(|entry| entry.1.def());
        let (mut world, mut resaved) = (<World>::default(), <World>::default());
        world.restore(&Snapshot::from_bytes(&std::fs::read(&path).unwrap(), defs()).unwrap());
        assert_as_seen(&format!("halfway/{name}.json"), &visible::world(&world));

        assert_plays_on(world.clone(), &name.to_string());

        resaved
            .restore(&Snapshot::from_bytes(&world.snapshot().to_bytes().unwrap(), defs()).unwrap());
        for _ in 0..60 {
            for world in [&mut world, &mut resaved] {
                world.tick(1.0 / run.hz()).unwrap();
            }
        }
        assert_eq!(visible::world(&resaved), visible::world(&world), "{name}");
    }
}

#[test]
fn a_body_and_a_level_in_their_first_serde_forms_open_whole() {
    let json = read("serde_forms.json").unwrap();
    let forms: [(Body, Level); 3] = [
        serde_json::from_slice(&json).unwrap(),
        // With its keys sorted, and with no keys.
        serde_json::from_value(serde_json::from_slice(&json).unwrap()).unwrap(),
        rmp_serde::from_slice(&read("serde_forms.msgpack").unwrap()).unwrap(),
    ];
    let world: Value = serde_json::from_slice(&read("world.json").unwrap()).unwrap();
    for (mut body, level) in forms {
        assert_as_seen("body.json", &visible::body(&body));
        assert_eq!(visible::level(&level)["blocks"], world["level"]["blocks"]);
        assert_eq!(level.objects().len(), world["level"]["objects"].as_array().unwrap().len());
        assert_eq!(
            rmp_serde::from_slice::<Body>(&rmp_serde::to_vec(&body).unwrap()).unwrap(),
            body
        );

        // It was saved as it rose from a jump, which a release can still cut short.
        let (speed, mut input) = (body.velocity().y, BodyInput::default());
        input.release_jump = true;
        body.step(&level, &input, 0.0).unwrap();
        assert_eq!(body.velocity().y, speed / 2.0);
    }
}

#[test]
fn a_save_from_before_its_spine_was_found_opens_with_its_own_layer_playing() {
    let def = old_saves::headless();
    assert!(def.rig().find_layer("upper_body").is_ok());
    assert_as_seen("headless.json", &old_saves::open(&read("headless.snapshot").unwrap(), &def));
}

#[test]
fn a_save_from_before_its_rigid_body_had_joints_opens_in_the_same_pose() {
    let def = CharacterDef::load_with("robot.toml", &options()).unwrap();
    assert!(def.rig().skeleton().find_joint("Shin").is_ok());
    assert_as_seen("robot.json", &old_saves::open(&read("robot.snapshot").unwrap(), &def));
}

/// With what version 2 added to what a game can see.
fn visible_in_version_2(world: &World) -> Value {
    let added = |(id, character): (_, &Character)| {
        // That release did not report the walls that limbs press on.
        let core = character.body().core().grown(0.01);
        let of_core = world.touches(id).filter(|it| core.nearest_point(it.point) == it.point);
        let touches: Vec<_> = of_core.map(|it| (it.contact, it.point, it.speed)).collect();
        serde_json::json!([character.mode().as_str(), character.time_scale(), touches])
    };
    let zones: Vec<_> = world.level().all_zones().map(|(id, zone)| (id, zone.bounds())).collect();
    serde_json::json!([
        visible::world(world),
        world.characters().map(added).collect::<Value>(),
        zones
    ])
}

#[test]
fn snapshots_of_version_2_from_the_middle_of_each_move_open_whole_and_play_on() {
    let files = std::fs::read_dir("tests/files/v2").unwrap().map(|entry| entry.unwrap().path());
    let snapshots: Vec<_> =
        files.filter(|path| path.extension() == Some("snapshot".as_ref())).collect();
    assert_eq!(snapshots.len(), 12);
    for path in snapshots {
        let name = path.file_stem().unwrap().display();
        let run = Scenario::load(format!("assets/scenarios/{name}.toml")).unwrap().start().unwrap();
        let (defs, mut world) =
            (run.world().characters().map(|entry| entry.1.def()), <World>::default());
        world.restore(&Snapshot::from_bytes(&std::fs::read(&path).unwrap(), defs).unwrap());
        assert_as_seen(&format!("../v2/{name}.json"), &visible_in_version_2(&world));
        assert_plays_on(world, &name.to_string());
    }
}

/// A save from within a shipped scenario goes on for a second as today's run of it does, from the
/// tick that is most like the save. Both keep the input that they have.
fn assert_plays_on(mut saved: World, name: &str) {
    let mut run = Scenario::load(format!("assets/scenarios/{name}.toml")).unwrap().start().unwrap();
    let (mut today, mut least) = (run.world().clone(), f64::INFINITY);
    while run.step().unwrap() {
        let unlike = unlikeness(&saved, run.world());
        if unlike < least {
            (today, least) = (run.world().clone(), unlike);
        }
    }
    let places = |world: &World| world.characters().map(|it| it.1.position()).collect::<Vec<_>>();
    let starts = [places(&saved), places(&today)];
    for _ in 0..run.hz() as u32 {
        saved.tick(1.0 / run.hz()).unwrap();
        today.tick(1.0 / run.hz()).unwrap();
    }
    for (index, ((_, old), (_, new))) in saved.characters().zip(today.characters()).enumerate() {
        let (went, should_go) =
            (old.position() - starts[0][index], new.position() - starts[1][index]);
        // One that was saved nearer to a wall than today's limbs allow is pushed toward today's path.
        let (to_path, extra) = (starts[1][index] - starts[0][index], went - should_go);
        let share = (extra.dot(to_path) / to_path.length_squared().max(1e-12)).clamp(0.0, 1.0);
        let miss = extra.distance(to_path * share);
        assert!(miss < 0.05, "{name}, {index}: {went}, not {should_go}");
        let doing = |it: &Character| (it.mode(), it.stance(), it.action().is_some());
        assert_eq!(doing(old), doing(new), "{name}, {index}");
    }
}

fn unlikeness(a: &World, b: &World) -> f64 {
    if a.characters().len() != b.characters().len() {
        return f64::INFINITY;
    }
    let mut sum = 0.0;
    for ((_, a), (_, b)) in a.characters().zip(b.characters()) {
        sum +=
            a.position().distance(b.position()) + a.body().velocity().distance(b.body().velocity());
        sum += (a.controller().time() - b.controller().time()).abs();
    }
    for ((_, a), (_, b)) in a.movers().zip(b.movers()) {
        sum += a.object().bounds().center().distance(b.object().bounds().center());
    }
    sum
}

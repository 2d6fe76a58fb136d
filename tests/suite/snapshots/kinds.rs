//! Which definition a snapshot's characters are given.

use std::sync::Arc;

use surefoot::animation::{BlendSpace, Layer, RootMotion};
use surefoot::character::CharacterSettings;
use surefoot::collision::Level;
use surefoot::{Character, CharacterDef, ErrorKind, Pose, Rig, Snapshot, World};

use super::damage::alone;
use super::show::defs;
use crate::support::{Kind, Site, assert_error, character, files};

fn turning_at(speed: f64) -> CharacterDef {
    let mut settings = CharacterSettings::default();
    settings.turn_speed = Some(speed);
    CharacterDef::with_settings(surefoot::mannequin(), &settings).unwrap()
}

/// Saves one character of each kind. Returns which of `today`'s each is given, and the notes.
fn pairs(saved: &[&CharacterDef], today: &[&CharacterDef]) -> (Vec<usize>, Vec<String>) {
    let mut world = World::new(Level::default());
    for def in saved {
        world.spawn(def, [0.0; 3]).unwrap();
    }
    let bytes = world.snapshot().to_bytes().unwrap();
    let snapshot = Snapshot::from_bytes(&bytes, today.iter().copied()).unwrap();
    world.restore(&snapshot);
    let place = |(_, it): (_, &Character)| {
        today.iter().position(|def| Arc::ptr_eq(def.rig(), it.def().rig())).unwrap()
    };
    (world.characters().map(place).collect(), snapshot.notes().to_vec())
}

#[test]
fn only_another_skeleton_is_refused() {
    let (bytes, robot) =
        (alone(&defs()[0]), CharacterDef::load("tests/files/v1/robot.toml").unwrap());
    let refusal = Snapshot::<Level>::from_bytes(&bytes, [&robot]);
    assert_eq!(refusal.as_ref().unwrap_err().kind(), ErrorKind::OtherRig);
    assert_error(refusal, &["character 1", "another skeleton"]);
    assert_error(Snapshot::<Level>::from_bytes(&bytes, []), &["no definition"]);

    let mannequin = surefoot::mannequin();
    let skinless = Rig::new(mannequin.skeleton().clone(), mannequin.clips().to_vec()).unwrap();
    let others = [CharacterDef::new(skinless).unwrap(), character("scale = 2").unwrap()];
    for other in others.iter().chain(&defs()[1..]) {
        assert_eq!(pairs(&[&defs()[0]], &[&robot, other]), (vec![1], Vec::new()));
    }
}

#[test]
fn kinds_with_no_names_are_told_apart_when_one_or_both_are_retuned() {
    let [slow, quick, tuned, quicker, quickest] =
        [90.0, 900.0, 100.0, 500.0, 2000.0].map(turning_at);
    assert_eq!(pairs(&[&slow, &quick], &[&tuned, &quick, &slow, &quick]), (vec![2, 1], Vec::new()));
    // The one that is left is sure, however unlike it has become.
    assert_eq!(pairs(&[&slow, &quick], &[&quick, &quickest]), (vec![1, 0], Vec::new()));

    let (alike, notes) = pairs(&[&slow], &[&quick, &tuned]);
    assert!(alike == [1] && notes[0].contains("likeness"), "{notes:?}");
    assert_eq!(pairs(&[&slow, &quick], &[&quickest, &quicker]).0, [1, 0]);
    let (shared, notes) = pairs(&[&slow, &quick], &[&quick]);
    assert!(shared == [0, 0] && notes[0].contains("stands in for another"), "{notes:?}");
}

#[test]
fn a_name_finds_its_kind_though_two_have_traded_settings() {
    let load = |path: &str, speed: u32| {
        let text = format!("turn_speed = {speed}");
        CharacterDef::load_with(path, &files(&[(path, text.as_bytes())])).unwrap()
    };
    for [a, b] in [["guard.toml", "thief.toml"], ["guard/own.toml", "thief/own.toml"]] {
        let today = [&load(b, 90), &load(a, 900)];
        assert_eq!(pairs(&[&load(a, 90), &load(b, 900)], &today), (vec![1, 0], Vec::new()));
    }
    let named = |name: &str, speed| turning_at(speed).named(name);
    let today = [&named("thief", 90.0), &load("moved/guard.toml", 900)];
    assert_eq!(today[1].name(), "guard");
    assert_eq!(pairs(&[&named("guard", 90.0)], &today), (vec![1], Vec::new()));

    let (renamed, notes) = pairs(&[&named("rogue", 90.0)], &today);
    assert_eq!(renamed, [0]);
    assert_eq!(notes, ["kind \"thief\": it stands in for \"rogue\", which was not given"]);
}

#[test]
fn what_is_added_to_a_rig_in_code_tells_kinds_apart() {
    let additions: [fn(&mut Rig, usize); 4] = [
        |rig, variant| {
            let arm = rig.skeleton().find_joint(["LeftUpperArm", "RightUpperArm"][variant]);
            rig.add_layer(Layer::new("arm").branch(arm.unwrap(), 1.0)).unwrap();
        },
        |rig, variant| {
            rig.add_marker(rig.find_clip("Punch").unwrap(), "hit", [0.1, 0.2][variant]).unwrap();
        },
        |rig, variant| {
            let clip = rig.find_clip(["Walk", "Run"][variant]).unwrap();
            rig.add_blend_space("go", BlendSpace::line([(clip, 0.0)])).unwrap();
        },
        |rig, variant| {
            let how = [RootMotion::Strip, RootMotion::Use][variant];
            rig.set_root_motion(rig.find_clip("Punch").unwrap(), how).unwrap();
        },
    ];
    for add in additions {
        let kinds = [0, 1].map(|variant| {
            let mut rig = Rig::clone(&surefoot::mannequin());
            add(&mut rig, variant);
            CharacterDef::new(rig).unwrap()
        });
        for kind in &kinds {
            let mut world = World::<Level>::default();
            world.restore(&Snapshot::from_bytes(&alone(kind), &kinds).unwrap());
            assert!(Arc::ptr_eq(world.characters().next().unwrap().1.def().rig(), kind.rig()));
        }
    }
}

#[test]
fn a_runner_goes_on_with_blend_spaces_that_were_tuned_since() {
    let state = |clips: &str| {
        let states = "[states]\ngo = { blend_space = 'go', x = 'speed' }";
        format!("start = 'go'\n[blend_spaces.go]\nclips = {{ {clips} }}\n{states}")
    };
    for (before, after, clip) in [
        (String::new(), "[roles]\nrun = ''".to_owned(), "Walk"),
        (state("Idle = 0, Walk = 1, Run = 4"), state("Idle = 0, Run = 4"), "Run"),
        (state("Idle = 0, Run = 4"), state("Idle = 0, Walk = 1, Run = 4"), "Run"),
    ] {
        let [before, after] = [before, after].map(|text| character(&text).unwrap());
        let mut world: World = Site::floor(Kind::Blocks).build();
        let hero = world.spawn(&before, [0.0; 3]).unwrap();
        world[hero].set_wished_velocity([0.0, 4.0]).unwrap();
        (0..120).for_each(|_| world.tick(1.0 / 60.0).unwrap());
        let loaded = Character::from_bytes(&world[hero].to_bytes(), [&after]).unwrap();
        loaded.interpolated_pose(0.5, &mut Pose::default());
        assert_eq!(loaded.controller().clip(), after.rig().find_clip(clip).ok());
    }
}

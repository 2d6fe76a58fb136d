//! Other people's rigs: their bones, their roles, and what is guessed for them.

pub mod defaults;
mod figure;
mod roles;

use std::f32::consts::{FRAC_PI_2, PI};

use approx::assert_abs_diff_eq;
use surefoot::animation::{HumanBone, Play, Skeleton, Transform};
use surefoot::character::Role;
use surefoot::collision::Blocks;
use surefoot::glam::{DVec3, Vec3};
use surefoot::{Character, CharacterDef, CharacterId, Pose, Rig, World};

use self::figure::{Figure, QUIRKS, Quirk};
use crate::support::{assert_error, character, matrices_at};
use crate::transfer::assert_ducks_through_a_tunnel;

pub fn guessed(rig: Rig) -> CharacterDef {
    CharacterDef::new(rig).unwrap()
}

pub fn on_a_floor(def: &CharacterDef) -> (World, CharacterId) {
    let mut level = Blocks::default();
    level.fill([-20.0, -1.0, -20.0], [20.0, 0.0, 20.0]).unwrap();
    let mut world = World::new(level.into());
    let hero = world.spawn(def, [0.0; 3]).unwrap();
    (world, hero)
}

/// Where each bone is drawn, in model space.
fn bones_of(character: &Character) -> impl Fn(HumanBone) -> Vec3 {
    let mut pose = Pose::default();
    character.pose(&mut pose);
    move |bone| pose.position(character.def().rig().bone(bone).unwrap()).unwrap()
}

#[test]
fn every_bone_is_found_with_any_two_quirks_with_or_without_names_facing_any_way() {
    for (index, first) in QUIRKS.into_iter().enumerate() {
        for second in &QUIRKS[index..] {
            let figure = Figure::new(&[first, *second]);
            for (names, yaw) in [(true, 0.0), (false, 0.0), (false, PI), (false, FRAC_PI_2)] {
                let rig = figure.rig(names, yaw);
                for bone in HumanBone::all() {
                    let due = figure.joint(&rig, bone);
                    assert_eq!(
                        rig.bone(bone),
                        Some(due),
                        "{bone} with {first:?}, {second:?}, {names}, {yaw}"
                    );
                }
            }
        }
    }
}

/// With a twisted waist, a look, a punch over the walk and one foot on a step.
#[test]
fn limbs_stay_on_the_body_through_all_that_changes_a_borrowed_pose() {
    use HumanBone::*;
    let pairs = [
        (Hips, LeftUpperLeg),
        (LeftLowerLeg, LeftFoot),
        (RightLowerLeg, RightFoot),
        (RightShoulder, RightUpperArm),
    ];
    let figure = Figure::new(&[Quirk::LimbsAsRoots, Quirk::FeetUnderControls]);
    let mut rig = figure.rig(false, 0.0);
    let lender = surefoot::mannequin();
    let punch =
        rig.add_clips_from(&lender, [(lender.find_clip("Punch").unwrap(), "Punch")]).unwrap()[0];
    let def = guessed(rig);
    let (mut world, hero) = on_a_floor(&def);
    world.level_mut().blocks_mut().fill([0.0, 0.0, -9.0], [9.0, 0.25, 9.0]).unwrap();
    let mut rest = Vec::new();
    def.rig().skeleton().local_to_model(def.rig().skeleton().rest_pose(), &mut rest);
    let at_rest = |bone| rest[def.rig().bone(bone).unwrap().index()].w_axis.truncate();

    world[hero].teleport([0.0, 0.3, 0.0]).unwrap();
    world[hero].set_crouch(true);
    (0..90).for_each(|_| world.tick(1.0 / 60.0).unwrap());
    world[hero].set_wished_facing(Some(0.7)).unwrap();
    world[hero].set_look_target(Some(DVec3::new(-3.0, 3.0, 3.0))).unwrap();
    world[hero].play(Play::looped(punch).on(def.rig().find_layer("upper_body").unwrap())).unwrap();
    for tick in 0..60 {
        world.tick(1.0 / 60.0).unwrap();
        let at = bones_of(&world[hero]);
        for (a, b) in pairs {
            let (now, due) = (at(a).distance(at(b)), at_rest(a).distance(at_rest(b)));
            assert!((now - due).abs() < 0.005, "{a} to {b} at {tick}: {now}, and {due} at rest");
        }
    }
    let at = bones_of(&world[hero]);
    assert!(at(LeftFoot).y - at(RightFoot).y > 0.1, "foot IK is on");
}

#[test]
fn with_any_quirk_a_borrowed_crouch_bends_its_knees_forward_and_gets_through_a_tunnel() {
    for quirk in QUIRKS
        .into_iter()
        .filter(|&quirk| quirk != Quirk::LongSkirt && quirk != Quirk::TailAndPigtails)
    {
        println!("{quirk:?}");
        let def = guessed(Figure::new(&[quirk]).rig(false, PI));
        let keys: Vec<&str> = def.guesses().iter().map(|guess| guess.key()).collect();
        assert_eq!((&keys[..], def.notes()), (&["forward", "borrow"][..], &[][..]));
        let crouch = matrices_at(def.rig(), def.clip_for(Role::CrouchIdle).unwrap(), 0.0);
        let lead = |bone| crouch[def.rig().bone(bone).unwrap().index()].w_axis.z;
        assert!(lead(HumanBone::LeftLowerLeg) - lead(HumanBone::LeftUpperLeg) > 0.25);
        assert_ducks_through_a_tunnel(&def);
    }
}

#[test]
fn the_upper_body_leaves_legs_that_hang_from_the_spine_walking_and_the_head_looks() {
    let def = guessed(Figure::new(&[Quirk::LegsOnSpine]).rig(false, 0.0));
    let watch = |is_layered: bool| {
        let (mut world, hero) = on_a_floor(&def);
        world[hero].set_wished_velocity([0.0, 1.4]).unwrap();
        if is_layered {
            let (idle, layer) = (def.clip_for(Role::Idle), def.rig().find_layer("upper_body"));
            world[hero].play(Play::looped(idle.unwrap()).on(layer.unwrap())).unwrap();
            world[hero].set_look_target(Some(DVec3::new(50.0, 1.6, 50.0))).unwrap();
        }
        (0..70).for_each(|_| world.tick(1.0 / 60.0).unwrap());
        let (at, mut pose) = (bones_of(&world[hero]), Pose::default());
        world[hero].pose(&mut pose);
        let head = pose.matrices()[def.rig().bone(HumanBone::Head).unwrap().index()];
        (at(HumanBone::LeftFoot), head.z_axis.x)
    };
    let (plain, layered) = (watch(false), watch(true));
    assert_abs_diff_eq!(plain.0, layered.0, epsilon = 1e-3);
    assert!(plain.1.abs() < 0.15 && layered.1 > 0.6, "{plain:?} {layered:?}");
}

#[test]
fn named_bones_outrank_found_ones_and_a_wrong_one_is_pointed_at() {
    let def = character("[bones]\nhead = 'Neck'\nspine = 'Chest'").unwrap();
    let joint = |name| def.rig().skeleton().find_joint(name).ok();
    assert_eq!(
        [HumanBone::Head, HumanBone::Spine].map(|bone| def.rig().bone(bone)),
        ["Neck", "Chest"].map(joint)
    );
    let def = character("[bones]\nleft_foot = 'LeftToes'").unwrap();
    assert_eq!(def.rig().legs().next().map(|leg| leg.joints()[2]), joint("LeftToes"));

    assert_error(character("[bones]\nhead = 'Haed'"), &["hero.toml:2:", "did you mean \"Head\""]);
    assert_error(character("[bones]\nhaed = 'Head'"), &["hero.toml:2:", "head"]);
    assert_error(character("[bones]\n\nhead = 'LeftFoot'"), &["hero.toml:3:", "cannot be `head`"]);
}

#[test]
fn what_goes_off_for_want_of_a_bone_says_so() {
    let mut builder = Skeleton::builder();
    let low = builder.add("low", None, Transform::from_translation(Vec3::Y * 0.1)).unwrap();
    builder.add("high", Some(low), Transform::from_translation(Vec3::Y)).unwrap();
    let def = guessed(Rig::new(builder.build(), Vec::new()).unwrap());
    let notes = def.notes().join("\n");
    for fragment in
        ["foot IK is off", "look-at and the layer `upper_body` are off", "which way it faces"]
    {
        assert!(notes.contains(fragment), "{notes}");
    }
}

#[test]
fn a_model_whose_origin_is_at_its_middle_is_stood_on_the_floor() {
    let sunk = character("floor = 0.9").unwrap().rig().skeleton().frame().w_axis.y;
    assert_eq!(sunk, -0.9);
    let source = surefoot::mannequin();
    let mut builder = Skeleton::builder();
    for joint in source.skeleton().joints() {
        let mut rest = source.skeleton().rest_pose().get(joint.id()).unwrap();
        rest.translation.y -= if joint.name() == "Hips" { 0.9 } else { 0.0 };
        builder.add("", joint.parent(), rest).unwrap();
    }
    let def = guessed(Rig::new(builder.build(), Vec::new()).unwrap());
    let floor = def.guesses().iter().find(|guess| guess.key() == "floor").unwrap();
    assert_abs_diff_eq!(floor.value().parse::<f64>().unwrap(), -0.9, epsilon = 0.1);
    assert_ducks_through_a_tunnel(&def);
}

#[test]
fn a_file_that_says_what_to_borrow_is_not_guessed_at() {
    let text = |more| format!("{more}\n[roles]\nidle = 'Crouch_Idle'");
    assert_eq!(character(&text("")).unwrap().guesses().last().unwrap().key(), "borrow");
    assert!(
        character(&text("borrow = false")).unwrap().guesses().iter().all(|it| it.key() != "borrow")
    );
}

#[test]
fn a_creature_is_as_wide_as_its_legs_but_not_its_wings() {
    let with_limbs = |reach: f32, drop: f32| {
        let mut builder = Skeleton::builder();
        let mut add = |parent, at: [f32; 3]| {
            builder.add("", parent, Transform::from_translation(Vec3::from(at))).unwrap()
        };
        let body = add(None, [0.0, 0.6, 0.0]);
        add(Some(body), [0.0, -0.6, 0.1]);
        for side in [1.0, -1.0] {
            for lead in [-0.3, -0.1, 0.1, 0.3] {
                let knee = add(Some(body), [side * reach / 2.0, 0.05, lead]);
                add(Some(knee), [side * reach / 2.0, -drop, lead]);
            }
        }
        Rig::new(builder.build(), Vec::new()).unwrap()
    };
    let spider = guessed(with_limbs(0.9, 0.65));
    for core in [spider.body_settings().stand, spider.body_settings().crouch] {
        assert_abs_diff_eq!(core.width, 1.8, epsilon = 0.01);
    }
    assert!(guessed(with_limbs(0.9, 0.0)).body_settings().stand.width < 0.25);
    let mut settings = surefoot::character::CharacterSettings::default();
    settings.width = Some(0.4);
    let narrow = CharacterDef::with_settings(with_limbs(0.9, 0.65), &settings).unwrap();
    assert_eq!(narrow.body_settings().stand.width, 0.4);
}

/// A humanoid with no clips.
pub fn bare_figure() -> surefoot::Rig {
    Figure::new(&[]).rig(true, 0.0)
}

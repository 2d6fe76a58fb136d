//! Takes as they are given: in files, with ranges, with what is no locomotion, and of no use.

use std::collections::BTreeSet;

use surefoot::character::Takes;
use surefoot::{CharacterDef, MANNEQUIN_GLB, Rig, Stance};

use super::{fidget, in_field, matched, matching, studio, takes, walking_bvh, worst_pop};
use crate::bvh::{Export, PLAIN};
use crate::support::{Sim, assert_error, files, walker::Walker};

/// Each take that plays, with the tenths of a second of it that do.
fn played(def: &CharacterDef) -> BTreeSet<(String, u32)> {
    let (mut sim, mut dice, mut seen) =
        (in_field(def), fastrand::Rng::with_seed(2), BTreeSet::new());
    for _ in 0..4000 {
        fidget(sim.hero_mut(), &mut dice);
        sim.tick();
        seen.extend(
            sim.hero().take().map(|take| (take.name.to_owned(), (take.time * 10.0) as u32)),
        );
    }
    seen
}

fn load(text: &str) -> surefoot::Result<CharacterDef> {
    let bvh = walking_bvh(PLAIN);
    let all = [
        ("hero.toml", text.as_bytes()),
        ("Walk.bvh", bvh.as_bytes()),
        ("cycles.glb", MANNEQUIN_GLB),
    ];
    CharacterDef::load_with("hero.toml", &files(&all))
}

#[test]
fn it_says_what_its_takes_cover() {
    let covers = |stance: Stance, direction: Option<f64>, speed: f64| {
        let coverage = matched().coverage();
        coverage.iter().any(|it| {
            (it.stance, it.direction) == (stance, direction)
                && (it.speeds[0]..=it.speeds[1]).contains(&speed)
        })
    };
    assert!(covers(Stance::Stand, None, 0.0) && covers(Stance::Crouch, None, 0.0));
    assert!(
        covers(Stance::Stand, Some(0.0), 1.4)
            && covers(Stance::Stand, Some(0.0), 3.4)
            && covers(Stance::Crouch, Some(0.0), 0.9)
    );
    assert!(!covers(Stance::Stand, Some(0.0), 5.0) && !covers(Stance::Crouch, Some(0.0), 1.4));
    assert!(matched().coverage().iter().all(|it| it.direction.is_none_or(|way| way == 0.0)));
    assert_eq!(CharacterDef::mannequin().coverage(), []);
}

#[test]
fn a_mirror_is_the_take_with_left_and_right_exchanged() {
    let rig = matched().rig();
    let [plain, mirrored] = ["studio/Running", "studio/Running (mirrored)"]
        .map(|name| crate::support::matrices_at(rig, rig.find_clip(name).unwrap(), 5.1));
    for part in ["Hand", "LowerArm", "LowerLeg", "Toes"] {
        let [left, right] = ["Left", "Right"]
            .map(|side| rig.skeleton().find_joint(&format!("{side}{part}")).unwrap().index());
        let flipped = plain[left].w_axis.with_x(-plain[left].w_axis.x);
        assert!(
            flipped.distance(mirrored[right].w_axis) < 2e-3
                && flipped.distance(plain[right].w_axis) > 0.05,
            "{part}"
        );
    }
}

#[test]
fn a_bvh_take_serves_in_any_units_and_axes() {
    for export in [PLAIN, Export { order: 3, units: 39.37, is_z_up: true, yaw: 2.0, ..PLAIN }] {
        let bvh = walking_bvh(export);
        let all =
            [("hero.toml", &b"motion_matching = ['Walk.bvh']"[..]), ("Walk.bvh", bvh.as_bytes())];
        let mut sim = in_field(&CharacterDef::load_with("hero.toml", &files(&all)).unwrap());
        sim.wish([0.0, 1.4]).run(1.0);
        let poses = sim.record(2.0, Sim::joints);
        assert_eq!(sim.hero().take().map(|take| take.name), Some("Walk"), "{export:?}");
        assert!(worst_pop(&poses) < 0.05, "{} in {export:?}", worst_pop(&poses));
        assert!((sim.joint("Head").y - 1.58).abs() < 0.1, "{} in {export:?}", sim.joint("Head"));
    }
}

#[test]
fn jumps_and_gestures_are_left_out_unless_they_are_listed() {
    let punch = surefoot::mannequin().find_clip("Punch").unwrap();
    let antics = studio::record(
        "Antics",
        &[(6.0, 1.4, 0.0, 0.0), (8.0, 0.0, 0.0, 0.0), (8.0, 1.4, 0.0, 0.0)],
        |performer, time| {
            if time == 3.0 {
                performer.jump();
            } else if time == 10.0 {
                performer.play(surefoot::animation::Play::looped(punch)).unwrap();
            } else if time == 12.0 {
                performer.stop_action();
            }
        },
    );
    let rig = Rig::new(takes().skeleton().clone(), vec![antics.unwrap()]).unwrap();
    let seen = played(&matching(Takes::new("antics", rig.clone())).unwrap());
    assert!(
        seen.len() > 50
            && seen.iter().all(|it| !(30..39).contains(&it.1) && !(102..120).contains(&it.1)),
        "{seen:?}"
    );

    let listed = Takes::new("antics", rig)
        .using("Antics", 10.0..=12.0)
        .unwrap()
        .using("Antics", 15.0..=22.0)
        .unwrap();
    let seen = played(&matching(listed).unwrap());
    assert!(
        seen.iter().any(|it| (102..120).contains(&it.1)) && seen.iter().all(|it| it.1 >= 100),
        "{seen:?}"
    );
}

#[test]
fn a_file_lists_ranges_to_use_and_to_skip() {
    let def = load(
        "motion_matching = [{ file = 'Walk.bvh', use = { Walk = [[0, 10], [12, 20]] }, skip = { Walk = [4, 5] } }]",
    );
    let seen = played(&def.unwrap());
    assert!(seen.iter().all(|it| matches!(it.1, 0..40 | 50..100 | 119..200)), "{seen:?}");
    assert!(seen.iter().any(|it| it.1 < 40) && seen.iter().any(|it| it.1 > 120));
}

#[test]
fn what_cannot_be_matched_gets_an_error_that_says_why() {
    for (text, fragments) in [
        ("['cycles.glb']", &["hero.toml:1", "cycles.glb", "no usable travel"][..]),
        ("['missing.bvh']", &["missing.bvh"]),
        (
            "[{ file = 'Walk.bvh', skip = { Walk = true } }]",
            &["no usable travel", "all of it is skipped"],
        ),
        (
            "[{ file = 'Walk.bvh', use = { Walk = [0, 2.5] } }]",
            &["no usable travel", "keeps going"],
        ),
        (
            "[{ file = 'Walk.bvh', skip = { Wlak = true } }]",
            &["hero.toml:1", "Wlak", "did you mean \"Walk\""],
        ),
        (
            "[{ file = 'Walk.bvh', use = { Walk = [5, 2] } }]",
            &["hero.toml:1", "earlier time first"],
        ),
        ("[{ file = 'Walk.bvh', use = { Walk = [90, 95] } }]", &["hero.toml:1", "90"]),
        ("[{ file = 'Walk.bvh', skips = {} }]", &["skips", "skip"]),
    ] {
        assert_error(load(&format!("motion_matching = {text}")), fragments);
    }
    let treadmill = studio::record("Treadmill", &[(6.0, 0.0, 0.0, 0.0)], |performer, time| {
        if time == 0.0 {
            let walk = performer.def().rig().find_clip("Walk").unwrap();
            performer.play(surefoot::animation::Play::looped(walk)).unwrap();
        }
    });
    let treadmill = Rig::new(takes().skeleton().clone(), vec![treadmill.unwrap()]).unwrap();
    assert_error(
        matching(Takes::new("gym", treadmill)),
        &["gym", "no usable travel", "in place", "root motion"],
    );

    let (legs, []) = Walker::new().build();
    assert_error(
        matching(Takes::new("legs", legs.clone())),
        &["performer of \"legs\" is no humanoid"],
    );
    let def = CharacterDef::new(legs).unwrap();
    assert_error(
        def.with_motion_matching(&[Takes::new("studio", takes())]),
        &["character is no humanoid"],
    );
}

#[test]
fn a_kind_that_is_made_from_a_matched_ones_rig_has_only_its_own_clips() {
    let def = CharacterDef::new(matched().rig().clone()).unwrap();
    assert!(def.rig().clip_ids().all(|clip| !def.is_take(clip)));
    let again = matched().clone().with_motion_matching(&[Takes::new("again", takes())]).unwrap();
    assert_eq!(again.rig().clips().len(), matched().rig().clips().len());
}

#[test]
fn clips_that_are_refused_leave_a_rig_its_takes() {
    let mut rig = surefoot::Rig::clone(matched().rig());
    let (source, before) = (surefoot::mannequin(), rig.clips().len());
    let not_the_sources = rig.clip_ids().last().unwrap();
    assert!(rig.add_clips_from(&source, [(not_the_sources, "Stray")]).is_err());
    assert_eq!(rig.clips().len(), before);
}

#[test]
fn takes_that_are_replaced_take_their_notes_along() {
    let good = || Takes::new("studio", takes());
    let with_clips = [good(), Takes::new("clips", surefoot::mannequin())];
    let first = CharacterDef::mannequin().with_motion_matching(&with_clips).unwrap();
    assert_ne!(first.notes(), matched().notes());
    assert_eq!(first.with_motion_matching(&[good()]).unwrap().notes(), matched().notes());
}

//! Saves of version 2 under today's defaults, and after a game's own patches.

use surefoot::body::BodySettings;
use surefoot::{Character, CharacterDef, EventKind, MANNEQUIN_GLB, Snapshot, World};

use super::assert_as_seen;
use super::old_defaults::{self, FIGHTER, GRAVITY, SAMPLES};

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("tests/files/v2/defaults/{name}.snapshot")).unwrap()
}

fn open(name: &str, defs: &[CharacterDef]) -> (World, String) {
    let (snapshot, mut world) =
        (Snapshot::from_bytes(&sample(name), defs).unwrap(), World::default());
    world.restore(&snapshot);
    (world, snapshot.notes().join("\n"))
}

fn mannequin(text: &str) -> CharacterDef {
    old_defaults::load(MANNEQUIN_GLB.into(), text)
}

/// The first has its own gravity, and is in a kick.
fn pair(world: &World) -> [&Character; 2] {
    [0, 1].map(|index| world.characters().nth(index).unwrap().1)
}

#[test]
fn the_same_program_opens_its_old_saves_whole() {
    for name in SAMPLES {
        let defs = old_defaults::defs(name);
        assert_as_seen(
            &format!("../v2/defaults/{name}.json"),
            &old_defaults::open(&sample(name), &defs),
        );
        let (world, notes) = open(name, &defs);
        let runner = pair(&world)[1];
        assert_eq!(
            (runner.body().settings(), &*notes),
            (runner.def().body_settings(), ""),
            "{name}"
        );
    }
}

#[test]
fn retuning_reaches_an_old_save_and_what_the_game_set_stays() {
    for change in ["jump_speed = 7", "", "jump_speed = 5\nheight = 1.4\nmax_slope = 30"] {
        let def = mannequin(&FIGHTER.replace("jump_speed = 5", change));
        let (world, notes) = open("fighter", std::slice::from_ref(&def));
        let ([actor, runner], mut own) = (pair(&world), *def.body_settings());
        own.gravity = GRAVITY;
        assert_eq!(
            (actor.body().settings(), runner.body().settings()),
            (&own, def.body_settings()),
            "{change}"
        );
        assert_eq!(notes, "");
    }
    // With more changed than the hash can prove, what the definition states wins.
    let (world, notes) = open(
        "fighter",
        &[mannequin(&FIGHTER.replace("jump_speed = 5", "jump_speed = 7\nblend_time = 1"))],
    );
    assert!(
        pair(&world).iter().all(|it| it.body().settings().jump_speed == 7.0)
            && notes.contains("does not tell")
    );
}

#[test]
fn one_of_two_old_kinds_may_be_retuned() {
    let defs = [mannequin("turn_speed = 9"), mannequin("turn_speed = 800")];
    let (world, notes) = open("two_kinds", &defs);
    let actor = pair(&world)[0];
    assert!(std::sync::Arc::ptr_eq(actor.def().rig(), defs[1].rig()));
    assert_eq!(actor.body().settings().gravity, GRAVITY);
    assert!(!notes.contains("likeness") && !notes.contains("stands in"), "{notes}");
}

#[test]
fn an_old_save_outlasts_names_that_a_patch_has_added() {
    let text = FIGHTER
        .replace("markers.hit", "markers.early = 0.01\nmarkers.hit")
        .replace("rage", "armed = true\nrage");
    let def = mannequin(&format!(
        "animations = [{{ file = 'a.glb', clip = 'Punch', name = 'Jab' }}]\n{text}"
    ));
    let (mut world, _) = open("fighter", std::slice::from_ref(&def));
    let actor = pair(&world)[0];
    assert_eq!(actor.action(), def.rig().find_clip("Kick").ok());
    assert_eq!(actor.states().last(), def.find_state("guard").ok());
    let mut markers = 0;
    for _ in 0..60 {
        world.tick(1.0 / 60.0).unwrap();
        markers +=
            pair(&world)[0].events().iter().filter(|it| it.kind() == EventKind::Marker).count();
    }
    assert_eq!(markers, 1);
}

#[test]
fn an_old_save_whose_clips_cannot_be_told_falls_back_to_locomotion() {
    let (mut world, notes) = open("plain", &old_defaults::defs("slider"));
    assert!(notes.contains("a clip is not known") && pair(&world)[0].action().is_none(), "{notes}");
    world.tick(1.0 / 60.0).unwrap();
    let events = pair(&world)[0].events();
    assert_eq!(events.iter().filter(|it| it.kind() == EventKind::ClipInterrupted).count(), 1);
}

/// The game gave its two characters crouches of 1.125 and 1.1 m, and hangs of a metre more.
#[test]
fn heights_that_a_game_set_stay_unless_they_look_measured_from_a_borrowed_clip() {
    let heights = |it: &BodySettings| [it.crouch.height, it.hang_height];
    let opened = |name: &str| {
        let (world, notes) = open(&format!("{name}_with_heights"), &old_defaults::defs(name));
        (pair(&world).map(|it| heights(it.body().settings())), notes)
    };
    assert_eq!(opened("plain"), ([[1.125, 2.125], [1.1, 2.1]], String::new()));

    let (found, notes) = opened("guessed");
    assert_eq!(found, [heights(old_defaults::defs("guessed")[0].body_settings()), [1.1, 2.1]]);
    assert!(notes.contains("looks measured from a borrowed clip"), "{notes}");
}

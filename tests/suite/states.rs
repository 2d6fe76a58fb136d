//! State machines in character files.

use surefoot::animation::LayerId;
use surefoot::{CharacterDef, Event};

use crate::support::{Kind, Sim, Site, assert_error};

fn load(text: &str) -> surefoot::Result<CharacterDef> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("hero.toml"), text).unwrap();
    CharacterDef::load(folder.path().join("hero.toml"))
}

fn start(text: &str) -> Sim {
    Sim::with_def(&load(text).unwrap(), &Site::floor(Kind::Blocks), 60.0, [0.0; 3])
}

fn set(sim: &mut Sim, name: &str, value: impl Into<f64>) {
    let parameter = sim.hero().def().find_parameter(name).unwrap();
    sim.hero_mut().set_parameter(parameter, value).unwrap();
}

/// Runs, and returns the states that were entered.
fn entered(sim: &mut Sim, seconds: f64) -> String {
    sim.events.clear();
    sim.run(seconds);
    let names = sim.events.iter().filter_map(|event| match event {
        Event::StateEntered(state) => sim.hero().def().state_name(*state),
        _ => None,
    });
    names.collect::<Vec<_>>().join(" ")
}

fn playing(sim: &Sim, layer: LayerId) -> &str {
    sim.hero().controller().clip_on(layer).map_or("", |clip| sim.hero().def().rig()[clip].name())
}

const FIGHTER: &str = r#"
parameters = { attack = "trigger", combo = false, health = 10 }
states.punch = { clip = "Punch", locks_movement = true }
states.kick = { clip = "Kick" }
states.jab = { clip = "Punch", layer = "upper_body" }
states.down = { clip = "Duck", hold = true, locks_movement = true }
transitions = [
  { from = "any", to = "down", when = "health <= 0", style = "inertial" },
  { from = "down", to = "locomotion", when = "health > 0 and time > 3" },
  { from = "locomotion", to = "punch", when = "attack and speed < 1 and not crouched" },
  { from = "punch", to = "kick", on_finish = true, when = "combo", seconds = 0.1, easing = "out" },
  { from = "off", to = "jab", when = "attack" },
]
"#;

#[test]
fn a_machine_extends_locomotion() {
    let mut sim = start(FIGHTER);
    assert_eq!(entered(&mut sim, 1.0), "");
    for (combo, due) in [(false, "punch locomotion"), (true, "punch kick locomotion")] {
        set(&mut sim, "combo", combo);
        set(&mut sim, "attack", true);
        assert_eq!((entered(&mut sim, 4.0).as_str(), playing(&sim, LayerId::BASE)), (due, "Idle"));
    }

    sim.wish([0.0, 1.4]).run(0.5);
    set(&mut sim, "attack", true);
    let upper = sim.hero().def().rig().find_layer("upper_body").unwrap();
    assert_eq!(entered(&mut sim, 0.2), "jab");
    assert_eq!([LayerId::BASE, upper].map(|layer| playing(&sim, layer)), ["Walk", "Punch"]);
    assert_eq!((entered(&mut sim, 2.0).as_str(), playing(&sim, upper)), ("off", ""));

    set(&mut sim, "health", 0);
    assert_eq!(entered(&mut sim, 2.0), "down");
    assert_eq!((playing(&sim, LayerId::BASE), sim.moved.length()), ("Duck", 0.0));
    set(&mut sim, "health", 5);
    assert_eq!([0.9, 0.5].map(|seconds| entered(&mut sim, seconds)), ["", "locomotion"]);
    assert!(sim.moved.z > 0.0);
}

#[test]
fn a_machine_replaces_locomotion_and_yields_to_the_games_own_actions() {
    let mut sim = start(
        r#"
        start = "sneak"
        blend_spaces.low.clips = { Crouch_Idle = 0, Crouch_Walk = 1 }
        states.sneak = { blend_space = "low", x = "speed" }
        states.air = { clip = "Hang", loop = true }
        transitions = [
          { from = "sneak", to = "air", when = "jumped" },
          { from = ["air"], to = "sneak", when = "grounded" },
        ]"#,
    );
    assert_eq!(playing(&sim, LayerId::BASE), "Crouch_Idle");
    sim.wish([0.0, 1.0]).run(1.0);
    assert_eq!(playing(&sim, LayerId::BASE), "Crouch_Walk");
    sim.hero_mut().jump();
    assert_eq!((entered(&mut sim, 0.3).as_str(), playing(&sim, LayerId::BASE)), ("air", "Hang"));
    let kick = sim.hero().def().rig().find_clip("Kick").unwrap();
    sim.hero_mut().play(kick).unwrap();
    assert_eq!((entered(&mut sim, 0.7).as_str(), playing(&sim, LayerId::BASE)), ("sneak", "Kick"));
    sim.run(1.0);
    assert_eq!(playing(&sim, LayerId::BASE), "Crouch_Walk");
}

#[test]
fn mistakes_are_found_at_load_with_their_line() {
    for (right, wrong, fragments) in [
        ("\"Kick\"", "\"Kik\"", &["hero.toml:4", "did you mean \"Kick\""][..]),
        ("upper_body", "uper", &["hero.toml:5", "did you mean \"upper_body\""]),
        ("hold = true", "hld = true", &["hero.toml:6", "did you mean \"hold\""]),
        ("\"trigger\"", "\"triger\"", &["hero.toml:2", "\"trigger\""]),
        ("combo = false", "speed = 1", &["hero.toml:2", "built in"]),
        ("health <= 0", "helth <= 0", &["hero.toml:8", "did you mean \"health\""]),
        ("time > 3", "time >> 3", &["hero.toml:9", "cannot read"]),
        ("and not", "or not", &["hero.toml:10", "add a transition"]),
        ("to = \"kick\"", "to = \"kik\"", &["hero.toml:11", "did you mean \"kick\""]),
        ("to = \"kick\"", "to = \"punch\"", &["hero.toml:4", "nothing leads to"]),
        ("seconds = 0.1", "seconds = -1", &["hero.toml:11", "`seconds` is -1"]),
        ("from = \"off\"", "from = \"kick\"", &["hero.toml:12", "another layer"]),
        (", when = \"attack\" }", " }", &["hero.toml:12", "always open"]),
        ("when = \"attack\" }", "on_finish = true }", &["hero.toml:12", "never be taken"]),
        ("{ clip = \"Kick\" }", "{ speed = 2 }", &["hero.toml:4", "`clip` or a `blend_space`"]),
    ] {
        assert_error(load(&FIGHTER.replacen(right, wrong, 1)), fragments);
    }
    for (text, fragments) in [
        ("\n[clips.Punch]\nmarkers.hit = 9", &["hero.toml:3", "`time` is 9"][..]),
        (
            "[[layers]]\nname = 'a'\n[[layers]]\nname = 'b'\njoints.Hed = 1",
            &["hero.toml:5", "\"Head\""],
        ),
        ("[blend_spaces.a.clips]\nIdle = 0\nWalk = [1, 2]", &["hero.toml:3", "2 numbers"]),
        ("\ngaits = ['Punch']", &["hero.toml:2", "no travel"]),
    ] {
        assert_error(load(text), fragments);
    }
}

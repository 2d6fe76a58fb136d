//! Scenario files, character files and expectations.

use surefoot::character::Role;
use surefoot::scenario::{Expect, Input, Loader, Scenario};
use surefoot::{CharacterDef, EventKind, Stance};

use crate::support::assert_error;

const FLOOR: &str = "seconds = 2\nlevel.blocks = [{ min = [-9, -1, -9], max = [9, 0, 9] }]\n";
const FITTINGS: &str = "level.mover = [{ name = 'cart', min = [0, 0, 0], max = [1, 1, 1], \
    at = [3, 0, 0], velocity = [1, 0, 0] }]\nlevel.trigger = [{ name = 'gate', radius = 0.1, \
    at = [0, 1, 0.6] }, { name = 'far', radius = 1, at = [0, 0, 9] }]\n";
const WALKER: &str = "[[character]]\ninput = [{ move = [0, 1] }, { time = 1, jump = true }]\n";

fn parse(text: &str) -> surefoot::Result<Scenario> {
    Loader::default().parse(text)
}

#[test]
fn each_kind_of_expectation_can_pass_and_can_fail() {
    for (holds, fails, tick) in [
        ("at = 0.5\nz = 0.49", "at = 0.5\nz = 0.6", 30),
        ("position = [0, 0, 2]", "position = [0, 0, 2]\nwithin = 0.0001", 120),
        ("during = [0, 1]\ngrounded = true", "always = true\ngrounded = true", 61),
        ("always = true\ny = { max = 0.9 }", "during = [1.5, 2]\nspeed = { min = 2 }", 90),
        ("at = 0.5\ntrigger = 'gate'", "at = 0.1\ntrigger = 'gate'", 6),
        (
            "event = 'trigger_left'\ntrigger = 'gate'",
            "event = 'trigger_left'\ntrigger = 'far'",
            120,
        ),
        ("mover = 'cart'\nx = 5", "mover = 'cart'\nspeed = 0", 120),
        (
            "sphere = { at = [0, 1, 2], radius = 1 }",
            "sphere = { at = [0, 1, 2], radius = 1 }\nhits = false",
            120,
        ),
        (
            "ray = { from = [0, 9, 2], to = [0, 0, 2] }",
            "ray = { from = [0, 9, 2], to = [0, 0, 2] }\nhits = 'LeftFoot'",
            120,
        ),
        ("stance = 'stand'", "stance = 'crouch'", 120),
        ("at = 0.9\nclip = 'Walk'", "at = 0.9\nclip = 'Idle'", 54),
        ("event = 'jumped'", "event = 'jumped'\nduring = [0, 0.9]", 54),
        ("event = 'jumped'\ncount = 1", "event = 'jumped'\ncount = 0", 61),
        ("event = 'clip_finished'\nclip = 'Jump'", "event = 'clip_finished'\nclip = 'Kick'", 120),
    ] {
        let run = |expect| {
            parse(&format!("{FLOOR}{FITTINGS}{WALKER}[[expect]]\n{expect}")).unwrap().run().unwrap()
        };
        assert!(run(holds).passed(), "{}", run(holds));
        assert_eq!(
            run(fails).failures().iter().map(|failure| failure.tick()).collect::<Vec<_>>(),
            [tick],
            "{fails}"
        );
    }
}

#[test]
fn a_failure_shows_the_line_the_tick_both_values_and_a_side_view() {
    let report = parse(&format!("{FLOOR}{WALKER}[[expect]]\nat = 0.5\nz = {{ min = 3 }}"))
        .unwrap()
        .run()
        .unwrap();
    for part in [
        "line 5: hero failed at tick 30",
        "expected: z at least 3",
        "actual:   z 0.49",
        "@@@",
        "########",
    ] {
        assert!(report.to_string().contains(part), "{part} in:\n{report}");
    }
}

#[test]
#[should_panic(expected = "tests/suite/scenario.rs:")]
fn a_built_scenario_fails_with_its_line_of_rust() {
    let scenario = parse(FLOOR).unwrap().input(Input::at(0.0).crouch(true));
    scenario.expect(Expect::event(EventKind::StanceChanged).stance(Stance::Stand)).assert_passes();
}

#[test]
fn mistakes_are_pointed_at_with_a_cure() {
    for (text, fragments) in [
        ("secnds = 1", &["line 1", "\"secnds\"", "did you mean \"seconds\""][..]),
        ("[[character]]\n\ncrouch_hight = 1", &["line 3", "did you mean \"crouch_height\""]),
        ("[[character]]\ninput = [\n{ tim = 1 }]", &["line 3", "did you mean \"time\""]),
        ("[[character]]\ninput = [\n{ play = 'Kik' }]", &["line 3", "did you mean \"Kick\""]),
        ("[[character]]\ninput = [\n{ time = -1 }]", &["line 3", "`time` is -1"]),
        ("[[character]]\nwidth = 1\ngravity = nan", &["line 3", "`gravity` is NaN"]),
        ("[[character]]\nat = [0, nan, 0]", &["line 2", "`at`"]),
        ("[[character]]\nat = [0, 0, 0, 0]", &["line 2", "4 numbers", "give 3"]),
        ("[[character]]\nheight = 'tall'", &["line 2", "give a number"]),
        ("[[character]]\nmodel = 'gone.glb'", &["gone.glb", "cannot read"]),
        ("[[character]]\nname = 'a'\n[[character]]\nname = 'a'", &["line 4", "two characters"]),
        ("[[level.mesh]]\nvertices = [[0, 0, 0]]\ntriangles = [[0, 0, 1]]", &["line 3", "index 1"]),
        (
            "[[level.mesh]]\nvertices = [[0, 0, 0]]\ntriangles = [[0, 0, -1]]",
            &["line 3", "0 or more"],
        ),
        (
            "[[level.mesh]]\nvertices = [[0, nan, 0]]\ntriangles = []",
            &["line 2", "vertex 0", "NaN"],
        ),
        ("[[level.mesh]]\nmin = [0, 0, 0]\nfile = 'a.glb'", &["line 3", "`min` and `file`"]),
        ("[level.terrain]\nheights = [[0, 0], [0]]", &["line 2", "row 1"]),
        ("[level.terrain]\nheights = [[0, 0], [0, 0]]\ntile = 0", &["line 3", "`tile` is 0"]),
        ("[level.terrain]\nheights = [[0, 0], [0, 0]]\nholes = [[1, 0]]", &["line 3", "no node"]),
        ("[[level.mover]]\nname = 'door'", &["line 1", "`min` and `max`"]),
        (
            "[[level.mover]]\nmin = [0, 0, 0]\nmax = [1, 1, 1]\nspin = [0, nan, 0]",
            &["line 4", "`spin`"],
        ),
        (
            "[[level.mover]]\nmin = [0, 0, 0]\nmax = [1, 1, 1]\non_crush = 'stp'",
            &["line 4", "\"stop\""],
        ),
        (
            "[[level.mover]]\nmin = [0, 0, 0]\nmax = [1, 1, 1]\ninput = [\n{ rate = 2 }]",
            &["line 5", "no path"],
        ),
        ("[[level.trigger]]\nradius = 1\nmask = [32]", &["line 3", "0 to 31"]),
        (
            "[[level.trigger]]\nradius = 1\nname = 'zone'\n[[expect]]\ntrigger = 'zome'",
            &["line 5", "\"zone\""],
        ),
        (
            "[[expect]]\nsphere = { at = [0, 0, 0], radius = 1 }\nhits = 'Hed'",
            &["line 3", "\"Head\""],
        ),
        ("[[character]]\nspawn = 2\ndespawn = 1", &["line 3", "`despawn` is 1"]),
        ("rollback = -1", &["line 1", "0 or more"]),
        (
            "[[level.blocks]]\nmin = [0, 0, 0]\nmax = [1, 1, 1]\ntime = -1",
            &["line 4", "`time` is -1"],
        ),
        ("[[level.blocks]]\nmin = [0, 0, 0]\nmax = [1e9, 1, 1]\ntime = 1", &["line 3", "`max`"]),
        ("level.blocks = [\n{ min = [0, 0, 0],\nmax = [1, 1] }]", &["line 3", "2 numbers"]),
        ("[[character]]\ninput = [{},\n{ time = 1, time = 2 }]", &["line 3", "duplicate key"]),
        ("[[character]]\ninput = [{},\n{ time = 1 } { time = 2 }]", &["line 3", "missing comma"]),
        ("[[character]]\ninput = [{},\n[]]", &["line 3", "type array"]),
        ("[[expect]]\nmode = 'walk'\nname = 'hero'", &["line 3", "`character`"]),
        ("hz = 0", &["line 1", "`hz` is 0"]),
        ("hz = 1000\nseconds = 1e6", &["line 2", "limit"]),
        ("[level]\ncell = [1, -1, 1]", &["line 2", "`cell` is -1"]),
        ("[level]\nblocks = [{ min = [0, 0, 0] }]", &["line 2", "`max` is missing"]),
        ("[[expect]]\nevent = 'landd'", &["line 2", "did you mean \"landed\""]),
        ("[[expect]]\nat = 9\nz = 1", &["line 2", "`at` is 9"]),
        ("[[expect]]\nat = 1", &["line 1", "tests nothing"]),
        ("[[expect]]\nz = 1\ncharacter = 'hreo'", &["line 3", "did you mean \"hero\""]),
        ("version = 2", &["line 1", "newer"]),
        ("hz = ", &["line 1", "syntax"]),
        ("\"\\u001b[2J\" = 1", &["\\u{1b}[2J"]),
    ] {
        assert_error(parse(text), fragments);
    }
}

#[test]
fn a_character_file_overrides_what_is_found_and_a_scenario_overrides_that() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    };
    std::fs::write(folder.path().join("hero.glb"), surefoot::MANNEQUIN_GLB).unwrap();
    let settings = "\u{feff}model = 'hero.glb'\r\ncrouch_width = 0.8\r\nmax_slope = 30\r\nroles.walk = 'Kick'\r\n";
    let def = CharacterDef::load(write("hero.toml", settings)).unwrap();
    assert_eq!(
        (def.body_settings().crouch.width, def.body_settings().max_slope),
        (0.8, 30f64.to_radians())
    );
    assert_eq!(def.clip_for(Role::Walk), def.rig().find_clip("Kick").ok());

    let run = Scenario::load(write("run.toml", "[[character]]\nmodel = 'hero.toml'\nwidth = 0.4"))
        .unwrap()
        .start()
        .unwrap();
    let body = *run.world().characters().next().unwrap().1.body().settings();
    assert_eq!((body.crouch.width, body.max_slope), (0.4, 30f64.to_radians()));

    for (text, fragments) in [
        ("[roles]\n\nwalk = 'Wak'", &["bad.toml:3", "did you mean \"Walk\""]),
        ("[roles]\nwlak = 'Walk'", &["bad.toml:2", "did you mean \"walk\""]),
        ("\n[clips.Pnch]", &["bad.toml:2", "did you mean \"Punch\""]),
        ("[clips.Punch]\nfet = 'snap'", &["bad.toml:2", "did you mean \"feet\""]),
        ("exclude_joints = ['Hed']", &["bad.toml:1", "did you mean \"Head\""]),
    ] {
        assert_error(CharacterDef::load(write("bad.toml", text)), fragments);
    }
}

#[test]
fn characters_come_and_go_and_are_judged_while_they_are_there() {
    let guest = "[[character]]\nname = 'guest'\nat = [3, 0, 0]\nspawn = 0.5\ndespawn = 1\n\
        input = [{ move = [0, 2] }, { time = 1.5, jump = true }]\n[[expect]]\ncharacter = 'guest'\n";
    let scenario =
        |expect| parse(&format!("rollback = 7\n{FLOOR}{WALKER}{guest}{expect}")).unwrap();
    let (mut run, mut stay) = (scenario("z = 0.95").start().unwrap(), Vec::new());
    while run.step().unwrap() {
        stay.extend(run.actors().any(|actor| actor.0 == "guest").then_some(run.tick()));
    }
    assert_eq!(stay, Vec::from_iter(31..=60));
    assert!(run.finish().unwrap().passed());
    assert_eq!(scenario("z = 2").run().unwrap().failures()[0].tick(), 60);
}

#[test]
fn an_expectation_that_is_never_tested_fails() {
    let run = |seconds: f64, rest: &str| {
        let floor = FLOOR.replace("seconds = 2", &format!("seconds = {seconds}"));
        parse(&format!("{floor}{FITTINGS}{rest}")).unwrap().run().unwrap()
    };
    let assert_fails = |seconds, rest: &str, name: &str, why: &str| {
        let report = run(seconds, rest);
        let names: Vec<_> = report.failures().iter().map(|it| it.character()).collect();
        assert_eq!(names, [name], "{rest}");
        assert!(report.to_string().contains(&format!("never tested: {why}")), "{report}");
    };
    let guest = "[[character]]\n[[character]]\nname = 'b'\nat = [-3, 0, 0]\n";
    for test in ["y = 0", "at = 1\ny = 0", "invariants = true", "event = 'jumped'\ncount = 0"] {
        for whom in ["", "character = 'b'"] {
            for (stay, why) in [
                ("spawn = 5", "it spawns at 5 s"),
                ("spawn = 2", "it spawns at 2 s"),
                ("spawn = 1\ndespawn = 1", "it despawns"),
                ("despawn = 0", "it despawns"),
            ] {
                assert_fails(2.0, &format!("{guest}{stay}\n[[expect]]\n{whom}\n{test}"), "b", why);
            }
        }
    }
    let early = format!("{guest}spawn = 1\n[[expect]]\nduring = [0, 0.5]\ny = 0\n");
    assert!(run(2.0, &early).passed());
    assert_fails(2.0, &format!("{early}character = 'b'"), "b", "it is not there");
    assert_fails(2.0, "[[character]]\ndespawn = 1\n[[expect]]\nat = 2\ny = 0", "hero", "it is not");
    assert_fails(0.001, "[[expect]]\ny = 0", "hero", "the run has no ticks");
    assert_fails(0.0, "rollback = 8", "the world", "the run has no ticks");
    for name in ["trigger = 'gate'", "clip = 'Walk'", "mover = 'cart'", "stance = 'stand'"] {
        let never = format!("[[expect]]\nevent = 'landed'\ncount = 0\n{name}");
        assert_fails(2.0, &never, "hero", "no `landed` has a `");
    }
}

#[test]
fn users_text_is_escaped_in_failures_warnings_and_errors() {
    let name = r#""a\u001b[31m\u009b\u202e\u2067\u200f\u061c\u2028\rb""#;
    let text = format!(
        "{FLOOR}[[character]]\nname = {name}\nstances.{name} = {{ height = 1.4 }}\ndespawn = 9\n\
         [[expect]]\nstance = {name}\n[[expect]]\nevent = 'stance_changed'\nstance = {name}"
    );
    let scenario = parse(&text).unwrap();
    let error = parse("hz = '\u{202e}'").unwrap_err().to_string();
    for shown in [scenario.run().unwrap().to_string(), scenario.warnings().concat(), error] {
        assert!(shown.contains(r"\u{202e}"), "{shown}");
        assert!(shown.chars().all(|c| c == '\n' || c == ' ' || c.is_ascii_graphic()), "{shown}");
    }
}

#[test]
fn each_of_many_expectations_counts_its_own_events_in_its_own_time() {
    let (mut triggers, mut expectations) = (String::new(), String::new());
    for index in 0..200 {
        let z = if index % 2 == 0 { 1 } else { 50 };
        triggers += &format!("{{ name = 't{index}', radius = 0.1, at = [0, 1, {z}] }},");
        for (times, count) in [("[0, 0.5]", 0), ("[0.5, 1]", 1), ("[1, 2]", 0)] {
            expectations += &format!(
                "[[expect]]\nevent = 'trigger_entered'\ntrigger = 't{index}'\n\
                 during = {times}\ncount = {count}\n"
            );
        }
    }
    let text = format!(
        "{FLOOR}level.trigger = [{triggers}]\n{WALKER}{expectations}\
         [[expect]]\nevent = 'trigger_left'\ncount = 100"
    );
    let report = parse(&text).unwrap().run().unwrap();
    assert_eq!(Vec::from_iter(report.failures().iter().map(|it| it.tick())), [60; 100]);
}

#[test]
fn blocks_change_at_their_time() {
    let floor = "{ min = [-2, -1, -2], max = [2, 0, 2]";
    let text =
        format!("seconds = 2\nlevel.blocks = [{floor}, time = 1, clear = true }}, {floor} }}]");
    let report = parse(&text).unwrap().expect(Expect::always().grounded(true)).run().unwrap();
    assert_eq!(report.failures()[0].tick(), 61);
}

#[test]
fn the_shipped_scenarios_keep_the_invariants_through_rollbacks() {
    for entry in std::fs::read_dir("assets/scenarios").unwrap() {
        Scenario::load(entry.unwrap().path())
            .unwrap()
            .rollback(8)
            .expect(Expect::invariants())
            .assert_passes();
    }
}

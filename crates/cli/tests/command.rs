//! The command, as a user runs it.

#[path = "../../../tests/suite/support/pages.rs"]
mod pages;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::{Value, json};
use surefoot::collision::Level;
use surefoot::{CharacterDef, World};
use surefoot_film::{Film, View};
use tempfile::TempDir;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    /// Runs the command here, checks its exit status, and returns what it printed on each stream.
    #[track_caller]
    fn run(&self, arguments: &[&str], status: i32) -> (String, String) {
        let Output { status: actual, stdout, stderr } =
            Command::new(env!("CARGO_BIN_EXE_surefoot"))
                .current_dir(self.0.path())
                .args(arguments)
                .output()
                .unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(actual.code(), Some(status), "{stdout}{stderr}");
        (stdout, stderr)
    }

    fn trace(&self, name: &str) -> Vec<Value> {
        serde_json::Deserializer::from_slice(&self.read(name))
            .into_iter()
            .map(Result::unwrap)
            .collect()
    }
}

fn assets() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets")
}

#[test]
fn json_escapes_every_control_character() {
    let folder = Folder::new();
    folder.write("s.toml", "seconds = 0.1\n[[character]]\nname = \"a\\u009b\\u007f\\u001bé\"");
    folder.run(&["run", "s.toml", "--trace", "t.jsonl"], 0);
    let text = String::from_utf8(folder.read("t.jsonl")).unwrap();
    assert!(text.chars().all(|c| c == '\n' || !c.is_control()), "{text:?}");
    assert_eq!(folder.trace("t.jsonl")[0]["name"], "a\u{9b}\u{7f}\u{1b}é");
}

#[test]
fn with_no_arguments_it_runs_the_tunnel() {
    let (timeline, _) = Folder::new().run(&[], 0);
    let changes: Vec<_> = timeline
        .lines()
        .filter_map(|line| line.split("  ").find(|part| part.starts_with("stance_")))
        .collect();
    assert_eq!(changes, ["stance_changed crouch", "stance_blocked stand", "stance_changed stand"]);
}

#[test]
fn the_shipped_scenarios_pass() {
    let (report, _) = Folder::new().run(&["test", assets().to_str().unwrap()], 0);
    assert!(
        report.ends_with(" passed, 0 failed\n") && !report.contains("no expectations"),
        "{report}"
    );
}

#[test]
fn warnings_go_to_standard_error_and_keep_the_status() {
    let folder = Folder::new();
    let level = "[level]\nblocks = [{ min = [2, 1.13, 2], max = [3, 3, 3] }]";
    folder.write("s.toml", format!("seconds = 0.1\n{level}\n[[character]]\ninput.time = 1"));
    for command in ["run", "test"] {
        let (out, error) = folder.run(&[command, "s.toml"], 0);
        for part in ["warning: s.toml:3: ", "1.13 becomes 1.25", "warning: s.toml:5: the input"] {
            assert!(error.contains(part) && !out.contains(part), "{part} in:\n{error}");
        }
    }
}

#[test]
fn an_empty_file_is_no_test() {
    let folder = Folder::new();
    for text in ["", "\u{feff} \r\n\t# To do\n"] {
        folder.write("s.toml", text);
        for path in ["s.toml", "."] {
            assert!(folder.run(&["test", path], 2).1.contains("the file is empty"));
        }
    }
    folder.write("s.toml", "# Short\nseconds = 0.1");
    assert!(folder.run(&["test", "s.toml"], 0).0.contains("no expectations"));
}

#[test]
fn a_trace_has_a_record_for_each_tick() {
    let folder = Folder::new();
    folder.run(&["run", "--hz", "30", "--trace", "trace.jsonl", "--joints"], 0);
    let trace = folder.trace("trace.jsonl");
    assert_eq!(
        (trace.len(), &trace[0]["tick"], &trace[0]["time"]),
        (300, &1.into(), &(1.0 / 30.0).into())
    );
    let keys: Vec<_> = trace[0].as_object().unwrap().keys().collect();
    assert_eq!(
        keys,
        [
            "box", "core", "events", "facing", "grounded", "joints", "mode", "name", "position",
            "stance", "tick", "time", "velocity"
        ]
    );

    let blocked =
        trace.iter().find(|record| record["events"][0]["kind"] == "stance_blocked").unwrap();
    let [head, toes] = ["Head", "LeftToes"].map(|joint| &blocked["joints"][joint]);
    assert_eq!(blocked["stance"], "crouch");
    assert!(head[1].as_f64() < Some(1.25) && toes[1].as_f64() > Some(0.0));
    assert!(
        blocked["box"]["min"][2].as_f64() < head[2].as_f64()
            && head[2].as_f64() < blocked["box"]["max"][2].as_f64()
    );
}

#[test]
fn exit_statuses_tell_failure_from_bad_input() {
    let folder = Folder::new();
    folder.write("falls.toml", "seconds = 1\n[[expect]]\ngrounded = true");
    folder.write("typo.toml", "secods = 1");
    for command in ["run", "test"] {
        assert!(
            folder
                .run(&[command, "falls.toml"], 1)
                .0
                .contains("falls.toml:2: hero failed at tick 60")
        );
        assert!(folder.run(&[command, "typo.toml"], 2).1.contains("typo.toml:1: unknown key"));
        assert!(folder.run(&[command, "gone.toml"], 2).1.contains("gone.toml"));
    }
    assert!(folder.run(&["test", "."], 2).0.contains("0 passed, 2 failed"));
    Folder::new().run(&["test", "."], 2);
    for hz in ["-60", "0", "NaN"] {
        assert!(folder.run(&["run", "--hz", hz], 2).1.contains("`hz`"));
    }
}

#[test]
fn a_failed_run_leaves_old_output_whole() {
    let folder = Folder::new();
    folder.write("trace.jsonl", "old");
    assert!(
        folder
            .run(&["run", "--trace", "trace.jsonl", "--gif", "nowhere/run.gif"], 2)
            .1
            .contains("nowhere/run.gif")
    );
    assert_eq!(
        (folder.read("trace.jsonl"), folder.0.path().read_dir().unwrap().count()),
        (b"old".to_vec(), 1)
    );
}

#[test]
fn names_stay_text() {
    let folder = Folder::new();
    folder.write("odd.toml", "seconds = 0.1\n[[character]]\nname = \"a\\u001b[2J\\n\\\"b\"");
    assert!(!folder.run(&["run", "odd.toml", "--trace", "trace.jsonl"], 0).0.contains('\u{1b}'));
    assert_eq!(folder.trace("trace.jsonl")[0]["name"], "a\u{1b}[2J\n\"b");
}

#[test]
fn pose_prints_every_joint_and_clamps_its_time() {
    let folder = Folder::new();
    folder.write("m.glb", surefoot::MANNEQUIN_GLB);
    let pose = |time| folder.run(&["pose", "m.glb", "--clip", "Duck", "--time", time], 0).0;
    let head = |time| {
        let pose: Value = serde_json::from_str(&pose(time)).unwrap();
        assert_eq!(pose["joints"].as_array().unwrap().len(), 22);
        pose["joints"].as_array().unwrap().iter().find(|joint| joint["name"] == "Head").unwrap()["position"][1].as_f64().unwrap()
    };
    assert!(head("0") > 1.4 && head("9") < 1.1);
    assert_eq!((pose("-1"), pose("9")), (pose("0"), pose("99")));
    assert!(
        folder
            .run(&["pose", "m.glb", "--clip", "duk", "--time", "0"], 2)
            .1
            .contains("did you mean \"Duck\"")
    );
    assert!(
        folder
            .run(&["pose", "m.glb", "--clip-index", "14", "--time", "0"], 2)
            .1
            .contains("0 to 13")
    );
    folder.run(&["pose", "m.glb", "--clip-index", "0", "--time", "NaN"], 2);
}

#[test]
fn a_gif_lasts_as_long_as_the_run_and_moves() {
    let folder = Folder::new();
    let level = "level.blocks = [{ min = [-2, -1, -2], max = [2, 0, 2] }]";
    folder.write(
        "walk.toml",
        format!("seconds = 0.5\n{level}\n[[character]]\ninput = [{{ move = [0, 1] }}]"),
    );
    folder.run(&["run", "walk.toml", "--gif", "walk.gif"], 0);
    let bytes = folder.read("walk.gif");
    let frames: Vec<_> =
        gif::Decoder::new(bytes.as_slice()).unwrap().into_iter().map(Result::unwrap).collect();
    assert_eq!(frames.iter().map(|frame| frame.delay).sum::<u16>(), 55);
    for frame in frames {
        let drawn =
            frame.buffer.iter().filter(|&&index| index != 0 && Some(index) != frame.transparent);
        assert!(drawn.count() > 500);
    }
}

#[test]
fn a_trace_names_movers_and_triggers() {
    let folder = Folder::new();
    for (scenario, kind, key, name) in [
        ("crushers", "crushed", "mover", "goes_on"),
        ("triggers", "trigger_entered", "trigger", "porch"),
    ] {
        let path = assets().join(format!("scenarios/{scenario}.toml"));
        folder.run(&["run", path.to_str().unwrap(), "--trace", "t.jsonl"], 0);
        let trace = folder.trace("t.jsonl");
        let mut events = trace.iter().flat_map(|record| record["events"].as_array().unwrap());
        let first = events.find(|event| event["kind"] == kind).unwrap();
        assert_eq!(*first, json!({ "kind": kind, key: name }));
    }
}

#[test]
fn inspect_reports_a_model_and_writes_a_character_file_that_changes_nothing() {
    let folder = Folder::new();
    folder.write("my \"hero\".glb", surefoot::MANNEQUIN_GLB);
    std::fs::create_dir(folder.0.path().join("cast")).unwrap();
    let write = ["inspect", "my \"hero\".glb", "--write", "cast/hero.toml"];
    let (text, _) = folder.run(&write, 0);
    assert!(
        text.contains("needs a tunnel 1.17 high and 0.5 wide") && text.contains("Crouch_Walk, at"),
        "{text}"
    );
    assert!(folder.run(&write, 2).1.contains("exists"));

    let facts = |file| {
        serde_json::from_str::<Value>(&folder.run(&["inspect", file, "--json"], 0).0).unwrap()
    };
    let model = facts("my \"hero\".glb");
    assert_eq!((&model["kind"], &model["roles"]["run"]), (&"model".into(), &"Run".into()));
    // Each setting that is shown behind a # is valid, and is what it gets anyway.
    let starter = String::from_utf8(folder.read("cast/hero.toml")).unwrap();
    let shown = starter.lines().map(|line| {
        line.strip_prefix("# ").filter(|rest| rest.contains(['=', '['])).unwrap_or(line)
    });
    folder.write("cast/all.toml", shown.collect::<Vec<_>>().join("\n"));
    for file in ["cast/hero.toml", "cast/all.toml"] {
        let character = facts(file);
        for key in ["joints", "clips", "roles", "gait_speeds", "stand", "crouch"] {
            assert_eq!(character[key], model[key], "{key} of {file}");
        }
    }
}

#[test]
fn inspect_reports_a_scenario_and_points_at_a_mistake_in_a_character_file() {
    let (folder, path) = (Folder::new(), assets().join("scenarios/tumbling_door.toml"));
    let (text, _) = folder.run(&["inspect", path.to_str().unwrap(), "--json"], 0);
    let facts: Value = serde_json::from_str(&text).unwrap();
    assert!(facts["kind"] == "scenario" && facts["movers"][0].is_string(), "{facts}");
    folder.write("hero.toml", "borrow = true\nwidht = 1");
    let (_, error) = folder.run(&["inspect", "hero.toml"], 2);
    assert!(error.contains("hero.toml:2") && error.contains("\"width\""), "{error}");
}

#[test]
fn a_short_soak_passes_and_repeats_for_its_seed() {
    let soak = |seed, ticks| Folder::new().run(&["soak", "--seed", seed, "--ticks", ticks], 0).0;
    let report = soak("0", "40000");
    for part in ["no fault", " crushed", " clip_interrupted", " trigger_left", " stance_changed"] {
        assert!(report.contains(part), "{part} in: {report}");
    }
    assert!(soak("6", "1") == soak("6", "1") && soak("6", "1") != soak("10", "1"));
    assert!(Folder::new().run(&["soak", "--model", "gone.glb"], 2).1.contains("gone.glb"));
}

#[test]
fn the_hash_is_of_the_final_state() {
    let hash = |hz| {
        let (text, _) = Folder::new().run(&["run", "--hash", "--hz", hz], 0);
        text.lines().find_map(|line| line.strip_prefix("state hash ")).unwrap().to_owned()
    };
    assert!(hash("30") == hash("30") && hash("30") != hash("60") && hash("30").len() == 16);
}

#[test]
fn a_character_that_comes_late_is_traced_and_drawn() {
    let folder = Folder::new();
    folder.write("late.toml", "hz = 10\nseconds = 1\n[[character]]\nspawn = 0.3\ndespawn = 0.5");
    folder.run(&["run", "late.toml", "--trace", "t.jsonl", "--joints", "--gif", "late.gif"], 0);
    let trace = folder.trace("t.jsonl");
    assert!(
        trace.iter().map(|record| &record["tick"]).eq(&[4, 5])
            && trace[0]["joints"]["Head"].is_array()
    );
    let bytes = folder.read("late.gif");
    let frames: Vec<_> =
        gif::Decoder::new(bytes.as_slice()).unwrap().into_iter().map(Result::unwrap).collect();
    let drawn = |frame: &gif::Frame| {
        frame.buffer.iter().filter(|&&index| index != 0 && Some(index) != frame.transparent).count()
    };
    assert!(drawn(&frames[4]) > drawn(&frames[2]) + 1000);
}

/// `--help` comes last, so that all before it is parsed and nothing is run.
#[test]
fn each_command_in_the_manual_is_understood() {
    let snippets = pages::snippets(&assets().join(".."));
    let lines =
        snippets.iter().filter(|snippet| snippet.1 == "sh").flat_map(|snippet| snippet.2.lines());
    let calls: Vec<_> =
        lines.filter_map(|line| line.split(['#', '>']).next()?.strip_prefix("surefoot ")).collect();
    assert!(calls.len() > 5);
    for call in calls {
        Folder::new().run(&call.split_whitespace().chain(["--help"]).collect::<Vec<_>>(), 0);
    }
    Folder::new().run(&["run", "--giff", "--help"], 2);
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let folder = Folder::new();
    let inputs: [(&str, &[u8]); 3] = [
        ("s.toml", b"seconds = 0.1\n[[character]]\nmodel = \"hero.toml\""),
        ("hero.toml", b"model = \"hero.glb\""),
        ("hero.glb", surefoot::MANNEQUIN_GLB),
    ];
    inputs.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    std::fs::create_dir(folder.0.path().join("sub")).unwrap();
    for (name, bytes) in inputs {
        for (flag, path) in [("--trace", name.to_owned()), ("--gif", format!("sub/../{name}"))] {
            let (_, error) = folder.run(&["run", "s.toml", flag, &path], 2);
            assert!(error.contains(name) && error.contains("would replace"), "{error}");
            assert_eq!(folder.read(name), bytes);
        }
    }
    let (_, error) = folder.run(&["run", "s.toml", "--trace", "out", "--gif", "./out"], 2);
    assert!(error.contains("name the same file") && !folder.0.path().join("out").exists());

    // An output of an earlier run is no input.
    folder.write("out", "old");
    folder.run(&["run", "s.toml", "--trace", "out"], 0);
    assert_eq!(folder.trace("out").len(), 6);
}

const FLOOR: &str = "level.blocks = [{ min = [-9, -1, -9], max = [9, 0, 9] }]";
const AGILE: &str = "moves = ['dash', 'prone']\nstances.kneel = { height = 1.3 }";

#[test]
fn modes_and_stances_are_named_in_the_trace_and_the_timeline() {
    let folder = Folder::new();
    let input = "input = [{ time = 0.2, dash = true }, { time = 1, stance = 'kneel' }]";
    folder.write("s.toml", format!("seconds = 2\n{FLOOR}\n[[character]]\n{AGILE}\n{input}"));
    let (timeline, _) = folder.run(&["run", "s.toml", "--trace", "t.jsonl"], 0);
    for line in ["mode_entered dash", "stance_changed kneel", "ends in stance kneel"] {
        assert!(timeline.contains(line), "{line} in: {timeline}");
    }
    let trace = folder.trace("t.jsonl");
    let record_of = |event: Value| {
        trace.iter().find(|record| record["events"].as_array().unwrap().contains(&event)).unwrap()
    };
    assert_eq!(record_of(json!({ "kind": "mode_entered", "name": "dash" }))["mode"], "dash");
    let kneeling = record_of(json!({ "kind": "stance_changed", "stance": "kneel" }));
    assert!(kneeling["stance"] == "kneel" && kneeling["mode"] == "walk", "{kneeling}");
}

#[test]
fn inspect_lists_moves_and_added_stances() {
    let folder = Folder::new();
    folder.write("hero.toml", format!("{AGILE}\nroles.dash = 'Run'"));
    folder.write("s.toml", "[[character]]\nmodel = 'hero.toml'");
    for file in ["hero.toml", "s.toml"] {
        let (text, _) = folder.run(&["inspect", file], 0);
        for part in ["Moves: dash", "stance prone", "kneel, it needs a gap 1.3 high"] {
            assert!(text.contains(part), "{part} in: {text}");
        }
    }
    let (text, _) = folder.run(&["inspect", "hero.toml", "--json"], 0);
    let facts: Value = serde_json::from_str(&text).unwrap();
    assert!(facts["moves"] == json!(["dash"]) && facts["roles"]["dash"] == "Run", "{facts}");
    assert_eq!(facts["stances"]["kneel"]["height"], 1.3);
}

/// How many pixels of a GIF's first frame have a colour that passes a test.
fn count_pixels(gif: &[u8], test: impl Fn([i32; 3]) -> bool) -> usize {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frame = options.read_info(gif).unwrap().into_iter().next().unwrap().unwrap();
    frame.buffer.chunks(4).filter(|rgba| test([0, 1, 2].map(|part| rgba[part].into()))).count()
}

#[test]
fn a_gif_shows_ladders_water_and_one_way_floors() {
    let folder = Folder::new();
    let draw = |piece: &str| {
        folder.write("s.toml", format!("seconds = 0.02\n{FLOOR}\n{piece}"));
        folder.run(&["run", "s.toml", "--gif", "s.gif"], 0);
        folder.read("s.gif")
    };
    let corners = "min = [0, 0, 1.5], max = [1, 2, 2.5]";
    let ladder = format!("ladder = [{{ {corners}, facing = 90 }}]");
    let orange: fn([i32; 3]) -> bool = |[r, g, b]| r > g + 60 && g > b + 60;
    let bare = draw("");
    for (piece, color) in [
        (format!("level.mover = [{{ min = [0, 0, 3], max = [1, 1, 4], {ladder} }}]"), orange),
        (format!("level.water = [{{ {corners} }}]"), |[r, g, b]| b > 3 * r && b > g + 25),
        (format!("level.mesh = [{{ {corners}, one_way = true }}]"), |[r, g, b]| g > r.max(b) + 25),
    ] {
        assert!(count_pixels(&draw(&piece), color) > count_pixels(&bare, color) + 200, "{piece}");
    }
}

#[test]
fn each_view_is_its_own_and_the_side_is_the_default() {
    let folder = Folder::new();
    folder.write("s.toml", "seconds = 0.02");
    let draw = |view: &[&str]| {
        folder.run(&[&["run", "s.toml", "--gif", "s.gif"], view].concat(), 0);
        folder.read("s.gif")
    };
    let [side, front, back] = ["side", "front", "back"].map(|view| draw(&["--view", view]));
    assert!(side == draw(&[]) && side != front && front != back && back != side);
    folder.run(&["run", "--gif", "s.gif", "--view", "top"], 2);
}

#[test]
fn a_world_is_filmed_tick_by_tick() {
    let (folder, mut world) = (Folder::new(), World::new(Level::default()));
    let path = folder.0.path().join("run.gif");
    let [_, second] = [0.0, 0.9].map(|z| world.spawn(&CharacterDef::mannequin(), [0.0, 0.0, z]));
    let mut films = [Film::new(), Film::new().view(View::Side).following(second.unwrap())];
    folder.write("run.gif", "old");
    assert!(films[0].save(&path).unwrap_err().to_string().contains("run.gif"));
    assert!(folder.read("run.gif") == b"old" && folder.0.path().read_dir().unwrap().count() == 1);

    for dt in [0.01, 0.02, 0.02, 0.1] {
        world.tick(dt).unwrap();
        films.iter_mut().for_each(|film| film.record(&world, dt));
    }
    let [first, second] = films.map(|film| {
        film.save(&path).unwrap();
        folder.read("run.gif")
    });
    let frames = gif::Decoder::new(first.as_slice()).unwrap().into_iter();
    assert!(frames.map(|frame| frame.unwrap().delay).eq([5, 5, 10]));
    assert!(first != second && count_pixels(&first, |[r, ..]| r > 100) > 500);
}

/// The mannequin with each of some names in its file changed for one as long.
fn mannequin_with(changes: &[(&str, &str)]) -> Vec<u8> {
    let mut model = surefoot::MANNEQUIN_GLB.to_vec();
    for (from, to) in changes {
        while let Some(at) = model.windows(from.len()).position(|bytes| bytes == from.as_bytes()) {
            model[at..at + from.len()].copy_from_slice(to.as_bytes());
        }
    }
    model
}

#[test]
fn a_bare_model_borrows_what_it_lacks_and_its_written_file_runs_the_same() {
    let folder = Folder::new();
    folder.write("a.glb", mannequin_with(&[("Crouch", "Sitzen"), ("Duck", "Sitz")]));
    let (out, _) = folder.run(&["run", "--model", "a.glb", "--trace", "bare.jsonl"], 0);
    assert!(
        out.contains("guess: borrow = true  # it has no duck, crouch_idle, crouch_walk"),
        "{out}"
    );

    folder.run(&["inspect", "a.glb", "--write", "a.toml"], 0);
    folder.run(&["run", "--model", "a.toml", "--trace", "written.jsonl"], 0);
    assert_eq!(folder.read("bare.jsonl"), folder.read("written.jsonl"));

    folder.write("plain.toml", "model = 'a.glb'");
    let (out, _) = folder.run(&["run", "--model", "plain.toml"], 0);
    assert!(out.contains("level: it cannot crouch") && out.contains("jumped"), "{out}");
}

#[test]
fn the_tunnel_fits_a_character_of_any_size() {
    let folder = Folder::new();
    for scale in [0.1, 0.55, 1.7, 5.0] {
        folder.write("a.toml", format!("scale = {scale}"));
        let (out, warnings) = folder.run(&["run", "--model", "a.toml"], 0);
        assert!(out.contains("level: the tunnel is") && out.contains("stance_blocked"), "{out}");
        assert_eq!(warnings, "");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_model_of_the_corpus_passes_with_no_set_up() {
    let (folder, corpus) =
        (Folder::new(), PathBuf::from(std::env::var_os("SUREFOOT_CORPUS").unwrap()));
    let folders = ["conventions", "rigs", "rigs/community", "rigs/kenney", "rigs/mixamo_style"];
    let files = folders.iter().flat_map(|name| std::fs::read_dir(corpus.join(name)).unwrap());
    let models = files.map(|file| file.unwrap().path().display().to_string());
    let models: Vec<String> = models.filter(|path| path.ends_with(".glb")).collect();
    assert!(models.len() >= 22);
    for model in models {
        let (out, warnings) = folder.run(&["run", "--model", &model], 0);
        // The clips of `clip_names_*` have names, but no motion.
        let crouches = !["Fox", "kenney", "clip_names"].iter().any(|name| model.contains(name));
        assert_eq!((out.contains("stance_blocked"), warnings.as_str()), (crouches, ""), "{model}");
    }
}

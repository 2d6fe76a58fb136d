//! The records of `--trace`.

use serde_json::{Value, json};

use crate::support::{AGILE, FLOOR, Folder, assets};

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
#[ignore = "needs the corpus"]
fn inspect_says_what_capture_covers_and_a_trace_names_the_take() {
    let (folder, corpus) = (Folder::new(), std::env::var("SUREFOOT_CORPUS").unwrap());
    let takes = format!("file = '{corpus}/mocap/o3de_locomotion.glb', use = {{ Walk1 = true }}");
    folder.write("hero.toml", format!("motion_matching = [{{ {takes} }}]"));
    let (text, _) = folder.run(&["inspect", "hero.toml"], 0);
    assert!(text.contains("stand   forward ") && !text.contains("crouch  forward"), "{text}");
    assert!(!text.contains("mirrored"), "{text}");

    let input = "input = [{ move = [0, 1.4] }, { time = 1, move = [0, 5] }]";
    folder.write(
        "s.toml",
        format!("seconds = 2\n{FLOOR}\n[[character]]\nmodel = 'hero.toml'\n{input}"),
    );
    folder.run(&["run", "s.toml", "--trace", "t.jsonl"], 0);
    let trace = folder.trace("t.jsonl");
    assert!(trace[50]["take"]["name"] == "Walk1" && trace[50]["take"]["time"].is_f64());
    assert_eq!(trace[70].get("take"), None);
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
fn names_stay_text() {
    let folder = Folder::new();
    folder.write("odd.toml", "seconds = 0.1\n[[character]]\nname = \"a\\u001b[2J\\n\\\"b\"");
    assert!(!folder.run(&["run", "odd.toml", "--trace", "trace.jsonl"], 0).0.contains('\u{1b}'));
    assert_eq!(folder.trace("trace.jsonl")[0]["name"], "a\u{1b}[2J\n\"b");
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

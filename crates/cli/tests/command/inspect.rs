//! What `inspect` and `pose` say about a file.

use serde_json::{Value, json};

use crate::support::{AGILE, Folder, assets};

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
fn inspect_lists_moves_and_added_stances() {
    let folder = Folder::new();
    folder.write("hero.toml", format!("{AGILE}\nroles.dash = 'Run'"));
    folder.write("s.toml", "[[character]]\nmodel = 'hero.toml'");
    for file in ["hero.toml", "s.toml"] {
        let (text, _) = folder.run(&["inspect", file], 0);
        for part in ["Moves: ladder, swim, dash", "stance prone", "kneel, it needs a gap 1.3 high"]
        {
            assert!(text.contains(part), "{part} in: {text}");
        }
    }
    let (text, _) = folder.run(&["inspect", "hero.toml", "--json"], 0);
    let facts: Value = serde_json::from_str(&text).unwrap();
    assert!(
        facts["moves"] == json!(["ladder", "swim", "dash"]) && facts["roles"]["dash"] == "Run",
        "{facts}"
    );
    assert_eq!(facts["stances"]["kneel"]["height"], 1.3);
}

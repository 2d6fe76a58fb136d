//! What `run`, `test` and `soak` print, and their exit statuses.

use crate::support::{Folder, assets};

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

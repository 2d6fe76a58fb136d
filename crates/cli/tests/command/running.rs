//! What `run`, `test` and `soak` print, and their exit statuses.

use crate::support::{FLOOR, Folder, assets};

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
    let level = "[level]\nblocks = [{ min = [2, 1.13, 2], max = [3, 3, 3], time = 2 }]";
    folder.write("s.toml", format!("seconds = 0.1\n{level}\n[[character]]\ninput.time = 1"));
    for command in ["run", "test"] {
        let (out, error) = folder.run(&[command, "s.toml"], 0);
        for part in ["warning: s.toml:3: the edit", "warning: s.toml:5: the input"] {
            assert!(error.contains(part) && !out.contains(part), "{part} in:\n{error}");
        }
    }
}

#[test]
fn no_output_carries_a_users_control_codes_or_direction_marks() {
    let folder = Folder::new();
    let name = r#""a\u001b[31m\u009b\u202e\u2067\u200f\u061c\u0007b""#;
    let file = "s\u{202e}.toml";
    folder.write(
        file,
        format!(
            "seconds = 1\n{FLOOR}\nlevel.trigger = {{ name = {name}, radius = 1 }}\n\
             level.mover = {{ name = {name}, min = [5, 0, 5], max = [6, 1, 6], \
             input = {{ time = 9, spin = [0, 1, 0] }} }}\n\
             [[character]]\nname = {name}\nstances.{name} = {{ height = 1.4 }}\n\
             input = {{ time = 0.5, stance = {name} }}\n[[expect]]\nat = 0.1\nstance = {name}"
        ),
    );
    let odd = "\u{1b}[2J\u{9b}\u{202e}";
    for (arguments, status) in [
        (&["run", file, "--trace", "t.jsonl"][..], 1),
        (&["test", "."], 1),
        (&["inspect", file], 0),
        (&["inspect", file, "--json"], 0),
        (&["run", odd], 2),
        (&["run", "--view", odd], 2),
        (&["run", "--trace", &format!("{odd}/t")], 2),
        (&[odd], 2),
    ] {
        let (out, error) = folder.run(arguments, status);
        let all = out + &error;
        let is_odd = |c: char| c != '\n' && c.is_control() || ('\u{61c}'..='\u{2069}').contains(&c);
        assert!(all.contains("202e") && !all.contains(is_odd), "{arguments:?}: {all:?}");
    }
    assert!(folder.read("t.jsonl").is_ascii());
    assert!(folder.trace("t.jsonl")[0]["name"].as_str().unwrap().contains('\u{202e}'));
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
fn rooms_with_rare_joins_between_moves_pass() {
    let rooms = [
        ("723", "going prone at the end of a mantle"),
        ("772", "a diver knocked down over steps, at 15 Hz"),
        ("1144", "a run over bumps along a wall"),
        ("1234", "a mantle from prone, far from its wall"),
        ("1254", "a teleport from one mantle into another"),
        ("1299", "leaving a ladder for a steep slope"),
        ("1545", "a dash over jagged ground"),
    ];
    for (seed, join) in rooms {
        let (report, _) = Folder::new().run(&["soak", "--seed", seed, "--ticks", "1"], 0);
        assert!(report.contains("no fault"), "{join}: {report}");
    }
}

#[test]
fn a_soak_plays_in_a_level_of_the_users_own() {
    let folder = Folder::new();
    assert!(folder.run(&["soak", "--level", "gone.glb"], 2).1.contains("gone.glb"));

    let mut floor = b"VOX \x96\0\0\0MAIN\0\0\0\0".to_vec();
    let cells: Vec<u8> = (0..144).flat_map(|cell| [cell % 12, cell / 12, 0, 1]).collect();
    let words = |all: &[u32]| all.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let size = [&b"SIZE"[..], &words(&[12, 0, 12, 12, 1])].concat();
    let voxels = [&b"XYZI"[..], &words(&[4 + 4 * 144, 0, 144]), &cells].concat();
    floor.extend([words(&[(size.len() + voxels.len()) as u32]), size, voxels].concat());
    folder.write("floor.vox", floor);
    let report = folder.run(&["soak", "--level", "floor.vox", "--ticks", "3000"], 0).0;
    assert!(report.contains("no fault") && report.contains(" landed"), "{report}");
}

#[test]
fn the_hash_is_of_the_final_state() {
    let hash = |hz| {
        let (text, _) = Folder::new().run(&["run", "--hash", "--hz", hz], 0);
        text.lines().find_map(|line| line.strip_prefix("state hash ")).unwrap().to_owned()
    };
    assert!(hash("30") == hash("30") && hash("30") != hash("60") && hash("30").len() == 16);
}

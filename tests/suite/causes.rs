//! Failures that say what stopped a character, and warnings about a scenario.

use surefoot::scenario::{Input, Loader, Scenario};

const WALK: &str = "input = [{ move = [0, 2] }]";
const CROUCH: &str = "input = [{ move = [0, 2], crouch = true }]";
const WALL: &str = "{ min = [-4, 0, 2], max = [4, 3, 3] }";

fn parse(text: &str) -> Scenario {
    Loader::default().parse(text).unwrap()
}

/// The failure of a character that is expected far away.
fn failure(key: &str, solids: &str, character: &str) -> String {
    let floor = "[level.terrain]\n\
                 origin = [-20, 0, -20]\ntile = 40\nheights = [[0, 0], [0, 0]]";
    let text = format!(
        "seconds = 4\n[level]\n{key} = [{solids}]\n{floor}\n[[character]]\n{character}\n\
         [[expect]]\ncharacter = 'hero'\nz = 50"
    );
    parse(&text).run().unwrap().to_string()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part} in:\n{text}");
    }
}

#[test]
fn a_stop_is_measured_in_blocks_and_in_meshes() {
    let roof = |height| format!("{{ min = [-4, {height}, 2], max = [4, 3, 5] }}");
    let jambs = "{ min = [-4, 0, 2], max = [-0.25, 3, 3] }, { min = [0, 0, 2], max = [4, 3, 3] }";
    let corner = format!("{WALL}, {{ min = [2, 0, -4], max = [3, 3, 3] }}");
    let step = "{ min = [-4, 0, 2], max = [4, 0.5, 5] }";
    let sill = format!("{{ min = [-4, 0, 2], max = [4, 0.25, 5] }}, {}", roof(1.25));
    let rests = "input = [{ move = [0, 2] }, { time = 2, move = [0, 0] }]";
    for (solids, input, cause) in [
        (&*roof(1.0), CROUCH, "s: the opening is 1.00 high and its crouch needs 1.16\n"),
        (&roof(1.25), WALK, "; its crouch needs 1.16 and would fit"),
        (&sill, CROUCH, "the opening is 1.00 high and its crouch needs 1.16\n"),
        (jambs, WALK, "the opening is 0.25 wide and its core needs 0."),
        (step, WALK, "the step is 0.50 high and its `step_height` is 0.30"),
        (WALL, WALK, "s: a wall is in the way"),
        (WALL, rests, ", until 2.0 s: a wall is in the way"),
        (&corner, "input = [{ move = [2, 2] }]", "s: a wall is in the way"),
    ] {
        for key in ["blocks", "mesh"] {
            assert_has(&failure(key, solids, input), &["  stopped at ", cause]);
        }
    }
}

#[test]
fn a_slope_a_mover_and_a_character_are_named() {
    let slope = "{ vertices = [[-9, 0, 2], [9, 0, 2], [0, 3.4641, 4]], triangles = [[0, 2, 1]] }";
    let cause = "the slope is 60.0° and its `max_slope` is 45.0°";
    assert_has(&failure("mesh", slope, WALK), &[cause]);
    let gate = "{ name = \"gate\\u001b\", min = [-4, 1, 2], max = [4, 3, 3] }";
    let cause = "the mover \"gate\\u{1b}\" is in the way: the opening is 1.00 high";
    assert_has(&failure("mover", gate, WALK), &[cause]);
    let pair = format!("{WALK}\n[[character]]\nname = 'guard'\nat = [0, 0, 2]");
    assert_has(&failure("mesh", "", &pair), &["the character \"guard\" is in the way"]);
}

#[test]
fn a_blocked_stance_gives_the_roof() {
    let input = "input = [{ move = [0, 2], crouch = true }, { time = 3, crouch = false }]";
    for key in ["blocks", "mesh"] {
        let text = failure(key, "{ min = [-4, 1.25, 2], max = [4, 3, 15] }", input);
        assert_has(&text, &["blocked at 3.0 s: the roof is 1.25 high and its stand needs 1."]);
    }
}

#[test]
fn a_stop_that_is_long_over_is_not_blamed() {
    let leaves = "input = [{ move = [0, 2] }, { time = 2, move = [0, -2] }]";
    let waits = "input = [{ move = [0, 2] }, { time = 1.5, move = [0, 0] }]";
    let opens = format!("{WALL}, {{ min = [-4, 0, 2], max = [4, 3, 3], clear = true, time = 2 }}");
    let ducks = "input = [{ move = [0, 2], crouch = true }, { time = 1.5, crouch = false }]";
    let lintel = "{ min = [-4, 1.25, 1], max = [4, 3, 3] }";
    for (solids, input) in [(WALL, leaves), (&opens, waits), (&opens, WALK), (lintel, ducks)] {
        let text = failure("blocks", solids, input);
        assert!(!text.contains("stopped") && !text.contains("blocked"), "{text}");
    }
}

#[test]
fn edits_spawns_and_despawns_that_never_come_are_warned_of() {
    let edit = "{ min = [0, 0, 0], max = [1, 1, 1], time = 5 },\n";
    let warnings = parse(&format!(
        "seconds = 2\nlevel.blocks = [\n{edit}]\n[[character]]\nspawn = 3\ndespawn = 4\n\
         [[character]]\ndespawn = 1\ninput = [{{ time = 0.9 }},\n{{ time = 1.5 }}]"
    ))
    .warnings();
    assert_eq!(warnings.len(), 4);
    assert_has(&warnings[0], &["line 3: the edit of blocks at 5 s", "raise `seconds`"]);
    assert_has(&warnings[1], &["line 5: the spawn of character \"hero\" at 3 s"]);
    assert_has(&warnings[2], &["line 5: the despawn"]);
    assert_has(&warnings[3], &["line 11: ", "it despawns at 1 s", "raise `despawn`"]);
    let many = parse(&format!("seconds = 2\nlevel.blocks = [{}]", edit.repeat(25)));
    assert_eq!(many.warnings()[10..], ["and 15 more"]);
}

#[test]
fn input_after_the_end_is_warned_of() {
    let scenario = parse(
        "seconds = 2\n[[character]]\ninput = [{ time = 1.98 },\n{ time = 2, jump = true }]\n\
         [[level.mover]]\nmin = [2, 0, 0]\nmax = [3, 1, 1]\n\
         input = [{ time = 3, velocity = [1, 0, 0] }]",
    );
    let warnings = scenario.warnings();
    assert_eq!(warnings.len(), 2);
    assert_has(&warnings[0], &["line 4: ", "\"hero\" at 2 s", "ends at 2 s", "raise `seconds`"]);
    assert_has(&warnings[1], &["line 8: ", "mover \"mover1\" at 3 s"]);
    let longer = scenario.seconds(4.0);
    assert!(longer.warnings().is_empty());
    assert_eq!(longer.input(Input::at(5.0)).warnings().len(), 1);
}

#[test]
fn the_shipped_scenarios_give_no_warning() {
    for entry in std::fs::read_dir("assets/scenarios").unwrap() {
        let warnings = Scenario::load(entry.unwrap().path()).unwrap().warnings();
        assert!(warnings.is_empty(), "{warnings:?}");
    }
}

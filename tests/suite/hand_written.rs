//! Files as people type them and editors save them.

use surefoot::scenario::{Loader, Scenario};
use surefoot::{MANNEQUIN_GLB, Result};

use crate::support::{assert_error, files};

const CLEAN: &str = r#"seconds = 1.0
[[level.map]]
side = """
......#.
.@....#.
########
"""
[[character]]
model = "rigs/new/ufo.glb"
input = [{ time = 0.0, move = [0.0, 2.0] }]
"#;

fn load(bytes: &[u8]) -> Result<Scenario> {
    let options = files(&[("walk.toml", bytes), ("rigs/new/ufo.glb", MANNEQUIN_GLB)]);
    Loader::default().options(options).load("walk.toml")
}

fn outcome(bytes: &[u8]) -> impl PartialEq + std::fmt::Debug + use<> {
    let mut run = load(bytes).unwrap().start().unwrap();
    while run.step().unwrap() {}
    let (world, hero) = (run.world(), run.actors().next().unwrap().1);
    (world.level().bounds(), world.level().blocks().count(), world[hero].position())
}

#[test]
fn every_way_of_saving_and_typing_it_reads_as_the_clean_file() {
    let marked = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
    let map = |rows: &str| CLEAN.replace("......#.\n.@....#.\n########\n", rows);
    let texts = [
        marked.clone(),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(".0", ""),
        CLEAN.replace('/', "\\"),
        CLEAN.replace('/', "\\\\"),
        CLEAN.replace("\"rigs/new/ufo.glb\"", "'rigs\\new\\ufo.glb'"),
        CLEAN.replace("ufo", "\\u0075fo"),
        map("    ......#\n    .@....#...  \n    ########\n    "),
        map("\n\t      #\n\t @    #\n\t########\n\n"),
    ];
    let utf16 = [u16::to_le_bytes, u16::to_be_bytes]
        .map(|bytes| marked.encode_utf16().flat_map(bytes).collect());
    let clean = outcome(CLEAN.as_bytes());
    for bytes in texts.map(String::into_bytes).into_iter().chain(utf16) {
        assert_eq!(outcome(&bytes), clean, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn errors_point_at_the_line() {
    for ending in ["\n", "\r\n"] {
        let changed = |from, to| load(CLEAN.replace(from, to).replace('\n', ending).as_bytes());
        assert_error(changed(".@..", ".@x."), &["walk.toml:5:", "column 3", "'x'"]);
        assert_error(
            changed("......#.\n.@....#.\n#", "\n  .#\n  .@\n\t\t\t#"),
            &["walk.toml:7:", "tabs"],
        );
        let layers = "[[level.map]]\nlayers = ['#', '''\n#\n?''']".replace('\n', ending);
        assert_error(load(layers.as_bytes()), &["walk.toml:4:", "layer 2"]);
        assert_error(changed("time = 0.0", "time = 'soon'"), &["walk.toml:10:", "a number"]);
    }
    assert_error(load(b"hz = 60\n# caf\xe9\n"), &["walk.toml:2:", "UTF-8"]);
}

#[test]
fn a_choice_in_another_letter_case_is_taken() {
    let text = "seconds = 1\nlevel.blocks = [{ min = [-4, -1, -4], max = [4, 0, 4] }]\n\
        expect = [{ stance = 'Crouch' }, { event = 'Stance_Changed' }, { event = 'MODE_ENTERED' }]\n\
        [[character]]\nmoves = ['Dash', 'SLIDE']\nclips.Walk.feet = 'Lift'\n\
        input = [{ dash = true, stance = 'CROUCH' }]";
    load(text.as_bytes()).unwrap().assert_passes();
    assert_error(load(text.replace("Dash", "Dosh").as_bytes()), &["walk.toml:5:", "\"dash\""]);
}

#[test]
fn a_space_that_only_looks_like_one_is_named() {
    let pasted = |from, to| load(CLEAN.replace(from, to).as_bytes());
    assert_error(pasted("seconds = ", "seconds\u{a0}= "), &["walk.toml:1:", "no-break space"]);
    assert_error(pasted("time = 0.0", "time =\u{202f}0.0"), &["walk.toml:10:", "U+202F"]);
    assert_error(pasted("input", "\u{200b}input"), &["walk.toml:10:", "zero-width space"]);
    assert_error(pasted("time = 0.0", "stance = 'crouch\u{a0}'"), &["no-break space"]);
    assert_error(pasted(".@..", ".@\u{a0}."), &["walk.toml:5:", "no-break space"]);
    // In a comment it is no fault, and is not blamed for another.
    assert_error(pasted("= 1.0", "= one # a\u{a0}second"), &["walk.toml:1:", "TOML syntax"]);
}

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

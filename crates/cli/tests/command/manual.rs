//! The commands that the manual shows.

use crate::pages;
use crate::support::{Folder, assets};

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

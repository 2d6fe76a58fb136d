//! The pinned hashes, in this build. `.ci/determinism` checks them in others.

#[path = "../../crates/hashes/src/record.rs"]
mod record;

#[test]
fn the_shipped_scenarios_run_to_their_pinned_hashes() {
    let (found, pinned) = (record::shipped().unwrap(), include_str!("../files/hashes.txt"));
    assert!(
        found.lines().eq(pinned.lines()),
        "found:\n{found}if that is meant: cargo run -p surefoot-hashes > tests/files/hashes.txt"
    );
}

//! Hashes of every tick of a run: its state, and its poses as they are drawn.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;

use surefoot::Pose;
use surefoot::scenario::{Loader, Scenario};

/// A line for each scenario in `assets/scenarios`, and for a crowd that threads can share.
pub fn shipped() -> Result<String, Box<dyn Error>> {
    let entries = std::fs::read_dir("assets/scenarios")?.map(|entry| Ok(entry?.path()));
    with_crowd(&Loader::default(), entries.collect::<std::io::Result<_>>()?)
}

/// A line for each of these scenarios, in the order of their names, and one for the crowd.
pub fn with_crowd(loader: &Loader, mut paths: Vec<PathBuf>) -> Result<String, Box<dyn Error>> {
    paths.sort();
    Ok(format!("{}{:016x} crowd\n", lines(loader, &paths)?, hash(&crowd()?)?))
}

pub fn lines(loader: &Loader, paths: &[PathBuf]) -> Result<String, Box<dyn Error>> {
    let mut lines = String::new();
    for path in paths {
        let name = path.file_stem().unwrap_or_default().display();
        writeln!(lines, "{:016x} {name}", hash(&loader.load(path)?)?)?;
    }
    Ok(lines)
}

/// 200 in the playground, some near enough to meet.
fn crowd() -> surefoot::Result<Scenario> {
    let level = surefoot::scenario::PLAYGROUND.split("[[character]]").next().unwrap_or_default();
    let character = |index: i32| {
        let (x, z) = (index % 14 * 2 - 13, index / 14 * 2 - 14);
        let (way, is_low) = ([index % 5 - 2, index % 7 - 3], index % 3 == 0);
        format!(
            "[[character]]\nat = [{x}, 2.1, {z}]\ninput = [{{ move = {way:?}, crouch = {is_low} }}]\n"
        )
    };
    let characters: String = (0..200).map(character).collect();
    Ok(Loader::default().parse(&format!("{level}{characters}"))?.seconds(1.5))
}

fn hash(scenario: &Scenario) -> surefoot::Result<u64> {
    let (mut run, mut pose, mut hash) = (scenario.start()?, Pose::default(), 0u64);
    let mut add =
        |word: u64| hash = (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    while run.step()? {
        add(run.world().state_hash());
        for (_, character) in run.world().characters() {
            character.interpolated_pose(0.5, &mut pose);
            // Adding zero drops the sign of a zero.
            let numbers = pose.matrices().iter().flat_map(|matrix| matrix.to_cols_array());
            numbers.for_each(|number| add((number + 0.0).to_bits().into()));
        }
    }
    Ok(hash)
}

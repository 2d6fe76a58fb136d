//! Times Surefoot beside `ozz-animation-rs` and Rapier. See `docs/performance.md`.

mod levels;
mod moves;
mod poses;
mod race;
mod rapier;
mod ticks;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use surefoot::CharacterDef;

use self::levels::Course;
use self::poses::Archives;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const GLTF: &str = "rigs/quaternius/AnimationLibrary_Godot_Standard.gltf";
const USAGE: &str = "usage: run [CORPUS_OR_GLTF] [--ozz FOLDER] [--only KEY] [--json]";

struct Arguments {
    rig: PathBuf,
    ozz: PathBuf,
    /// The start of the keys to run.
    only: String,
    json: bool,
}

fn arguments() -> Result<Arguments> {
    let (mut path, mut ozz, mut only, mut json) =
        (std::env::var("SUREFOOT_CORPUS").ok(), None, None, false);
    let mut words = std::env::args().skip(1);
    while let Some(word) = words.next() {
        match word.as_str() {
            "--json" => json = true,
            "--rig" | "--corpus" => path = Some(words.next().ok_or(USAGE)?),
            "--ozz" => ozz = Some(words.next().ok_or(USAGE)?),
            "--only" => only = Some(words.next().ok_or(USAGE)?),
            _ if word.starts_with('-') => return Err(USAGE.into()),
            _ => path = Some(word),
        }
    }
    let path = PathBuf::from(path.ok_or(USAGE)?);
    let rig = if path.is_dir() { path.join(GLTF) } else { path };
    let beside =
        |folder: &Path| Some(folder.join("ozz/quaternius")).filter(|folder| folder.is_dir());
    let ozz = ozz
        .map(PathBuf::from)
        .or_else(|| std::path::absolute(&rig).ok()?.ancestors().find_map(beside));
    let ozz = ozz.ok_or(format!(
        "no ozz/quaternius is above {}: give the corpus, or `--ozz`",
        rig.display()
    ))?;
    Ok(Arguments { rig, ozz, only: only.unwrap_or_default(), json })
}

fn run() -> Result<()> {
    let arguments = arguments()?;
    let (def, archives) = (CharacterDef::load(&arguments.rig)?, Archives::load(&arguments.ozz)?);
    let races: [(&str, &dyn Fn() -> Result<race::Outcome>); 9] = [
        ("pose_1", &|| poses::race(&def, &archives, 1)),
        ("pose_1000", &|| poses::race(&def, &archives, 1000)),
        ("pose_10000", &|| poses::race(&def, &archives, 10_000)),
        ("move_blocks", &|| moves::race(&Course::blocks(64)?)),
        ("move_terrain", &|| moves::race(&Course::terrain()?)),
        ("move_mesh", &|| moves::race(&Course::mesh()?)),
        ("tick_10000", &|| ticks::against_peers(&def, &archives)),
        ("two_threads", &|| ticks::two_threads(&def)),
        ("crowd_growth", &|| ticks::growth(&def)),
    ];
    println!("{:<14}{:>10}{:>10}{:>8}", "µs each", "Surefoot", "against", "ratio");
    let mut ratios = serde_json::Map::new();
    for (key, race) in races.into_iter().filter(|race| race.0.starts_with(&arguments.only)) {
        let race::Outcome { times: race::Times { ours, theirs, ratio }, note } = race()?;
        println!("{key:<14}{ours:>10.3}{theirs:>10.3}{ratio:>8.2}  {note}");
        ratios.insert(key.into(), ratio.into());
    }
    if arguments.json {
        println!("{}", serde_json::Value::Object(ratios));
    }
    Ok(())
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::from(2), |()| ExitCode::SUCCESS)
}

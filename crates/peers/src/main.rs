//! Times Surefoot beside Jolt, `ozz-animation-rs` and Rapier. See `docs/performance.md`.

mod against_jolt;
mod crowd;
mod input;
#[expect(unsafe_code, reason = "it calls C++")]
mod jolt;
mod levels;
mod moves;
mod poses;
mod race;
mod rapier;
mod server;
mod ticks;
mod worst_ticks;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use surefoot::CharacterDef;

use self::against_jolt::Work;
use self::levels::Course;
use self::poses::Archives;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const GLTF: &str = "rigs/quaternius/AnimationLibrary_Godot_Standard.gltf";
const MAP: &str = "levels/zdm2.glb";
const USAGE: &str =
    "usage: run [CORPUS_OR_GLTF] [--ozz FOLDER] [--map FILE] [--only KEY] [--json] [--count LEVEL]";

struct Arguments {
    rig: PathBuf,
    ozz: PathBuf,
    map: PathBuf,
    /// The start of the keys to run.
    only: String,
    json: bool,
    /// A level to tick on, with nothing timed, while a tool counts instructions.
    count: Option<String>,
}

fn arguments() -> Result<Arguments> {
    let mut path = std::env::var("SUREFOOT_CORPUS").ok();
    let (mut ozz, mut map, mut only, mut count, mut json) = Default::default();
    let mut words = std::env::args().skip(1);
    while let Some(word) = words.next() {
        match word.as_str() {
            "--json" => json = true,
            "--rig" | "--corpus" => path = Some(words.next().ok_or(USAGE)?),
            "--ozz" => ozz = Some(words.next().ok_or(USAGE)?),
            "--map" => map = Some(words.next().ok_or(USAGE)?),
            "--only" => only = words.next().ok_or(USAGE)?,
            "--count" => count = Some(words.next().ok_or(USAGE)?),
            _ if word.starts_with('-') => return Err(USAGE.into()),
            _ => path = Some(word),
        }
    }
    let path = PathBuf::from(path.ok_or(USAGE)?);
    let rig = if path.is_dir() { path.join(GLTF) } else { path };
    let ozz = given_or_found(ozz, "ozz/quaternius", &rig, "--ozz")?;
    // The races that need no map can run without it.
    let map = given_or_found(map, MAP, &rig, "--map").unwrap_or(MAP.into());
    Ok(Arguments { rig, ozz, map, only, json, count })
}

/// The path that was given, or else `usual` in a folder above the rig.
fn given_or_found(given: Option<String>, usual: &str, rig: &Path, flag: &str) -> Result<PathBuf> {
    let rig = std::path::absolute(rig)?;
    let found = || rig.ancestors().map(|folder| folder.join(usual)).find(|path| path.exists());
    let missing = format!("no {usual} is above {}: give the corpus, or `{flag}`", rig.display());
    Ok(given.map(PathBuf::from).or_else(found).ok_or(missing)?)
}

fn run() -> Result<()> {
    let arguments = arguments()?;
    let (def, archives) = (CharacterDef::load(&arguments.rig)?, Archives::load(&arguments.ozz)?);
    let course = |name: &str| match name {
        "blocks" => Course::blocks(64),
        "terrain" => Course::terrain(),
        "map" => Course::map(&arguments.map),
        _ => Err(format!("no level is called {name:?}: use blocks, terrain or map").into()),
    };
    if let Some(level) = &arguments.count {
        return ticks::for_counting(&def, &course(level)?);
    }
    let jolt = |work, level| against_jolt::race(work, &def, &course(level)?);
    let races: [(&str, &dyn Fn() -> Result<race::Outcome>); _] = [
        ("jolt_move_blocks", &|| jolt(Work::Move, "blocks")),
        ("jolt_move_terrain", &|| jolt(Work::Move, "terrain")),
        ("jolt_move_map", &|| jolt(Work::Move, "map")),
        ("jolt_tick_blocks", &|| jolt(Work::Tick, "blocks")),
        ("jolt_tick_terrain", &|| jolt(Work::Tick, "terrain")),
        ("jolt_tick_map", &|| jolt(Work::Tick, "map")),
        ("jolt_drawn_blocks", &|| jolt(Work::Drawn, "blocks")),
        ("jolt_drawn_terrain", &|| jolt(Work::Drawn, "terrain")),
        ("jolt_drawn_map", &|| jolt(Work::Drawn, "map")),
        ("jolt_idle_map", &|| jolt(Work::Idle, "map")),
        ("worst_ticks_map", &|| worst_ticks::race(&def, &course("map")?)),
        ("server_map", &|| server::race(&def, &course("map")?)),
        ("pose_1", &|| poses::race(&def, &archives, 1)),
        ("pose_1000", &|| poses::race(&def, &archives, 1000)),
        ("pose_10000", &|| poses::race(&def, &archives, 10_000)),
        ("move_blocks", &|| moves::race(&course("blocks")?)),
        ("move_terrain", &|| moves::race(&course("terrain")?)),
        ("move_mesh", &|| moves::race(&Course::mesh()?)),
        ("tick_10000", &|| ticks::against_peers(&def, &archives)),
        ("colliding", &|| ticks::colliding(&def)),
        ("two_threads", &|| ticks::two_threads(&def)),
        ("crowd_growth", &|| ticks::growth(&def)),
    ];
    println!("{:<20}{:>10}{:>10}{:>8}", "µs each", "Surefoot", "against", "ratio");
    let mut ratios = serde_json::Map::new();
    for (key, race) in races.into_iter().filter(|race| race.0.starts_with(&arguments.only)) {
        let race::Outcome { times: race::Times { ours, theirs, ratio }, note } = race()?;
        println!("{key:<20}{ours:>10.3}{theirs:>10.3}{ratio:>8.2}  {note}");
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

//! Compiles Jolt, from the source in `joltc-sys`, with the shim that drives its characters.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const SHIM: &str = "src/jolt/shim.cpp";
/// What Jolt's own build gives GCC for a distribution with AVX2.
const FLAGS: &str =
    "-mavx2 -mbmi -mpopcnt -mlzcnt -mf16c -mfma -mfpmath=sse -fno-rtti -fno-exceptions";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SHIM}");
    // It takes minutes, and lints need no library.
    if env::var("PROFILE")? != "release" {
        return Ok(());
    }
    let jolt = jolt_folder()?;
    let mut sources = vec![std::path::absolute(SHIM)?];
    for source in glob::glob(&format!("{}/Jolt/**/*.cpp", jolt.display()))? {
        sources.push(source?);
    }
    // All that a character runs is in one unit, which inlines as link-time optimisation would.
    let is_run = |path: &PathBuf| {
        let folders = ["jolt", "Character", "Collision", "Body", "Geometry", "Math"];
        path.iter().any(|part| folders.iter().any(|folder| part == *folder))
    };
    let (run, rest) = sources.into_iter().partition(is_run);

    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").opt_level(3).warnings(false).include(&jolt);
    build.define("NDEBUG", None).define("JPH_NO_DEBUG", None);
    if env::var("CARGO_CFG_TARGET_ARCH")? == "x86_64" {
        build.flags(FLAGS.split(' '));
    }
    build.file(unit("characters.cpp", run)?).file(unit("rest.cpp", rest)?).compile("jolt");
    Ok(())
}

fn jolt_folder() -> Result<PathBuf, Box<dyn Error>> {
    let output =
        Command::new(env::var("CARGO")?).args(["metadata", "--format-version=1"]).output()?;
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let package = packages.find(|package| package["name"] == "joltc-sys");
    let manifest = package.and_then(|it| it["manifest_path"].as_str()).ok_or("no joltc-sys")?;
    Ok(Path::new(manifest).with_file_name("JoltC/JoltPhysics"))
}

/// A file that includes all of `sources`.
fn unit(name: &str, sources: Vec<PathBuf>) -> Result<PathBuf, Box<dyn Error>> {
    let path = Path::new(&env::var("OUT_DIR")?).join(name);
    let lines = sources.iter().map(|source| format!("#include \"{}\"\n", source.display()));
    fs::write(&path, lines.collect::<String>())?;
    Ok(path)
}

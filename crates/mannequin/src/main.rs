//! Writes Surefoot's built-in mannequin, and the clips of the built-in moves:
//! `cargo run -p surefoot-mannequin [MANNEQUIN [MOVES]]`.
//!
//! Lengths are metres and authored angles are degrees. Y is up, the mannequin faces +Z and its
//! left is +X. The arithmetic is scalar `f64` with `libm`, so the bytes do not depend on the
//! build profile or on the CPU's vector instructions.

mod body;
mod clips;
mod curve;
mod glb;
mod limbs;
mod mesh;
mod moves;
mod pose;
mod skeleton;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

const ASSET_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/mannequin.glb");
const MOVES_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/moves.glb");

fn main() -> ExitCode {
    let mut paths: Vec<_> = env::args_os().skip(1).map(PathBuf::from).collect();
    let is_option = |path: &PathBuf| path.as_os_str().as_encoded_bytes().starts_with(b"-");
    if paths.len() > 2 || paths.iter().any(is_option) {
        eprintln!("usage: surefoot-mannequin [MANNEQUIN [MOVES]]   (default: both, in assets/)");
        return ExitCode::from(2);
    }
    if paths.is_empty() {
        paths = vec![ASSET_PATH.into(), MOVES_PATH.into()];
    }
    for (path, bytes) in paths.iter().zip([mannequin_glb(), moves_glb()]) {
        if let Err(error) = replace_file(path, &bytes) {
            eprintln!("cannot write {}: {error}", path.display());
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn mannequin_glb() -> Vec<u8> {
    glb::encode(&body::build(), &clips::all())
}

fn moves_glb() -> Vec<u8> {
    glb::encode(&[], &moves::all())
}

/// Goes through a temporary file, so that a concurrent build never embeds half a model.
fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let temporary = path.with_added_extension("tmp");
    fs::write(&temporary, bytes).and_then(|()| fs::rename(&temporary, path)).inspect_err(|_| {
        // The first error is the one worth reporting.
        let _ = fs::remove_file(&temporary);
    })
}

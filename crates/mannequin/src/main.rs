//! Writes Surefoot's built-in mannequin: `cargo run -p surefoot-mannequin [OUT]`.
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
mod pose;
mod skeleton;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

const ASSET_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/mannequin.glb");

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let out = match arguments.as_slice() {
        [] => PathBuf::from(ASSET_PATH),
        [out] if !out.as_encoded_bytes().starts_with(b"-") => PathBuf::from(out),
        _ => {
            eprintln!("usage: surefoot-mannequin [OUT]   (default: assets/mannequin.glb)");
            return ExitCode::from(2);
        }
    };
    match replace_file(&out, &mannequin_glb()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("cannot write {}: {error}", out.display());
            ExitCode::FAILURE
        }
    }
}

fn mannequin_glb() -> Vec<u8> {
    glb::encode(&body::build(), &clips::all())
}

/// Goes through a temporary file, so that a concurrent build never embeds half a model.
fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let temporary = path.with_added_extension("tmp");
    fs::write(&temporary, bytes).and_then(|()| fs::rename(&temporary, path)).inspect_err(|_| {
        // The first error is the one worth reporting.
        let _ = fs::remove_file(&temporary);
    })
}

//! The hashes of the shipped scenarios, for `wasm32-unknown-unknown`. That target cannot print, and
//! an export needs `unsafe`, so the report is left in memory for `run-wasm.mjs` to find.

#[expect(dead_code, reason = "there is no disk to list the scenarios on")]
mod record;

use std::io;
use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;

use surefoot::LoadOptions;
use surefoot::scenario::Loader;

/// Each file's path from the repository's root, and its bytes.
const ASSETS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

fn main() -> ExitCode {
    std::panic::set_hook(Box::new(|panic| leave_in_memory(&panic.to_string())));
    let loader = Loader::default().options(LoadOptions::default().read_with(read));
    let paths = ASSETS.iter().map(|(path, _)| PathBuf::from(path));
    let scenarios = paths.filter(|path| path.starts_with("assets/scenarios")).collect();
    match record::with_crowd(&loader, scenarios) {
        Ok(lines) => {
            leave_in_memory(&format!("SIMD level: {:?}\n{lines}", fearless_simd::Level::new()));
            ExitCode::SUCCESS
        }
        Err(error) => {
            leave_in_memory(&error.to_string());
            ExitCode::FAILURE
        }
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            part => plain.push(part),
        }
    }
    let asset = ASSETS.iter().find(|(own, _)| Path::new(own) == plain);
    asset.map(|(_, bytes)| bytes.to_vec()).ok_or(io::ErrorKind::NotFound.into())
}

/// After a heading, and before a NUL. The heading is put in capitals only here and in place, so that
/// neither the program's constants nor a freed copy has it.
fn leave_in_memory(text: &str) {
    let heading = "surefoot report:";
    let report = format!("{heading}{text}\0").leak();
    report[..heading.len()].make_ascii_uppercase();
    std::hint::black_box(report);
}

#![no_main]

use std::path::Path;

use surefoot::scenario::Loader;
use surefoot::{LoadOptions, MANNEQUIN_GLB};

// A scenario may be followed by a character file, after this. No file on disk is read.
const SEPARATOR: &[u8] = b"\n---\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let split = bytes.windows(SEPARATOR.len()).position(|window| window == SEPARATOR);
    let scenario = bytes[..split.unwrap_or(bytes.len())].to_vec();
    let character = split.map_or(Vec::new(), |at| bytes[at + SEPARATOR.len()..].to_vec());
    let read = move |path: &Path| match path.extension() {
        _ if path == Path::new("scenario") => Ok(scenario.clone()),
        Some(extension) if extension == "toml" => Ok(character.clone()),
        _ => Ok(MANNEQUIN_GLB.to_vec()),
    };
    let loader = Loader::default().options(LoadOptions::default().read_with(read));
    if let Ok(mut run) = loader.load("scenario").and_then(|scenario| scenario.start()) {
        while run.tick() < 8 && run.step().is_ok_and(|goes_on| goes_on) {}
    }
});

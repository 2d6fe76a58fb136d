//! Writes the header, and the declarations for C# and TypeScript, from the C library's source.
//! With `--check` it writes nothing, and fails if one is out of date.

mod csharp;
mod surface;
mod typescript;

use std::error::Error;
use std::path::Path;

use cbindgen::{Builder, Config, Language};

fn main() -> Result<(), Box<dyn Error>> {
    let only_checks = std::env::args().any(|argument| argument == "--check");
    let library = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let read = |config| {
        let builder = Builder::new().with_config(config).with_language(Language::C);
        builder.with_src(library.join("src/lib.rs")).generate()
    };
    let mut header = Vec::new();
    read(Config::from_file(library.join("generate/cbindgen.toml"))?)?.write(&mut header);
    // With the names as they are in Rust.
    let plain = read(Config::default())?;

    for (path, text) in [
        ("include/surefoot.h", String::from_utf8(header)?),
        ("csharp/Surefoot/Native.g.cs", csharp::declarations(&plain)),
        ("../js/src/native.g.ts", typescript::declarations(&plain)),
    ] {
        if !only_checks {
            std::fs::write(library.join(path), text)?;
        } else if std::fs::read_to_string(library.join(path))?.lines().ne(text.lines()) {
            return Err(
                format!("{path} is out of date; run `cargo run -p surefoot-generate`").into()
            );
        }
    }
    Ok(())
}

//! The header, and the declarations for C# and TypeScript, are written from the library's source. These tests fail if they
//! are out of date, and with `SUREFOOT_WRITE=1` bring them up to date.

mod csharp;
mod surface;
mod typescript;

use cbindgen::{Bindings, Builder, Config, Language};

fn bindings(config: Config) -> Bindings {
    Builder::new()
        .with_config(config)
        .with_language(Language::C)
        .with_src("src/lib.rs")
        .generate()
        .unwrap()
}

fn assert_is_current(path: &str, text: &str) {
    if std::env::var_os("SUREFOOT_WRITE").is_some() {
        std::fs::write(path, text).unwrap();
    }
    let found = std::fs::read_to_string(path).unwrap();
    assert!(
        found.lines().eq(text.lines()),
        "{path} is out of date; run this with SUREFOOT_WRITE=1"
    );
}

#[test]
fn the_header_is_current() {
    let mut header = Vec::new();
    bindings(Config::from_file("cbindgen.toml").unwrap()).write(&mut header);
    assert_is_current("include/surefoot.h", &String::from_utf8(header).unwrap());
}

#[test]
fn the_declarations_for_csharp_are_current() {
    assert_is_current(
        "csharp/Surefoot/Native.g.cs",
        &csharp::declarations(&bindings(Config::default())),
    );
}

#[test]
fn the_declarations_for_typescript_are_current() {
    assert_is_current(
        "../js/src/native.g.ts",
        &typescript::declarations(&bindings(Config::default())),
    );
}

//! Lists the files in `assets`, for the WebAssembly program to embed: it has no disk to read.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=../../assets");
    let root = Path::new("../..").canonicalize()?;
    let mut list = String::new();
    for folder in ["assets", "assets/characters", "assets/scenarios"] {
        for entry in root.join(folder).read_dir()? {
            let path = entry?.path();
            if path.is_file() {
                writeln!(list, "({:?}, include_bytes!({path:?})),", path.strip_prefix(&root)?)?;
            }
        }
    }
    let file = Path::new(&std::env::var("OUT_DIR")?).join("assets.rs");
    Ok(std::fs::write(file, format!("&[{list}]"))?)
}

//! The library's modules are layers: each uses only those before it.

use std::path::Path;

const LAYERS: [&str; 13] = [
    "base",
    "animation",
    "collision",
    "body",
    "moves",
    "import",
    "toml_file",
    "character",
    "world",
    "snapshot",
    "net",
    "route",
    "scenario",
];

fn code_under(folder: &Path) -> String {
    let mut code = String::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            code += &code_under(&path);
        } else {
            let text = std::fs::read_to_string(path).unwrap();
            code.extend(text.lines().filter(|line| !line.trim_start().starts_with("//")));
        }
    }
    code
}

#[test]
fn no_module_uses_one_above_it() {
    let uses = |layer: &str, other: &str| {
        code_under(&Path::new("src").join(layer)).contains(&format!("crate::{other}::"))
    };
    for (place, layer) in LAYERS.iter().enumerate() {
        for above in &LAYERS[place + 1..] {
            assert!(!uses(layer, above), "`{layer}` uses `{above}`");
        }
    }
    assert!(
        uses("body", "collision") && !uses("body", "animation") && !uses("collision", "animation")
    );
}

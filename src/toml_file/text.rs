//! Text as editors save it and people type it.

use crate::{Error, ErrorKind, Result};

const PATH_ENDINGS: [&str; 11] =
    [".bvh", ".fbx", ".glb", ".gltf", ".obj", ".ozz", ".png", ".toml", ".vox", ".vrm", ".vrma"];

/// UTF-8, or UTF-16 with a byte-order mark, as Windows tools write it.
pub(crate) fn decode(bytes: &[u8]) -> Result<String> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    let first_fault =
        text.lines().zip(1..).find(|line| line.0.contains(char::REPLACEMENT_CHARACTER));
    match first_fault.filter(|_| is_damaged) {
        Some((line, number)) => {
            let error =
                Error::new(ErrorKind::Malformed, "the file is not UTF-8 text", "save it as UTF-8");
            Err(error.on_line(number, line))
        }
        None => Ok(text.into_owned()),
    }
}

/// TOML with no byte-order mark, one kind of line ending, and slashes in its paths.
pub(crate) fn tidy(text: &str) -> String {
    let text =
        text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
    let mut tidied = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        for (index, part) in line.split('"').enumerate() {
            if index > 0 {
                tidied.push('"');
            }
            if index % 2 == 1 && part.contains('\\') && is_path(part) {
                tidied.push_str(&with_slashes(part));
            } else {
                tidied.push_str(part);
            }
        }
    }
    tidied
}

fn is_path(quoted: &str) -> bool {
    let quoted = quoted.to_ascii_lowercase();
    PATH_ENDINGS.iter().any(|end| quoted.ends_with(end))
}

/// A pasted Windows path has single backslashes, which TOML would refuse or take for escapes.
fn with_slashes(path: &str) -> String {
    let is_code = |rest: &str| {
        let digits = rest.strip_prefix('u').and_then(|digits| digits.get(..4));
        digits.is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
    };
    let path = path.replace("\\\\", "/");
    let slash =
        |(at, c): (usize, char)| if c == '\\' && !is_code(&path[at + 1..]) { '/' } else { c };
    path.char_indices().map(slash).collect()
}

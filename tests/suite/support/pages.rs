//! The pages of the manual, under the repository's root.

use std::path::{Path, PathBuf};

pub fn all(root: &Path) -> Vec<PathBuf> {
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages
        .chain(
            [
                "README.md",
                "CHANGELOG.md",
                "CONTRIBUTING.md",
                "crates/bevy/README.md",
                "crates/rapier/README.md",
            ]
            .map(|page| root.join(page)),
        )
        .collect()
}

/// The page, the language and the text of each.
pub fn snippets(root: &Path) -> Vec<(PathBuf, String, String)> {
    let mut snippets = Vec::new();
    for page in all(root) {
        for block in std::fs::read_to_string(&page).unwrap().split("```").skip(1).step_by(2) {
            let (language, text) = block.split_once('\n').unwrap();
            snippets.push((page.clone(), language.trim().to_owned(), text.to_owned()));
        }
    }
    snippets
}

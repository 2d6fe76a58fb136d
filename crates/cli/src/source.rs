//! A scenario's text, to be saved somewhere else with other characters and expectations.

use std::io;
use std::path::{Path, PathBuf};

use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{ArrayOfTables, DocumentMut, Item, KeyMut, Table, value};

use crate::output::relative;

pub struct Source {
    pub text: String,
    /// Its paths start from this.
    pub folder: PathBuf,
    /// What replaces each character's.
    pub model: Option<PathBuf>,
}

impl Source {
    /// All but its expectations and its characters, and then those; for a file at `path`.
    pub fn moved_to(&self, path: &Path) -> io::Result<(DocumentMut, ArrayOfTables)> {
        let mut file: DocumentMut = self.text.parse().map_err(io::Error::other)?;
        let mut paths = Paths { folder: &self.folder, saved_at: path, result: Ok(()) };
        paths.visit_document_mut(&mut file);
        paths.result?;
        file.remove("expect");

        let mut characters = tables(file.remove("character"));
        if characters.is_empty() {
            characters.push(Table::new());
        }
        if let Some(model) = &self.model {
            let model = relative(model, path)?;
            for character in characters.iter_mut() {
                character["model"] = value(&model);
            }
        }
        Ok((file, characters))
    }
}

/// Tables in any of the ways that a file can write them.
fn tables(item: Option<Item>) -> ArrayOfTables {
    let one = |item: Item| item.into_table().into_iter().collect();
    item.unwrap_or_default().into_array_of_tables().unwrap_or_else(one)
}

/// Makes each path of a scenario start from where it is saved.
struct Paths<'a> {
    folder: &'a Path,
    saved_at: &'a Path,
    result: io::Result<()>,
}

impl VisitMut for Paths<'_> {
    fn visit_table_like_kv_mut(&mut self, key: KeyMut, item: &mut Item) {
        let Some(path) = item.as_str().filter(|_| matches!(key.get(), "file" | "model")) else {
            return visit_mut::visit_table_like_kv_mut(self, key, item);
        };
        match relative(&self.folder.join(path.replace('\\', "/")), self.saved_at) {
            Ok(path) => *item = value(path),
            Err(error) => self.result = Err(error),
        }
    }
}

/// The table of `[level]` that takes a file of this kind.
pub fn level_key(path: &Path) -> &'static str {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("vox") => "vox",
        Some("png") => "terrain",
        _ => "mesh",
    }
}

//! Scenario files.

mod actors;
mod blocks;
mod dynamic;
mod expectations;
mod inputs;
mod level;
mod shapes;
mod zones;

use std::path::{Path, PathBuf};

use super::names::Directory;
use super::{Scenario, limits};
use crate::character::Model;
use crate::toml_file::{Limits, Table, TomlFile};
use crate::{LoadOptions, Result};

const KEYS: &[&str] = &["version", "hz", "seconds", "rollback", "level", "character", "expect"];

/// Reads scenario files.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Loader {
    model: Option<PathBuf>,
    options: LoadOptions,
}

impl Loader {
    /// Gives every character this model or character file, in place of the one that it names.
    pub fn model(self, path: impl Into<PathBuf>) -> Self {
        Self { model: Some(path.into()), ..self }
    }

    /// Sets how the scenario, and each file that it names, is read.
    pub fn options(self, options: LoadOptions) -> Self {
        Self { options, ..self }
    }

    /// Reads a file. Paths in it are relative to its folder.
    ///
    /// # Errors
    /// If a file cannot be read or has a mistake in it.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Scenario> {
        self.read(&TomlFile::read_within(path.as_ref(), Limits::SCENARIO, &self.options)?)
    }

    /// Reads the text of a file. Paths in it are relative to the current folder.
    ///
    /// # Errors
    /// If it has a mistake in it, or names a file that cannot be read.
    pub fn parse(&self, text: &str) -> Result<Scenario> {
        self.read(&TomlFile::new(text, Limits::SCENARIO, &self.options)?)
    }

    /// A file's text as it is read: with plain line endings, and slashes in its paths.
    ///
    /// # Errors
    /// If the file cannot be read, is too large, or is not text.
    pub fn text(&self, path: impl AsRef<Path>) -> Result<String> {
        TomlFile::read_text(path.as_ref(), Limits::SCENARIO, &self.options)
    }

    /// Whether a TOML file is a character file, which may share a folder with scenarios.
    pub fn is_character_file(path: &Path) -> bool {
        let is_character = |root: Table| {
            root.keys().any(Model::knows) && !root.keys().any(|key| KEYS.contains(&key))
        };
        TomlFile::read_within(path, Limits::SCENARIO, &LoadOptions::default())
            .is_ok_and(|file| file.root().is_ok_and(is_character))
    }

    fn read(&self, file: &TomlFile) -> Result<Scenario> {
        let root = file.root()?;
        root.allow(KEYS)?;
        let mut scenario = level::read(&root)?;
        scenario.file = root.origin().0.map(Path::to_owned);
        scenario.hz = root.get("hz")?.unwrap_or(scenario.hz);
        scenario.seconds = root.get("seconds")?.unwrap_or(scenario.seconds);
        scenario.rollback = root.get("rollback")?.unwrap_or(0);
        root.read(|| scenario.ticks())?;
        scenario.actors = actors::read(&root, self.model.as_deref(), scenario.implied_moves())?;
        let directory = Directory::new(&scenario.actors, &scenario);
        let mut checks = 0;
        for table in root.tables("expect")? {
            let expect = table.read(|| expectations::read(&table))?;
            checks += directory.actors_named(expect.character.as_deref()).len();
            table.read(|| limits::check_checks(checks))?;
            table.read(|| expect.check(&scenario.actors, &scenario, &directory))?;
            scenario.expectations.push(expect);
        }
        Ok(scenario)
    }
}

impl Scenario {
    /// Reads a scenario file. A [`Loader`] can change its model, or read text.
    ///
    /// # Errors
    /// If a file cannot be read or has a mistake in it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Loader::default().load(path)
    }
}

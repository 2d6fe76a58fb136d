//! Character files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{CharacterDef, CharacterSettings};
use crate::Result;
use crate::animation::Rig;
use crate::toml_file::TomlFile;

/// A rig, and the settings that came with it.
#[derive(Clone, Debug)]
pub(crate) struct Model {
    rig: Arc<Rig>,
    settings: CharacterSettings,
    path: Option<PathBuf>,
}

impl Model {
    pub fn mannequin() -> Self {
        Self { rig: crate::mannequin(), settings: CharacterSettings::default(), path: None }
    }

    /// Reads a character file if the name ends in `.toml`, or else a glTF.
    pub fn load(path: &Path) -> Result<Self> {
        if !crate::import::has_extension(path, "toml") {
            let rig = Arc::new(Rig::load(path)?);
            return Ok(Self {
                rig,
                settings: CharacterSettings::default(),
                path: Some(path.to_owned()),
            });
        }
        let file = TomlFile::read(path)?;
        let table = file.root()?;
        table.allow(&[&["version", "model"], CharacterSettings::KEYS].concat())?;
        let settings = table.pick(CharacterSettings::KEYS)?;
        let rig = match table.path("model")? {
            Some(model) => Arc::new(Rig::load(model)?),
            None => crate::mannequin(),
        };
        // Tried now, while a mistake can still be pointed at its own line.
        table.read(|| CharacterDef::with_settings(rig.clone(), &settings))?;
        Ok(Self { rig, settings, path: Some(path.to_owned()) })
    }

    pub fn define(&self, overrides: &CharacterSettings) -> Result<CharacterDef> {
        let settings = self.settings.clone().overridden_by(overrides);
        CharacterDef::with_settings(self.rig.clone(), &settings).map_err(|error| match &self.path {
            // One that names no setting is about the model itself.
            Some(path) if error.keys().is_empty() => error.in_file(path),
            _ => error,
        })
    }
}

impl CharacterDef {
    /// Reads a `.gltf` or `.glb` model, or a `.toml` character file that names one.
    ///
    /// # Errors
    /// If a file cannot be read or has a mistake in it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Model::load(path.as_ref())?.define(&CharacterSettings::default())
    }
}

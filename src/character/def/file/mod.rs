//! Character files.

pub(crate) mod parts;
pub(crate) mod settings;
mod sources;
mod takes;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::settings::CharacterSettings;
use crate::animation::Rig;
use crate::character::{CharacterDef, Move, Takes};
use crate::toml_file::TomlFile;
use crate::{LoadOptions, Result};

/// A rig, and the settings that came with it.
#[derive(Clone, Debug)]
pub(crate) struct Model {
    rig: Arc<Rig>,
    settings: CharacterSettings,
    takes: Vec<Takes>,
    path: Option<PathBuf>,
    /// What they make with no overrides, if that is known.
    def: Option<CharacterDef>,
}

impl Model {
    pub fn mannequin() -> Self {
        let (settings, def) = (CharacterSettings::default(), Some(CharacterDef::mannequin()));
        Self { rig: crate::mannequin(), settings, takes: Vec::new(), path: None, def }
    }

    /// Reads a character file if the name ends in `.toml`, or else a model.
    pub fn load(path: &Path, options: &LoadOptions) -> Result<Self> {
        if !crate::import::has_extension(path, "toml") {
            let (rig, settings) =
                (Rig::load_with(path, options)?.into(), CharacterSettings::default());
            return Ok(Self {
                rig,
                settings,
                takes: Vec::new(),
                path: Some(path.to_owned()),
                def: None,
            });
        }
        let file = TomlFile::read(path, options)?;
        let table = file.root()?;
        table
            .allow(&[&["version", takes::KEY], sources::KEYS, CharacterSettings::KEYS].concat())?;
        let mut settings = table.pick(CharacterSettings::KEYS)?;
        let rig = Arc::new(sources::read(&table, &mut settings)?);
        // Tried now, while a mistake can still be pointed at its own line.
        let mut def = table.read(|| CharacterDef::with_settings(rig.clone(), &settings))?;
        let takes = takes::read(&table)?;
        if !takes.is_empty() {
            def = table
                .read(|| def.with_motion_matching(&takes).map_err(|it| it.for_key(takes::KEY)))?;
        }
        Ok(Self { rig, settings, takes, path: Some(path.to_owned()), def: Some(def) })
    }

    /// Whether a character file may have this key.
    pub fn knows(key: &str) -> bool {
        key == takes::KEY || sources::KEYS.contains(&key) || CharacterSettings::KEYS.contains(&key)
    }

    /// The `implied` moves count as listed, so that its notes tell of clips that it lacks for them.
    pub fn define(&self, overrides: &CharacterSettings, implied: &[Move]) -> Result<CharacterDef> {
        let mut settings = self.settings.clone().overridden_by(overrides);
        for &asked in implied.iter() {
            settings.moves.get_or_insert_default().push(asked);
        }
        if let Some(def) = self.def.as_ref()
            && settings == self.settings
        {
            return Ok(def.clone());
        }
        self.build(&settings).map_err(|error| match &self.path {
            Some(path) => error.about(path),
            None => error,
        })
    }

    fn build(&self, settings: &CharacterSettings) -> Result<CharacterDef> {
        let def = CharacterDef::with_settings(self.rig.clone(), settings)?;
        match self.def.as_ref().and_then(|plain| plain.0.capture.clone()) {
            Some(capture) if capture.suits(&def.0) => def.with_capture(capture),
            Some(_) => def.with_motion_matching(&self.takes),
            None => Ok(def),
        }
    }
}

impl CharacterDef {
    /// Reads a model as [`Rig::load`] does, or a `.toml` character file that names one, and
    /// [guesses](CharacterSettings::guess) what it needs.
    ///
    /// # Errors
    /// If a file cannot be read or has a mistake in it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &LoadOptions::default())
    }

    /// [`load`](Self::load), with options.
    ///
    /// # Errors
    /// As for `load`.
    pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        let def =
            Model::load(path.as_ref(), options)?.define(&CharacterSettings::default(), &[])?;
        Ok(def.named_after(path.as_ref()))
    }
}

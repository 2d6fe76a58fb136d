//! The files that a character file names: its model, more animations, and rigs to borrow from.

use std::path::{Path, PathBuf};

use super::settings::CharacterSettings;
use crate::animation::{ClipId, Rig};
use crate::character::def::roles::says_nothing;
use crate::import::{self, has_extension, stem};
use crate::toml_file::Table;
use crate::{Error, Result};

pub(super) const KEYS: &[&str] = &["model", "animations", "borrow"];

/// One entry of `animations`.
#[derive(Default)]
struct Animations {
    file: PathBuf,
    /// The one clip to take, and what to call it.
    clip: Option<String>,
    name: Option<String>,
    /// For ozz, whose animations hold neither.
    skeleton: Option<PathBuf>,
    motion: Option<PathBuf>,
}

/// Borrowed roles are named in `settings`.
pub(super) fn read(table: &Table, settings: &mut CharacterSettings) -> Result<Rig> {
    let (model, options) = (table.path("model")?, table.options());
    let mut rig = match &model {
        Some(path) if table.has("animations") => {
            let mut rig = import::load_alone(path, options)?;
            for (clip, name) in names(&rig, path, None) {
                rig.rename_clip(clip, name);
            }
            rig
        }
        Some(path) => Rig::load_with(path, options)?,
        None => Rig::clone(&crate::mannequin()),
    };
    rig = table.read(|| settings.orient(rig))?;

    for item in table.items("animations") {
        item.read(|| Animations::read(&item)?.add_to(&mut rig, model.as_deref(), &item))?;
    }
    settings.names_its_lenders = table.has("borrow");
    for item in table.items("borrow") {
        let lender = match item.get::<bool>("borrow") {
            Ok(Some(false)) => continue,
            Ok(_) => crate::mannequin(),
            Err(_) => Rig::load_with(item.require_path("borrow")?, options)?.into(),
        };
        let place = |error: Error| {
            if error.keys().is_empty() { item.locate(error) } else { table.locate(error) }
        };
        settings.borrow_roles(&mut rig, &lender).map_err(place)?;
    }
    Ok(rig)
}

impl Animations {
    fn read(item: &Table) -> Result<Self> {
        if !item.is_table("animations") {
            return Ok(Self { file: item.require_path("animations")?, ..Self::default() });
        }
        let table = item.tables("animations")?.swap_remove(0);
        table.allow(&["file", "clip", "name", "skeleton", "motion"])?;
        Ok(Self {
            file: table.require_path("file")?,
            clip: table.get("clip")?,
            name: table.get("name")?,
            skeleton: table.path("skeleton")?,
            motion: table.path("motion")?,
        })
    }

    fn load(&self, model: Option<&Path>, item: &Table) -> Result<Rig> {
        if !has_extension(&self.file, "ozz") {
            if self.skeleton.is_some() || self.motion.is_some() {
                return Err(Error::invalid(
                    "`skeleton` and `motion` are for .ozz files",
                    "remove them",
                ));
            }
            return Rig::load_with(&self.file, item.options());
        }
        let skeleton =
            self.skeleton.as_deref().or(model.filter(|model| has_extension(model, "ozz")));
        let skeleton = skeleton.ok_or_else(|| {
            let cure = "write { file = \"walk.ozz\", skeleton = \"skeleton.ozz\" }";
            Error::invalid("an ozz animation needs its skeleton", cure)
        })?;
        import::load_ozz_animation(skeleton, &self.file, self.motion.as_deref(), item.options())
    }

    fn add_to(&self, rig: &mut Rig, model: Option<&Path>, item: &Table) -> Result<()> {
        let source = self.load(model, item)?;
        let mut clips = names(&source, &self.file, Some(rig));
        if let Some(name) = &self.clip {
            let chosen = source.find_clip(name)?;
            clips.retain(|clip| clip.0 == chosen);
            clips.resize(1, (chosen, name.clone()));
        }
        match (&self.name, &mut clips[..]) {
            (_, []) => {
                return Err(Error::invalid(
                    "the file has no clips",
                    "export it with its animation",
                ));
            }
            (Some(name), [only]) => only.1.clone_from(name),
            (Some(_), _) => {
                return Err(Error::invalid(
                    "`name` is for one clip, and the file has several",
                    "choose one with `clip`",
                ));
            }
            (None, _) => {}
        }
        if let Some((_, name)) = clips.iter().find(|clip| rig.find_clip(&clip.1).is_ok()) {
            let cure = "write { file = \"…\", name = \"…\" }, with `clip` to choose one of several";
            return Err(Error::invalid(format!("the character has a clip {name:?} already"), cure));
        }

        let earlier = std::mem::take(&mut rig.warnings);
        rig.add_clips_from(&source, clips)?;
        let file = self.file.file_name().unwrap_or_default();
        let remarks = source
            .warnings()
            .iter()
            .chain(&rig.warnings)
            .map(|remark| format!("{file:?}: {remark}"));
        rig.warnings = earlier.into_iter().chain(remarks).collect();
        Ok(())
    }
}

/// The clips of a file, each with a name of use: the file's, where its own says nothing or is one
/// that `rig` has. The empty takes that exporters leave beside a real clip are dropped.
fn names(source: &Rig, file: &Path, rig: Option<&Rig>) -> Vec<(ClipId, String)> {
    let any_moves = source.clips().iter().any(|clip| clip.duration() > 0.0);
    let is_empty = |clip: ClipId| {
        any_moves && source[clip].duration() == 0.0 && says_nothing(source[clip].name())
    };
    let clips: Vec<ClipId> = source.clip_ids().filter(|&clip| !is_empty(clip)).collect();
    let name = |&clip: &ClipId| {
        let own = source[clip].name();
        let is_taken = rig.is_some_and(|rig| rig.find_clip(own).is_ok());
        match (says_nothing(own), clips.len()) {
            (false, _) if !is_taken => (clip, own.to_owned()),
            (_, 1) => (clip, stem(file)),
            (true, _) => (clip, format!("{}_{}", stem(file), clip.index())),
            (false, _) => (clip, format!("{}/{own}", stem(file))),
        }
    };
    clips.iter().map(name).collect()
}

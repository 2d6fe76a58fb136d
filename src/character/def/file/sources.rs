//! The files that a character file names: its model, more animations, and rigs to borrow from.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::settings::CharacterSettings;
use crate::animation::{ClipId, Rig};
use crate::character::def::roles::says_nothing;
use crate::import::{self, has_extension, stem};
use crate::toml_file::Table;
use crate::{Error, LoadOptions, Result};

pub(super) const KEYS: &[&str] = &["model", "animations", "borrow"];

/// One entry of `animations`.
struct Animations {
    source: Source,
    /// The one clip to take, and what to call it.
    clip: Option<String>,
    name: Option<String>,
}

/// The files that an entry's clips are in.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Source {
    file: PathBuf,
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
            for (clip, name) in names(&rig, path, None, None)? {
                rig.rename_clip(clip, name);
            }
            rig
        }
        Some(path) => Rig::load_with(path, options)?,
        None => Rig::clone(&crate::mannequin()),
    };
    rig = table.read(|| settings.orient(rig))?;

    add_animations(table, model.as_deref(), &mut rig)?;
    borrow(table, settings, &mut rig)?;
    Ok(rig)
}

fn add_animations(table: &Table, model: Option<&Path>, rig: &mut Rig) -> Result<()> {
    let items = table.items("animations");
    // Each entry gives a clip at least, so too many are known before any file is read.
    table.read(|| {
        Rig::check_size(rig.skeleton(), rig.clips().len() + items.len()).map_err(|error| {
            let cure = "list fewer `animations`, or share them among several characters";
            Error::new(error.kind(), error.problem(), cure).for_key("animations")
        })
    })?;
    let entries = items.iter().map(|item| item.read(|| Animations::read(item)));
    let entries: Vec<Animations> = entries.collect::<Result<_>>()?;

    // A pack that many entries pick from is read once, and kept until the last of them.
    let last_uses: BTreeMap<&Source, usize> =
        entries.iter().enumerate().map(|(index, entry)| (&entry.source, index)).collect();
    let mut kept: BTreeMap<&Source, Rig> = BTreeMap::new();
    let mut warnings = std::mem::take(&mut rig.warnings);
    for (index, (entry, item)) in entries.iter().zip(&items).enumerate() {
        let source = match kept.remove(&entry.source) {
            Some(source) => source,
            None => item.read(|| entry.source.load(model, table.options()))?,
        };
        item.read(|| entry.add_to(rig, &source))?;
        let of_binding = std::mem::take(&mut rig.warnings);
        if index < last_uses[&entry.source] {
            kept.insert(&entry.source, source);
        } else {
            let file = entry.source.file.file_name().unwrap_or_default();
            let remarks = source.warnings().iter().chain(&of_binding);
            warnings.extend(remarks.map(|remark| format!("{file:?}: {remark}")));
        }
    }
    rig.warnings = warnings;
    Ok(())
}

fn borrow(table: &Table, settings: &mut CharacterSettings, rig: &mut Rig) -> Result<()> {
    settings.names_its_lenders = table.has("borrow");
    let mut asked = BTreeSet::new();
    for item in table.items("borrow") {
        let path = match item.get::<bool>("borrow") {
            Ok(Some(false)) => continue,
            Ok(_) => None,
            Err(_) => Some(item.require_path("borrow")?),
        };
        if !asked.insert(path.clone()) {
            continue;
        }
        let lender = match path {
            Some(path) => Rig::load_with(path, table.options())?.into(),
            None => crate::mannequin(),
        };
        let place = |error: Error| {
            if error.keys().is_empty() { item.locate(error) } else { table.locate(error) }
        };
        settings.borrow_roles(rig, &lender).map_err(place)?;
    }
    Ok(())
}

impl Source {
    fn load(&self, model: Option<&Path>, options: &LoadOptions) -> Result<Rig> {
        if !has_extension(&self.file, "ozz") {
            if self.skeleton.is_some() || self.motion.is_some() {
                return Err(Error::invalid(
                    "`skeleton` and `motion` are for .ozz files",
                    "remove them",
                ));
            }
            return Rig::load_with(&self.file, options);
        }
        let skeleton =
            self.skeleton.as_deref().or(model.filter(|model| has_extension(model, "ozz")));
        let skeleton = skeleton.ok_or_else(|| {
            let cure = "write { file = \"walk.ozz\", skeleton = \"skeleton.ozz\" }";
            Error::invalid("an ozz animation needs its skeleton", cure)
        })?;
        import::load_ozz_animation(skeleton, &self.file, self.motion.as_deref(), options)
    }
}

impl Animations {
    fn read(item: &Table) -> Result<Self> {
        if !item.is_table("animations") {
            let source = Source { file: item.require_path("animations")?, ..Source::default() };
            return Ok(Self { source, clip: None, name: None });
        }
        let table = item.tables("animations")?.swap_remove(0);
        table.allow(&["file", "clip", "name", "skeleton", "motion"])?;
        let source = Source {
            file: table.require_path("file")?,
            skeleton: table.path("skeleton")?,
            motion: table.path("motion")?,
        };
        Ok(Self { source, clip: table.get("clip")?, name: table.get("name")? })
    }

    fn add_to(&self, rig: &mut Rig, source: &Rig) -> Result<()> {
        let mut clips = names(source, &self.source.file, Some(rig), self.clip.as_deref())?;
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
        if let Some((_, name)) = clips.iter().find(|clip| rig.clip_named(&clip.1).is_some()) {
            let cure = "write { file = \"…\", name = \"…\" }, with `clip` to choose one of several";
            return Err(Error::invalid(format!("the character has a clip {name:?} already"), cure));
        }
        rig.add_clips_from(source, clips).map(drop)
    }
}

/// The clips of a file, or `only` one, each with a name of use: the file's, where its own says nothing
/// or is one that `rig` has. The empty takes that exporters leave beside a real clip are dropped.
fn names(
    source: &Rig,
    file: &Path,
    rig: Option<&Rig>,
    only: Option<&str>,
) -> Result<Vec<(ClipId, String)>> {
    let any_moves = source.clips().iter().any(|clip| clip.duration() > 0.0);
    let is_empty = |clip: ClipId| {
        any_moves && source[clip].duration() == 0.0 && says_nothing(source[clip].name())
    };
    let is_alone = source.clip_ids().filter(|&clip| !is_empty(clip)).nth(1).is_none();
    let name = |clip: ClipId| {
        let own = source[clip].name();
        let is_taken = rig.is_some_and(|rig| rig.clip_named(own).is_some());
        match (says_nothing(own), is_alone) {
            (false, _) if !is_taken => (clip, own.to_owned()),
            (_, true) => (clip, stem(file)),
            (true, _) => (clip, format!("{}_{}", stem(file), clip.index())),
            (false, _) => (clip, format!("{}/{own}", stem(file))),
        }
    };
    let Some(only) = only else {
        return Ok(source.clip_ids().filter(|&clip| !is_empty(clip)).map(name).collect());
    };
    let clip = source.find_clip(only)?;
    Ok(vec![if is_empty(clip) { (clip, only.to_owned()) } else { name(clip) }])
}

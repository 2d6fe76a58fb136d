//! The library's one error type.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::Printable;

/// A result whose error is Surefoot's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read.
    Io,
    /// A file or a snapshot does not follow its format.
    Malformed,
    /// A file or a snapshot is valid, but needs something that Surefoot does not read.
    Unsupported,
    /// A number or setting is out of its range.
    InvalidValue,
    /// No clip, joint, key or character has that name or id.
    UnknownName,
    /// The input is past one of the stated limits.
    TooLarge,
    /// A clip is taller than the room above the character.
    NoHeadroom,
    /// A snapshot was made with another skeleton.
    OtherRig,
    /// The character is knocked down, and plays nothing until it gets up.
    KnockedDown,
}

/// Says where something went wrong, why, and what to do about it.
///
/// A call that returns an error has changed nothing. The one exception is a step whose animation has too
/// many events: it is made, and the animation stops at the last that was reported.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    cause: String,
    cure: String,
    file: Option<PathBuf>,
    /// A line's number and its text.
    line: Option<(usize, String)>,
    /// The path of keys to the setting at fault, so that a file reader can find its line.
    keys: Vec<String>,
    /// The line at fault within that setting's text, counted from 0.
    row: Option<usize>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            cause: cause.into(),
            cure: cure.into(),
            file: None,
            line: None,
            keys: Vec::new(),
            row: None,
        }))
    }

    pub(crate) fn invalid(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidValue, cause, cure)
    }

    pub(crate) fn unreadable(path: &Path, source: &std::io::Error) -> Self {
        let cause = format!("cannot read the file: {source}");
        Self::new(ErrorKind::Io, cause, "check the path and its permissions").in_file(path)
    }

    /// No `what` is called `name`; suggests the nearest of `known`.
    pub(crate) fn unknown<'a>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let cure = match nearest(name, known) {
            Some(nearest) => format!("did you mean {nearest:?}?"),
            None => format!("there is no {what} to choose from"),
        };
        let odd = name.chars().find_map(crate::base::words::odd_space);
        let odd = odd.map(|space| format!(", which has {space} in it")).unwrap_or_default();
        Self::new(ErrorKind::UnknownName, format!("unknown {what} {name:?}{odd}"), cure)
    }

    /// Names the file, unless a more precise one is named already.
    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.0.file.get_or_insert_with(|| path.to_owned());
        self
    }

    /// Names the file, unless the fault is in a setting that came with it.
    pub(crate) fn about(self, path: &Path) -> Self {
        if self.0.keys.is_empty() { self.in_file(path) } else { self }
    }

    #[cfg(not(all(feature = "draco", feature = "fbx", feature = "heightmap", feature = "vox")))]
    pub(crate) fn lacks_feature(feature: &str) -> Self {
        let cause = format!("this build reads no {feature} files");
        Self::new(ErrorKind::Unsupported, cause, format!("turn on Surefoot's feature `{feature}`"))
    }

    pub(crate) fn on_line(mut self, number: usize, text: &str) -> Self {
        self.0.line = Some((number, text.trim().chars().take(160).collect()));
        self
    }

    /// Puts a place, such as `animations[2]`, before the cause.
    pub(crate) fn within(mut self, place: impl fmt::Display) -> Self {
        self.0.cause = format!("{place}: {}", self.0.cause);
        self
    }

    /// Names the setting at fault or, called again, the table that holds it.
    pub(crate) fn for_key(mut self, key: &str) -> Self {
        self.0.keys.insert(0, key.to_owned());
        self
    }

    pub(crate) fn on_row(mut self, row: usize) -> Self {
        self.0.row = Some(row);
        self
    }

    pub(crate) fn row(&self) -> Option<usize> {
        self.0.row
    }

    pub(crate) fn keys(&self) -> &[String] {
        &self.0.keys
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What is wrong, without the place.
    pub fn problem(&self) -> &str {
        &self.0.cause
    }

    /// What to do about it.
    pub fn help(&self) -> &str {
        &self.0.cure
    }

    /// The file at fault, if the input came from one.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line at fault in a text file, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line.as_ref().map(|line| line.0)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file().map(Path::to_string_lossy);
        match (file, self.line()) {
            (Some(file), Some(line)) => write!(f, "{}:{line}: ", Printable(&file))?,
            (Some(file), None) => write!(f, "{}: ", Printable(&file))?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        write!(f, "{}", Printable(&self.0.cause))?;
        if let Some((number, text)) = &self.0.line {
            write!(f, "\n  {number} | {}", Printable(text))?;
        }
        write!(f, "\n  help: {}", Printable(&self.0.cure))
    }
}

/// The same as `Display`, so that `unwrap` and `?` in `main` stay readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let fold = |text: &str| text.chars().take(100).collect::<String>().to_lowercase();
    let name = fold(name);
    let likeness = |candidate: &str| {
        let candidate = fold(candidate);
        let contained = if candidate.contains(&name) { 0.5 } else { 0.0 };
        strsim::normalized_damerau_levenshtein(&name, &candidate)
            + strsim::jaro_winkler(&name, &candidate)
            + contained
    };
    let scored = known.into_iter().map(|candidate| (likeness(candidate), candidate));
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|best| best.1)
}

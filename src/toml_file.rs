//! Reads hand-written TOML, with errors that point at the line.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use crate::{Error, ErrorKind, LoadOptions, Result, text, words};

/// The version of the character and scenario formats. A file that names none is version 1.
const FORMAT_VERSION: u32 = 1;

/// The text of a file, and where it came from.
#[derive(Clone, Debug)]
pub(crate) struct TomlFile {
    path: Option<PathBuf>,
    text: String,
    /// The offset of each line.
    line_starts: Vec<usize>,
    /// For the files that it names.
    options: LoadOptions,
}

impl TomlFile {
    pub fn new(text: &str, path: Option<&Path>, options: &LoadOptions) -> Self {
        let text = text::tidy(text);
        let line_starts =
            std::iter::once(0).chain(text.match_indices('\n').map(|at| at.0 + 1)).collect();
        Self { path: path.map(Path::to_owned), text, line_starts, options: options.clone() }
    }

    pub fn read(path: &Path, options: &LoadOptions) -> Result<Self> {
        let text = text::decode(&options.read(path)?).map_err(|error| error.in_file(path))?;
        Ok(Self::new(&text, Some(path), options))
    }

    pub fn into_text(self) -> String {
        self.text
    }

    /// The top table, with its `version` checked and taken out.
    pub fn root(&self) -> Result<Table<'_>> {
        let table = DeTable::parse(&self.text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let malformed = match self.odd_space_at_fault(span.start) {
                Some(space) => {
                    let cause =
                        format!("the line has {space}, which TOML does not take for a space");
                    Error::new(ErrorKind::Malformed, cause, "type a plain space in its place")
                }
                None => {
                    Error::new(ErrorKind::Malformed, error.message(), "correct the TOML syntax")
                }
            };
            self.point_at(span, malformed)
        })?;
        let mut root = Table { file: self, span: table.span(), entries: table.into_inner() };
        if let Some(version) =
            root.get::<u32>("version")?.filter(|&version| version != FORMAT_VERSION)
        {
            let cause =
                format!("the file is of version {version}; this Surefoot reads {FORMAT_VERSION}");
            let error = Error::new(ErrorKind::Unsupported, cause, "use a newer Surefoot");
            return Err(root.locate(error.for_key("version")));
        }
        root.entries.remove("version");
        Ok(root)
    }

    /// What such a space on the line of a syntax error is called, if plain ones would mend that line.
    fn odd_space_at_fault(&self, offset: usize) -> Option<String> {
        let line = self.line_at(offset);
        let space = self.text.lines().nth(line - 1)?.chars().find_map(words::odd_space)?;
        let plain = self.text.replace(|c| words::odd_space(c).is_some(), " ");
        let fault = DeTable::parse(&plain).err().and_then(|error| error.span());
        let is_there = |span: Range<usize>| plain[..span.start].matches('\n').count() + 1 == line;
        (!fault.is_some_and(is_there)).then_some(space)
    }

    fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// A line of a string that is written over several, counted from 0.
    fn row_of(&self, string: Range<usize>, row: usize) -> Option<Range<usize>> {
        // TOML drops a line break straight after the opening quotes.
        let skips = self.text.get(string.start + 3..)?.starts_with(['\r', '\n']);
        let start =
            *self.line_starts.get(self.line_at(string.start) - 1 + usize::from(skips) + row)?;
        string.contains(&start).then_some(start..start)
    }

    fn point_at(&self, span: Range<usize>, error: Error) -> Error {
        let line = self.line_at(span.start);
        let text = self.text[self.line_starts[line - 1]..].lines().next().unwrap_or("");
        let error = error.on_line(line, text);
        match &self.path {
            Some(path) => error.in_file(path),
            None => error,
        }
    }
}

/// One table of a [`TomlFile`].
#[derive(Clone)]
pub(crate) struct Table<'a> {
    file: &'a TomlFile,
    span: Range<usize>,
    entries: DeTable<'a>,
}

impl<'a> Table<'a> {
    /// Refuses any other key, and suggests the nearest of these.
    pub fn allow(&self, known: &[&str]) -> Result<()> {
        let unknown = self.entries.keys().filter(|key| !known.contains(&key.get_ref().as_ref()));
        match unknown.min_by_key(|key| key.span().start) {
            Some(key) => {
                let error = Error::unknown("key", key.get_ref(), known.iter().copied());
                Err(self.file.point_at(key.span(), error))
            }
            None => Ok(()),
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(|key| key.get_ref().as_ref())
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    pub fn is_array(&self, key: &str) -> bool {
        self.entries.get(key).is_some_and(|value| value.get_ref().is_array())
    }

    pub fn is_table(&self, key: &str) -> bool {
        self.entries.get(key).is_some_and(|value| value.get_ref().is_table())
    }

    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let value = self.entries.get(key).cloned();
        value.map(|value| self.deserialize(value, &format!("`{key}`"))).transpose()
    }

    pub fn require<T: DeserializeOwned>(&self, key: &str) -> Result<T> {
        self.get(key)?.ok_or_else(|| self.missing(key))
    }

    pub fn require_path(&self, key: &str) -> Result<PathBuf> {
        self.path(key)?.ok_or_else(|| self.missing(key))
    }

    fn missing(&self, key: &str) -> Error {
        self.locate(Error::new(ErrorKind::Malformed, format!("`{key}` is missing"), "add it"))
    }

    pub fn options(&self) -> &'a LoadOptions {
        &self.file.options
    }

    /// The key's value, or each item of it if it is an array, as a table of that key alone.
    pub fn items(&self, key: &str) -> Vec<Self> {
        let Some((key, value)) = self.entries.get_key_value(key) else { return Vec::new() };
        let alone = |item: &Spanned<DeValue<'a>>| {
            let entries = std::iter::once((key.clone(), item.clone())).collect();
            Self { file: self.file, span: item.span(), entries }
        };
        match value.get_ref() {
            DeValue::Array(items) => items.iter().map(alone).collect(),
            _ => vec![alone(value)],
        }
    }

    /// A path, which is relative to the file and may be written with backslashes.
    pub fn path(&self, key: &str) -> Result<Option<PathBuf>> {
        let folder = self.file.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        Ok(self.get::<String>(key)?.map(|path| folder.join(path.replace('\\', "/"))))
    }

    /// The listed keys that it has, as one value.
    pub fn pick<T: DeserializeOwned>(&self, keys: &[&str]) -> Result<T> {
        let picked = self.entries.iter().filter(|entry| keys.contains(&entry.0.get_ref().as_ref()));
        let table = picked.map(|(key, value)| (key.clone(), value.clone())).collect();
        self.deserialize(Spanned::new(self.span.clone(), DeValue::Table(table)), "the setting")
    }

    /// The tables under a key: none, one, or an array of them.
    pub fn tables(&self, key: &str) -> Result<Vec<Table<'a>>> {
        let table = |value: &Spanned<DeValue<'a>>| match value.get_ref() {
            DeValue::Table(entries) => {
                Ok(Table { file: self.file, span: value.span(), entries: entries.clone() })
            }
            other => {
                let cause = format!("`{key}` holds a value of type {}", other.type_str());
                let error =
                    Error::new(ErrorKind::Malformed, cause, "write a table of keys and values");
                Err(self.file.point_at(value.span(), error))
            }
        };
        match self.entries.get(key).map(|value| (value, value.get_ref())) {
            None => Ok(Vec::new()),
            Some((_, DeValue::Array(values))) => values.iter().map(table).collect(),
            Some((value, _)) => Ok(vec![table(value)?]),
        }
    }

    /// The one table under a key.
    pub fn table(&self, key: &str) -> Result<Option<Table<'a>>> {
        let mut tables = self.tables(key)?;
        match tables.get(1) {
            Some(second) => {
                Err(second.locate(Error::invalid(format!("a second `{key}`"), "keep one")))
            }
            None => Ok(tables.pop()),
        }
    }

    /// Runs `read`, and points any error of its own at this table.
    pub fn read<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        read().map_err(|error| self.locate(error))
    }

    /// Points an error at the key that it names, or else at this table. One that is about another
    /// file, or has its line already, stays as it is.
    pub fn locate(&self, error: Error) -> Error {
        if error.file().is_some() || error.line().is_some() {
            return error;
        }
        let (mut span, mut value): (_, Option<&DeValue>) = (self.span.clone(), None);
        for key in error.keys() {
            let entry = |entries: &'_ DeTable<'a>| {
                entries.get_key_value(key.as_str()).map(|entry| entry.0.span())
            };
            let found = match value {
                None => entry(&self.entries).zip(self.entries.get(key.as_str())),
                Some(DeValue::Table(entries)) => entry(entries).zip(entries.get(key.as_str())),
                Some(DeValue::Array(items)) => key
                    .parse()
                    .ok()
                    .and_then(|index: usize| items.get(index))
                    .map(|item| (item.span(), item)),
                Some(_) => None,
            };
            let Some((at, inner)) = found else { break };
            (span, value) = (at, Some(inner.get_ref()));
            if let Some(row) = error.row().filter(|_| inner.get_ref().is_str()) {
                span = self.file.row_of(inner.span(), row).unwrap_or(span);
            }
        }
        self.file.point_at(span, error)
    }

    /// The file, if there is one, and the line on which the table starts.
    pub fn origin(&self) -> (Option<&'a Path>, usize) {
        (self.file.path.as_deref(), self.file.line_at(self.span.start))
    }

    fn deserialize<T: DeserializeOwned>(
        &self,
        mut value: Spanned<DeValue<'a>>,
        what: &str,
    ) -> Result<T> {
        loop {
            match T::deserialize(ValueDeserializer::from(value.clone())) {
                Ok(value) => return Ok(value),
                Err(error) => self.mend_or_explain(&mut value, &error, what)?,
            }
        }
    }

    /// A choice that is written in another letter case is put right, where only one fits.
    fn mend_or_explain(
        &self,
        value: &mut Spanned<DeValue<'a>>,
        error: &toml::de::Error,
        what: &str,
    ) -> Result<()> {
        let span = error.span().unwrap_or(value.span());
        let meant = unknown_in(error.message(), "variant")
            .and_then(|(name, known)| words::in_any_case(name, known));
        if meant.is_some_and(|meant| respell(value, &span, meant)) {
            return Ok(());
        }
        Err(self.file.point_at(span, explain(error.message(), what)))
    }
}

/// Replaces the string at a span, and returns whether that changed it.
fn respell(value: &mut Spanned<DeValue>, span: &Range<usize>, meant: &str) -> bool {
    let is_there = value.span() == *span;
    match value.get_mut() {
        DeValue::String(text) if is_there => {
            std::mem::replace(text, meant.to_owned().into()) != meant
        }
        DeValue::Array(items) => items.iter_mut().any(|item| respell(item, span, meant)),
        DeValue::Table(entries) => entries.iter_mut().any(|entry| respell(entry.1, span, meant)),
        _ => false,
    }
}

/// Serde lists the valid names in backticks after an unknown `field` or `variant`.
fn unknown_in<'a>(
    message: &'a str,
    kind: &str,
) -> Option<(&'a str, impl Iterator<Item = &'a str> + Clone + use<'a>)> {
    let rest = message.strip_prefix("unknown ")?.strip_prefix(kind)?.strip_prefix(" `")?;
    let (name, known) = rest.rsplit_once("`, expected")?;
    Some((name, known.split('`').skip(1).step_by(2)))
}

fn explain(message: &str, what: &str) -> Error {
    for (kind, noun) in [("field", "key"), ("variant", "name")] {
        if let Some((name, known)) = unknown_in(message, kind) {
            return Error::unknown(noun, name, known);
        }
    }
    let plain = [
        ("f64", "a number"),
        ("f32", "a number"),
        ("u32", "a whole number of 0 or more"),
        ("i32", "a whole number"),
        ("u16", "a whole number up to 65535"),
        ("usize", "a whole number"),
    ];
    let message = plain.iter().fold(message.to_owned(), |message, (from, to)| {
        message.replace(&format!("expected {from}"), &format!("expected {to}"))
    });
    match message.rsplit_once(", expected ") {
        Some((found, expected)) => Error::new(
            ErrorKind::Malformed,
            format!("{what} has an {found}"),
            format!("give {expected}"),
        ),
        None => Error::new(ErrorKind::Malformed, format!("{what}: {message}"), "correct the value"),
    }
}

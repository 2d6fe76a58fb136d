//! One table of a file, with errors that point at the line.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};

use super::TomlFile;
use super::value::{self, Key, Mistake, Value};
use crate::{Error, ErrorKind, LoadOptions, Result};

/// Values in what is [picked](Table::pick), which is a character's settings.
const MAX_SETTINGS: usize = 1 << 17;

/// One table of a [`TomlFile`].
pub(crate) struct Table<'a> {
    file: &'a TomlFile,
    /// The place in the file that its spans count from.
    offset: usize,
    span: Range<usize>,
    entries: Entries<'a>,
}

enum Entries<'a> {
    Owned(DeTable<'a>),
    Borrowed(&'a DeTable<'a>),
    One(&'a Key<'a>, &'a Value<'a>),
}

impl<'a> Table<'a> {
    /// Of text that was parsed from `offset` on.
    pub(super) fn new(file: &'a TomlFile, offset: usize, entries: DeTable<'a>) -> Self {
        Self { file, offset, span: 0..0, entries: Entries::Owned(entries) }
    }

    pub(super) fn remove(&mut self, key: &str) {
        if let Entries::Owned(entries) = &mut self.entries {
            entries.remove(key);
        }
    }

    fn entries(&self) -> impl Iterator<Item = (&Key<'a>, &Value<'a>)> {
        let (table, one) = match self.entries {
            Entries::Owned(ref table) => (Some(table), None),
            Entries::Borrowed(table) => (Some(table), None),
            Entries::One(key, value) => (None, Some((key, value))),
        };
        table.into_iter().flatten().chain(one)
    }

    fn entry(&self, name: &str) -> Option<(&Key<'a>, &Value<'a>)> {
        match self.entries {
            Entries::Owned(ref table) => table.get_key_value(name),
            Entries::Borrowed(table) => table.get_key_value(name),
            Entries::One(key, value) => (key.get_ref() == name).then_some((key, value)),
        }
    }

    /// Refuses any other key, and suggests the nearest of these.
    pub fn allow(&self, known: &[&str]) -> Result<()> {
        let keys = self.entries().map(|entry| entry.0);
        let unknown = keys.filter(|key| !known.contains(&key.get_ref().as_ref()));
        match unknown.min_by_key(|key| key.span().start) {
            Some(key) => {
                let error = Error::unknown("key", key.get_ref(), known.iter().copied());
                Err(self.point_at(key.span(), error))
            }
            None => Ok(()),
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries().map(|entry| entry.0.get_ref().as_ref())
    }

    pub fn has(&self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    pub fn is_array(&self, key: &str) -> bool {
        self.entry(key).is_some_and(|entry| entry.1.get_ref().is_array())
    }

    pub fn is_table(&self, key: &str) -> bool {
        self.entry(key).is_some_and(|entry| entry.1.get_ref().is_table())
    }

    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let Some((_, value)) = self.entry(key) else { return Ok(None) };
        value::read(value).map(Some).map_err(|mistake| self.explain(mistake, &format!("`{key}`")))
    }

    /// A key and its value, as the variant of that name.
    pub fn variant<T: DeserializeOwned>(&self, key: &str) -> Result<T> {
        let variant = value::read_entries(self.entry(key).into_iter());
        variant.map_err(|mistake| self.explain(mistake, &format!("`{key}`")))
    }

    fn explain(&self, mistake: Mistake, what: &str) -> Error {
        self.point_at(mistake.span.clone().unwrap_or(self.span.clone()), mistake.explain(what))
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

    /// The key's value, or each item of it if it is an array.
    fn values(&self, key: &str) -> &[Value<'a>] {
        match self.entry(key).map(|entry| (entry.1, entry.1.get_ref())) {
            None => &[],
            Some((_, DeValue::Array(items))) => items,
            Some((value, _)) => std::slice::from_ref(value),
        }
    }

    /// The key's value, or each item of it if it is an array, as a table of that key alone.
    pub fn items(&self, name: &str) -> Vec<Table<'_>> {
        let Some((key, _)) = self.entry(name) else { return Vec::new() };
        let mut items = Vec::new();
        for item in self.values(name) {
            items.push(self.inner(item.span(), Entries::One(key, item)));
        }
        items
    }

    fn inner<'b>(&'b self, span: Range<usize>, entries: Entries<'b>) -> Table<'b> {
        Table { file: self.file, offset: self.offset, span, entries }
    }

    /// A path, which is relative to the file and may be written with backslashes.
    pub fn path(&self, key: &str) -> Result<Option<PathBuf>> {
        let folder = self.file.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        Ok(self.get::<String>(key)?.map(|path| folder.join(path.replace('\\', "/"))))
    }

    /// The listed keys that it has, as one value.
    pub fn pick<T: DeserializeOwned>(&self, keys: &[&str]) -> Result<T> {
        let picked = || self.entries().filter(|entry| keys.contains(&entry.0.get_ref().as_ref()));
        if picked().map(|entry| value::count(entry.1)).sum::<usize>() > MAX_SETTINGS {
            let cause = format!("the settings have over {MAX_SETTINGS} values");
            return Err(self.locate(Error::new(ErrorKind::TooLarge, cause, "leave some out")));
        }
        value::read_entries(picked()).map_err(|mistake| self.explain(mistake, "the setting"))
    }

    /// The tables under a key: none, one, or an array of them.
    pub fn tables(&self, key: &str) -> Result<Vec<Table<'_>>> {
        self.each_table(key).collect()
    }

    /// [`tables`](Self::tables), for a list that may be too long to hold all at once.
    pub fn each_table(&self, key: &str) -> impl Iterator<Item = Result<Table<'_>>> {
        self.values(key).iter().map(move |value| self.as_table(key, value))
    }

    fn as_table<'b>(&'b self, key: &str, value: &'b Value<'a>) -> Result<Table<'b>> {
        if let DeValue::Table(entries) = value.get_ref() {
            return Ok(self.inner(value.span(), Entries::Borrowed(entries)));
        }
        self.file.left_out_at(self.offset + value.span().start).ok_or_else(|| {
            let cause = format!("`{key}` holds a value of type {}", value.get_ref().type_str());
            let error = Error::new(ErrorKind::Malformed, cause, "write a table of keys and values");
            self.point_at(value.span(), error)
        })
    }

    /// The one table under a key.
    pub fn table(&self, key: &str) -> Result<Option<Table<'_>>> {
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
            let found = match value {
                None => self.entry(key).map(|(key, value)| (key.span(), value)),
                Some(DeValue::Table(entries)) => {
                    entries.get_key_value(key.as_str()).map(|(key, value)| (key.span(), value))
                }
                Some(DeValue::Array(items)) => {
                    let item = key.parse().ok().and_then(|index: usize| items.get(index));
                    item.map(|item| (item.span(), item))
                }
                Some(_) => None,
            };
            let Some((at, inner)) = found else { break };
            (span, value) = (at, Some(inner.get_ref()));
            if let Some(row) = error.row()
                && inner.get_ref().is_str()
            {
                let string = self.offset + inner.span().start..self.offset + inner.span().end;
                if let Some(start) = self.file.row_of(string, row) {
                    return self.file.point_at(start, error);
                }
            }
        }
        self.point_at(span, error)
    }

    /// [`locate`](Self::locate), in one of the tables under a key.
    pub fn locate_in_list(&self, key: &str, index: usize, error: Error) -> Error {
        match self.values(key).get(index).map(|value| self.as_table(key, value)) {
            Some(Ok(table)) => table.locate(error),
            _ => self.locate(error),
        }
    }

    /// The file, if there is one, and the line on which the table starts.
    pub fn origin(&self) -> (Option<&'a Path>, usize) {
        (self.file.path.as_deref(), self.file.line_at(self.offset + self.span.start))
    }

    fn point_at(&self, span: Range<usize>, error: Error) -> Error {
        self.file.point_at(self.offset + span.start, error)
    }
}

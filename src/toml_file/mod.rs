//! Reads hand-written TOML, with errors that point at the line.

mod limits;
mod table;
mod text;
mod value;

use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use self::limits::Outline;
use crate::base::words;
use crate::{Error, ErrorKind, LoadOptions, Result};

pub(crate) use limits::Limits;
pub(crate) use table::Table;
pub(crate) use value::variant_names;

/// The version of the character and scenario formats. A file that names none is version 1.
const FORMAT_VERSION: u32 = 1;

/// The text of a file, and where it came from.
#[derive(Debug)]
pub(crate) struct TomlFile {
    path: Option<PathBuf>,
    text: String,
    outline: Outline,
    /// The offset of each line.
    line_starts: Vec<u32>,
    limits: Limits,
    /// For the files that it names.
    options: LoadOptions,
}

impl TomlFile {
    /// Reads a character file.
    pub fn read(path: &Path, options: &LoadOptions) -> Result<Self> {
        Self::read_within(path, Limits::CHARACTER, options)
    }

    pub fn read_within(path: &Path, limits: Limits, options: &LoadOptions) -> Result<Self> {
        let text = Self::read_text(path, limits, options)?;
        let file = Self::of_tidy(text, limits, options).map_err(|error| error.in_file(path))?;
        Ok(Self { path: Some(path.to_owned()), ..file })
    }

    /// With plain line endings, and slashes in its paths.
    pub fn read_text(path: &Path, limits: Limits, options: &LoadOptions) -> Result<String> {
        let bytes = options.read_at_most(path, limits.bytes as u64)?;
        Ok(text::tidy(&text::decode(&bytes).map_err(|error| error.in_file(path))?))
    }

    pub fn new(text: &str, limits: Limits, options: &LoadOptions) -> Result<Self> {
        crate::import::check_size(text.len() as u64, limits.bytes as u64)?;
        Self::of_tidy(text::tidy(text), limits, options)
    }

    fn of_tidy(text: String, limits: Limits, options: &LoadOptions) -> Result<Self> {
        let outline = Outline::of(&text, &limits)?;
        let line_starts =
            std::iter::once(0).chain(text.match_indices('\n').map(|at| at.0 as u32 + 1)).collect();
        Ok(Self { path: None, text, outline, line_starts, limits, options: options.clone() })
    }

    /// The top table, with its `version` checked and taken out.
    pub fn root(&self) -> Result<Table<'_>> {
        let table = DeTable::parse(&self.outline.text).map_err(|error| {
            let offset = error.span().unwrap_or_default().start;
            let malformed = match self.odd_space_at_fault(offset) {
                Some(space) => {
                    let cause =
                        format!("the line has {space}, which TOML does not take for a space");
                    Error::new(ErrorKind::Malformed, cause, "type a plain space in its place")
                }
                None => {
                    Error::new(ErrorKind::Malformed, error.message(), "correct the TOML syntax")
                }
            };
            self.point_at(offset, malformed)
        })?;
        let mut root = Table::new(self, 0, table.into_inner());
        if let Some(version) =
            root.get::<u32>("version")?.filter(|&version| version != FORMAT_VERSION)
        {
            let cause =
                format!("the file is of version {version}; this Surefoot reads {FORMAT_VERSION}");
            let error = Error::new(ErrorKind::Unsupported, cause, "use a newer Surefoot");
            return Err(root.locate(error.for_key("version")));
        }
        root.remove("version");
        Ok(root)
    }

    /// The table that the outline leaves out at an offset, if it leaves one out there.
    fn left_out_at(&self, offset: usize) -> Option<Table<'_>> {
        let left_out = &self.outline.left_out;
        let index = left_out.binary_search_by_key(&offset, |entry| entry.start).ok()?;
        match DeValue::parse(&self.text[left_out[index].clone()]).ok()?.into_inner() {
            DeValue::Table(entries) => Some(Table::new(self, offset, entries)),
            _ => None,
        }
    }

    /// What such a space on the line of a syntax error is called, if plain ones would mend that line.
    fn odd_space_at_fault(&self, offset: usize) -> Option<String> {
        let line = self.line_at(offset);
        let space = self.text.lines().nth(line - 1)?.chars().find_map(words::odd_space)?;
        let plain = self.text.replace(|c| words::odd_space(c).is_some(), " ");
        let plain = Outline::of(&plain, &self.limits).ok()?.text;
        let fault = DeTable::parse(&plain).err().and_then(|error| error.span());
        let is_there = |span: Range<usize>| plain[..span.start].matches('\n').count() + 1 == line;
        (!fault.is_some_and(is_there)).then_some(space)
    }

    fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start as usize <= offset)
    }

    /// The offset of a line of a string that is written over several, counted from 0.
    fn row_of(&self, string: Range<usize>, row: usize) -> Option<usize> {
        // TOML drops a line break straight after the opening quotes.
        let skips = self.text.get(string.start + 3..)?.starts_with(['\r', '\n']);
        let line = self.line_at(string.start) - 1 + usize::from(skips) + row;
        let start = *self.line_starts.get(line)? as usize;
        string.contains(&start).then_some(start)
    }

    fn point_at(&self, offset: usize, error: Error) -> Error {
        let line = self.line_at(offset);
        let text = self.text[self.line_starts[line - 1] as usize..].lines().next().unwrap_or("");
        let error = error.on_line(line, text);
        match &self.path {
            Some(path) => error.in_file(path),
            None => error,
        }
    }
}

//! A file that is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// A file that takes its place only when it is [committed](Self::commit).
pub struct Draft {
    writer: BufWriter<File>,
    /// Where it is, and its destination. A pipe or a device is written directly.
    paths: Option<(TempPath, PathBuf)>,
}

impl Draft {
    pub fn create(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            let writer = BufWriter::new(File::options().write(true).open(path)?);
            return Ok(Self { writer, paths: None });
        }
        // Through any link, so that the link stays one.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        let (file, draft) = draft.into_parts();
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self { writer: BufWriter::new(file), paths: Some((draft, target)) })
    }

    pub fn writer(&mut self) -> &mut BufWriter<File> {
        &mut self.writer
    }

    pub fn commit(mut self) -> io::Result<()> {
        self.writer.flush()?;
        self.paths
            .map_or(Ok(()), |(draft, target)| draft.persist(target).map_err(|error| error.error))
    }
}

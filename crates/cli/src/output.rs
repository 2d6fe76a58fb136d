//! Where results go: the terminal, and files that are replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};

use tempfile::TempPath;

use crate::error::CliError;

/// Standard output. A reader that leaves early, such as `head`, does not cut the run short or
/// change its exit status.
pub struct Terminal(io::StdoutLock<'static>);

impl Terminal {
    pub fn new() -> Self {
        Self(io::stdout().lock())
    }
}

impl Write for Terminal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.0.write(bytes) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(bytes.len()),
            result => result,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A file that takes its place only when it is [committed](Self::commit).
pub struct OutputFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// The draft and its destination. A pipe or a device is written directly.
    draft: Option<(TempPath, PathBuf)>,
}

impl OutputFile {
    pub fn create(path: &Path) -> Result<Self, CliError> {
        Self::open(path).map_err(|source| CliError::Write { path: path.to_owned(), source })
    }

    fn open(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            let writer = BufWriter::new(File::options().write(true).open(path)?);
            return Ok(Self { path: path.to_owned(), writer, draft: None });
        }
        // Through any link, so that the link stays one.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        let (file, draft) = draft.into_parts();
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self {
            path: path.to_owned(),
            writer: BufWriter::new(file),
            draft: Some((draft, target)),
        })
    }

    /// Runs `write`, and names this file in its error.
    pub fn write_with(
        &mut self,
        write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<(), CliError> {
        write(&mut self.writer)
            .map_err(|source| CliError::Write { path: self.path.clone(), source })
    }

    pub fn commit(mut self) -> Result<(), CliError> {
        let draft = self.draft.take();
        self.write_with(|writer| {
            writer.flush()?;
            draft.map_or(Ok(()), |(draft, target)| {
                draft.persist(target).map_err(|error| error.error)
            })
        })
    }
}

/// The way to `file` from the folder of `from`.
pub fn relative(file: &Path, from: &Path) -> io::Result<String> {
    let folder = |file: &Path| std::path::absolute(file)?.with_file_name(".").canonicalize();
    let (to, from) = (folder(file)?, folder(from)?);
    let shared = to.components().zip(from.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf =
        if shared == 0 { to } else { up.chain(to.components().skip(shared)).collect() };
    Ok(way.join(file.file_name().unwrap_or_default()).to_string_lossy().replace('\\', "/"))
}

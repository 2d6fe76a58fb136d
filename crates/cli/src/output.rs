//! Where results go: the terminal, and files that are replaced whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};

use surefoot_film::shared::draft::Draft;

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

/// A [`Draft`] whose errors name it.
pub struct OutputFile {
    path: PathBuf,
    draft: Draft,
}

impl OutputFile {
    pub fn create(path: &Path) -> Result<Self, CliError> {
        Ok(Self { path: path.to_owned(), draft: Draft::create(path).map_err(naming(path))? })
    }

    pub fn write_with(
        &mut self,
        write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<(), CliError> {
        write(self.draft.writer()).map_err(naming(&self.path))
    }

    pub fn commit(self) -> Result<(), CliError> {
        self.draft.commit().map_err(naming(&self.path))
    }
}

fn naming(path: &Path) -> impl FnOnce(io::Error) -> CliError {
    |source| CliError::Write { path: path.to_owned(), source }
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

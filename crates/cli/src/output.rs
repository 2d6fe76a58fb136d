//! Where results go: the terminal, and files that are replaced whole or not at all.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};

use surefoot::Printable;
use surefoot_film::shared::draft::Draft;

use crate::error::CliError;

/// Standard output or error, and the only way to them. Whatever is written, nothing but a line break
/// reaches them that [`Printable`] would escape.
///
/// A reader that leaves early, such as `head`, does not cut the run short or change its exit status.
pub struct Terminal(Box<dyn Write>);

impl Terminal {
    pub fn new() -> Self {
        Self(Box::new(io::stdout().lock()))
    }

    /// Writes a line to standard error.
    pub fn tell(message: impl Display) {
        // With standard error closed there is nobody to tell.
        let _ = writeln!(Self(Box::new(io::stderr().lock())), "{message}");
    }
}

impl Write for Terminal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = String::from_utf8_lossy(bytes).split_inclusive('\n').try_for_each(|line| {
            match line.strip_suffix('\n') {
                Some(line) => writeln!(self.0, "{}", Printable(line)),
                None => write!(self.0, "{}", Printable(line)),
            }
        });
        match written {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error),
            _ => Ok(bytes.len()),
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

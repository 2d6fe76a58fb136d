//! Keeps a command from writing over what it has read.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use surefoot::LoadOptions;

use crate::error::CliError;

/// The files that a command has read or means to write, each with which it is.
#[derive(Clone, Default)]
pub struct Guard(Arc<Mutex<Vec<(PathBuf, Use)>>>);

#[derive(Clone, Copy)]
enum Use {
    Read,
    Written { flag: &'static str },
}

impl Guard {
    /// It guards all that is read with the options that it returns.
    pub fn new(options: &LoadOptions) -> (Self, LoadOptions) {
        let guard = Self::default();
        let files = guard.0.clone();
        let note = move |path: &Path| {
            files.lock().unwrap_or_else(PoisonError::into_inner).push((real(path), Use::Read));
        };
        (guard, options.clone().on_read(note))
    }

    /// Refuses an output that would replace an input, or another output.
    pub fn claim(&self, flag: &'static str, path: Option<&Path>) -> Result<(), CliError> {
        // A pipe or a device is not replaced.
        let is_file = |path: &&Path| path.metadata().map_or(true, |found| found.is_file());
        let Some(path) = path.filter(is_file) else { return Ok(()) };
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let target = real(path);
        let cause = match files.iter().find(|file| file.0 == target) {
            Some((_, Use::Read)) => {
                format!("`{flag}` would replace a file that this command reads")
            }
            Some((_, Use::Written { flag: other })) => {
                format!("`{other}` and `{flag}` name the same file")
            }
            None => {
                files.push((target, Use::Written { flag }));
                return Ok(());
            }
        };
        Err(CliError::Usage {
            path: path.to_owned(),
            cause,
            cure: format!("give `{flag}` a name of its own"),
        })
    }
}

/// Through any links and `..`, even if the file itself is not there yet.
fn real(path: &Path) -> PathBuf {
    let in_real_folder = || {
        let whole = std::path::absolute(path).ok()?;
        Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?))
    };
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
}

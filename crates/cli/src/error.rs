//! What can stop a command.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum CliError {
    #[error(transparent)]
    Input(#[from] surefoot::Error),
    #[error("{path:?}: {cause}\n  help: {cure}")]
    Usage { path: PathBuf, cause: String, cure: String },
    #[error(
        "{path:?}: cannot write the file: {source}\n  help: check that its folder exists, is writable and has room"
    )]
    Write { path: PathBuf, source: io::Error },
    #[error(
        "cannot open a window: {0}\n  help: `surefoot run --gif FILE` draws a scenario with no display"
    )]
    NoDisplay(String),
    #[error("cannot write to standard output: {0}")]
    Print(#[from] io::Error),
}

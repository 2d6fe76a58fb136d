//! `surefoot test`.

use std::io::Write;
use std::path::{Path, PathBuf};

use surefoot::LoadOptions;
use surefoot::scenario::{Loader, Report};
use surefoot_film::shared::text::printable;

use crate::error::CliError;
use crate::progress::Progress;
use crate::{Outcome, complain, timeline};

#[derive(clap::Args)]
pub struct Arguments {
    /// Scenario files, or folders to search for .toml files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A model or character file for every character
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
}

pub fn test(
    arguments: &Arguments,
    options: &LoadOptions,
    out: &mut impl Write,
) -> Result<Outcome, CliError> {
    let mut files = Vec::new();
    for path in &arguments.paths {
        files.extend(scenarios_in(path)?);
    }
    let loader =
        arguments.model.iter().fold(Loader::default().options(options.clone()), Loader::model);
    let mut outcomes = Vec::new();
    for file in files {
        let name = printable(&file.to_string_lossy());
        outcomes.push(match run_to_end(&loader, &file) {
            Ok(report) => {
                if report.passed() {
                    writeln!(out, "ok      {name}: {report}")?
                } else {
                    writeln!(out, "FAILED  {name}\n\n{report}\n")?
                }
                Outcome::of(&report)
            }
            // One bad file does not hide how the others do.
            Err(error) => {
                writeln!(out, "ERROR   {name}")?;
                complain(&error)
            }
        });
    }
    let passed = outcomes.iter().filter(|&&outcome| outcome == Outcome::Success).count();
    writeln!(out, "\n{passed} passed, {} failed", outcomes.len() - passed)?;
    Ok(outcomes.into_iter().max().unwrap_or(Outcome::Success))
}

/// A file with nothing in it would pass, and hide that a test was lost.
fn refuse_empty(loader: &Loader, file: &Path) -> Result<(), CliError> {
    let is_blank = |line: &str| line.trim_start().chars().next().is_none_or(|first| first == '#');
    // A pipe can be read only once.
    if file.is_file() && loader.text(file)?.lines().all(is_blank) {
        return Err(CliError::Usage {
            path: file.to_owned(),
            cause: "the file is empty, or has only comments".into(),
            cure: "write a scenario in it, or remove it".into(),
        });
    }
    Ok(())
}

fn run_to_end(loader: &Loader, file: &Path) -> Result<Report, CliError> {
    refuse_empty(loader, file)?;
    let scenario = loader.load(file)?;
    let mut run = scenario.start()?;
    timeline::print_warnings(&scenario);
    let progress = Progress::new(run.ticks());
    while run.step()? {
        progress.show(run.tick());
    }
    Ok(run.finish()?)
}

fn scenarios_in(path: &Path) -> Result<Vec<PathBuf>, CliError> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let usage =
        |cause, cure: &str| CliError::Usage { path: path.to_owned(), cause, cure: cure.into() };
    let mut files = Vec::new();
    search(path, &mut files).map_err(|error| {
        usage(format!("cannot read the folder: {error}"), "check its permissions")
    })?;
    if files.is_empty() {
        return Err(usage(
            "the folder has no scenario in it".into(),
            "name one that holds .toml scenario files",
        ));
    }
    files.sort();
    Ok(files)
}

/// Links to folders are not followed, since they can form a loop.
fn search(folder: &Path, files: &mut Vec<PathBuf>) -> std::io::Result<()> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        let path = entry.path();
        if entry.file_type()?.is_dir() {
            search(&path, files)?;
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
            && !Loader::is_character_file(&path)
        {
            files.push(path);
        }
    }
    Ok(())
}

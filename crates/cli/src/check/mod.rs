//! `surefoot check`.

mod demonstration;
mod report;

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use surefoot::glam::DVec3;
use surefoot::route::{Navigators, find_standing_place};
use surefoot::scenario::{Loader, Run};
use surefoot::{LoadOptions, Printable};
use surefoot_film::Plan;

use self::demonstration::Demonstrator;
use self::report::Report;
use crate::error::CliError;
use crate::guard::Guard;
use crate::names::quoted;
use crate::output::{OutputFile, Terminal};
use crate::progress::Progress;
use crate::source::{Source, level_key};
use crate::{Outcome, json};

/// Characters in the picture.
const MAX_DRAWN: usize = 8;

#[derive(clap::Args)]
pub struct Arguments {
    /// A scenario, a level mesh, a .vox file or a heightmap
    file: PathBuf,
    /// A model or character file for every character
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Where to start [default: each character's start, or a place on the level's largest floor]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    from: Option<DVec3>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Draw each floor from above, with the findings numbered
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Save each finding as a scenario that shows it
    #[arg(long, value_name = "FOLDER")]
    write: Option<PathBuf>,
}

/// As `inspect` prints one, too.
fn point(text: &str) -> Result<DVec3, String> {
    let numbers =
        text.trim().trim_matches(['[', ']']).split(',').map(|part| part.trim().parse::<f64>());
    match numbers.collect::<Result<Vec<_>, _>>().as_deref() {
        Ok(&[x, y, z]) if DVec3::new(x, y, z).is_finite() => Ok(DVec3::new(x, y, z)),
        _ => Err("give three numbers in metres, such as 0,1.5,-2".into()),
    }
}

pub fn check(
    arguments: &Arguments,
    options: &LoadOptions,
    out: &mut impl Write,
) -> Result<Outcome, CliError> {
    let (guard, options) = Guard::new(options);
    let loader = Loader::default().options(options);
    let (source, mut run, from) = open(arguments, &loader)?;
    // What a scenario does at time 0 is part of its level.
    run.step()?;
    guard.claim("--png", arguments.png.as_deref())?;
    let png = arguments.png.as_deref().map(OutputFile::create).transpose()?;
    let demonstrator = arguments
        .write
        .as_deref()
        .map(|folder| Demonstrator::new(folder, &source, &loader, &guard));
    let demonstrator = demonstrator.transpose()?;

    let (mut plan, mut reports, mut navigators) =
        (Plan::default(), Vec::new(), Navigators::default());
    for (index, (name, def, start)) in run.starts().enumerate() {
        let navigator = navigators.of(def);
        let (start, progress) = (from.unwrap_or(start), Progress::new(1));
        let survey =
            navigator.survey(run.world(), start, |done, known| progress.show_of(done, known));
        drop(progress);
        let survey = survey.map_err(|reason| CliError::Usage {
            path: arguments.file.clone(),
            cause: format!("{name:?} cannot start at {start}: {reason}"),
            cure: "give `--from` a point on a floor; `surefoot inspect` finds one".into(),
        })?;
        if png.is_some() && index < MAX_DRAWN {
            plan.add(name, &survey, navigator, &run.world().scenery());
        }
        if let Some(demonstrator) = &demonstrator {
            demonstrator.write_all(index, name, &survey, navigator)?;
        }
        if !survey.is_whole {
            Terminal::tell(format_args!(
                "warning: {} can reach more than was explored",
                Printable(name)
            ));
        }
        reports.push(Report::new(name, &survey, navigator));
    }

    if let Some(mut png) = png {
        png.write_with(|writer| plan.write_png(writer))?;
        png.commit()?;
    }
    if arguments.json {
        json::write(&mut *out, &HashMap::from([("characters", &reports)]))?;
        writeln!(out)?;
    } else {
        reports.iter().try_for_each(|report| report.print(out))?;
    }
    Ok(if reports.iter().any(Report::has_fault) {
        Outcome::ExpectationFailed
    } else {
        Outcome::Success
    })
}

/// The file as a scenario, and the start that replaces its characters'.
fn open(arguments: &Arguments, loader: &Loader) -> Result<(Source, Run, Option<DVec3>), CliError> {
    let (path, model) = (arguments.file.as_path(), arguments.model.clone());
    let loader = model.iter().fold(loader.clone(), Loader::model);
    let usage = |cause: &str, cure: &str| CliError::Usage {
        path: path.into(),
        cause: cause.into(),
        cure: cure.into(),
    };
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        if Loader::is_character_file(path) {
            return Err(usage(
                "this is a character file",
                "give a level, and this as its `--model`",
            ));
        }
        let (run, folder) =
            (loader.load(path)?.start()?, path.parent().unwrap_or(Path::new("")).into());
        return Ok((Source { text: loader.text(path)?, folder, model }, run, arguments.from));
    }
    let text = format!(
        "[level]\n{} = [{{ file = {} }}]\n",
        level_key(path),
        quoted(&path.to_string_lossy())
    );
    let run = loader.parse(&text)?.start()?;
    let level = run.world().level();
    let from = arguments.from.or_else(|| find_standing_place(level));
    let from = from.ok_or_else(|| {
        usage("this level has no floor with room to stand on", "give a start with `--from`")
    })?;
    Ok((Source { text, folder: PathBuf::new(), model }, run, Some(from)))
}

//! `surefoot inspect`.

mod capture;
mod level;
mod model;
mod moves;
mod starter;

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;
use surefoot::collision::{Blocks, Level, Mesh, Terrain};
use surefoot::scenario::Loader;
use surefoot::{CharacterDef, ErrorKind, LoadOptions, Rig};

use self::level::LevelFacts;
use self::model::ModelFacts;
use crate::Outcome;
use crate::error::CliError;

#[derive(clap::Args)]
pub struct Arguments {
    /// A model, character file, scenario, level mesh, .vox file or heightmap
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write a commented character file for the model, to start from
    #[arg(long, value_name = "FILE")]
    write: Option<PathBuf>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Facts {
    Model(ModelFacts),
    Character(ModelFacts),
    Level(LevelFacts),
    Scenario(LevelFacts),
}

pub fn inspect(
    arguments: &Arguments,
    options: &LoadOptions,
    out: &mut impl Write,
) -> Result<Outcome, CliError> {
    let facts = read(&arguments.file, options, arguments.write.is_some())?;
    match (&arguments.write, &facts) {
        (None, _) => {}
        (Some(path), Facts::Model(_)) => starter::write(path, &arguments.file, options)?,
        (Some(_), _) => {
            let (cause, cure) =
                ("this is not a model".into(), "give `--write` a rigged model".into());
            return Err(CliError::Usage { path: arguments.file.clone(), cause, cure });
        }
    }
    match &facts {
        _ if arguments.json => {
            crate::json::write(&mut *out, &facts)?;
            writeln!(out)?;
        }
        Facts::Model(model) | Facts::Character(model) => model.print(out)?,
        Facts::Level(level) | Facts::Scenario(level) => level.print(out)?,
    }
    Ok(Outcome::Success)
}

/// With `wants_model`, a file that could be a level or a model is a model.
fn read(path: &Path, options: &LoadOptions, wants_model: bool) -> surefoot::Result<Facts> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let level = |level: Level, unit| Facts::Level(LevelFacts::of(&level, unit));
    Ok(match extension.to_str() {
        Some("toml") if Loader::is_character_file(path) => {
            Facts::Character(ModelFacts::of_character(&CharacterDef::load_with(path, options)?))
        }
        Some("toml") => {
            let run = Loader::default().options(options.clone()).load(path)?.start()?;
            Facts::Scenario(LevelFacts::of_run(&run))
        }
        Some("vox") => level(Blocks::load_vox(path, 1.0)?.into(), "cells"),
        Some("obj") => mesh(path, options)?,
        Some("png") => {
            level(Terrain::load(path, [0.0; 3], 1.0, 1.0)?.into(), "tiles and grey levels")
        }
        _ => match Rig::load_with(path, options) {
            Ok(rig) if rig.skeleton().joints().iter().any(|joint| joint.is_bone()) => {
                let may_be_level = !wants_model && !rig.is_humanoid();
                match may_be_level.then(|| Mesh::load_with(path, options)) {
                    Some(Ok(scene)) if rig.is_scenery_in(&scene) => {
                        Facts::Level(LevelFacts::of_mesh(&scene))
                    }
                    _ => Facts::Model(ModelFacts::of_rig(&rig)),
                }
            }
            Ok(_) => mesh(path, options)?,
            // A level may have more nodes than a skeleton can.
            Err(error) if error.kind() == ErrorKind::TooLarge => {
                mesh(path, options).or(Err(error))?
            }
            Err(error) => return Err(error),
        },
    })
}

fn mesh(path: &Path, options: &LoadOptions) -> surefoot::Result<Facts> {
    Ok(Facts::Level(LevelFacts::of_mesh(&Mesh::load_with(path, options)?)))
}

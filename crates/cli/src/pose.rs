//! `surefoot pose`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;
use surefoot::animation::{Clip, LocalPose};
use surefoot::{LoadOptions, Rig};

use crate::Outcome;
use crate::error::CliError;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("which").required(true))]
pub struct Arguments {
    /// A .gltf, .glb, .vrm, .vrma, .bvh or .fbx file, or an .ozz skeleton
    file: PathBuf,
    /// The clip's name
    #[arg(long, group = "which", value_name = "NAME")]
    clip: Option<String>,
    /// The clip's index in the file, from 0
    #[arg(long, group = "which", value_name = "N")]
    clip_index: Option<usize>,
    /// On the file's own time axis, clamped at the clip's ends
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = finite)]
    time: f64,
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|time: &f64| time.is_finite()).ok_or("give a finite number of seconds")
}

#[derive(Serialize)]
struct Joints<'a> {
    joints: Vec<Joint<'a>>,
}

#[derive(Serialize)]
struct Joint<'a> {
    name: &'a str,
    node: Option<usize>,
    position: [f32; 3],
}

pub fn pose(
    arguments: &Arguments,
    options: &LoadOptions,
    out: &mut impl Write,
) -> Result<Outcome, CliError> {
    let rig = Rig::load_with(&arguments.file, options)?;
    let clip = choose_clip(&rig, arguments)?;
    let (mut pose, mut matrices) = (LocalPose::default(), Vec::new());
    clip.sample(arguments.time - clip.first_key_time(), &mut pose);
    rig.skeleton().local_to_model(&pose, &mut matrices);

    let bones = rig.skeleton().joints().iter().zip(matrices).filter(|(joint, _)| joint.is_bone());
    let mut joints: Vec<Joint> = bones
        .map(|(joint, matrix)| Joint {
            name: joint.name(),
            node: joint.node(),
            position: matrix.w_axis.truncate().into(),
        })
        .collect();
    joints.sort_by_key(|joint| joint.node);
    crate::json::write(&mut *out, &Joints { joints })?;
    writeln!(out)?;
    Ok(Outcome::Success)
}

fn choose_clip<'a>(rig: &'a Rig, arguments: &Arguments) -> Result<&'a Clip, CliError> {
    let usage = |cause, cure| CliError::Usage { path: arguments.file.clone(), cause, cure };
    if let Some(name) = &arguments.clip {
        let id = rig
            .find_clip(name)
            .map_err(|error| usage(error.problem().into(), error.help().into()))?;
        return Ok(&rig[id]);
    }
    let index = arguments.clip_index.unwrap_or(0);
    let cure = match rig.clips().len() {
        0 => "export the model with its animations".to_owned(),
        count => format!("give an index from 0 to {}", count - 1),
    };
    rig.clips().get(index).ok_or_else(|| usage(format!("there is no clip {index}"), cure))
}

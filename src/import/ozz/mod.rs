//! Rigs from [ozz-animation](https://guillaumeblanc.github.io/ozz-animation/). Needs the feature `ozz`.
//!
//! [`Rig::load`] reads a skeleton archive with the animations beside it. This module is for
//! archives in memory, and for what `ozz-animation-rs` has loaded already.
//!
//! ```no_run
//! use surefoot::{Rig, ozz};
//!
//! let skeleton = ozz::skeleton(&ozz::read_skeleton(&std::fs::read("skeleton.ozz")?)?)?;
//! let walk = ozz::clip(&skeleton, &ozz::read_animation(&std::fs::read("walk.ozz")?)?, None)?;
//! let rig = Rig::new(skeleton, vec![walk])?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod archive;
mod keys;

use std::path::Path;

use glam::{DQuat, Quat, Vec3};

use self::runtime::TrackSamplingJobRef;
use self::runtime::track::TrackValue;
use super::{LoadOptions, has_extension, stem};
use crate::animation::{Clip, Interpolation, JointId, LocalPose, Rig, Skeleton, Track, Transform};
use crate::{Error, ErrorKind, Result};

pub use archive::{read_animation, read_motion, read_skeleton};
pub use ozz_animation_rs as runtime;

/// Samples a second, and the most in all.
const RATE: f64 = 120.0;
const MAX_SAMPLES: f64 = 4096.0;

/// Converts a skeleton. Its joints keep their order.
///
/// # Errors
/// If a joint comes before its parent, or its rest transform is not finite.
pub fn skeleton(source: &runtime::Skeleton) -> Result<Skeleton> {
    let mut builder = Skeleton::builder();
    for (index, &parent) in source.joint_parents().iter().enumerate() {
        let (group, lane) = (&source.joint_rest_poses()[index / 4], index % 4);
        let rest = Transform {
            translation: group.translation.vec3(lane).to_array().into(),
            rotation: Quat::from_array(group.rotation.quat(lane).to_array()),
            scale: group.scale.vec3(lane).to_array().into(),
        };
        let name = source.name_by_joint(index as i16).unwrap_or_default();
        builder.add(name, usize::try_from(parent).ok().map(JointId::new), rest)?;
    }
    Ok(builder.build())
}

/// Converts an animation of that skeleton. Its `motion` is put back into it, as root motion.
///
/// # Errors
/// If it has another number of tracks than the skeleton has joints, or its keys are damaged.
pub fn clip(
    skeleton: &Skeleton,
    source: &runtime::Animation,
    motion: Option<&Motion>,
) -> Result<Clip> {
    let (tracks, joints) = (source.num_tracks(), skeleton.joints().len());
    if tracks != joints {
        let cause = format!("the animation has {tracks} tracks, and the skeleton {joints} joints");
        return Err(Error::invalid(cause, "use the skeleton that it was built for"));
    }
    let mut tracks = keys::tracks(source)?;
    if let Some(motion) = motion {
        let in_place = Clip::new("", skeleton, tracks.clone())?;
        tracks.extend(motion.root_tracks(skeleton, &in_place)?);
    }
    Clip::new(source.name(), skeleton, tracks)
}

fn malformed(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Malformed, cause, "build the archive again with ozz 0.15 or later")
}

fn from_file<T>(
    path: &Path,
    options: &LoadOptions,
    read: impl FnOnce(&[u8]) -> Result<T>,
) -> Result<T> {
    read(&options.read(path)?).map_err(|error| error.in_file(path))
}

pub(super) fn load_skeleton(path: &Path, options: &LoadOptions) -> Result<Skeleton> {
    from_file(path, options, |bytes| skeleton(&read_skeleton(bytes)?))
}

/// The clip is named after its file.
pub(super) fn load_clip(
    skeleton: &Skeleton,
    path: &Path,
    motion: Option<&Path>,
    options: &LoadOptions,
) -> Result<Clip> {
    let motion = motion.map(|path| from_file(path, options, read_motion)).transpose()?;
    let read = |bytes: &[u8]| clip(skeleton, &read_animation(bytes)?, motion.as_ref());
    let mut clip = from_file(path, options, read)?;
    clip.name = stem(path);
    Ok(clip)
}

/// A skeleton, with each animation in its folder that fits it.
pub(super) fn load_rig(path: &Path, options: &LoadOptions) -> Result<Rig> {
    let skeleton = load_skeleton(path, options)?;
    let (mut clips, mut warnings) = (Vec::new(), Vec::new());
    for file in options.files_beside(path).iter().filter(|file| has_extension(file, "ozz")) {
        if options.read(file).is_ok_and(|bytes| archive::is_animation(&bytes)) {
            match load_clip(&skeleton, file, None, options) {
                Ok(clip) => clips.push(clip),
                Err(error) => {
                    warnings.push(format!("skipped {:?}: {}", stem(file), error.problem()))
                }
            }
        }
    }
    let mut rig = Rig::new(skeleton, clips).map_err(|error| error.in_file(path))?;
    rig.warnings = warnings;
    Ok(rig)
}

/// The travel and the turning of one animation.
#[derive(Debug)]
pub struct Motion {
    position: runtime::Track<ozz_glam::Vec3>,
    rotation: runtime::Track<ozz_glam::Quat>,
}

impl Motion {
    /// From tracks that are loaded already.
    pub fn new(
        position: runtime::Track<ozz_glam::Vec3>,
        rotation: runtime::Track<ozz_glam::Quat>,
    ) -> Self {
        Self { position, rotation }
    }

    /// The clip's tracks for the skeleton's roots, with the motion applied.
    pub(super) fn root_tracks(&self, skeleton: &Skeleton, clip: &Clip) -> Result<Vec<Track>> {
        let steps = (clip.duration() * RATE).round().clamp(1.0, MAX_SAMPLES) as u32;
        let roots = skeleton.joints().iter().filter(|joint| joint.parent().is_none());
        let mut keys: Vec<_> = roots.map(|root| (root.id(), Vec::new(), Vec::new())).collect();
        let (mut times, mut pose) = (Vec::new(), LocalPose::default());
        for ratio in (0..=steps).map(|step| f64::from(step) / f64::from(steps)) {
            let shift = Vec3::from(sample(&self.position, ratio)?.to_array()).as_dvec3();
            let turn = Quat::from_array(sample(&self.rotation, ratio)?.to_array()).as_dquat();
            let turn =
                Some(turn.normalize()).filter(|turn| turn.is_finite()).unwrap_or(DQuat::IDENTITY);
            clip.sample(ratio * clip.duration(), &mut pose);
            times.push((clip.first_key_time() + ratio * clip.duration()) as f32);
            for (root, positions, rotations) in &mut keys {
                let Some(own) = pose.get(*root) else { continue };
                positions.push((shift + turn * own.translation.as_dvec3()).as_vec3());
                rotations.push((turn * own.rotation.as_dquat()).as_quat());
            }
        }
        let tracks = keys.iter().flat_map(|(root, positions, rotations)| {
            [
                Track::translation(*root, Interpolation::Linear, &times, positions),
                Track::rotation(*root, Interpolation::Linear, &times, rotations),
            ]
        });
        Ok(tracks.collect())
    }
}

fn sample<V: TrackValue>(track: &runtime::Track<V>, ratio: f64) -> Result<V> {
    let mut job = TrackSamplingJobRef::default();
    job.set_track(track);
    job.set_ratio(ratio as f32);
    job.run().map_err(|error| malformed(format!("a motion track is damaged: {error}")))?;
    Ok(job.result())
}

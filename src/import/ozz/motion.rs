//! Root motion that ozz has taken out of an animation.

use glam::{DQuat, Quat, Vec3};

use super::malformed;
use super::runtime::track::TrackValue;
use super::runtime::{self, TrackSamplingJobRef};
use crate::Result;
use crate::animation::{Clip, Interpolation, LocalPose, Skeleton, Track};

/// Samples a second, and the most in all.
const RATE: f64 = 120.0;
const MAX_SAMPLES: f64 = 4096.0;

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

//! An animation clip, ready to sample.

mod compress;
mod frames;
pub(crate) mod gait;
mod measure_gait;
pub(crate) mod root_motion;
pub(crate) mod take;
pub(crate) mod track;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::frames::{Constant, Frames};
use self::take::{TAKE_RATE, Take};
use self::track::Track;
use super::pose::kernels::LANES;
use super::{JointId, LocalPose, Skeleton};
use crate::base::digest::Digest;
use crate::{Error, ErrorKind, Result};

/// A clip of one [`Rig`](crate::animation::Rig).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClipId(u32);

impl ClipId {
    pub(crate) fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// Its place in [`Rig::clips`](crate::animation::Rig::clips), which is its index in a glTF file.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The motion of a skeleton over time. Sampling keeps no state, so any number of characters share
/// one clip.
#[derive(Clone, Debug)]
pub struct Clip {
    pub(crate) name: String,
    /// Of the keys that it was first made from.
    pub(crate) keys_hash: u64,
    /// It was made for its rig from another clip, which another release may have done otherwise.
    pub(crate) is_fitted: bool,
    start: f64,
    end: f64,
    joints: usize,
    /// The rest pose, with the tracks that never change applied.
    constant: Constant,
    /// On one timeline, or two. The first has every key time that any has.
    frames: Box<[Frames]>,
    /// Step and cubic tracks and the like, which are evaluated one by one.
    irregular: Box<[Track]>,
    /// The joints whose transforms change, in order.
    moving: Box<[JointId]>,
    /// Capture for motion matching, in place of all that.
    take: Option<Arc<Take>>,
}

impl Clip {
    /// A clip that runs from its earliest key to its latest. A channel with no track stays at
    /// rest; of two tracks for one channel, the later counts.
    ///
    /// # Errors
    /// If a track has no keys, falling times, the wrong number of values or one that is not finite.
    pub fn new(
        name: impl Into<String>,
        skeleton: &Skeleton,
        tracks: impl IntoIterator<Item = Track>,
    ) -> Result<Self> {
        let name = name.into();
        let (mut by_channel, mut keys) = (BTreeMap::new(), Digest::default());
        for mut track in tracks {
            if track.joint.index() < skeleton.skin_joints {
                keys = track.add_to(keys);
            }
            let Some(joint) = skeleton.joints().get(track.joint.index()) else {
                let cause = format!("clip {name:?} moves a joint that the skeleton lacks");
                return Err(Error::new(ErrorKind::UnknownName, cause, "use this skeleton's ids"));
            };
            let place = || format!("clip {name:?}, joint {:?}", joint.name());
            track.prepare().map_err(|error| error.within(place()))?;
            by_channel.insert((track.joint, track.channel), track);
        }
        let times = || by_channel.values().flat_map(|track| &track.times).copied();
        let start = f64::from(times().reduce(f32::min).unwrap_or(0.0));
        let end = f64::from(times().reduce(f32::max).unwrap_or(0.0));

        let mut constant = skeleton.rest_pose().clone();
        let (mut linear, mut irregular) = (Vec::new(), Vec::new());
        for track in by_channel.into_values() {
            if track.is_constant() {
                constant.set_channel(track.joint, track.channel, track.sample(track.times[0]));
            } else if track.suits_frames() {
                linear.push(track);
            } else {
                irregular.push(track);
            }
        }
        let mut moving: Vec<JointId> =
            linear.iter().chain(&irregular).map(|track| track.joint).collect();
        moving.sort_by_key(|joint| joint.index());
        moving.dedup();
        let mut frames = Vec::from_iter(Frames::new(&linear, &constant));
        if let Some(smaller) =
            frames.first().and_then(|exact| compress::compressed(exact, &constant, skeleton))
        {
            (frames, constant) = smaller;
        }
        let turning: Vec<usize> = frames.iter().flat_map(Frames::groups).collect();
        let constant = Constant::new(&constant, &turning, skeleton);
        if frames.is_empty() {
            irregular.append(&mut linear);
        }
        Ok(Self {
            name,
            keys_hash: keys.finish(),
            is_fitted: false,
            start,
            end,
            joints: skeleton.joints().len(),
            constant,
            frames: frames.into(),
            irregular: irregular.into(),
            moving: moving.into(),
            take: None,
        })
    }

    pub(crate) fn of_take(
        name: String,
        keys_hash: u64,
        skeleton: &Skeleton,
        take: Arc<Take>,
    ) -> Self {
        let empty = Self::new(name, skeleton, []).expect("it has no track to be wrong");
        Self { keys_hash, end: take.duration(), take: Some(take), ..empty }
    }

    #[inline]
    pub(crate) fn take(&self) -> Option<&Take> {
        self.take.as_deref()
    }

    /// Its name, which may be empty or shared.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Seconds from its first key to its last.
    pub fn duration(&self) -> f64 {
        self.end - self.start
    }

    /// The time of its first key in the file, in seconds. Every other time counts from there.
    pub fn first_key_time(&self) -> f64 {
        self.start
    }

    /// The bytes that it takes.
    pub fn memory_size(&self) -> usize {
        let irregular: usize = self.irregular.iter().map(Track::memory_size).sum();
        let frames: usize = self.frames.iter().map(Frames::memory_size).sum();
        let own = size_of::<Self>() + self.name.len() + size_of_val(&*self.moving);
        own + self.constant.memory_size()
            + frames
            + irregular
            + self.take().map_or(0, Take::memory_size)
    }

    /// Seconds after its first key, at which linear keys would follow it closely.
    pub(super) fn linear_times(&self) -> Vec<f64> {
        let frames = self.frames.iter().take(1).flat_map(Frames::times).copied();
        let keys = frames.chain(self.irregular.iter().flat_map(Track::linear_times));
        let mut times: Vec<f64> = keys.map(|time| f64::from(time) - self.start).collect();
        times.extend(
            (0..self.take().map_or(0, |it| it.poses.len())).map(|it| it as f64 / TAKE_RATE),
        );
        times.extend([0.0, self.duration()]);
        times.sort_by(f64::total_cmp);
        times.dedup_by_key(|time| *time as f32);
        times
    }

    pub(super) fn moves(&self, joint: JointId) -> bool {
        self.moving.binary_search(&joint).is_ok()
    }

    pub(super) fn joint_count(&self) -> usize {
        self.joints
    }

    /// Writes the pose at `time` seconds after the first key, clamped at the ends.
    #[inline]
    pub fn sample(&self, time: f64, pose: &mut LocalPose) {
        self.sample_first(self.joints, time, pose);
    }

    /// The same for at least so many `joints`. The others are left as they are.
    pub(super) fn sample_first(&self, joints: usize, time: f64, pose: &mut LocalPose) {
        if let Some(take) = &self.take {
            return take.layout.write(&take.terms(time.max(0.0).min(self.end), 1.0), pose);
        }
        let time = (self.start + time).max(self.start).min(self.end) as f32;
        pose.groups.resize(self.joints.div_ceil(LANES), Default::default());
        let groups = &mut pose.groups[..joints.div_ceil(LANES)];
        self.constant.write(groups);
        for frames in &self.frames {
            frames.sample(time, groups);
        }
        for track in &self.irregular {
            pose.set_channel(track.joint, track.channel, track.sample(time));
        }
    }
}

/// The name of markers in one [`Rig`](crate::Rig). Markers of the same name share it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MarkerId(pub(crate) u32);

//! A clip's linear tracks, stored frame by frame on one timeline and sampled with vectors.

use std::collections::BTreeSet;

use fearless_simd::{Level, dispatch};

use super::kernels::{self, Packed, Rotations};
use super::local_pose::LANES;
use super::track::Channel;
use super::{LocalPose, Skeleton, Track};

/// Frames may hold this many numbers for each key that they replace, plus [`FREE_NUMBERS`].
/// Tracks whose key times all differ would otherwise take memory by the square of their size.
const MAX_NUMBERS_PER_KEY: usize = 64;
const FREE_NUMBERS: usize = 1 << 15;
/// 128 MiB.
const MAX_NUMBERS: usize = 1 << 25;
/// Bytes of rotations under which packing is not worth any error.
const SMALL: usize = 2048;
/// The share of the skeleton's height by which packing may move a joint.
const PACKING_ERROR: f32 = 1.0 / 7200.0;

#[derive(Clone, Debug)]
pub(super) struct Frames {
    /// Every key time of every track, so that resampling loses nothing. At least two.
    times: Vec<f32>,
    /// Frames a second, on average.
    rate: f32,
    /// The groups in which any joint turns, and their rotations, frame by frame.
    groups: Vec<usize>,
    rotations: Keys,
    /// The numbers of translations and scales that change, and their values, frame by frame.
    singles: Vec<Single>,
    values: Vec<f32>,
}

#[derive(Clone, Debug)]
enum Keys {
    Exact(Vec<Rotations>),
    Packed(Vec<Packed>),
}

/// One number of a pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Single {
    group: u16,
    row: u8,
    lane: u8,
}

impl Single {
    #[inline(always)]
    fn of(self, pose: &mut LocalPose) -> &mut f32 {
        &mut pose.groups[usize::from(self.group)][usize::from(self.row)].0
            [usize::from(self.lane) % LANES]
    }
}

impl Frames {
    /// `constant` supplies the lanes that no track moves. `None` if frames would not pay.
    pub(super) fn new(tracks: &[Track], constant: &LocalPose, skeleton: &Skeleton) -> Option<Self> {
        let mut times: Vec<f32> = tracks.iter().flat_map(|track| &track.times).copied().collect();
        let keys = times.len();
        times.sort_by(f32::total_cmp);
        times.dedup();

        let (groups, singles) = layout_of(tracks);
        let size = times.len().saturating_mul(groups.len() * 4 * LANES + singles.len());
        if times.len() < 2 || size > (keys * MAX_NUMBERS_PER_KEY + FREE_NUMBERS).min(MAX_NUMBERS) {
            return None;
        }

        let mut rotations = Vec::with_capacity(times.len() * groups.len());
        let (mut values, mut pose) =
            (Vec::with_capacity(times.len() * singles.len()), constant.clone());
        for &time in &times {
            for track in tracks {
                pose.set_channel(track.joint, track.channel, track.sample(time));
            }
            rotations.extend(
                groups.iter().map(|&group| [0, 1, 2, 3].map(|row| pose.groups[group][row])),
            );
            values.extend(singles.iter().map(|single| *single.of(&mut pose)));
        }
        let rate = (times.len() - 1) as f32 / (times[times.len() - 1] - times[0]);
        let packed = (size_of_val(&*rotations) > SMALL)
            .then(|| Keys::Packed(rotations.iter().map(Packed::new).collect()));
        let exact =
            Self { times, rate, groups, rotations: Keys::Exact(rotations), singles, values };
        let packed = packed.map(|rotations| exact.with(rotations));
        Some(packed.filter(|packed| packed.is_true_to(&exact, constant, skeleton)).unwrap_or(exact))
    }

    fn with(&self, rotations: Keys) -> Self {
        let Self { times, groups, singles, values, .. } = self;
        Self {
            times: times.clone(),
            rate: self.rate,
            groups: groups.clone(),
            rotations,
            singles: singles.clone(),
            values: values.clone(),
        }
    }

    /// A long chain, or a long and low rig, would gather too much of the rounding.
    fn is_true_to(&self, exact: &Self, constant: &LocalPose, skeleton: &Skeleton) -> bool {
        let rest = skeleton.rest_matrices();
        let bones = rest.iter().zip(skeleton.joints()).filter(|(_, joint)| joint.is_bone());
        let heights = || bones.clone().map(|(matrix, _)| matrix.w_axis.y);
        let most = (heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min))
            * PACKING_ERROR;
        let (mut pose, mut matrices) = (constant.clone(), [Vec::new(), Vec::new()]);
        self.times.iter().all(|&time| {
            for (frames, matrices) in [self, exact].into_iter().zip(&mut matrices) {
                frames.sample(time, &mut pose);
                skeleton.local_to_model(&pose, matrices);
            }
            matrices[0]
                .iter()
                .zip(&matrices[1])
                .all(|(own, due)| own.w_axis.truncate().distance(due.w_axis.truncate()) <= most)
        })
    }

    pub(super) fn times(&self) -> &[f32] {
        &self.times
    }

    pub(super) fn memory_size(&self) -> usize {
        let rotations = match &self.rotations {
            Keys::Exact(keys) => size_of_val(&**keys),
            Keys::Packed(keys) => size_of_val(&**keys),
        };
        let layout = size_of_val(&*self.groups) + size_of_val(&*self.singles);
        size_of_val(&*self.times) + size_of_val(&*self.values) + rotations + layout
    }

    /// Writes the moving numbers of `pose`, at a time on the keys' own axis.
    #[inline]
    pub(super) fn sample(&self, time: f32, pose: &mut LocalPose) {
        let frame = self.frame_before(time);
        let is_on_key = time <= self.times[frame] || frame + 1 == self.times.len();
        let (next, t) = match is_on_key {
            true => (frame, 0.0),
            false => (
                frame + 1,
                (time - self.times[frame]) / (self.times[frame + 1] - self.times[frame]),
            ),
        };
        let [before, after] = pair(&self.values, self.singles.len(), [frame, next]);
        for (single, (a, b)) in self.singles.iter().zip(before.iter().zip(after)) {
            *single.of(pose) = a + (b - a) * t;
        }
        let (groups, pose) = (&self.groups[..], &mut pose.groups[..]);
        match &self.rotations {
            Keys::Packed(keys) => {
                let keys = pair(keys, groups.len(), [frame, next]);
                dispatch!(Level::new(), simd => kernels::interpolate(simd, groups, keys, t, pose));
            }
            // Such a key comes out exactly as it went in.
            Keys::Exact(keys) if is_on_key => {
                for (&group, rows) in groups.iter().zip(&keys[frame * groups.len()..]) {
                    pose[group][..4].copy_from_slice(rows);
                }
            }
            Keys::Exact(keys) => {
                let keys = pair(keys, groups.len(), [frame, next]);
                dispatch!(Level::new(), simd => kernels::interpolate(simd, groups, keys, t, pose));
            }
        }
    }

    /// Evenly spaced keys need no search, and no cursor to keep.
    #[inline]
    fn frame_before(&self, time: f32) -> usize {
        let guess =
            (((time - self.times[0]) * self.rate) as u32 as usize).min(self.times.len() - 2);
        if (self.times[guess]..self.times[guess + 1]).contains(&time) {
            return guess;
        }
        self.times.partition_point(|&key| key <= time).saturating_sub(1)
    }
}

/// Two frames of so many items each.
#[inline(always)]
fn pair<T>(all: &[T], size: usize, [first, second]: [usize; 2]) -> [&[T]; 2] {
    [&all[first * size..][..size], &all[second * size..][..size]]
}

fn layout_of(tracks: &[Track]) -> (Vec<usize>, Vec<Single>) {
    let (mut groups, mut singles) = (BTreeSet::new(), Vec::new());
    for track in tracks {
        let (group, lane) = (track.joint.index() / LANES, (track.joint.index() % LANES) as u8);
        match track.channel {
            Channel::Rotation => _ = groups.insert(group),
            other => singles.extend(other.rows().map(|row| Single {
                group: group as u16,
                row: row as u8,
                lane,
            })),
        }
    }
    (groups.into_iter().collect(), singles)
}

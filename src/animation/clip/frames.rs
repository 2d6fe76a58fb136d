//! A clip's linear tracks, stored frame by frame on one timeline and sampled with vectors.

use std::collections::BTreeSet;

use fearless_simd::{Level, dispatch};

use super::track::{Channel, Track};
use crate::animation::pose::kernels::{self, Group, LANES, Offsets, Packed, Rotations, Tight};
use crate::animation::pose::local::offsets_of;
use crate::animation::{LocalPose, Skeleton};

/// Frames may hold this many numbers for each key that they replace, plus [`FREE_NUMBERS`].
/// Tracks whose key times all differ would otherwise take memory by the square of their size.
const MAX_NUMBERS_PER_KEY: usize = 64;
const FREE_NUMBERS: usize = 1 << 15;
/// 128 MiB.
const MAX_NUMBERS: usize = 1 << 25;

#[derive(Clone, Debug)]
pub(super) struct Frames {
    /// Every key time of every track, so that resampling loses nothing. At least two.
    times: Box<[f32]>,
    /// For even slots of time, so many to a second, the frame that each has its middle in.
    slots: Box<[u16]>,
    rate: f32,
    /// The groups in which any joint turns, and their rotations, frame by frame.
    groups: Box<[u16]>,
    rotations: Keys,
    /// The numbers of translations and scales that change, and their values, frame by frame.
    singles: Box<[Single]>,
    values: Box<[f32]>,
}

#[derive(Clone, Debug)]
enum Keys {
    Exact(Box<[Rotations]>),
    Packed(Box<[Packed]>),
    Tight(Box<[Tight]>),
}

impl Keys {
    /// Those at some places.
    fn picked(&self, places: impl Iterator<Item = usize>) -> Self {
        fn pick<K: Copy>(all: &[K], places: impl Iterator<Item = usize>) -> Box<[K]> {
            places.map(|place| all[place]).collect()
        }
        match self {
            Self::Exact(all) => Self::Exact(pick(all, places)),
            Self::Packed(all) => Self::Packed(pick(all, places)),
            Self::Tight(all) => Self::Tight(pick(all, places)),
        }
    }
}

/// One number of a pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Single {
    group: u16,
    row: u8,
    lane: u8,
}

impl Single {
    pub fn value_in(self, pose: &LocalPose) -> f32 {
        pose.groups[usize::from(self.group)][usize::from(self.row)].0[usize::from(self.lane)]
    }

    pub fn joint(self) -> usize {
        usize::from(self.group) * LANES + usize::from(self.lane)
    }

    pub fn is_scale(self) -> bool {
        Channel::Scale.rows().contains(&self.row.into())
    }
}

impl Frames {
    /// `constant` supplies the lanes that no track moves. `None` if frames would not pay.
    pub(super) fn new(tracks: &[Track], constant: &LocalPose) -> Option<Self> {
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
            values.extend(singles.iter().map(|single| single.value_in(&pose)));
        }
        let rate = (times.len() - 1) as f32 / (times[times.len() - 1] - times[0]);
        let slots = slots_of(&times, times.len() - 1, rate);
        Some(Self {
            times: times.into(),
            slots,
            rate,
            groups: groups.iter().map(|&group| group as u16).collect(),
            rotations: Keys::Exact(rotations.into()),
            singles: singles.into(),
            values: values.into(),
        })
    }

    /// With its rotations packed, more tightly if it `is_large`, and without the numbers that
    /// `is_noise` picks from their place and their least and greatest values.
    pub(super) fn packed(
        &self,
        is_large: bool,
        is_noise: impl Fn(Single, [f32; 2]) -> bool,
    ) -> Self {
        let range = |index: usize| {
            let values = self.values[index..].iter().step_by(self.singles.len());
            values
                .fold([f32::MAX, f32::MIN], |[low, high], &value| [low.min(value), high.max(value)])
        };
        let all = Vec::from_iter(0..self.times.len());
        let mut packed = self.part(&all, |_| true, |at| !is_noise(self.singles[at], range(at)));
        if let Keys::Exact(exact) = &self.rotations {
            packed.rotations = if is_large {
                Keys::Tight(exact.iter().map(Tight::new).collect())
            } else {
                Keys::Packed(exact.iter().map(Packed::new).collect())
            };
        }
        packed
    }

    /// Some of its frames, with some of its groups and, by their places, some of its single numbers.
    pub(super) fn part(
        &self,
        frames: &[usize],
        has_group: impl Fn(usize) -> bool,
        has_single: impl Fn(usize) -> bool,
    ) -> Self {
        let groups =
            Vec::from_iter((0..self.groups.len()).filter(|&at| has_group(self.groups[at].into())));
        let singles = Vec::from_iter((0..self.singles.len()).filter(|&at| has_single(at)));
        let places = |columns: &[usize], width: usize| -> Vec<usize> {
            frames
                .iter()
                .flat_map(|frame| columns.iter().map(move |at| frame * width + at))
                .collect()
        };
        let times: Box<[f32]> = frames.iter().map(|&frame| self.times[frame]).collect();
        Self {
            slots: slots_of(&times, self.slots.len(), self.rate),
            times,
            rate: self.rate,
            groups: groups.iter().map(|&at| self.groups[at]).collect(),
            rotations: self.rotations.picked(places(&groups, self.groups.len()).into_iter()),
            singles: singles.iter().map(|&at| self.singles[at]).collect(),
            values: places(&singles, self.singles.len())
                .iter()
                .map(|&at| self.values[at])
                .collect(),
        }
    }

    pub(super) fn groups(&self) -> impl Iterator<Item = usize> {
        self.groups.iter().map(|&group| group.into())
    }

    pub(super) fn times(&self) -> &[f32] {
        &self.times
    }

    pub(super) fn memory_size(&self) -> usize {
        let rotations = match &self.rotations {
            Keys::Exact(keys) => size_of_val(&**keys),
            Keys::Packed(keys) => size_of_val(&**keys),
            Keys::Tight(keys) => size_of_val(&**keys),
        };
        let layout =
            size_of_val(&*self.groups) + size_of_val(&*self.singles) + size_of_val(&*self.slots);
        let numbers = size_of_val(&*self.times) + size_of_val(&*self.values);
        size_of::<Self>() + numbers + rotations + layout
    }

    /// Writes the moving numbers of these first groups, at a time on the keys' own axis.
    #[inline]
    pub(super) fn sample(&self, time: f32, pose: &mut [Group]) {
        let frame = self.frame_before(time);
        let is_on_key = time <= self.times[frame] || frame + 1 == self.times.len();
        self.sample_between([frame, frame + usize::from(!is_on_key)], time, pose);
    }

    /// The same, as if there were no frames between these two, which may be one.
    #[inline]
    pub(super) fn sample_between(&self, [frame, next]: [usize; 2], time: f32, pose: &mut [Group]) {
        let (start, is_on_key) = (self.times[frame], frame == next);
        let t = if is_on_key { 0.0 } else { (time - start) / (self.times[next] - start) };
        let [before, after] = pair(&self.values, self.singles.len(), [frame, next]);
        for (single, (a, b)) in self.singles.iter().zip(before.iter().zip(after)) {
            let Some(group) = pose.get_mut(usize::from(single.group)) else { break };
            group[usize::from(single.row)].0[usize::from(single.lane) % LANES] = a + (b - a) * t;
        }
        let groups = &self.groups[..];
        match &self.rotations {
            Keys::Packed(keys) => {
                let keys = pair(keys, groups.len(), [frame, next]);
                dispatch!(Level::new(), simd => kernels::interpolate(simd, groups, keys, t, pose));
            }
            Keys::Tight(keys) => {
                let keys = pair(keys, groups.len(), [frame, next]);
                dispatch!(Level::new(), simd => kernels::interpolate(simd, groups, keys, t, pose));
            }
            // Such a key comes out exactly as it went in.
            Keys::Exact(keys) if is_on_key => {
                for (&group, rows) in groups.iter().zip(&keys[frame * groups.len()..]) {
                    let Some(group) = pose.get_mut(usize::from(group)) else { break };
                    group[..4].copy_from_slice(rows);
                }
            }
            Keys::Exact(keys) => {
                let keys = pair(keys, groups.len(), [frame, next]);
                dispatch!(Level::new(), simd => kernels::interpolate(simd, groups, keys, t, pose));
            }
        }
    }

    /// Keys that are, or were, evenly spaced need no search, and no cursor to keep.
    #[inline]
    fn frame_before(&self, time: f32) -> usize {
        let slot = (((time - self.times[0]) * self.rate) as u32 as usize).min(self.slots.len() - 1);
        let guess = usize::from(self.slots[slot]);
        if (self.times[guess]..self.times[guess + 1]).contains(&time) {
            return guess;
        }
        self.times.partition_point(|&key| key <= time).saturating_sub(1)
    }
}

fn slots_of(times: &[f32], count: usize, rate: f32) -> Box<[u16]> {
    let frame =
        |slot: usize| times.partition_point(|&key| key <= times[0] + (slot as f32 + 0.5) / rate);
    (0..count)
        .map(|slot| (frame(slot).clamp(1, times.len() - 1) - 1).min(u16::MAX.into()) as u16)
        .collect()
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
    singles.sort_unstable();
    (groups.into_iter().collect(), singles)
}

#[derive(Clone, Debug)]
pub(super) struct Constant {
    /// Most clips have the skeleton's own, and share them.
    offsets: Offsets,
    is_shared: bool,
    /// The groups whose rotations are not in the clip's frames, and those rotations.
    groups: Box<[u16]>,
    rotations: Box<[Rotations]>,
}

impl Constant {
    /// `turning` are the groups that the frames have.
    pub fn new(pose: &LocalPose, turning: &[usize], skeleton: &Skeleton) -> Self {
        let groups: Vec<usize> =
            (0..pose.groups.len()).filter(|group| !turning.contains(group)).collect();
        let own = Some(offsets_of(pose)).filter(|own| *own != skeleton.offsets);
        Self {
            is_shared: own.is_none(),
            offsets: own.unwrap_or_else(|| skeleton.offsets.clone()),
            rotations: groups
                .iter()
                .map(|&group| [0, 1, 2, 3].map(|row| pose.groups[group][row]))
                .collect(),
            groups: groups.iter().map(|&group| group as u16).collect(),
        }
    }

    pub fn memory_size(&self) -> usize {
        let offsets = if self.is_shared { 0 } else { size_of_val(&*self.offsets) };
        offsets + size_of_val(&*self.groups) + size_of_val(&*self.rotations)
    }

    #[inline]
    pub fn write(&self, pose: &mut [Group]) {
        // For its wider moves.
        dispatch!(Level::new(), _ => {
            for (group, offsets) in pose.iter_mut().zip(&*self.offsets) {
                for (row, own) in group[4..].iter_mut().zip(offsets) { *row = *own; }
            }
            for (&group, rotations) in self.groups.iter().zip(&self.rotations) {
                let Some(group) = pose.get_mut(usize::from(group)) else { break };
                group[..4].copy_from_slice(rotations);
            }
        });
    }
}

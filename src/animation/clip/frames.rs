//! A clip's linear tracks, stored frame by frame on one timeline and sampled with vectors.

use std::collections::BTreeSet;

use fearless_simd::{Level, dispatch};
use glam::Mat4;

use super::track::{Channel, Track};
use crate::animation::pose::kernels::{self, Group, LANES, Offsets, Packed, Rotations};
use crate::animation::pose::local::offsets_of;
use crate::animation::{Joint, JointId, LocalPose, Skeleton};

/// Frames may hold this many numbers for each key that they replace, plus [`FREE_NUMBERS`].
/// Tracks whose key times all differ would otherwise take memory by the square of their size.
const MAX_NUMBERS_PER_KEY: usize = 64;
const FREE_NUMBERS: usize = 1 << 15;
/// 128 MiB.
const MAX_NUMBERS: usize = 1 << 25;
/// Bytes under which a clip is not worth any error.
const SMALL: usize = 2048;
/// The share of the skeleton's height by which a joint may be off, and an offset be only an
/// exporter's rounding.
const ERROR: f32 = 1.0 / 2250.0;
const NOISE: f32 = 1e-5;
/// A joint's skin is taken to reach this many times as far as the joint is from its parent.
const SKIN_REACH: f32 = 3.0;
/// Frames that one span may stand for.
const LONGEST_SPAN: usize = 6;

#[derive(Clone, Debug)]
pub(super) struct Frames {
    /// Every key time of every track, so that resampling loses nothing. At least two.
    times: Vec<f32>,
    /// For even slots of time, so many to a second, the frame that each has its middle in.
    slots: Vec<u16>,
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
            times,
            slots,
            rate,
            groups,
            rotations: Keys::Exact(rotations),
            singles,
            values,
        })
    }

    /// These frames alone, with rotations packed, and without the numbers that `is_noise` picks from
    /// their place and their least and greatest values.
    pub(super) fn packed(
        &self,
        frames: &[usize],
        is_noise: impl Fn(Single, [f32; 2]) -> bool,
    ) -> Self {
        let range = |index: usize| {
            let values = self.values[index..].iter().step_by(self.singles.len());
            values
                .fold([f32::MAX, f32::MIN], |[low, high], &value| [low.min(value), high.max(value)])
        };
        let kept: Vec<usize> = (0..self.singles.len())
            .filter(|&index| !is_noise(self.singles[index], range(index)))
            .collect();
        let (size, mut values) = (self.groups.len(), Vec::with_capacity(frames.len() * kept.len()));
        let mut keys = Vec::with_capacity(frames.len() * size);
        for &frame in frames {
            values.extend(kept.iter().map(|index| self.values[frame * self.singles.len() + index]));
            match &self.rotations {
                Keys::Exact(all) => {
                    keys.extend(all[frame * size..][..size].iter().map(Packed::new))
                }
                Keys::Packed(all) => keys.extend(&all[frame * size..][..size]),
            }
        }
        let times: Vec<f32> = frames.iter().map(|&frame| self.times[frame]).collect();
        Self {
            slots: slots_of(&times, self.slots.len(), self.rate),
            times,
            rate: self.rate,
            groups: self.groups.clone(),
            rotations: Keys::Packed(keys),
            singles: kept.iter().map(|&index| self.singles[index]).collect(),
            values,
        }
    }

    pub(super) fn groups(&self) -> &[usize] {
        &self.groups
    }

    pub(super) fn times(&self) -> &[f32] {
        &self.times
    }

    pub(super) fn memory_size(&self) -> usize {
        let rotations = match &self.rotations {
            Keys::Exact(keys) => size_of_val(&**keys),
            Keys::Packed(keys) => size_of_val(&**keys),
        };
        let layout =
            size_of_val(&*self.groups) + size_of_val(&*self.singles) + size_of_val(&*self.slots);
        size_of_val(&*self.times) + size_of_val(&*self.values) + rotations + layout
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
            // Such a key comes out exactly as it went in.
            Keys::Exact(keys) if is_on_key => {
                for (&group, rows) in groups.iter().zip(&keys[frame * groups.len()..]) {
                    let Some(group) = pose.get_mut(group) else { break };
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

fn slots_of(times: &[f32], count: usize, rate: f32) -> Vec<u16> {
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
    groups: Vec<usize>,
    rotations: Vec<Rotations>,
}

impl Constant {
    /// `turning` are the groups that the frames have, in order.
    pub fn new(pose: &LocalPose, turning: &[usize], skeleton: &Skeleton) -> Self {
        let groups: Vec<usize> =
            (0..pose.groups.len()).filter(|group| turning.binary_search(group).is_err()).collect();
        let own = Some(offsets_of(pose)).filter(|own| *own != skeleton.offsets);
        Self {
            is_shared: own.is_none(),
            offsets: own.unwrap_or_else(|| skeleton.offsets.clone()),
            rotations: groups
                .iter()
                .map(|&group| [0, 1, 2, 3].map(|row| pose.groups[group][row]))
                .collect(),
            groups,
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
                let Some(group) = pose.get_mut(group) else { break };
                group[..4].copy_from_slice(rotations);
            }
        });
    }
}

/// New frames for `exact`, with the pose that goes under them. A long chain, or a long and low rig,
/// gathers too much rounding, and gets none.
pub(super) fn compressed(
    exact: &Frames,
    constant: &LocalPose,
    skeleton: &Skeleton,
) -> Option<(Frames, LocalPose)> {
    if exact.memory_size() < SMALL {
        return None;
    }
    let (rest, joints) = (skeleton.rest_matrices(), skeleton.joints());
    let heights =
        || rest.iter().zip(joints).filter(|pair| pair.1.is_bone()).map(|pair| pair.0.w_axis.y);
    let height = heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min);
    // How much of a joint's translation is noise, in its parent's units.
    let noise = |joint: usize| {
        let parent = joints[joint].parent().map_or(skeleton.frame(), |parent| rest[parent.index()]);
        NOISE * height / parent.x_axis.truncate().length()
    };

    let mut plain = constant.clone();
    for joint in (0..joints.len()).map(JointId::new) {
        let (mut own, desired) = (plain.get(joint)?, skeleton.rest_pose().get(joint)?);
        if own.translation.abs_diff_eq(desired.translation, noise(joint.index()))
            && own.scale.abs_diff_eq(desired.scale, NOISE)
        {
            (own.translation, own.scale) = (desired.translation, desired.scale);
            plain.set(joint, own);
        }
    }
    let is_noise = |single: Single, range: [f32; 2]| {
        let most = if single.is_scale() { NOISE } else { noise(single.joint()) };
        range.iter().all(|end| (end - single.value_in(&plain)).abs() <= most)
    };

    // A head or a rigid part has no joint further on to show how far it has turned.
    let lever = |joint: &Joint| {
        let at = |joint: JointId| rest[joint.index()].w_axis.truncate();
        let offset = joint.parent().map_or(0.0, |parent| at(parent).distance(at(joint.id())));
        if offset > 0.005 * height { (SKIN_REACH * offset).min(height) } else { height }
    };
    let levers: Vec<f32> = joints.iter().map(lever).collect();

    let (times, most) = (exact.times(), ERROR * height);
    let packed = exact.packed(&(0..times.len()).collect::<Vec<_>>(), is_noise);
    let (mut poses, mut matrices) = ([plain.clone(), constant.clone()], [Vec::new(), Vec::new()]);
    let mut is_true = |span: [usize; 2], frame: usize| {
        packed.sample_between(span, times[frame], &mut poses[0].groups);
        exact.sample_between([frame; 2], times[frame], &mut poses[1].groups);
        for (pose, matrices) in poses.iter().zip(&mut matrices) {
            skeleton.local_to_model(pose, matrices);
        }
        let mut all = matrices[0].iter().zip(&matrices[1]).zip(&levers);
        all.all(|((own, desired), &lever)| is_near(own, desired, lever, most))
    };
    let (mut kept, mut start) = (vec![0], 0);
    while is_true([start; 2], start) {
        if start + 1 == times.len() {
            return Some((packed.packed(&kept, |_, _| false), plain));
        }
        let ends = start + 2..(start + LONGEST_SPAN + 1).min(times.len());
        let spans = |&end: &usize| (start + 1..end).all(|frame| is_true([start, end], frame));
        start = ends.take_while(spans).last().unwrap_or(start + 1);
        kept.push(start);
    }
    None
}

/// Whether a joint, and what it carries within `lever` metres, is within `most` metres of its place.
fn is_near(own: &Mat4, desired: &Mat4, lever: f32, most: f32) -> bool {
    let off = |column: usize| (own.col(column) - desired.col(column)).truncate().length();
    off(3) <= most
        && (0..3).all(|axis| off(axis) * lever <= most * desired.col(axis).truncate().length())
}

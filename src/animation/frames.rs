//! A clip's linear tracks, stored frame by frame on one timeline and sampled with vectors.

use fearless_simd::{Level, dispatch};

use super::kernels::{self, FrameLayout};
use super::local_pose::{LANES, Row};
use super::track::Channel;
use super::{LocalPose, Track};

/// Frames may hold this many rows for each key that they replace, plus [`FREE_ROWS`].
/// Tracks whose key times all differ would otherwise take memory by the square of their size.
const MAX_ROWS_PER_KEY: usize = 8;
const FREE_ROWS: usize = 4096;
/// 128 MiB.
const MAX_ROWS: usize = 1 << 22;

#[derive(Clone, Debug)]
pub(super) struct Frames {
    /// Every key time of every track, so that resampling loses nothing. At least two.
    times: Vec<f32>,
    /// Frames a second, on average.
    rate: f32,
    layout: FrameLayout,
    rows_per_frame: usize,
    rows: Vec<Row>,
}

impl Frames {
    /// `constant` supplies the lanes that no track moves. `None` if frames would not pay.
    pub(super) fn new(tracks: &[Track], constant: &LocalPose) -> Option<Self> {
        let mut times: Vec<f32> = tracks.iter().flat_map(|track| &track.times).copied().collect();
        let keys = times.len();
        times.sort_by(f32::total_cmp);
        times.dedup();

        let layout = layout_of(tracks);
        let rows_per_frame = layout.rotating_groups.len() * 4 + layout.single_rows.len();
        let size = times.len().saturating_mul(rows_per_frame);
        if times.len() < 2 || size > (keys * MAX_ROWS_PER_KEY + FREE_ROWS).min(MAX_ROWS) {
            return None;
        }

        let mut rows = Vec::with_capacity(size);
        let mut pose = constant.clone();
        for &time in &times {
            for track in tracks {
                pose.set_channel(track.joint, track.channel, track.sample(time));
            }
            rows.extend(layout.rotating_groups.iter().flat_map(|&group| &pose.groups[group][..4]));
            rows.extend(layout.single_rows.iter().map(|&(group, row)| pose.groups[group][row]));
        }
        let rate = (times.len() - 1) as f32 / (times[times.len() - 1] - times[0]);
        Some(Self { times, rate, layout, rows_per_frame, rows })
    }

    pub(super) fn times(&self) -> &[f32] {
        &self.times
    }

    pub(super) fn memory_size(&self) -> usize {
        size_of_val(&*self.times) + size_of_val(&*self.rows)
    }

    /// Writes the moving rows of `pose`, at a time on the keys' own axis.
    pub(super) fn sample(&self, time: f32, pose: &mut LocalPose) {
        let frame = self.frame_before(time);
        let rows = |frame: usize| &self.rows[frame * self.rows_per_frame..][..self.rows_per_frame];
        if time <= self.times[frame] || frame + 1 == self.times.len() {
            return self.copy(rows(frame), pose);
        }
        let t = (time - self.times[frame]) / (self.times[frame + 1] - self.times[frame]);
        let pair = [rows(frame), rows(frame + 1)];
        dispatch!(Level::new(), simd => kernels::interpolate(simd, &self.layout, pair, t, &mut pose.groups));
    }

    /// Evenly spaced keys need no search, and no cursor to keep.
    fn frame_before(&self, time: f32) -> usize {
        let guess = (((time - self.times[0]) * self.rate) as usize).min(self.times.len() - 2);
        if (self.times[guess]..self.times[guess + 1]).contains(&time) {
            return guess;
        }
        self.times.partition_point(|&key| key <= time).saturating_sub(1)
    }

    /// A key comes out exactly as it went in.
    fn copy(&self, frame: &[Row], pose: &mut LocalPose) {
        let (rotations, singles) = frame.split_at(self.layout.rotating_groups.len() * 4);
        for (&group, rows) in self.layout.rotating_groups.iter().zip(rotations.chunks_exact(4)) {
            pose.groups[group][..4].copy_from_slice(rows);
        }
        for (&(group, row), value) in self.layout.single_rows.iter().zip(singles) {
            pose.groups[group][row] = *value;
        }
    }
}

fn layout_of(tracks: &[Track]) -> FrameLayout {
    let mut layout = FrameLayout::default();
    for track in tracks {
        let group = track.joint.index() / LANES;
        match track.channel {
            Channel::Rotation => layout.rotating_groups.push(group),
            other => layout.single_rows.extend(other.rows().map(|row| (group, row))),
        }
    }
    layout.rotating_groups.sort_unstable();
    layout.rotating_groups.dedup();
    layout.single_rows.sort_unstable();
    layout.single_rows.dedup();
    layout
}

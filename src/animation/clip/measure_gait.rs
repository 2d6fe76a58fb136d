//! Measures a walk or a run: when its feet are planted, and how fast it travels.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles, Vec4Swizzles};

use super::gait::{Gait, Plant};
use super::root_motion::RootMotion;
use crate::animation::{ClipId, Foot, LocalPose, Rig};

/// Samples in a second of clip, and the fewest and most in all.
const RATE: f64 = 96.0;

const SAMPLES: (f64, f64) = (48.0, 384.0);

/// A share of the height: a foot this near its lowest may be planted.
const NEAR_FLOOR: f32 = 0.015;

/// Heights a second. Feet that slide more slowly are stepping on the spot.
const ON_THE_SPOT: f32 = 0.08;

/// Seconds. A longer clip whose hips stray by that share of its height from a steady, straight
/// course is a take of someone moving about, and no cycle.
const LONG_TAKE: f64 = 4.0;
const STRAYS: f32 = 0.5;
const COURSE_SAMPLES: usize = 128;

/// A foot's lowest point at one sample.
#[derive(Clone, Copy)]
struct Sole {
    height: f32,
    ankle: Vec2,
    /// Toward the next sample.
    velocity: Vec2,
}

impl Gait {
    /// `None` unless the clip ends as it starts, and takes steps.
    pub(crate) fn measure(rig: &Rig, clip: ClipId) -> Option<Self> {
        let (duration, height) = (rig[clip].duration(), rig.anatomy().height);
        let samples = (duration * RATE).clamp(SAMPLES.0, SAMPLES.1) as usize;
        let step = Some(duration / samples as f64).filter(|&step| step > 0.0)?;
        if rig.roaming_speed(clip).is_some() {
            return None;
        }
        let tracks = sole_tracks(rig, clip, samples, step)?;

        let floor = |track: &[Sole]| track.iter().map(|sole| sole.height).fold(f32::MAX, f32::min);
        let lowest = tracks.iter().map(|track| floor(track)).fold(f32::MAX, f32::min);
        let limits: Vec<f32> = (tracks.iter())
            .map(|track| floor(track).min(lowest + 3.0 * NEAR_FLOOR * height) + NEAR_FLOOR * height)
            .collect();
        let low = || {
            let feet = tracks.iter().zip(&limits);
            feet.flat_map(|(track, &limit)| track.iter().filter(move |sole| sole.height <= limit))
        };
        let slide = Vec2::from([0, 1].map(|axis| median(low().map(|sole| sole.velocity[axis]))));
        let travels = slide.length() > ON_THE_SPOT * height;
        // A foot in swing can skim the floor, but it goes the other way.
        let keeps_up =
            |sole: &Sole| !travels || sole.velocity.distance(slide) < 0.5 * slide.length();
        let planted = || low().filter(|sole| keeps_up(sole));
        let velocity =
            -Vec2::from([0, 1].map(|axis| median(planted().map(|sole| sole.velocity[axis]))));

        let mut plants = Vec::new();
        for ((foot, track), limit) in rig.anatomy().feet.iter().zip(&tracks).zip(limits.iter()) {
            let is_down: Vec<bool> =
                track.iter().map(|sole| sole.height <= *limit && keeps_up(sole)).collect();
            let lifts = track.iter().any(|sole| sole.height > limit + NEAR_FLOOR * height);
            let plant = |(start, length): (usize, usize)| Plant {
                foot: foot.ankle,
                start: start as f64 * step,
                length: length as f64 * step,
                ends: [start, start + length].map(|sample| track[sample % track.len()].ankle),
            };
            plants.extend(runs(&is_down).into_iter().filter(|_| lifts || travels).map(plant));
        }
        let own = rig.travel(clip).map(|travel| travel.translation / duration);
        let velocity = own.unwrap_or(if travels { velocity.as_dvec2() } else { DVec2::ZERO });
        (!plants.is_empty() && velocity.is_finite()).then_some(Self { velocity, plants })
    }
}

impl Rig {
    /// For a long take that roams, the usual speed of its hips while it goes, in m/s.
    pub(crate) fn roaming_speed(&self, clip: ClipId) -> Option<f64> {
        let (duration, anatomy) = (self[clip].duration(), self.anatomy());
        if duration <= LONG_TAKE {
            return None;
        }
        let hips = anatomy.humanoid.as_ref().map(|humanoid| humanoid.base).or(anatomy.hips)?;
        let (step, mut pose) = (duration / COURSE_SAMPLES as f64, LocalPose::default());
        let place = |sample: usize| {
            self[clip].sample(sample as f64 * step, &mut pose);
            self.skeleton().model_matrix(&pose, hips).w_axis.xz()
        };
        let course: Vec<Vec2> = (0..=COURSE_SAMPLES).map(place).collect();
        let strays = |(sample, at): (usize, &Vec2)| {
            let desired =
                course[0].lerp(course[COURSE_SAMPLES], sample as f32 / COURSE_SAMPLES as f32);
            at.distance(desired) > STRAYS * anatomy.height
        };
        if !course.iter().enumerate().any(strays) {
            return None;
        }
        let speeds = course.windows(2).map(|pair| pair[0].distance(pair[1]) / step as f32);
        Some(median(speeds.filter(|&speed| speed > ON_THE_SPOT * anatomy.height)).into())
    }
}

fn sole_tracks(rig: &Rig, clip: ClipId, samples: usize, step: f64) -> Option<Vec<Vec<Sole>>> {
    let (feet, mut pose) = (&rig.anatomy().feet, LocalPose::default());
    let mut points_at = |sample: usize| -> Vec<[Vec3; 2]> {
        rig.sample(clip, RootMotion::Strip, sample as f64 * step, &mut pose);
        let point = |joint, rest: f32| {
            rig.skeleton().model_matrix(&pose, joint).w_axis.truncate() - Vec3::Y * rest
        };
        let points = |foot: &Foot| {
            [point(foot.ankle, foot.rest_heights[0]), point(foot.toe, foot.rest_heights[1])]
        };
        feet.iter().map(points).collect()
    };
    let closes = |(start, end): ([Vec3; 2], [Vec3; 2])| {
        start[0].distance(end[0]) < 0.1 * rig.anatomy().height
    };
    if feet.is_empty() || !points_at(0).into_iter().zip(points_at(samples)).all(closes) {
        return None;
    }
    let frames: Vec<_> = (0..=samples).map(points_at).collect();
    let track = |foot: usize| {
        let sole = |pair: &[Vec<[Vec3; 2]>]| {
            let (now, next) = (pair[0][foot], pair[1][foot]);
            let lower = usize::from(now[1].y < now[0].y);
            Sole {
                height: now[lower].y,
                ankle: now[0].xz(),
                velocity: (next[lower] - now[lower]).xz() / step as f32,
            }
        };
        frames.windows(2).map(sole).collect()
    };
    Some((0..feet.len()).map(track).collect())
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

/// The start and length of each stretch of a cycle that is true. Short gaps are closed, and
/// stretches that are short beside the longest are dropped.
fn runs(cycle: &[bool]) -> Vec<(usize, usize)> {
    let (count, gap) = (cycle.len(), (cycle.len() / 12).min(12));
    let follows_gap = |start: usize| (1..=gap).all(|back| !cycle[(start + count - back) % count]);
    let length = |start: usize| {
        let ends_before = |length: &usize| (0..gap).all(|on| !cycle[(start + length + on) % count]);
        (1..count).find(ends_before).unwrap_or(count)
    };
    let starts = (0..count).filter(|&start| cycle[start] && follows_gap(start));
    let mut runs: Vec<_> = starts.map(|start| (start, length(start))).collect();
    let longest = runs.iter().map(|run| run.1).max().unwrap_or(0);
    runs.retain(|run| 3 * run.1 >= longest);
    runs
}

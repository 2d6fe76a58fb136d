//! Gives a character one take: retargeted, in place, and with each frame's features and height.

use std::sync::Arc;

use glam::{DVec2, DVec3, Mat4, Vec3Swizzles};

use super::features::{Features, HORIZONS, PoseFeatures, features};
use super::performance::Performance;
use super::performer::Performer;
use super::series::{rates, smoothed, widened};
use super::sift::{DUCK, Kept};
use crate::animation::{Clip, LocalPose, Mimic, Pose, TAKE_RATE, Take, TakeLayout, TakeMotion};
use crate::body::Stance;
use crate::character::aim::Aim;
use crate::character::def::Definition;
use crate::character::def::foot_tracks::LegsPose;
use crate::character::def::measure::Measurer;

/// Frames beside those that are kept, which may show as a take fades out.
const SPARE: usize = 12;
/// Frames ahead for which a frame must fit under a roof, to be chosen.
const ROOM_AHEAD: usize = 12;
/// A stretch that ends within so many frames counts as odd by up to so many metres, as it must soon be left.
const SHORT: (usize, f64) = (60, 0.15);
/// Metres of oddness that count for nothing.
const USUAL: f64 = 0.06;
/// To be a metre lower, a crouch moves its hips by this and stoops by so many radians.
const SINK: DVec3 = DVec3::new(0.0, -0.6, -0.25);
const STOOP: f64 = 1.1;
/// Metres, for a 1.8 m person: the most that a crouch is lowered by, and the room that it is left.
const DEEPEST: f64 = 0.45;
const CLEARANCE: f64 = 0.02;
/// The share of a leg's length by which its hip stays over its ankle.
const FOLD: f32 = 0.22;
/// Tries to get it just that low, and the frames to either side over which that is evened out.
const TRIES: usize = 3;
const DEPTH_SPAN: usize = 4;

/// What the search knows of a frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub features: Features,
    /// Millimetres of headroom that it needs for a while.
    pub height: u32,
    /// Frames of the same stance that are kept from here on; 0 if it is left out.
    pub left: u32,
    pub stance: Stance,
}

/// What all of a character's takes are made with.
pub(super) struct Oven<'a> {
    pub def: &'a Definition,
    pub measurer: Measurer<'a>,
    pub layout: Arc<TakeLayout>,
    /// Of the character, where that of a 1.8 m person is 1.
    pub size: f64,
    /// Of its own crouch, in metres.
    pub crouch_height: Option<f64>,
}

/// One take, and what has been found in it.
pub(super) struct Source<'a> {
    pub performer: &'a Performer<'a>,
    pub clip: &'a Clip,
    pub performance: &'a Performance,
    pub is_crouched: &'a [bool],
    pub kept: &'a [Option<Kept>],
}

/// Poses the character, frame by frame.
struct Stage<'a> {
    oven: &'a Oven<'a>,
    source: &'a Source<'a>,
    mimic: Mimic<'a>,
    pose: Pose,
    buffers: (LocalPose, Vec<Mat4>),
}

impl<'a> Stage<'a> {
    fn new(oven: &'a Oven, source: &'a Source, is_mirrored: bool) -> Self {
        let mimic =
            Mimic::new(source.performer.rig, &source.performer.rest, &oven.def.rig, is_mirrored);
        let mimic = mimic.expect("both have been found to be humanoids");
        Self { oven, source, mimic, pose: Pose::default(), buffers: Default::default() }
    }

    /// Returns its height in metres, once it has been lowered by about `depth`.
    fn show(&mut self, frame: usize, depth: f64) -> f64 {
        let (Source { performer, clip, performance, .. }, (local, matrices)) =
            (self.source, &mut self.buffers);
        performer.pose(clip, frame, local, matrices);
        let root = performance.roots[frame] / performer.scale;
        self.mimic.apply(matrices, root, performance.yaws[frame], &mut self.pose);
        if depth > 0.0 {
            let stoop = (depth * STOOP / self.oven.size) as f32;
            Aim { stoop, ..Aim::default() }.apply(&self.oven.def.rig, &mut self.pose);
            self.mimic.move_hips(SINK * depth, &mut self.pose);
        }
        self.oven.measurer.pose_height(self.pose.matrices())
    }

    /// Metres by which each frame is to be lowered. A performer seldom crouches as low as a game's
    /// character, whose crouch must go wherever its core does.
    fn find_depths(&mut self, is_stored: &[bool]) -> Vec<f64> {
        let (size, count) = (self.oven.size, is_stored.len());
        let mut depths = vec![0.0; count];
        let Some(height) =
            self.oven.crouch_height.filter(|_| self.source.is_crouched.contains(&true))
        else {
            return depths;
        };
        let mut deepest = vec![DEEPEST * size; count];
        for _ in 0..TRIES {
            let mut needs = vec![0.0; count];
            for frame in
                (0..count).filter(|&frame| self.source.is_crouched[frame] && is_stored[frame])
            {
                needs[frame] =
                    depths[frame] + self.show(frame, depths[frame]) + CLEARANCE * size - height;
                // A knee flips over if its hip comes down to its ankle.
                let legs = &LegsPose::of(&self.oven.def.rig, self.pose.matrices()).legs[..2];
                let room = legs
                    .iter()
                    .map(|leg| leg.hip.y - leg.ankle.y - FOLD * leg.length)
                    .fold(f32::MAX, f32::min);
                deepest[frame] =
                    (depths[frame] + f64::from(room) / -SINK.y).clamp(0.0, DEEPEST * size);
            }
            // By the worst frame nearby, so that each step keeps its bob.
            let depth = |at: usize| {
                let near = at.saturating_sub(DUCK)..(at + DUCK + 1).min(count);
                let need = needs[near.clone()].iter().copied().fold(0.0, f64::max);
                deepest[near].iter().copied().fold(need, f64::min)
            };
            depths = smoothed((0..count).map(depth).collect(), DEPTH_SPAN);
        }
        depths
    }
}

/// Of the character in one frame. Points are in metres of a 1.8 m person.
#[derive(Clone, Copy, Default)]
struct Measures {
    ankles: [DVec3; 2],
    hips: DVec3,
    /// In its own metres.
    height: f64,
}

impl Oven<'_> {
    /// As it is, and in a mirror.
    pub fn bake(&self, source: &Source) -> [(Take, Vec<Frame>); 2] {
        let is_stored = widened(&Vec::from_iter(source.kept.iter().map(Option::is_some)), SPARE);
        let depths = Stage::new(self, source, false).find_depths(&is_stored);
        [false, true].map(|is_mirrored| {
            let mut stage = Stage::new(self, source, is_mirrored);
            let (mut keys, mut poses, mut measures) = (Vec::new(), Vec::new(), Vec::new());
            let (mut stored, mut last) = (0u32, Measures::default());
            for frame in 0..is_stored.len() {
                if is_stored[frame] {
                    let height = stage.show(frame, depths[frame]);
                    let LegsPose { pelvis, legs } =
                        LegsPose::of(&self.def.rig, stage.pose.matrices());
                    let ankles = [0, 1].map(|side| legs[side].ankle.as_dvec3() / self.size);
                    last = Measures { ankles, hips: pelvis.as_dvec3() / self.size, height };
                    stage.mimic.store(&self.layout, &mut stage.pose, &mut keys);
                    stored += 1;
                }
                poses.push(stored.saturating_sub(1));
                measures.push(last);
            }
            keys.shrink_to_fit();
            let flip = |motion: &TakeMotion| if is_mirrored { motion.mirrored() } else { *motion };
            let motions = Vec::from_iter(source.performance.motions.iter().map(flip));
            let frames = describe(source, &motions, &measures, is_mirrored);

            let scaled = |motion: TakeMotion| {
                let [velocity, acceleration] =
                    [motion.velocity, motion.acceleration].map(|it| it * self.size as f32);
                TakeMotion { velocity, acceleration, ..motion }
            };
            let (name, layout, plants) =
                (source.clip.name().to_owned(), self.layout.clone(), Default::default());
            let motions = motions.into_iter().map(scaled).collect();
            let mut take = Take { name, is_mirrored, layout, keys, poses, motions, plants };
            let feet = [0, 1].map(|side| self.def.rig.anatomy().feet[side].ankle);
            take.find_plants(feet, |side, frame| measures[frame].ankles[side].xz() * self.size);
            (take, frames)
        })
    }
}

fn describe(
    source: &Source,
    motions: &[TakeMotion],
    measures: &[Measures],
    is_mirrored: bool,
) -> Vec<Frame> {
    let over_ground = |side: usize| {
        let mut velocities = rates(&Vec::from_iter(measures.iter().map(|it| it.ankles[side].xz())));
        for ((velocity, motion), measures) in velocities.iter_mut().zip(motions).zip(measures) {
            let swing = measures.ankles[side].xz().perp() * -f64::from(motion.turning);
            *velocity += DVec2::from(motion.velocity) + swing;
        }
        velocities
    };
    let ankle_velocities = [0, 1].map(over_ground);
    let side = if is_mirrored { -1.0 } else { 1.0 };

    let (mut frames, mut left, mut lasts) = (Vec::new(), 0, [f64::INFINITY; 2]);
    for frame in (0..measures.len()).rev() {
        let Kept { stance, oddness } =
            source.kept[frame].unwrap_or(Kept { stance: Stance::Stand, oddness: 0.0 });
        left = if source.kept[frame].is_some() { left + 1 } else { 0 };
        for (side, lasts) in lasts.iter_mut().enumerate() {
            let changes = motions
                .get(frame + 1)
                .is_some_and(|next| next.is_down[side] != motions[frame].is_down[side]);
            *lasts = if changes { 0.5 } else { *lasts + 1.0 };
        }
        let pose = PoseFeatures {
            ankles: measures[frame].ankles,
            ankle_velocities: [0, 1].map(|side| ankle_velocities[side][frame]),
            hips_height: measures[frame].hips.y,
            lasts: lasts.map(|frames| frames / TAKE_RATE),
        };
        let path = HORIZONS.map(|frames| {
            let (at, yaw) = source.performance.ahead(frame, frames);
            (at.with_x(at.x * side), yaw * side)
        });
        let shortness = SHORT.1 * SHORT.0.saturating_sub(left) as f64 / SHORT.0 as f64;
        let heights = measures[frame..].iter().take(ROOM_AHEAD.min(left)).map(|it| it.height);
        frames.push(Frame {
            features: features(
                &pose,
                &path,
                f64::from(motions[frame].may_fly),
                (oddness - USUAL).max(0.0) + shortness,
            ),
            height: (heights.fold(0.0, f64::max) * 1e3).ceil() as u32,
            left: left as u32,
            stance,
        });
    }
    frames.reverse();
    frames
}

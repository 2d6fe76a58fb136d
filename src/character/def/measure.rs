//! Measures clips once, at load: how tall they are, and how fast they travel.

use std::sync::OnceLock;

use glam::{DVec2, Mat4, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::roles::stems;
use super::silhouette::Silhouette;
use crate::animation::{Clip, ClipId, Flesh, LocalPose, Rig, RootMotion, Vertex};

/// Intervals that a clip is measured at.
const SAMPLES: u32 = 48;
/// The share of its height that a body stands on. Even the hands of long arms are higher.
const FOOTING: f32 = 0.04;

pub(crate) struct Measurer<'a> {
    rig: &'a Rig,
    flesh: &'a Flesh,
    /// The skin's vertices, by the joint that moves them most.
    skin: Vec<Vec<&'a Vertex>>,
}

impl<'a> Measurer<'a> {
    pub fn new(rig: &'a Rig, flesh: &'a Flesh) -> Self {
        let mut skin = vec![Vec::new(); rig.skeleton().joints().len()];
        for vertex in rig.mesh().skin() {
            skin[rig.mesh().bindings()[usize::from(vertex.bindings[0])].joint.index()].push(vertex);
        }
        Self { rig, flesh, skin }
    }

    fn for_each_pose(&self, clip: &Clip, visit: impl FnMut(&[Mat4])) {
        self.for_each_sample(clip, |time, pose| clip.sample(time, pose), visit);
    }

    fn for_each_sample(
        &self,
        clip: &Clip,
        take: impl Fn(f64, &mut LocalPose),
        mut visit: impl FnMut(&[Mat4]),
    ) {
        let (mut pose, mut matrices) = (LocalPose::default(), Vec::new());
        for sample in 0..=SAMPLES {
            take(clip.duration() * f64::from(sample) / f64::from(SAMPLES), &mut pose);
            self.rig.skeleton().local_to_model(&pose, &mut matrices);
            visit(&matrices);
        }
    }

    /// The greatest height of the skin above the floor, in metres.
    pub fn clip_height(&self, clip: &Clip, feet: FeetPolicy) -> f64 {
        let (mut height, mut skinning) = (0.0, Vec::new());
        self.for_each_pose(clip, |matrices| {
            height = self.taller(height, matrices, feet, &mut skinning)
        });
        height
    }

    /// The same in its first frame.
    pub fn first_height(&self, clip: &Clip, feet: FeetPolicy) -> f64 {
        let (mut pose, mut matrices) = (LocalPose::default(), Vec::new());
        clip.sample(0.0, &mut pose);
        self.rig.skeleton().local_to_model(&pose, &mut matrices);
        self.taller(0.0, &matrices, feet, &mut Vec::new())
    }

    /// The same of a pose, as it is.
    pub fn pose_height(&self, matrices: &[Mat4]) -> f64 {
        self.taller(0.0, matrices, FeetPolicy::Free, &mut Vec::new())
    }

    /// [`clip_height`](Self::clip_height) at even times from its start to its end, without any rise that the body makes.
    pub fn clip_heights(&self, clip: ClipId, feet: FeetPolicy) -> Vec<f64> {
        let (mut heights, mut skinning) = (Vec::new(), Vec::new());
        let take = |time, pose: &mut _| self.rig.sample_as_set(clip, time, pose);
        self.for_each_sample(&self.rig[clip], take, |matrices| {
            heights.push(self.taller(0.0, matrices, feet, &mut skinning));
        });
        heights
    }

    /// The mean height of the head's joint or, if it has none, of the highest.
    pub fn head_height(&self, clip: ClipId) -> f64 {
        let (head, mut sum) = (self.rig.anatomy().spine.last().copied(), 0.0);
        self.for_each_pose(&self.rig[clip], |matrices| {
            let joint = head.or_else(|| Some(self.flesh.highest_bone(matrices)?.bone));
            sum += joint.map_or(0.0, |joint| f64::from(matrices[joint.index()].w_axis.y));
        });
        Some(sum / f64::from(SAMPLES + 1)).filter(|height| height.is_finite()).unwrap_or(0.0)
    }

    /// The height of the highest bone in a clip's first frame.
    pub fn top_at_start(&self, clip: &Clip) -> f64 {
        let (mut pose, mut matrices) = (LocalPose::default(), Vec::new());
        clip.sample(0.0, &mut pose);
        self.rig.skeleton().local_to_model(&pose, &mut matrices);
        self.flesh.highest_bone(&matrices).map_or(0.0, |bone| bone.height.into())
    }

    pub fn rest_height(&self) -> f64 {
        self.taller(0.0, &self.rig.skeleton().rest_matrices(), FeetPolicy::Snap, &mut Vec::new())
    }

    /// The width from side to side of what it stands on, as a clip starts or else at rest, in metres.
    pub fn footprint(&self, clip: Option<ClipId>) -> f64 {
        let (mut pose, mut matrices, mut skinning) = (LocalPose::default(), Vec::new(), Vec::new());
        if let Some(clip) = clip {
            self.rig.sample_as_set(clip, 0.0, &mut pose);
        }
        self.rig.skeleton().local_to_model(&pose, &mut matrices);
        self.rig.mesh().skinning_matrices(&matrices, &mut skinning);
        let mut points = Vec::new();
        for (bone, matrix) in self.flesh.posed(&matrices) {
            match self.skin[bone.joint.index()].as_slice() {
                [] => points.push(matrix.w_axis.truncate()),
                skin => points.extend(skin.iter().map(|vertex| vertex.skinned(&skinning))),
            }
        }
        let bottom = points.iter().map(|point| point.y).fold(f32::MAX, f32::min);
        let top = points.iter().map(|point| point.y).fold(f32::MIN, f32::max);
        points.retain(|point| point.y <= bottom + (top - bottom) * FOOTING);
        let left = points.iter().map(|point| point.x).fold(f32::MIN, f32::max);
        let right = points.iter().map(|point| point.x).fold(f32::MAX, f32::min);
        (f64::from(left) - f64::from(right)).max(0.0)
    }

    /// The pose's height, if that is more than `height`. The corner of a tilted box stands
    /// centimetres above the skin in it, so boxes only pick the vertices to look at.
    fn taller(
        &self,
        height: f64,
        matrices: &[Mat4],
        feet: FeetPolicy,
        skinning: &mut Vec<Mat4>,
    ) -> f64 {
        let lift =
            self.flesh.lowest_bone(matrices).map_or(0.0, |bone| feet.offset(bone.height.into()));
        self.rig.mesh().skinning_matrices(matrices, skinning);
        let mut top = (height - lift) as f32;
        // The highest first, which rules most of the others out.
        let highest = self.flesh.highest_bone(matrices).map(|top| top.bone);
        for is_highest in [true, false] {
            for (bone, matrix) in self.flesh.posed(matrices) {
                if (Some(bone.joint) == highest) == is_highest && bone.top(matrix) > top {
                    let vertices = self.skin[bone.joint.index()].iter();
                    let skin_top =
                        vertices.map(|vertex| vertex.skinned_height(skinning)).reduce(f32::max);
                    top = top.max(skin_top.unwrap_or(bone.top(matrix)));
                }
            }
        }
        height.max(f64::from(top) + lift)
    }

    /// The median speed at which a planted foot slides under the model, in m/s.
    /// A foot is planted when it is within `tolerance` metres of the clip's lowest. In a clip that
    /// `hangs`, the highest hand stands for the lowest foot.
    pub fn travel_speed(&self, clip: &Clip, hangs: bool, tolerance: f32) -> Option<f64> {
        let support = |matrices: &[Mat4]| {
            if hangs {
                self.flesh.highest_bone(matrices).map(|top| (top.bone, -top.height))
            } else {
                self.flesh.lowest_bone(matrices).map(|low| (low.bone, low.height))
            }
        };
        let mut steps = Vec::new();
        let mut previous: Vec<Mat4> = Vec::new();
        self.for_each_pose(clip, |matrices| {
            if let (Some((_, before)), Some((joint, now))) = (support(&previous), support(matrices))
            {
                let moved = matrices[joint.index()].w_axis - previous[joint.index()].w_axis;
                steps.push((before.max(now), moved.truncate().xz().length()));
            }
            matrices.clone_into(&mut previous);
        });
        let floor = steps.iter().map(|step| step.0).reduce(f32::min)?;
        steps.retain(|step| step.0 <= floor + tolerance);
        steps.sort_by(|a, b| a.1.total_cmp(&b.1));
        let speed = f64::from(steps.get(steps.len() / 2)?.1) * f64::from(SAMPLES) / clip.duration();
        speed.is_finite().then_some(speed)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ClipFacts {
    pub feet: FeetPolicy,
    pub locks_movement: Option<bool>,
    pub root_motion: Option<RootMotion>,
    pub max_limb_push: Option<f64>,
    /// Metres from the floor to the top of the skin, at most.
    pub height: f64,
    /// The same at even times through it, once that has been asked for.
    pub heights: OnceLock<Vec<f64>>,
    /// Metres that the model is drawn higher by while it shows.
    pub lift: f64,
    pub lowers_core: bool,
    pub faces_input: bool,
    /// Radians a second, while it locks movement.
    pub turn_speed: f64,
    /// For a gait, X and Z in m/s at normal playback speed.
    pub velocity: Option<DVec2>,
    /// Its feet come down and leave the ground as its [gait](Rig::gait) says.
    pub takes_steps: bool,
    /// For the loops of locomotion.
    pub silhouette: Option<Silhouette>,
}

/// How a clip's lowest bone meets the floor while the body is on the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FeetPolicy {
    /// It rests on the floor.
    #[default]
    Snap,
    /// It never goes below the floor, but may leave it. The default for runs and rolls.
    Lift,
    /// It stays where the clip has it.
    Free,
}

impl FeetPolicy {
    pub(crate) fn for_name(name: &str) -> Self {
        let leaves_ground = |word: &String| {
            ["run", "jog", "sprint", "gallop", "roll", "flip"].contains(&word.as_str())
        };
        if stems(name).iter().any(leaves_ground) { Self::Lift } else { Self::Snap }
    }

    /// Metres to raise the model by when its lowest bone is at `lowest`.
    pub(crate) fn offset(self, lowest: f64) -> f64 {
        match self {
            Self::Snap => -lowest,
            Self::Lift => (-lowest).max(0.0),
            Self::Free => 0.0,
        }
    }
}

//! What a clip's motion says of it: which way it travels, how fast, and how upright.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::Role;
use super::names::named_way;
use crate::animation::{ClipId, JointId, LocalPose, Rig, RootMotion};

/// The cosine of 23°, which is halfway to a diagonal.
pub(super) const STRAIGHT: f64 = 0.92;
/// In m/s, for a skeleton 1 m tall: people break into a run at about this, times the root of their height.
const RUNS_AT: f64 = 1.8;
/// Shares of its head's height at rest, under which it is crouched, and lying.
const CROUCHED: f32 = 0.8;
const LYING: f32 = 0.35;
/// Shares of its height. An idle's head, hands and feet move by more than the first and less than
/// the second.
const SWAY: [f32; 2] = [0.0005, 0.06];
const SAMPLES: u32 = 8;

/// The way that a clip travels, where +Y is the way that the rig faces.
#[derive(Clone, Copy)]
pub(super) enum Bearing {
    Measured(DVec2),
    Named(DVec2),
    Unknown,
}

impl Bearing {
    /// What is measured outranks the name, whose `B` may be the second take as well as backward.
    pub fn of(rig: &Rig, clip: ClipId) -> Self {
        let front = rig.anatomy().front.unwrap_or_default().direction().xz().as_dvec2();
        match velocity(rig, clip).map(DVec2::normalize) {
            Some(way) => Self::Measured(DVec2::new(way.perp_dot(front), way.dot(front))),
            None => named_way(rig[clip].name()).map_or(Self::Unknown, Self::Named),
        }
    }

    pub fn suits(self, role: Role) -> bool {
        match (role, self) {
            (
                Role::Walk | Role::Run | Role::Sprint | Role::CrouchWalk,
                Self::Measured(way) | Self::Named(way),
            ) => way.y > STRAIGHT,
            (Role::Idle | Role::CrouchIdle, Self::Measured(_)) => false,
            _ => true,
        }
    }
}

/// That of its steps, if they travel.
pub(super) fn velocity(rig: &Rig, clip: ClipId) -> Option<DVec2> {
    Some(rig.gait(clip)?.velocity()).filter(|velocity| velocity.length().is_normal())
}

/// Whether its steps go along +Z.
pub(super) fn goes_ahead(rig: &Rig, clip: ClipId) -> bool {
    velocity(rig, clip).is_some_and(|velocity| velocity.y > velocity.x.abs())
}

/// The gait or the still pose that it looks like.
pub(super) fn role_of(rig: &Rig, clip: ClipId) -> Option<Role> {
    let frames: Vec<Frame> = (0..SAMPLES).map(|sample| Frame::of(rig, clip, sample)).collect();
    let stature = frames.iter().map(|frame| frame.stature).sum::<f32>() / SAMPLES as f32;
    let height = rig.anatomy().height;
    let moves = |frame: &Frame| {
        frame.ends.iter().zip(&frames[0].ends).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
    };
    let sway = frames.iter().map(moves).fold(0.0, f32::max) / height;
    match velocity(rig, clip).map(DVec2::length) {
        Some(_) if !goes_ahead(rig, clip) => None,
        Some(speed) if speed > RUNS_AT * f64::from(height).sqrt() => Some(Role::Run),
        Some(_) if stature < CROUCHED => Some(Role::CrouchWalk),
        Some(_) => Some(Role::Walk),
        None if !(SWAY[0]..SWAY[1]).contains(&sway) || stature < LYING => None,
        None if stature < CROUCHED => Some(Role::CrouchIdle),
        None => Some(Role::Idle),
    }
}

pub(super) fn starts_lying(rig: &Rig, clip: ClipId) -> bool {
    Frame::of(rig, clip, 0).stature < LYING
}

struct Frame {
    /// Its feet, hands and head.
    ends: Vec<Vec3>,
    /// A humanoid's head's height over its lower foot, as a share of that at rest; or else 1.
    stature: f32,
}

impl Frame {
    fn of(rig: &Rig, clip: ClipId, sample: u32) -> Self {
        let (skeleton, anatomy, mut pose) = (rig.skeleton(), rig.anatomy(), LocalPose::default());
        let time = rig[clip].duration() * f64::from(sample) / f64::from(SAMPLES);
        rig.sample(clip, RootMotion::Strip, time, &mut pose);
        let at =
            |pose: &LocalPose, joint: JointId| skeleton.model_matrix(pose, joint).w_axis.truncate();
        let (feet, head) =
            (anatomy.feet.iter().map(|foot| foot.ankle), anatomy.spine.last().copied());
        let tallness = |pose: &LocalPose| {
            Some(at(pose, head?).y - feet.clone().map(|foot| at(pose, foot).y).reduce(f32::min)?)
        };
        let stature =
            tallness(&pose).zip(tallness(skeleton.rest_pose())).map(|(now, rest)| now / rest);
        let hands = rig.arms().into_iter().flatten().map(|arm| arm.joints()[2]);
        Self {
            ends: feet.clone().chain(hands).chain(head).map(|joint| at(&pose, joint)).collect(),
            stature: stature.filter(|_| rig.is_humanoid()).unwrap_or(1.0),
        }
    }
}

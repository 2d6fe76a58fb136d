//! An animation controller of version 1.

use glam::{Vec2, Vec3};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::values::{
    AnimationEvent, BlendSpaceId, ClipId, Easing, LocalPose, Play, PlayId, RootMotion, Transition,
    Travel,
};

#[derive(Deserialize)]
pub(crate) struct Controller {
    pub stack: Stack,
    pub base: Lane,
    pub lanes: Vec<Lane>,
    pub notices: Vec<AnimationEvent>,
    pub plays: u64,
    pub travel: Travel,
    #[serde(rename = "may_travel")]
    _may_travel: IgnoredAny,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Lane {
    pub owes_notice: bool,
    pub fade_out: Option<f64>,
    pub queued: Option<(PlayId, Play, Transition)>,
}

#[derive(Deserialize)]
pub(crate) struct Stack {
    pub base: Mixer,
    pub layers: Vec<Upper>,
}

#[derive(Deserialize)]
pub(crate) struct Upper {
    pub mixer: Mixer,
    pub weight: f64,
}

#[derive(Deserialize)]
pub(crate) struct Mixer {
    pub baked: Option<Baked>,
    pub inertia: Option<(Inertia, f64)>,
    pub voices: Voices,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Baked {
    pub pose: LocalPose,
    pub cover: f64,
    pub shares: Vec<(ClipId, f64)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Inertia {
    pub seconds: f64,
    pub easing: Easing,
    pub joints: Vec<[[Vec3; 3]; 2]>,
    pub shares: Vec<(ClipId, f64)>,
}

#[derive(Deserialize)]
pub(crate) struct Voices {
    pub older: Vec<Voice>,
    pub newest: Option<Voice>,
}

#[derive(Deserialize)]
pub(crate) struct Voice {
    pub id: PlayId,
    pub source: Source,
    pub looping: bool,
    pub root_motion: Option<RootMotion>,
    pub time: f64,
    pub speed: f64,
    #[serde(rename = "duration")]
    _duration: IgnoredAny,
    pub blend: Blend,
    pub fade_seconds: f64,
    pub fade_left: f64,
    pub easing: Easing,
    pub waits_for_fade: bool,
    pub frozen: bool,
    pub is_fresh: bool,
    pub has_rested: bool,
}

#[derive(Deserialize)]
pub(crate) enum Source {
    Clip(ClipId),
    Space(BlendSpaceId),
    Nothing,
}

#[derive(Deserialize)]
pub(crate) struct Blend {
    pub target: Vec2,
    pub position: Vec2,
    pub velocity: Vec2,
    #[serde(rename = "weights")]
    _weights: IgnoredAny,
    #[serde(rename = "pace")]
    _pace: IgnoredAny,
    pub clock: f64,
    pub lap: u8,
    pub footfalls: [Option<f32>; 4],
}

//! An animation controller of version 3.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::animation::{
    AnimationEvent, BlendSpaceId, ClipId, Easing, LocalPose, Play, PlayId, RootMotion, Transition,
    Travel,
};

#[derive(Serialize, Deserialize)]
pub(crate) struct Controller {
    pub stack: Stack,
    pub base: LayerQueue,
    pub queues: Vec<LayerQueue>,
    /// Those that the owner has yet to hear.
    pub events: Vec<AnimationEvent>,
    pub plays: u64,
    pub travel: Travel,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Stack {
    pub base: Mixer,
    /// Each with its weight.
    pub layers: Vec<(Mixer, f64)>,
    #[serde(default)]
    pub fade: f64,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Mixer {
    pub baked: Option<Baked>,
    /// With the seconds that it has left.
    pub inertia: Option<(Inertia, f64)>,
    /// Oldest first.
    pub playbacks: Vec<Playback>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Playback {
    pub id: PlayId,
    pub source: Source,
    pub looping: bool,
    pub root_motion: Option<RootMotion>,
    pub time: f64,
    pub speed: f64,
    pub fade_seconds: f64,
    pub fade_left: f64,
    pub easing: Easing,
    pub waits_for_fade: bool,
    pub frozen: bool,
    pub is_fresh: bool,
    pub has_rested: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Source {
    Clip(ClipId),
    Space(BlendSpaceId, Blend),
    Nothing,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Blend {
    pub target: Vec2,
    pub position: Vec2,
    pub velocity: Vec2,
    pub clock: f64,
    pub lap: u8,
    pub footfalls: [Option<f32>; 4],
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct LayerQueue {
    pub owes_notice: bool,
    pub fade_out: Option<f64>,
    pub queued: Option<(PlayId, Play, Transition)>,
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

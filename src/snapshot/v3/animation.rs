//! An animation controller of version 3, and what a character has chosen to play.

use glam::{DVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{
    AnimationEvent, Easing, LocalPose, Role, RootMotion, Stance, Transition, Travel, Window,
};
use crate::animation::{BlendSpaceId, ClipId, LayerId, PlayId};
use crate::body::Name;
use crate::character::StateId;

#[derive(Serialize, Deserialize)]
pub(crate) struct Controller {
    pub stack: Stack,
    pub base: LayerQueue,
    pub queues: Vec<LayerQueue>,
    /// Those that the owner has yet to hear.
    pub events: Vec<AnimationEvent>,
    #[serde(default)]
    pub windows: Vec<Window>,
    pub plays: u64,
    pub travel: Travel,
}

#[derive(Default, Serialize, Deserialize)]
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
    #[serde(default)]
    pub seams: Vec<Seam>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Seam {
    pub clips: [u16; 2],
    pub times: [f32; 2],
    pub speed: i16,
    pub milliseconds: u16,
    pub age: f32,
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
pub(crate) struct Play {
    pub source: PlaySource,
    pub looping: bool,
    pub layer: LayerId,
    pub holds: bool,
    pub root_motion: Option<RootMotion>,
    pub speed: f64,
    pub start: Option<f64>,
    pub position: Vec2,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum PlaySource {
    Clip(ClipId),
    Space(BlendSpaceId),
    Nothing,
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

#[derive(Serialize, Deserialize)]
pub(crate) struct Animator {
    pub controller: Controller,
    pub locomotion: Locomotion,
    pub action: Option<Action>,
    pub warp: Option<Warp>,
    pub machine: Machine,
    pub gait_cycle: f64,
    pub headroom: Option<f64>,
    #[serde(default)]
    pub is_down: bool,
    #[serde(default)]
    pub matcher: Matcher,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Matcher {
    pub wait: f32,
    pub wish: Vec2,
    pub turning: f32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Locomotion {
    pub playing: Option<(Part, PlayId)>,
    pub cue: Option<Role>,
    pub duck: Option<(Stance, f64)>,
    pub seconds_in_air: f64,
    pub is_backing: bool,
    pub twist: f64,
    #[serde(default)]
    pub grade: f64,
    #[serde(default)]
    pub tread: f64,
    #[serde(default)]
    pub since_riser: f64,
    pub resume_with: Option<Transition>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Part {
    Role(Role),
    Stance(Stance),
    Mode(Name),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Action {
    pub id: PlayId,
    pub clip: Option<ClipId>,
    pub locks_movement: bool,
    pub forced: bool,
    pub holds: bool,
    pub is_gait: bool,
    pub rises: bool,
    pub lowers_core: bool,
    pub turn_speed: f64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Warp {
    pub play: PlayId,
    pub clip: ClipId,
    pub target: DVec3,
    pub offset: DVec3,
    pub facing: Option<f64>,
    pub rises: bool,
    pub moment: f64,
    pub reached: f64,
    pub has_finished: bool,
    #[serde(default)]
    pub max_distance: Option<f64>,
    #[serde(default)]
    pub max_speed: Option<f64>,
    #[serde(default)]
    pub added: DVec3,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Machine {
    pub parameters: Vec<f64>,
    pub places: Vec<ActiveState>,
    pub jumped: bool,
    pub landed: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct ActiveState {
    pub state: StateId,
    pub seconds: f64,
    pub play: Option<PlayId>,
    pub has_finished: bool,
}

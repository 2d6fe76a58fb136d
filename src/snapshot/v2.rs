//! Version 2, which the second release wrote. It is frozen: change nothing here.
//!
//! What is as it was in version 1 is taken from there.

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::v1::animation::{Baked, Inertia, Lane as LayerQueue};
use super::v1::character::{Drag as FootClearance, Foothold, Machine, Pinch as Crush, Posture};
use super::v1::values::{
    AnimationEvent, BlendSpaceId, BodySettings, ClipId, CollisionFilter, Contact, Core,
    DrawTransform, Easing, Event, Id, Name, Outline, Owner, PlayId, Role, RootMotion, Stance,
    Transition, Travel,
};
use super::v1::world::{Meshes, Mover, Trigger};

pub(super) use super::v1::character::Kind;
pub(crate) use super::v1::world::Slots;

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
}

#[derive(Serialize, Deserialize)]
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

#[derive(Serialize, Deserialize)]
pub(crate) struct Animator {
    pub controller: Controller,
    pub locomotion: Locomotion,
    pub action: Option<Action>,
    pub warp: Option<Warp>,
    pub machine: Machine,
    pub gait_cycle: f64,
    pub headroom: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Locomotion {
    pub playing: Option<(Part, PlayId)>,
    pub cue: Option<Role>,
    pub duck: Option<(Stance, f64)>,
    pub seconds_in_air: f64,
    pub is_backing: bool,
    pub twist: f64,
    pub resume_with: Option<Transition>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Part {
    Role(Role),
    Stance(Stance),
    Mode(Name),
}

#[derive(Serialize, Deserialize)]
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

#[derive(Serialize, Deserialize)]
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
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Body {
    pub settings: BodySettings,
    pub state: BodyState,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct BodyState {
    pub motor: Motor,
    pub limbs: Limbs,
    pub jump: Jump,
    pub added: Option<AddedMoves>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Jump {
    pub since_press: Option<f64>,
    pub since_ground: Option<f64>,
    pub is_released: bool,
    pub is_rising: bool,
    pub ground_speed: f64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct AddedMoves {
    pub states: Vec<MoveState>,
    pub active: Option<Name>,
    pub is_cut_short: bool,
    pub pose: Option<ModePose>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct MoveState {
    pub name: Name,
    pub memory: [f64; 16],
    pub is_held: bool,
    pub is_new: bool,
    pub aim: DVec3,
    pub is_refusing: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ModePose {
    pub clip: Name,
    pub share: Option<f64>,
    pub speed: f64,
    pub blend: f64,
    pub facing: Option<f64>,
    pub holds: [(DVec3, f64); 4],
    pub sink: f64,
    pub pitch: f64,
    pub is_lying: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Motor {
    pub position: DVec3,
    pub lead: Option<Lead>,
    pub stance: Stance,
    /// If it is not that of its stance.
    pub core: Option<Core>,
    pub is_resized: bool,
    pub tucked: f64,
    pub anchor: Option<Owner>,
    pub is_flying: bool,
    pub gravity_scale: f64,
    pub ordered_move: DVec3,
    pub drops_to: Option<f64>,
    pub unblocked: f64,
    pub ground: Option<Contact>,
    pub grip: Option<Contact>,
    pub lost_velocity: DVec3,
    pub wall: Option<Contact>,
    pub ceiling: Option<Contact>,
    /// With its velocity.
    pub base: Option<(Owner, DVec3)>,
    pub input_velocity: DVec2,
    pub external_velocity: DVec2,
    pub impulse: DVec2,
    pub root_motion_velocity: DVec2,
    pub vertical_speed: f64,
    pub stance_blocked: bool,
    pub stuck: bool,
    pub just_placed: bool,
    pub may_overlap_others: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Limbs {
    pub last: Option<Outline>,
    pub spans: [Outline; 4],
    pub span_used: f64,
    pub squeezed: bool,
    pub wish: DVec2,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Lead {
    pub position: DVec3,
    pub ground: Option<Contact>,
    pub body_at: DVec3,
}

#[derive(Deserialize)]
pub(crate) struct World {
    pub characters: Slots<Id, Character>,
    /// Those of the movers.
    pub meshes: Meshes,
    pub movers: Slots<Id, Mover>,
    pub triggers: Slots<Id, Trigger>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Character {
    /// Version 3 keeps it apart.
    #[serde(skip_serializing)]
    pub kind: Kind,
    pub input: Input,
    pub animator: Animator,
    pub facing: f64,
    pub outline: Outline,
    pub posture: Posture,
    pub body: Body,
    pub feet: Feet,
    pub filter: CollisionFilter,
    pub crushes: ArrayVec<Crush, 4>,
    pub triggers: Vec<Id>,
    /// Of the last tick.
    pub events: Vec<Event>,
    /// Those that came since, and go out with the next.
    pub pending_events: Vec<Event>,
    pub previous: PreviousTick,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Input {
    pub velocity: DVec2,
    pub facing: Option<f64>,
    pub look: Option<DVec3>,
    pub crouch: bool,
    pub hang: bool,
    pub other_stance: Option<Stance>,
    pub vertical: f64,
    pub fly: bool,
    pub time_scale: f64,
    pub hit_stop: f64,
    pub jump: bool,
    pub release_jump: bool,
    pub drop: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Feet {
    pub offset: f64,
    pub lift: f64,
    pub sink: f64,
    pub holds: Option<Holds>,
    pub foothold: Foothold,
    pub clearance: FootClearance,
    pub on_floor: bool,
    pub hung_for: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Holds {
    pub limbs: [(Vec3, f32); 4],
    pub tilt: Vec2,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PreviousTick {
    pub transform: DrawTransform,
    pub stack: Stack,
    pub posture: Posture,
    pub holds: Option<Holds>,
}

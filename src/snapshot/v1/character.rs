//! A character of version 1.

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, Vec2, Vec3};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::animation::{Controller, Stack};
use super::values::{
    BodySettings, ClipId, CollisionFilter, Contact, DrawTransform, Event, Id, Outline, Owner,
    PlayId, Role, Stance, StateId, Transition,
};

#[derive(Deserialize)]
pub(crate) struct Character {
    pub kind: Kind,
    pub controller: Controller,
    pub state: State,
}

/// Hashes of what a kind of character was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(crate) struct Kind {
    pub rig: RigIdentity,
    /// Of what the ids in a character's state stand for.
    pub names: u64,
    /// Of its settings, and of what a game can tune on its rig in code.
    pub settings: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(crate) struct RigIdentity {
    pub skeleton: u64,
    pub clips: u64,
    pub skin: u64,
}

#[derive(Deserialize)]
pub(crate) struct State {
    pub body: Body,
    pub wish: Wish,
    pub locomotion: Locomotion,
    pub action: Option<Action>,
    pub facing: f64,
    pub outline: Outline,
    pub cycle: f64,
    #[serde(rename = "root_travel")]
    _root_travel: IgnoredAny,
    pub machine: Machine,
    pub posture: Posture,
    pub feet: Feet,
    pub filter: CollisionFilter,
    pub pinches: ArrayVec<Pinch, 4>,
    pub triggers: Vec<Id>,
    #[serde(rename = "came_from")]
    _came_from: IgnoredAny,
    pub headroom: Option<f64>,
    pub previous: Drawn,
    pub events: Vec<Event>,
    /// How many of `events` belong to the last tick.
    pub reported: usize,
}

#[derive(Deserialize)]
pub(crate) struct Body {
    /// [`body_form`](crate::snapshot::body_form) reads this field itself.
    #[serde(default)]
    pub settings: Option<BodySettings>,
    pub place: Place,
    pub stance: Stance,
    pub grip: Option<Contact>,
    pub bearer: Option<(Owner, DVec3)>,
    pub steered: DVec2,
    pub drift: DVec2,
    pub driven: DVec2,
    pub vertical_speed: f64,
    #[serde(rename = "pushed")]
    _pushed: DVec3,
    pub jump: Jump,
    pub limbs: Limbs,
    pub wall: Option<Contact>,
    pub ceiling: Option<Contact>,
    pub stance_blocked: bool,
    pub stuck: bool,
    pub just_placed: bool,
    pub may_intrude: bool,
}

#[derive(Deserialize)]
pub(crate) struct Place {
    pub position: DVec3,
    pub ground: Option<Contact>,
}

#[derive(Deserialize)]
pub(crate) struct Jump {
    pub pressed: Option<f64>,
    pub off_floor: Option<f64>,
    pub released: bool,
    pub rising: bool,
}

#[derive(Deserialize)]
pub(crate) struct Limbs {
    pub last: Option<Outline>,
    pub spans: [Outline; 4],
    pub span_used: f64,
    #[serde(rename = "held_radius")]
    _held_radius: f32,
    pub squeezed: bool,
    #[serde(rename = "kept_off")]
    _kept_off: ArrayVec<(DVec2, f64), 2>,
    #[serde(default, rename = "squeezed_at")]
    _squeezed_at: Option<DVec3>,
}

#[derive(Deserialize)]
pub(crate) struct Wish {
    pub velocity: DVec2,
    #[serde(rename = "heading")]
    _heading: IgnoredAny,
    pub facing: Option<f64>,
    pub look: Option<DVec3>,
    pub crouch: bool,
    pub hang: bool,
    pub jump: bool,
    pub release_jump: bool,
}

#[derive(Deserialize)]
pub(crate) struct Locomotion {
    pub playing: Option<(Role, PlayId)>,
    pub cue: Option<Role>,
    pub duck_left: Option<f64>,
    pub seconds_in_air: f64,
    pub is_backing: bool,
    pub twist: f64,
    pub resume_with: Option<Transition>,
}

#[derive(Deserialize)]
pub(crate) struct Action {
    pub id: PlayId,
    pub clip: Option<ClipId>,
    pub locks_movement: bool,
    pub forced: bool,
    pub holds: bool,
    pub is_gait: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Machine {
    pub parameters: Vec<f64>,
    pub places: Vec<ActiveState>,
    pub jumped: bool,
    pub landed: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ActiveState {
    pub state: StateId,
    pub seconds: f64,
    pub play: Option<PlayId>,
    pub has_finished: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Posture {
    pub twist: f32,
    pub look: Vec3,
    pub feet: [FootFit; 4],
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct FootFit {
    pub lift: f32,
    pub tilt: Vec2,
}

#[derive(Deserialize)]
pub(crate) struct Feet {
    pub offset: f64,
    pub hold: Foothold,
    pub drag: Drag,
    pub on_floor: bool,
    pub hung_for: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Foothold {
    pub base: f64,
    pub levels: [f32; 4],
    pub toes: Option<[Vec2; 4]>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Drag {
    pub toes: Option<[Vec2; 4]>,
    pub heights: [f32; 4],
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Pinch {
    pub mover: Id,
    pub relief: f64,
    pub passing: bool,
}

#[derive(Deserialize)]
pub(crate) struct Drawn {
    pub transform: DrawTransform,
    pub stack: Stack,
    pub posture: Posture,
}

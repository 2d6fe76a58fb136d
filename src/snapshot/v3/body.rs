//! A body of version 3.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::{Aabb, BodySettings, Contact, Core, Outline, Owner, Stance};
use crate::body::Name;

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

#[derive(Clone, Copy, Serialize, Deserialize)]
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
    #[serde(default)]
    pub is_off: bool,
    #[serde(default)]
    pub rest: f64,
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
    #[serde(default)]
    pub neighbourhood: Option<Aabb>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Limbs {
    pub last: Option<Outline>,
    pub spans: [Outline; 4],
    pub span_used: f64,
    pub squeezed: bool,
    pub wish: DVec2,
    #[serde(default)]
    pub offset_at_rest: DVec2,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Lead {
    pub position: DVec3,
    pub ground: Option<Contact>,
    pub body_at: DVec3,
}

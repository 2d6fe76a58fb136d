//! A body of version 2.

use std::borrow::Cow;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::body::{BodySettings, Contact, Core, Outline, Stance};
use crate::collision::Owner;

#[derive(Serialize, Deserialize)]
pub(crate) struct Body {
    pub settings: BodySettings,
    pub state: BodyState,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct BodyState {
    pub motor: Motor,
    pub limbs: Limbs,
    /// What each ability remembers, after its name.
    pub memories: Vec<(Cow<'static, str>, [Option<f64>; 6])>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Motor {
    pub position: DVec3,
    pub lead: Option<Lead>,
    pub stance: Stance,
    /// If it has had no room to grow to that of its stance.
    pub core: Option<Core>,
    pub unblocked: f64,
    pub ground: Option<Contact>,
    pub grip: Option<Contact>,
    pub wall: Option<Contact>,
    pub ceiling: Option<Contact>,
    /// With its velocity.
    pub base: Option<(Owner, DVec3)>,
    pub input_velocity: DVec2,
    pub external_velocity: DVec2,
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

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Lead {
    pub position: DVec3,
    pub ground: Option<Contact>,
    pub body_at: DVec3,
}

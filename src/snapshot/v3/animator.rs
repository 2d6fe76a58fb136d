//! What a character of version 3 has chosen to play.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::Controller;
use crate::animation::{ClipId, PlayId, Transition};
use crate::body::{Name, Stance};
use crate::character::{Role, StateId};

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

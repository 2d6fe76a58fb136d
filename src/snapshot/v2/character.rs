//! A character of version 2, and a world of them less its level.

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::{
    Action, Body, Controller, Crush, Feet, Kind, Locomotion, Machine, Meshes, Mover, Posture,
    Slots, Stack, Trigger,
};
use crate::body::Outline;
use crate::character::{DrawTransform, Event};
use crate::collision::CollisionFilter;
use crate::ids::{CharacterId, MoverId, TriggerId};

#[derive(Serialize, Deserialize)]
pub(crate) struct World {
    pub characters: Slots<CharacterId, Character>,
    /// Those of the movers.
    pub meshes: Meshes,
    pub movers: Slots<MoverId, Mover>,
    pub triggers: Slots<TriggerId, Trigger>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Character {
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
    pub triggers: Vec<TriggerId>,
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
    pub jump: bool,
    pub release_jump: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Animator {
    pub controller: Controller,
    pub locomotion: Locomotion,
    pub action: Option<Action>,
    pub machine: Machine,
    pub gait_cycle: f64,
    pub headroom: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PreviousTick {
    pub transform: DrawTransform,
    pub stack: Stack,
    pub posture: Posture,
}

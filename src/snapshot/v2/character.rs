//! A character of version 2, and a world of them less its level.

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{
    Animator, Body, Crush, FootClearance, Foothold, Kind, Meshes, Mover, Posture, Slots, Stack,
    Trigger,
};
use crate::snapshot::v1::values::{CollisionFilter, DrawTransform, Event, Id, Outline, Stance};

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

//! A character of version 3, and a world of them less its level.

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::{
    Adjustments, Aim, Animator, Body, CollisionFilter, DrawTransform, DrawnBody, Event, Gear, Kind,
    Meshes, Mover, Outline, Slots, Stack, Stance, Trigger,
};
use crate::base::slots::{CharacterId, MoverId, TriggerId};

#[derive(Serialize, Deserialize)]
pub(crate) struct World {
    pub kinds: Vec<Kind>,
    /// Each with the index of its kind.
    pub characters: Slots<CharacterId, (usize, Character)>,
    /// Those of the movers.
    pub meshes: Meshes,
    pub movers: Slots<MoverId, Mover>,
    pub triggers: Slots<TriggerId, Trigger>,
}

/// A character that is saved alone.
#[derive(Serialize, Deserialize)]
pub(crate) struct LoneCharacter {
    pub kind: Kind,
    pub character: Character,
}

/// Its ids are places in the lists of its [`Kind`].
#[derive(Serialize, Deserialize)]
pub(crate) struct Character {
    pub input: Input,
    pub animator: Animator,
    pub facing: f64,
    pub outline: Outline,
    #[serde(default)]
    pub ceiling: Option<f64>,
    #[serde(default)]
    pub aim: Aim,
    pub body: Body,
    #[serde(default)]
    pub drawn: DrawnBody,
    #[serde(default)]
    pub gear: Option<Gear>,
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
    #[serde(default)]
    pub stance: Stance,
    pub hang: bool,
    pub vertical: f64,
    pub fly: bool,
    pub time_scale: f64,
    pub hit_stop: f64,
    pub jump: bool,
    pub release_jump: bool,
    pub drop: bool,
    #[serde(default)]
    pub corners: ArrayVec<DVec2, 3>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PreviousTick {
    pub transform: DrawTransform,
    pub stack: Stack,
    #[serde(default)]
    pub adjustments: Adjustments,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Crush {
    pub mover: MoverId,
    pub relief: f64,
    pub passing: bool,
}

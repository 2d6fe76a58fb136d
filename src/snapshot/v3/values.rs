//! Copies of the public types in version 3. Those that have not changed are taken from version 1.

use std::collections::BTreeMap;

use glam::{DVec3, Mat4, Vec3};
use serde::{Deserialize, Serialize};

use super::{Aabb, Core, Stance};
use crate::animation::{ClipId, JointId, LayerId, MarkerId, PlayId};
use crate::base::slots::{CharacterId, MoverId, ObjectId, TriggerId};
use crate::body::Name;
use crate::character::StateId;
use crate::collision::{ExternalId, Layers, SurfaceId};
use crate::snapshot::v1::values::impulse_time;

/// The names that a character's ids stand for, and what finds its definition again.
#[derive(Serialize, Deserialize)]
pub(crate) struct Kind {
    pub name: String,
    pub folder: u64,
    pub digest: u64,
    pub settings: BTreeMap<String, Setting>,
    pub body: BodySettings,
    pub filter: CollisionFilter,
    pub frame: Mat4,
    pub joints: Vec<String>,
    pub clips: Vec<String>,
    pub durations: Vec<f64>,
    pub markers: Vec<String>,
    pub layers: Vec<String>,
    pub spaces: Vec<Space>,
    pub states: Vec<(String, String)>,
    pub parameters: Vec<String>,
    pub stances: Vec<String>,
    pub moves: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Setting {
    Number(f64),
    Other(u64),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Space {
    Named(String),
    Gaits(String),
    Unused,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct BodySettings {
    pub stand: Core,
    pub crouch: Core,
    pub hang_height: f64,
    pub grab_reach: f64,
    pub step_height: f64,
    pub max_slope: f64,
    pub slopes_slow: bool,
    pub slopes_slide: bool,
    pub gravity: f64,
    pub jump_speed: f64,
    pub jump_release: f64,
    pub coyote_time: f64,
    pub jump_buffer: f64,
    pub acceleration: f64,
    pub air_acceleration: f64,
    pub limb_push: bool,
    pub limb_push_in_air: bool,
    pub ease_speed: f64,
    #[serde(default)]
    pub max_limb_push: Option<f64>,
    #[serde(default = "impulse_time")]
    pub impulse_time: f64,
    #[serde(default)]
    pub prone: Option<Core>,
    #[serde(default)]
    pub custom_stances: [Option<Core>; 4],
    #[serde(default)]
    pub corner_slip: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct CollisionFilter {
    pub layers: Layers,
    pub mask: Layers,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Contact {
    pub normal: DVec3,
    pub surface: SurfaceId,
    pub owner: Owner,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Owner {
    Level,
    Terrain,
    Object(ObjectId),
    Mover(MoverId),
    Character(CharacterId),
    External(ExternalId),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Idle,
    Walk,
    Run,
    Sprint,
    Duck,
    CrouchIdle,
    CrouchWalk,
    StandUp,
    Jump,
    Fall,
    Land,
    Hang,
    HangMove,
    ProneIdle,
    Crawl,
    SwimIdle,
    Swim,
    Climb,
    Mantle,
    Vault,
    WallSlide,
    Slide,
    Dash,
    Death,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Event {
    Animation(AnimationEvent),
    Body(BodyEvent),
    ClipRefused(ClipId),
    StateEntered(StateId),
    Crushed(MoverId),
    TriggerEntered(TriggerId),
    TriggerLeft(TriggerId),
    ClipBlocked(ClipId),
    WarpFellShort(ClipId),
    Struck(Strike),
    Arrived,
    NoRoute,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum AnimationEvent {
    Finished { clip: ClipId, play: PlayId, layer: LayerId },
    Interrupted { clip: ClipId, play: PlayId, layer: LayerId },
    Marker { clip: ClipId, play: PlayId, layer: LayerId, marker: MarkerId },
    Looped { clip: ClipId, play: PlayId, layer: LayerId },
    Footstep { clip: ClipId, play: PlayId, foot: JointId },
    WindowOpened(Window),
    WindowClosed(Window),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Window {
    pub marker: MarkerId,
    pub clip: ClipId,
    pub play: PlayId,
    pub layer: LayerId,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum BodyEvent {
    Stuck,
    Squeezed,
    StanceChanged(Stance),
    StanceBlocked(Stance),
    Jumped,
    HitCeiling,
    Landed { speed: f64 },
    ModeEntered(Name),
    ModeLeft(Name),
    MoveRefused(Name),
    Emitted(Name),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Strike {
    pub window: MarkerId,
    pub victim: CharacterId,
    pub bone: JointId,
    pub point: DVec3,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Gear {
    pub hands: [Option<HandTarget>; 2],
    pub load: Option<Load>,
    pub swings: Vec<Swing>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum HandTarget {
    World(DVec3),
    Model(DVec3),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Load {
    pub shape: Aabb,
    pub joint: Option<JointId>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Swing {
    pub window: MarkerId,
    pub blade: Blade,
    pub victims: Vec<CharacterId>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Blade {
    pub joint: JointId,
    pub ends: [Vec3; 2],
    pub radius: f64,
}

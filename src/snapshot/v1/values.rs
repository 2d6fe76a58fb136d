//! Frozen copies of the public types in versions 1 and 2, as the second release had them. It only
//! added variants to those of the first, and fields with defaults. Version 3 has some of them too.

use glam::{DQuat, DVec2, DVec3, Vec2};
use serde::{Deserialize, Serialize};

pub(crate) type BlendSpaceId = u32;
pub(crate) type ClipId = u32;
pub(crate) type Layers = u32;
pub(crate) type Name = String;
pub(crate) type Outline = [f32; 16];
pub(crate) type PlayId = u64;
pub(crate) type StateId = u32;
type JointId = u16;
type LayerId = u8;
type MarkerId = u32;

/// Of a character, a mover, an object or a trigger.
#[derive(Serialize, Deserialize)]
#[serde(rename = "SerKey")]
pub(crate) struct Id {
    idx: u32,
    version: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LocalPose {
    /// For each eight joints, ten rows: of rotation, translation and scale.
    pub groups: Vec<[[f32; 8]; 10]>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Play {
    source: Source,
    looping: bool,
    layer: LayerId,
    holds: bool,
    root_motion: Option<RootMotion>,
    speed: f64,
    start: Option<f64>,
    position: Vec2,
}

#[derive(Serialize, Deserialize)]
enum Source {
    Clip(ClipId),
    Space(BlendSpaceId),
    Nothing,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Transition {
    pub seconds: f64,
    pub style: Style,
    pub easing: Easing,
    pub waits: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Style {
    Blend,
    FreezeAndBlend,
    Inertial,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Easing {
    Linear,
    In,
    Out,
    InOut,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RootMotion {
    Keep,
    Use,
    Strip,
    #[serde(rename = "use_3d")]
    Use3d,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Travel {
    pub translation: DVec2,
    pub yaw: f64,
    #[serde(default)]
    pub rise: f64,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Event {
    Animation(AnimationEvent),
    Body(BodyEvent),
    ClipRefused(ClipId),
    StateEntered(StateId),
    Crushed(Id),
    TriggerEntered(Id),
    TriggerLeft(Id),
    ClipBlocked(ClipId),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum AnimationEvent {
    Finished { clip: ClipId, play: PlayId, layer: LayerId },
    Interrupted { clip: ClipId, play: PlayId, layer: LayerId },
    Marker { clip: ClipId, play: PlayId, layer: LayerId, marker: MarkerId },
    Looped { clip: ClipId, play: PlayId, layer: LayerId },
    Footstep { clip: ClipId, play: PlayId, foot: JointId },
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
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct DrawTransform {
    pub translation: DVec3,
    pub yaw: f64,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stance {
    #[default]
    Stand,
    Crouch,
    Hang,
    Prone,
    Custom1,
    Custom2,
    Custom3,
    Custom4,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Core {
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct BodySettings {
    stand: Core,
    crouch: Core,
    hang_height: f64,
    grab_reach: f64,
    step_height: f64,
    max_slope: f64,
    slopes_slow: bool,
    slopes_slide: bool,
    gravity: f64,
    jump_speed: f64,
    jump_release: f64,
    coyote_time: f64,
    jump_buffer: f64,
    acceleration: f64,
    air_acceleration: f64,
    limb_push: bool,
    limb_push_in_air: bool,
    ease_speed: f64,
    #[serde(default)]
    max_limb_push: Option<f64>,
    #[serde(default = "impulse_time")]
    impulse_time: f64,
    #[serde(default)]
    prone: Option<Core>,
    #[serde(default)]
    custom_stances: [Option<Core>; 4],
}

pub(crate) fn impulse_time() -> f64 {
    0.25
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Contact {
    normal: DVec3,
    surface: SurfaceId,
    owner: Owner,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SurfaceId(u16);

#[derive(Serialize, Deserialize)]
pub(crate) enum Owner {
    Level,
    Terrain,
    Object(Id),
    Mover(Id),
    Character(Id),
    External(ExternalId),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ExternalId(u32, u32);

#[derive(Serialize, Deserialize)]
pub(crate) struct CollisionFilter {
    layers: Layers,
    mask: Layers,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Aabb {
    pub min: DVec3,
    pub max: DVec3,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Placement {
    pub translation: DVec3,
    pub rotation: DQuat,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Path {
    pub keys: Vec<Key>,
    pub repeat: Repeat,
    pub smooth: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Key {
    pub time: f64,
    pub position: DVec3,
    pub rotation: DVec3,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Repeat {
    Once,
    Loop,
    PingPong,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnCrush {
    Stop,
    Reverse,
    GoOn,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum ZoneKind {
    Ladder,
    Water,
    Custom(u16),
}

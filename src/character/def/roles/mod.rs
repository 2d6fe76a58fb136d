//! The parts that clips play in locomotion, and the words that mark them.

mod clips;
mod loose;
mod motion;
mod names;

use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) use clips::RoleClips;
pub(crate) use names::{says_nothing, stems};

/// A part that a clip plays in locomotion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// Standing still.
    Idle,
    /// The slow gait.
    Walk,
    /// The fast gait.
    Run,
    /// A gait that is faster still.
    Sprint,
    /// From standing to crouched.
    Duck,
    /// Crouched and still.
    CrouchIdle,
    /// The crouched gait.
    CrouchWalk,
    /// From crouched to standing.
    StandUp,
    /// Leaving the ground.
    Jump,
    /// In the air.
    Fall,
    /// Meeting the ground.
    Land,
    /// Hanging still.
    Hang,
    /// The gait along a bar or a ceiling.
    HangMove,
    /// Lying on its front. This and the rest are looked for only if it has their [`Move`](crate::character::Move).
    ProneIdle,
    /// The prone gait.
    Crawl,
    /// Treading water.
    SwimIdle,
    /// A swimming stroke.
    Swim,
    /// One cycle up a ladder, from when the left foot takes a rung.
    Climb,
    /// From hands on a ledge overhead to a crouch on top of it.
    Mantle,
    /// Over a low obstacle.
    Vault,
    /// Down a wall that it faces.
    WallSlide,
    /// Along the ground.
    Slide,
    /// A burst of speed.
    Dash,
    /// From standing to lying, when it is [knocked down](crate::Character::knock_down). Every character
    /// looks for one.
    Death,
}

type Marks = (Role, &'static str, &'static [&'static str]);

/// Each role with its name in files, and the words that mark its clip, in order and best first.
/// A clip gets one role, so those whose names hold another role's words come first.
const MARKS: [Marks; 13] = [
    (
        Role::HangMove,
        "hang_move",
        &["hand over hand", "hang move", "hang walk", "monkey bars", "shimmy"],
    ),
    (Role::Hang, "hang", &["hang idle", "hang"]),
    (
        Role::StandUp,
        "stand_up",
        &["crouch to stand", "crouch exit", "crouch end", "crouch up", "stand up", "standup"],
    ),
    (
        Role::Duck,
        "duck",
        &["stand to crouch", "crouch enter", "crouch start", "crouch down", "duck"],
    ),
    (
        Role::CrouchWalk,
        "crouch_walk",
        &[
            "crouch walk",
            "walk crouch",
            "crouch fwd",
            "crouch forward",
            "crouch move",
            "duck walk",
            "sneak",
            "crouch run",
        ],
    ),
    (Role::CrouchIdle, "crouch_idle", &["crouch idle", "idle crouch", "duck idle", "crouch"]),
    (Role::Land, "land", &["jump land", "land", "fall land", "jump end"]),
    (
        Role::Fall,
        "fall",
        &["fall", "fall idle", "jump loop", "jump idle", "jump fall", "air", "jump air"],
    ),
    (Role::Jump, "jump", &["jump start", "jump up", "jump"]),
    (Role::Run, "run", &["run", "jog", "sprint"]),
    (Role::Sprint, "sprint", &["sprint"]),
    (Role::Walk, "walk", &["walk"]),
    (Role::Idle, "idle", &["idle", "stand idle", "stand"]),
];

/// The same for the roles of moves.
const MOVE_MARKS: [Marks; 11] = [
    (Role::ProneIdle, "prone_idle", &["prone idle", "idle prone", "crawl idle", "prone"]),
    (Role::Crawl, "crawl", &["crawl", "prone crawl", "prone walk"]),
    (Role::SwimIdle, "swim_idle", &["swim idle", "tread water", "tread"]),
    (Role::Swim, "swim", &["swim"]),
    (Role::Climb, "climb", &["ladder climb", "climb ladder", "ladder up", "ladder climb up"]),
    (Role::Mantle, "mantle", &["mantle", "mantl", "ledge climb", "climb ledge"]),
    (Role::Vault, "vault", &["vault"]),
    (Role::WallSlide, "wall_slide", &["wall slide", "wall slid"]),
    (Role::Slide, "slide", &["slide", "slid"]),
    (Role::Dash, "dash", &["dash"]),
    (Role::Death, "death", &["death", "die", "dy", "knock down", "knockdown", "collapse"]),
];

impl Role {
    /// The roles of the built-in moves.
    pub fn of_moves() -> impl Iterator<Item = Self> {
        MOVE_MARKS.iter().map(|marks| marks.0)
    }

    /// Every role of locomotion. The rest are those [of moves](Self::of_moves).
    pub fn all() -> impl Iterator<Item = Self> {
        let mut roles = MARKS.map(|marks| marks.0);
        roles.sort();
        roles.into_iter()
    }

    /// Whether its clip repeats.
    pub(crate) fn loops(self) -> bool {
        !matches!(self, Self::Duck | Self::StandUp | Self::Jump | Self::Land)
    }

    /// For a gait, a 1.8 m person's speed in it, in m/s.
    pub(crate) fn usual_speed(self) -> Option<f64> {
        match self {
            Self::Walk => Some(1.4),
            Self::Run => Some(4.0),
            Self::Sprint => Some(7.0),
            Self::CrouchWalk => Some(1.0),
            Self::HangMove => Some(0.8),
            Self::Crawl => Some(0.6),
            _ => None,
        }
    }

    /// The roles whose clips will do instead, best first.
    fn stand_ins(self) -> &'static [Self] {
        match self {
            Self::Idle => &[Self::Walk, Self::Run],
            Self::Walk => &[Self::Run, Self::Idle],
            Self::Run => &[Self::Walk, Self::Idle],
            Self::CrouchIdle => &[Self::CrouchWalk, Self::Idle, Self::Walk, Self::Run],
            Self::CrouchWalk => &[Self::CrouchIdle, Self::Walk, Self::Run, Self::Idle],
            Self::Fall => &[Self::Jump, Self::Idle, Self::Walk, Self::Run],
            Self::Hang => &[Self::HangMove, Self::Fall, Self::Idle],
            Self::HangMove => &[Self::Hang, Self::Fall, Self::Idle],
            Self::ProneIdle => &[Self::Crawl],
            _ => &[],
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut all = MARKS.iter().chain(&MOVE_MARKS);
        f.write_str(all.find(|marks| marks.0 == *self).map_or("", |marks| marks.1))
    }
}

//! The parts that clips play in locomotion, and how they are found from their names.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::animation::{ClipId, Gait, Rig};
use crate::{Result, sort, words};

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
    /// Lying on its front. This and the rest are looked for only if their [`Move`](crate::character::Move) is on.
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
        &["stand up", "standup", "crouch to stand", "crouch exit", "crouch end", "crouch up"],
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
const MOVE_MARKS: [Marks; 10] = [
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
];

/// Words that say nothing about which clip it is.
const FILLER: [&str; 9] =
    ["loop", "cycle", "fwd", "forward", "in", "place", "anim", "animation", "armature"];

/// Words that, beyond a role's own, make a clip something else.
const OTHER_MOVES: [&str; 34] = [
    "idle",
    "walk",
    "run",
    "jump",
    "fall",
    "land",
    "crouch",
    "duck",
    "hang",
    "climb",
    "swim",
    "sit",
    "lie",
    "prone",
    "back",
    "backward",
    "backwards",
    "bwd",
    "left",
    "right",
    "strafe",
    "turn",
    "start",
    "stop",
    "to",
    "up",
    "down",
    "rm",
    "attack",
    "shoot",
    "hit",
    "death",
    "die",
    "roll",
];

impl Role {
    /// The roles of the built-in moves.
    pub fn of_moves() -> impl Iterator<Item = Self> {
        MOVE_MARKS.iter().map(|marks| marks.0)
    }

    /// Every role of locomotion. The rest are those [of moves](Self::of_moves).
    pub fn all() -> impl Iterator<Item = Self> {
        let mut roles = MARKS.map(|marks| marks.0);
        sort::by_number(&mut roles, |&role| (role as u8).into());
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

/// Which clip plays each role.
#[derive(Clone, Debug, Default)]
pub(crate) struct RoleClips([Option<ClipId>; MARKS.len() + MOVE_MARKS.len()]);

impl RoleClips {
    /// [`find`](Self::find) among the rig's first so many clips, which are its `own`; with any of
    /// those for a rig that would otherwise stand frozen.
    pub fn new(rig: &Rig, own: usize, chosen: &BTreeMap<Role, String>) -> Result<Self> {
        let mut role_clips = Self::find_among(rig, own, chosen)?;
        if role_clips.performer(Role::Idle).is_none() && !chosen.contains_key(&Role::Idle) {
            role_clips.0[Role::Idle as usize] = rig.clip_ids().take(own).next();
        }
        Ok(role_clips)
    }

    /// Finds the roles that `chosen` does not name.
    pub fn find(rig: &Rig, chosen: &BTreeMap<Role, String>) -> Result<Self> {
        Self::find_among(rig, rig.clips().len(), chosen)
    }

    fn find_among(rig: &Rig, own: usize, chosen: &BTreeMap<Role, String>) -> Result<Self> {
        let mut role_clips = Self::default();
        for (role, name) in chosen.iter().filter(|entry| !entry.1.is_empty()) {
            let clip = rig
                .find_clip(name)
                .map_err(|error| error.for_key(&role.to_string()).for_key("roles"))?;
            role_clips.0[*role as usize] = Some(clip);
        }
        for marks in MARKS.iter().filter(|marks| !chosen.contains_key(&marks.0)) {
            role_clips.fill_by_name(rig, own, marks);
        }
        if role_clips.clip(Role::Walk).is_none() && !chosen.contains_key(&Role::Walk) {
            let goes_forward = |gait: &Gait| gait.velocity().y > gait.velocity().x.abs();
            role_clips.0[Role::Walk as usize] = rig.clip_ids().take(own).find(|&clip| {
                says_nothing(rig[clip].name())
                    && rig.gait(clip).is_some_and(goes_forward)
                    && !role_clips.0.contains(&Some(clip))
            });
        }
        Ok(role_clips)
    }

    /// The roles of moves that the rig's own names fill, unless `chosen` names them.
    pub fn of_moves(rig: &Rig, chosen: &BTreeMap<Role, String>) -> Self {
        let mut role_clips = Self::default();
        for marks in MOVE_MARKS.iter().filter(|marks| !chosen.contains_key(&marks.0)) {
            role_clips.fill_by_name(rig, rig.clips().len(), marks);
        }
        role_clips
    }

    fn fill_by_name(&mut self, rig: &Rig, own: usize, (role, _, marks): &Marks) {
        let free = rig.clip_ids().take(own).filter(|&clip| !self.0.contains(&Some(clip)));
        let fits = free.filter_map(|clip| Some((misfit(rig[clip].name(), marks)?, clip)));
        self.0[*role as usize] = fits.min().map(|best| best.1);
    }

    pub fn set(&mut self, role: Role, clip: ClipId) {
        self.0[role as usize] = Some(clip);
    }

    /// The clip of the role that files know by this name.
    pub fn named(&self, name: &str) -> Option<ClipId> {
        self.clip(MOVE_MARKS.iter().chain(&MARKS).find(|marks| marks.1 == name)?.0)
    }

    pub fn clip(&self, role: Role) -> Option<ClipId> {
        self.0[role as usize]
    }

    /// The role itself if it has a clip, or else its best stand-in that has.
    pub fn performer(&self, role: Role) -> Option<(Role, ClipId)> {
        let mut candidates = std::iter::once(&role).chain(role.stand_ins());
        candidates.find_map(|&role| Some((role, self.clip(role)?)))
    }

    /// A sentence for each role that has no clip.
    pub fn gaps(&self, rig: &Rig) -> Vec<String> {
        let describe = |role: Role| match self.performer(role) {
            Some((_, clip)) => match rig[clip].name() {
                "" => format!("no `{role}` clip: \"#{}\" stands in", clip.index()),
                name => format!("no `{role}` clip: {name:?} stands in"),
            },
            None if role.loops() => format!("no `{role}` clip: the rest pose stands in"),
            None => format!("no `{role}` clip: a blend stands in"),
        };
        let roles = MARKS.iter().rev().map(|marks| marks.0).filter(|&role| role != Role::Sprint);
        roles.filter(|&role| self.clip(role).is_none()).map(describe).collect()
    }
}

/// Whether a clip has no name, or one that an exporter gives to all: `mixamo.com`, `Take 001`.
pub(super) fn says_nothing(name: &str) -> bool {
    let stock =
        "action anim animation armature base clip com default layer mixamo scene take unreal";
    let is_stock = |word: &String| {
        word.chars().all(char::is_numeric) || stock.split(' ').any(|own| own == word)
    };
    words::split(name).iter().all(is_stock)
}

/// How badly a name fits a role: its words to spare, then the rank of the marks that it has.
/// Exporters put the object's and the layer's names around the clip's, with bars between.
fn misfit(name: &str, marks: &[&str]) -> Option<(usize, usize)> {
    let fits = name.split('|').flat_map(|part| {
        let words = stems(part);
        let ranked = marks.iter().enumerate();
        ranked.filter_map(move |(rank, marks)| Some((spare_words(&words, marks)?, rank)))
    });
    fits.min()
}

fn spare_words(words: &[String], marks: &str) -> Option<usize> {
    let mut marks = marks.split(' ').peekable();
    let mut spare = 0;
    for word in words.iter().map(String::as_str) {
        if marks.next_if_eq(&word).is_some() {
            continue;
        }
        if OTHER_MOVES.contains(&word) {
            return None;
        }
        let numbers_a_take = word.len() == 1 || word.chars().all(char::is_numeric);
        spare += usize::from(!numbers_a_take && !FILLER.contains(&word));
    }
    marks.next().is_none().then_some(spare)
}

/// The words of a name, with `running` as `run` and `crouched` as `crouch`.
pub(crate) fn stems(name: &str) -> Vec<String> {
    let stem = |word: String| {
        let Some(stem) = word.strip_suffix("ing").or(word.strip_suffix("ed")) else { return word };
        let doubled = ["nn", "gg", "tt", "mm"].iter().any(|ending| stem.ends_with(ending));
        stem[..stem.len() - usize::from(doubled)].to_owned()
    };
    words::split(name).into_iter().map(stem).collect()
}

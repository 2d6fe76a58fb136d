//! Reads clip names as packs write them: `Jump--Jump`, `A_Land_Walking`, `Crouch_FwdStrafeF`.

use super::names::{FILLER, OTHER_MOVES, is_strafe, stems};
use super::{MARKS, Role};

/// Words that packs file all their gaits under.
const CATEGORIES: [&str; 2] = ["locomotion", "movement"];
/// Marks that are the character's own name, if every clip has them.
const CREATURES: [&str; 2] = ["creep", "duck"];

/// How badly a name fits a role. The least is the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Misfit {
    /// For naming other moves too, as a jump from a run does.
    pub detours: usize,
    pub spare_words: usize,
    rank: usize,
}

/// A clip's name as words. Exporters put the object's and the layer's names around the clip's,
/// with bars between, so it has several parts.
pub(super) struct ClipName(Vec<Vec<String>>);

impl ClipName {
    pub fn new(name: &str) -> Self {
        Self(name.split('|').map(words_of).collect())
    }

    /// The names of all the clips of a rig.
    pub fn of_all<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Self> {
        let mut all: Vec<Self> = names.map(Self::new).collect();
        for creature in CREATURES {
            if all.len() > 2 && all.iter().all(|name| name.has(creature)) {
                for part in all.iter_mut().flat_map(|name| &mut name.0) {
                    part.retain(|word| word != creature);
                }
            }
        }
        all
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.iter().flatten().any(|own| own == word)
    }

    pub fn misfit(&self, role: Role) -> Option<Misfit> {
        let plain = MARKS.iter().filter(|marks| marks.0 == role).flat_map(|marks| marks.2);
        self.misfit_by(role, plain.chain(further_marks(role)).copied())
    }

    pub fn misfit_by<'a>(
        &self,
        role: Role,
        marks: impl Iterator<Item = &'a str>,
    ) -> Option<Misfit> {
        let fits = marks.enumerate().flat_map(|(rank, marks)| {
            self.0.iter().filter_map(move |words| fit(words, role, marks, rank))
        });
        fits.min()
    }
}

/// The 2 of `Idle2Crouch` is a word.
fn words_of(part: &str) -> Vec<String> {
    let mut words = stems(part);
    let is_posture = |word: &str| ["idle", "stand", "crouch", "walk", "run"].contains(&word);
    for at in 2..words.len() {
        if words[at - 1] == "2" && is_posture(&words[at - 2]) && is_posture(&words[at]) {
            words[at - 1] = "to".into();
        }
    }
    words
}

fn further_marks(role: Role) -> &'static [&'static str] {
    match role {
        Role::CrouchWalk => {
            &["crouch f", "crouch strafe", "crouch straf", "crouch sneak", "crouch jog", "creep"]
        }
        Role::CrouchIdle => &["sneak idle", "idle sneak", "creep idle"],
        Role::Duck => &["idle to crouch", "crouch entry"],
        Role::StandUp => &["crouch to idle"],
        Role::Fall => &["midair", "airborne", "inair"],
        _ => &[],
    }
}

/// What a word for another move costs in the name of a clip for this role, if it may be there at
/// all. Of jumps that are named for their gaits, the slowest suits most.
fn detour(role: Role, word: &str, is_of_a_jump: bool) -> Option<usize> {
    let is_aerial = role == Role::Land || is_of_a_jump && matches!(role, Role::Jump | Role::Fall);
    match (role, word) {
        (_, "idle") if is_aerial => Some(1),
        (_, "walk") if is_aerial => Some(2),
        (_, "run" | "jog") if is_aerial => Some(3),
        (_, "sprint") if is_aerial => Some(4),
        (Role::Land, "jump" | "fall" | "to")
        | (Role::Fall, "jump")
        | (Role::Jump, "start" | "up")
        | (Role::CrouchWalk, "walk")
        | (Role::Run, "sprint")
        | (Role::Sprint, "run") => Some(1),
        _ => None,
    }
}

/// The marks must come in order. One that comes again is the category that the clip is filed under.
fn fit(words: &[String], role: Role, marks: &str, rank: usize) -> Option<Misfit> {
    let is_of_a_jump = words.iter().any(|word| word == "jump");
    let mut misfit = Misfit { detours: 0, spare_words: 0, rank };
    let mut awaited = marks.split(' ').peekable();
    for word in words.iter().map(String::as_str) {
        if awaited.next_if_eq(&word).is_some() || marks.split(' ').any(|mark| mark == word) {
            continue;
        }
        // Its direction tells whether a strafe will do for a gait.
        if is_strafe(word) && role.usual_speed().is_some() {
            continue;
        }
        if let Some(cost) = detour(role, word, is_of_a_jump) {
            misfit.detours += cost;
            continue;
        }
        if OTHER_MOVES.contains(&word) {
            return None;
        }
        let numbers_a_take = word.len() == 1 || word.chars().all(char::is_numeric);
        let is_filler = FILLER.contains(&word) || CATEGORIES.contains(&word);
        misfit.spare_words += usize::from(!numbers_a_take && !is_filler);
    }
    awaited.next().is_none().then_some(misfit)
}

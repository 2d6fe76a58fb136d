//! What the words in a clip's name say of it.

use glam::DVec2;

use super::{MARKS, MOVE_MARKS};
use crate::base::words;

/// Words that say nothing about which clip it is.
pub(super) const FILLER: [&str; 9] =
    ["loop", "cycle", "fwd", "forward", "in", "place", "anim", "animation", "armature"];

/// Words that, beyond a role's own, make a clip something else.
pub(super) const OTHER_MOVES: [&str; 34] = [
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

/// Words for a way of travel, each with its X, which is to the left, and Z. The second letter of
/// `LL` to `RR` is the leading foot.
const WAYS: [(&str, [f64; 2]); 9] = [
    ("f fwd forward forwards", [0.0, 1.0]),
    ("b bck bwd back backward backwards", [0.0, -1.0]),
    ("l ll lr left", [1.0, 0.0]),
    ("r rl rr right", [-1.0, 0.0]),
    ("fl", [1.0, 1.0]),
    ("fr", [-1.0, 1.0]),
    ("bl", [1.0, -1.0]),
    ("br", [-1.0, -1.0]),
    ("strafe straf", [0.0, 0.0]),
];

/// Whether a clip has no name, or one that an exporter gives to all: `mixamo.com`, `Take 001`.
pub(crate) fn says_nothing(name: &str) -> bool {
    let stock =
        "action anim animation armature base clip com default layer mixamo scene take unreal";
    let is_stock = |word: &String| {
        word.chars().all(char::is_numeric) || stock.split(' ').any(|own| own == word)
    };
    words::split(name).iter().all(is_stock)
}

/// How badly a name fits a role: its words to spare, then the rank of the marks that it has.
/// Exporters put the object's and the layer's names around the clip's, with bars between.
pub(super) fn misfit(name: &str, marks: &[&str]) -> Option<(usize, usize)> {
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

/// Whether it has none of the words that are known here, as one in another language has not.
pub(super) fn is_foreign(name: &str) -> bool {
    let marks = || MARKS.iter().chain(&MOVE_MARKS).flat_map(|marks| marks.2);
    let is_known =
        |word: &String| OTHER_MOVES.contains(&word.as_str()) || marks().any(|mark| mark == word);
    !stems(name).iter().any(is_known)
}

fn way_of(word: &str) -> Option<DVec2> {
    WAYS.iter().find(|way| way.0.split(' ').any(|own| own == word)).map(|way| way.1.into())
}

pub(super) fn is_strafe(word: &str) -> bool {
    way_of(word) == Some(DVec2::ZERO)
}

/// The direction that a name gives, if any. In `FwdStrafeL` the first word is only the hips' way.
pub(super) fn named_way(name: &str) -> Option<DVec2> {
    let sum = |words: &[String]| {
        words.iter().filter_map(|word| way_of(word)).sum::<DVec2>().try_normalize()
    };
    let words = stems(name);
    let strafe = words.iter().position(|word| is_strafe(word));
    strafe.and_then(|at| sum(&words[at..])).or_else(|| sum(&words))
}

/// The name without its words for a direction.
pub(super) fn without_way(name: &str) -> String {
    let part = |part: &str| {
        stems(part).into_iter().filter(|word| way_of(word).is_none()).collect::<Vec<_>>().join(" ")
    };
    name.split('|').map(part).collect::<Vec<_>>().join("|")
}

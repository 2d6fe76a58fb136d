//! The conditions of transitions, and the values that they read.

use serde::{Deserialize, Serialize};

use crate::body::{Name, Stance};
use crate::{Error, Result};

/// What a character knows of itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sense {
    Speed,
    Forward,
    Sideways,
    VerticalSpeed,
    Grounded,
    Crouched,
    Hanging,
    Squeezed,
    Jumped,
    Landed,
    Time,
    Mode(Name),
    Stance(Stance),
}

pub(super) const SENSES: [(&str, Sense); 11] = [
    ("speed", Sense::Speed),
    ("forward", Sense::Forward),
    ("sideways", Sense::Sideways),
    ("vertical_speed", Sense::VerticalSpeed),
    ("grounded", Sense::Grounded),
    ("crouched", Sense::Crouched),
    ("hanging", Sense::Hanging),
    ("squeezed", Sense::Squeezed),
    ("jumped", Sense::Jumped),
    ("landed", Sense::Landed),
    ("time", Sense::Time),
];

/// A switch reads as 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
    Sense(Sense),
    Parameter(ParameterId),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Test {
    pub value: Value,
    /// Whether it holds under, at and over the threshold.
    holds: [bool; 3],
    threshold: f64,
}

/// The longer come first, since they hold the shorter.
const COMPARISONS: [(&str, [bool; 3]); 6] = [
    ("<=", [true, true, false]),
    (">=", [false, true, true]),
    ("==", [false, true, false]),
    ("!=", [true, false, true]),
    ("<", [true, false, false]),
    (">", [false, false, true]),
];

impl Test {
    pub fn passes(&self, value: f64) -> bool {
        self.holds[usize::from(value >= self.threshold) + usize::from(value > self.threshold)]
    }
}

/// Tests joined by `and`.
pub(super) fn parse(text: &str, find: impl Fn(&str) -> Result<Value>) -> Result<Vec<Test>> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let test = |words: &[&str]| {
        let clause = words.join(" ");
        let unreadable = || {
            let cure = "write `name`, `not name` or `name > 1`, joined by `and`; for `or`, add a transition";
            Error::invalid(format!("cannot read the condition {clause:?}"), cure)
        };
        let compared =
            COMPARISONS.iter().find_map(|&(sign, holds)| Some((clause.split_once(sign)?, holds)));
        let (name, holds, threshold) = match (compared, words) {
            (Some(((name, number), holds)), _) => {
                let number = number.trim().parse().ok().filter(|number: &f64| number.is_finite());
                (name.trim(), holds, number.ok_or_else(unreadable)?)
            }
            (None, ["not", name]) => (*name, [false, true, false], 0.0),
            (None, [name]) => (*name, [true, false, true], 0.0),
            (None, _) => return Err(unreadable()),
        };
        Ok(Test { value: find(name)?, holds, threshold })
    };
    words.split(|&word| word == "and").map(test).collect()
}

/// A state of one [`CharacterDef`](crate::CharacterDef).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StateId(pub(crate) u32);

/// A parameter of one [`CharacterDef`](crate::CharacterDef).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ParameterId(pub(super) u32);

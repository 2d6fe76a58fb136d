//! The table by which a save knows a kind of character.

use std::collections::BTreeMap;

use glam::Mat4;
use serde::Serialize;

use crate::body::BodySettings;
use crate::collision::CollisionFilter;

/// The names that a character's ids stand for, each at the place of its id, and what finds the
/// kind's definition again.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Kind {
    /// Empty if it has none.
    pub name: String,
    /// A hash of the name of its file's folder. The path itself may be private.
    pub folder: u64,
    /// A hash of all that it was made from, but for those two.
    pub digest: u64,
    /// Those that it sets, by key. They only tell which definition is most like it.
    pub settings: BTreeMap<String, Setting>,
    /// What its characters start with. Where one differs from these, the game has set it.
    pub body: BodySettings,
    pub filter: CollisionFilter,
    /// From the space of the model's file to model space.
    pub frame: Mat4,
    pub joints: Vec<String>,
    pub clips: Vec<String>,
    /// Of each clip, in seconds.
    pub durations: Vec<f64>,
    pub markers: Vec<String>,
    /// The base first.
    pub layers: Vec<String>,
    pub spaces: Vec<Space>,
    /// Each with the name of its layer.
    pub states: Vec<(String, String)>,
    pub parameters: Vec<String>,
    /// Those of the game's own.
    pub stances: Vec<String>,
    pub moves: Vec<String>,
}

impl Kind {
    /// The key among its `settings` of its skin's hash.
    pub const SKIN: &str = "(skin)";
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum Setting {
    Number(f64),
    /// A hash of any other value.
    Other(u64),
}

/// A blend space.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) enum Space {
    Named(String),
    /// Locomotion's, for the stance of that name.
    Gaits(String),
    /// Locomotion's of another definition, whose rig this one was built on.
    Unused,
}

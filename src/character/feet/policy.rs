//! How a clip's feet meet the floor.

use serde::{Deserialize, Serialize};

use crate::character::def::roles::stems;

/// How a clip's lowest bone meets the floor while the body is on the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FeetPolicy {
    /// It rests on the floor.
    #[default]
    Snap,
    /// It never goes below the floor, but may leave it. The default for runs and rolls.
    Lift,
    /// It stays where the clip has it.
    Free,
}

impl FeetPolicy {
    pub(crate) fn for_name(name: &str) -> Self {
        let leaves_ground = |word: &String| {
            ["run", "jog", "sprint", "gallop", "roll", "flip"].contains(&word.as_str())
        };
        if stems(name).iter().any(leaves_ground) { Self::Lift } else { Self::Snap }
    }

    /// Metres to raise the model by when its lowest bone is at `lowest`.
    pub(crate) fn offset(self, lowest: f64) -> f64 {
        match self {
            Self::Snap => -lowest,
            Self::Lift => (-lowest).max(0.0),
            Self::Free => 0.0,
        }
    }
}

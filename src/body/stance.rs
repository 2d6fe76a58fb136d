//! Stances, and their cores.

use std::fmt;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::collision::Aabb;

/// Which core is in force.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stance {
    /// Upright.
    #[default]
    Stand,
    /// Ducked.
    Crouch,
    /// Holding on to a bar or a ceiling.
    Hang,
    /// Lying on its front.
    Prone,
    /// The first of a game's own. [`CharacterDef::find_stance`](crate::CharacterDef::find_stance)
    /// finds one by its name.
    Custom1,
    /// The second.
    Custom2,
    /// The third.
    Custom3,
    /// The fourth.
    Custom4,
}

impl Stance {
    /// Those that are a game's own. A later release may have more.
    pub const CUSTOM: &[Self] = &[Self::Custom1, Self::Custom2, Self::Custom3, Self::Custom4];
    pub(crate) const BUILT_IN: [Self; 4] = [Self::Stand, Self::Crouch, Self::Hang, Self::Prone];

    pub(crate) fn name(self) -> &'static str {
        ["stand", "crouch", "hang", "prone", "custom1", "custom2", "custom3", "custom4"]
            [self as usize]
    }

    /// Its place in [`CUSTOM`](Self::CUSTOM).
    pub(crate) fn custom_index(self) -> Option<usize> {
        (self as usize).checked_sub(Self::BUILT_IN.len())
    }
}

impl fmt::Display for Stance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The hard part of a body: a square column that stands on its position and never turns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Core {
    /// Metres along X and along Z.
    pub width: f64,
    /// Metres.
    pub height: f64,
}

impl Core {
    /// A core of this width and height, in metres.
    pub const fn new(width: f64, height: f64) -> Self {
        Self { width, height }
    }

    /// No larger than either.
    pub(crate) fn within(self, other: Self) -> Self {
        Self::new(self.width.min(other.width), self.height.min(other.height))
    }

    /// The space that it takes at a position.
    #[inline]
    pub fn at(&self, position: DVec3) -> Aabb {
        let half = self.width / 2.0;
        Aabb::new(
            position - DVec3::new(half, 0.0, half),
            position + DVec3::new(half, self.height, half),
        )
    }
}

//! What happened to a body in a step, and the short names that modes and events go by.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use super::Stance;

/// More events than this in one step go to the heap.
const USUAL_EVENTS: usize = 16;

/// Something that happened to a body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BodyEvent {
    /// It is inside something solid with no way out. It stays put until there is one.
    Stuck,
    /// It has come between walls that leave its limbs no room.
    Squeezed,
    /// The core of this stance is now in force.
    StanceChanged(Stance),
    /// There is no room for this stance. It is entered as soon as there is, if still wished for.
    StanceBlocked(Stance),
    /// A jump began.
    Jumped,
    /// A ceiling stopped its rise.
    HitCeiling,
    /// It came down on a floor.
    #[non_exhaustive]
    Landed {
        /// Downward, in m/s, at the moment of contact.
        speed: f64,
    },
    /// A mode began. Walking, falling and hanging do not say so: their jumps, landings and stances do.
    ModeEntered(Name),
    /// Such a mode ended.
    ModeLeft(Name),
    /// A mode or an ability was asked for, and has no room or is not to be had now.
    MoveRefused(Name),
    /// An event of a mode's or an ability's [own](super::Step::emit).
    Emitted(Name),
}

/// The events of one step, in the order that they happened. It derefs to a slice.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BodyEvents(SmallVec<[BodyEvent; USUAL_EVENTS]>);

impl BodyEvents {
    pub(super) fn push(&mut self, event: BodyEvent) {
        self.0.push(event);
    }

    pub(super) fn truncate(&mut self, count: usize) {
        self.0.truncate(count);
    }
}

impl std::ops::Deref for BodyEvents {
    type Target = [BodyEvent];

    fn deref(&self) -> &[BodyEvent] {
        &self.0
    }
}

/// The name of a mode, an ability, or a clip or an event of theirs. It holds its text itself, so it
/// is `Copy`, and means the same in every world and saved game.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Name([u8; Self::MAX_BYTES]);

impl Name {
    /// The longest that one can be, in bytes of UTF-8.
    pub const MAX_BYTES: usize = 23;

    /// On the ground.
    pub const WALK: Self = Self::new("walk");
    /// In the air, whether rising or falling.
    pub const FALL: Self = Self::new("fall");
    /// Hanging from a bar or a ceiling.
    pub const HANG: Self = Self::new("hang");
    /// Flying.
    pub const FLY: Self = Self::new("fly");

    /// A longer text is cut short.
    pub const fn new(text: &str) -> Self {
        let length = text.floor_char_boundary(Self::MAX_BYTES);
        let mut bytes = [0; Self::MAX_BYTES];
        bytes.split_at_mut(length).0.copy_from_slice(text.as_bytes().split_at(length).0);
        Self(bytes)
    }

    /// Its text.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default().trim_end_matches('\0')
    }
}

impl PartialEq<&str> for Name {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        // Moves ask this in every step, so it does without decoding.
        let rest = self.0.strip_prefix(other.as_bytes());
        rest.is_some_and(|rest| rest.first().is_none_or(|&next| next == 0))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from).map(|text| Self::new(&text))
    }
}

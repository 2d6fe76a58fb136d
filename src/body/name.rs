//! Short names that are plain data.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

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
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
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

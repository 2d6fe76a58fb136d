//! Which characters meet which.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Error, Result};

/// A set of the collision layers 0 to 31. In text it is a list of their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layers(u32);

impl Layers {
    /// Every layer.
    pub const ALL: Self = Self(u32::MAX);
    /// No layer.
    pub const NONE: Self = Self(0);

    /// The layers whose bits are set.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// A bit for each of its layers.
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// The layers with these numbers.
    ///
    /// # Errors
    /// If one is over 31.
    pub fn of(numbers: impl IntoIterator<Item = u32>) -> Result<Self> {
        numbers.into_iter().try_fold(Self::NONE, |layers, number| match 1u32.checked_shl(number) {
            Some(bit) => Ok(Self(layers.0 | bit)),
            None => Err(Error::invalid(format!("there is no layer {number}"), "use 0 to 31")),
        })
    }

    /// Whether they have a layer in common.
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl Serialize for Layers {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if to.is_human_readable() {
            to.collect_seq((0..32u32).filter(|number| self.0 >> number & 1 == 1))
        } else {
            to.serialize_u32(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Layers {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if from.is_human_readable() {
            Self::of(Vec::deserialize(from)?)
                .map_err(|_| de::Error::custom("unknown layer, expected numbers from 0 to 31"))
        } else {
            u32::deserialize(from).map(Self)
        }
    }
}

/// Two characters block each other if each is on a layer of the other's mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CollisionFilter {
    /// The layers that it is on. Triggers and queries look at these too. Default: layer 0.
    pub layers: Layers,
    /// The layers that it collides with. Default: all.
    pub mask: Layers,
}

impl Default for CollisionFilter {
    fn default() -> Self {
        Self::new(Layers(1), Layers::ALL)
    }
}

impl CollisionFilter {
    /// On `layers`, and colliding with `mask`.
    pub const fn new(layers: Layers, mask: Layers) -> Self {
        Self { layers, mask }
    }

    /// It collides with nobody.
    #[inline]
    pub(crate) fn is_ghost(&self) -> bool {
        self.mask == Layers::NONE
    }

    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.layers.intersects(other.mask) && other.layers.intersects(self.mask)
    }
}

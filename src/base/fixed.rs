//! Numbers as whole multiples of a unit, for `#[serde(with)]`. What is read is never NaN.

use glam::{DVec2, DVec3};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// So many parts to a unit.
pub(crate) struct Fixed<const PARTS: u32>;

pub(crate) trait Numbers: Copy {
    type Whole: Serialize + DeserializeOwned;

    fn to_whole(self, parts: f64) -> Self::Whole;
    fn from_whole(whole: Self::Whole, parts: f64) -> Self;
}

impl<const PARTS: u32> Fixed<PARTS> {
    pub fn serialize<T: Numbers, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
        value.to_whole(PARTS.into()).serialize(to)
    }

    pub fn deserialize<'de, T: Numbers, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
        T::Whole::deserialize(from).map(|whole| T::from_whole(whole, PARTS.into()))
    }
}

impl Numbers for f64 {
    type Whole = i64;

    fn to_whole(self, parts: f64) -> i64 {
        (self * parts).round() as i64
    }

    fn from_whole(whole: i64, parts: f64) -> Self {
        whole as f64 / parts
    }
}

impl Numbers for DVec2 {
    type Whole = [i64; 2];

    fn to_whole(self, parts: f64) -> [i64; 2] {
        self.to_array().map(|number| number.to_whole(parts))
    }

    fn from_whole(whole: [i64; 2], parts: f64) -> Self {
        whole.map(|number| f64::from_whole(number, parts)).into()
    }
}

impl Numbers for DVec3 {
    type Whole = [i64; 3];

    fn to_whole(self, parts: f64) -> [i64; 3] {
        self.to_array().map(|number| number.to_whole(parts))
    }

    fn from_whole(whole: [i64; 3], parts: f64) -> Self {
        whole.map(|number| f64::from_whole(number, parts)).into()
    }
}

impl<T: Numbers> Numbers for Option<T> {
    type Whole = Option<T::Whole>;

    fn to_whole(self, parts: f64) -> Self::Whole {
        self.map(|value| value.to_whole(parts))
    }

    fn from_whole(whole: Self::Whole, parts: f64) -> Self {
        whole.map(|whole| T::from_whole(whole, parts))
    }
}

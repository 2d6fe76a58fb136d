//! Vectors, as a file writes them.

use serde::Deserialize;

/// Exactly `N` numbers. TOML's own arrays let extra ones pass in silence.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<T>", bound = "T: Deserialize<'de>")]
pub(super) struct Numbers<const N: usize, T = f64>(pub [T; N]);

impl<const N: usize, T> TryFrom<Vec<T>> for Numbers<N, T> {
    type Error = String;

    fn try_from(numbers: Vec<T>) -> Result<Self, String> {
        let wrong = |numbers: Vec<T>| format!("array of {} numbers, expected {N}", numbers.len());
        numbers.try_into().map(Self).map_err(wrong)
    }
}

impl From<Numbers<2>> for glam::DVec2 {
    fn from(numbers: Numbers<2>) -> Self {
        numbers.0.into()
    }
}

impl From<Numbers<3>> for glam::DVec3 {
    fn from(numbers: Numbers<3>) -> Self {
        numbers.0.into()
    }
}

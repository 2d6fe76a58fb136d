//! Range checks on numbers that come from users. NaN fails all of them.

use std::ops::RangeInclusive;

use glam::DVec3;

use crate::{Error, Result};

/// Metres from the origin. Beyond this an `f64` is too coarse for the solver's tolerances.
pub(crate) const MAX_COORDINATE: f64 = 1e7;
/// Metres a second.
pub(crate) const MAX_SPEED: f64 = 1e4;
/// Seconds, for any one duration.
pub(crate) const MAX_SECONDS: f64 = 1e6;

pub(crate) fn in_range(key: &'static str, value: f64, range: RangeInclusive<f64>) -> Result<f64> {
    if range.contains(&value) {
        return Ok(value);
    }
    let cure = match range.into_inner() {
        (low, f64::INFINITY) => format!("give a number of {low} or more"),
        (low, high) => format!("give a number from {low} to {high}"),
    };
    Err(Error::invalid(format!("`{key}` is {value}"), cure).for_key(key))
}

pub(crate) fn finite(key: &'static str, value: f64) -> Result<f64> {
    if value.is_finite() {
        return Ok(value);
    }
    Err(Error::invalid(format!("`{key}` is {value}"), "give a finite number").for_key(key))
}

pub(crate) fn seconds(key: &'static str, value: f64) -> Result<f64> {
    in_range(key, value, 0.0..=MAX_SECONDS)
}

/// Of time or of gravity.
pub(crate) fn scale(key: &'static str, value: f64) -> Result<f64> {
    in_range(key, value, 0.0..=1e3)
}

pub(crate) fn time_step(dt: f64) -> Result<f64> {
    seconds("time step", dt)
}

pub(crate) fn point(key: &'static str, value: DVec3) -> Result<DVec3> {
    components(key, &value.to_array(), MAX_COORDINATE).map(|()| value)
}

pub(crate) fn velocity(key: &'static str, value: &[f64]) -> Result<()> {
    components(key, value, MAX_SPEED)
}

fn components(key: &'static str, value: &[f64], limit: f64) -> Result<()> {
    if value.iter().all(|component| component.abs() <= limit) {
        return Ok(());
    }
    let cure = format!("give numbers from -{limit} to {limit}");
    Err(Error::invalid(format!("`{key}` is {value:?}"), cure).for_key(key))
}

pub(crate) fn radius(value: f64) -> Result<f64> {
    in_range("radius", value, 0.0..=MAX_COORDINATE)
}

/// Looks up the name that a key holds, if it holds one.
pub(crate) fn name<T>(
    key: &str,
    given: &Option<String>,
    find: impl Fn(&str) -> Result<T>,
) -> Result<()> {
    given.as_deref().map_or(Ok(()), |name| find(name).map(drop).map_err(|error| error.for_key(key)))
}

/// A number from a game's own move, which has no way to take an error. NaN becomes 0.
pub(crate) fn tame(value: f64, limit: f64) -> f64 {
    if value.is_nan() { 0.0 } else { value.clamp(-limit, limit) }
}

pub(crate) fn tame_speed(value: f64) -> f64 {
    tame(value, MAX_SPEED)
}

/// Refuses a saved field that no run could have left so.
pub(crate) fn ensure(is_possible: bool, field: &str) -> Result<()> {
    if is_possible {
        return Ok(());
    }
    Err(Error::invalid(format!("`{field}` is out of range"), "use another copy"))
}

/// For a `Deserialize` that checks what it has read.
pub(crate) fn refusal<E: serde::de::Error>(error: Error) -> E {
    E::custom(error.problem())
}

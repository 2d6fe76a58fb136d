//! The keys of one channel of one joint, and their exact evaluation.

use std::ops::Range;

use glam::{DVec4, Quat, Vec3, Vec4};

use crate::animation::JointId;
use crate::base::check::MAX_SECONDS;
use crate::base::digest::Digest;
use crate::{Error, Result};

/// How a track gets from one key to the next. These are glTF's three ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// Each key holds until the next.
    Step,
    /// A straight line; for rotations, the shorter arc.
    Linear,
    /// A Hermite spline. Each key has three values: in tangent, value and out tangent.
    Cubic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Channel {
    Rotation,
    Translation,
    Scale,
}

impl Channel {
    /// Where the channel's components are in a pose's group.
    pub(crate) fn rows(self) -> Range<usize> {
        match self {
            Self::Rotation => 0..4,
            Self::Translation => 4..7,
            Self::Scale => 7..10,
        }
    }
}

/// Keys for the rotation, translation or scale of one joint; [`Clip::new`](super::Clip::new)
/// checks them. Times are in seconds.
#[derive(Clone, Debug)]
pub struct Track {
    pub(super) joint: JointId,
    pub(super) channel: Channel,
    pub(super) interpolation: Interpolation,
    pub(super) times: Vec<f32>,
    values: Vec<[f32; 4]>,
}

impl Track {
    pub(crate) fn new(
        joint: JointId,
        channel: Channel,
        interpolation: Interpolation,
        times: Vec<f32>,
        values: Vec<[f32; 4]>,
    ) -> Self {
        Self { joint, channel, interpolation, times, values }
    }

    /// Rotation keys.
    pub fn rotation(joint: JointId, how: Interpolation, times: &[f32], values: &[Quat]) -> Self {
        let values = values.iter().map(Quat::to_array).collect();
        Self::new(joint, Channel::Rotation, how, times.to_vec(), values)
    }

    /// Translation keys, in the units of the joint's parent.
    pub fn translation(joint: JointId, how: Interpolation, times: &[f32], values: &[Vec3]) -> Self {
        let values = values.iter().map(|value| value.extend(0.0).into()).collect();
        Self::new(joint, Channel::Translation, how, times.to_vec(), values)
    }

    /// Scale keys: a factor for each of the joint's own axes.
    pub fn scale(joint: JointId, how: Interpolation, times: &[f32], values: &[Vec3]) -> Self {
        Self { channel: Channel::Scale, ..Self::translation(joint, how, times, values) }
    }

    pub(super) fn add_to(&self, digest: Digest) -> Digest {
        let kind = (self.joint, self.channel as u8, self.interpolation as u8);
        digest.value(&kind).floats(&self.times).floats(self.values.as_flattened())
    }

    /// Checks the keys, and makes rotations of unit length.
    pub(super) fn prepare(&mut self) -> Result<()> {
        let per_key = if self.interpolation == Interpolation::Cubic { 3 } else { 1 };
        let (keys, values) = (self.times.len(), self.values.len());
        if keys == 0 || values != keys * per_key {
            let cure = format!("give at least one key, with {per_key} value(s) for each");
            return Err(Error::invalid(format!("{keys} key times for {values} values"), cure));
        }
        let in_range = self.times.iter().all(|&time| f64::from(time).abs() <= MAX_SECONDS);
        if !in_range || !self.times.is_sorted() {
            let cure = format!("give rising times within {MAX_SECONDS} seconds of zero");
            return Err(Error::invalid("key times are out of order or out of range", cure));
        }
        if !self.values.as_flattened().iter().all(|value| value.is_finite()) {
            return Err(Error::invalid("a key is NaN or infinite", "give finite numbers"));
        }
        if self.channel == Channel::Rotation && per_key == 1 {
            let zero = || Error::invalid("a rotation key is zero", "give unit quaternions");
            for value in &mut self.values {
                *value = unit_rotation(*value).ok_or_else(zero)?;
            }
        }
        Ok(())
    }

    /// Whether the keys differ by no more than an exporter's rounding.
    pub(super) fn is_constant(&self) -> bool {
        let first = widen(self.values[0]);
        let tolerance =
            if self.channel == Channel::Rotation { 5e-6 } else { 1e-6 } * first.abs().max_element();
        let same = |&value: &[f32; 4]| widen(value).abs_diff_eq(first, tolerance);
        self.times.len() == 1
            || (self.interpolation != Interpolation::Cubic && self.values.iter().all(same))
    }

    /// Whether vector interpolation between frames reproduces it.
    pub(super) fn suits_frames(&self) -> bool {
        let within_150_degrees =
            |keys: &[[f32; 4]]| widen(keys[0]).dot(widen(keys[1])).abs() > 0.26;
        self.interpolation == Interpolation::Linear
            && self.times.is_sorted_by(|a, b| a < b)
            && (self.channel != Channel::Rotation || self.values.windows(2).all(within_150_degrees))
    }

    pub(super) fn memory_size(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.times) + size_of_val(&*self.values)
    }

    /// Times at which linear keys would follow it closely.
    pub(super) fn linear_times(&self) -> impl Iterator<Item = f32> {
        let shares: &[f32] = match self.interpolation {
            Interpolation::Linear if self.channel != Channel::Rotation => &[],
            Interpolation::Step => &[0.999],
            _ => &[0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875],
        };
        let between = |keys: &[f32]| {
            let (from, to) = (keys[0], keys[1]);
            shares.iter().map(move |share| from + (to - from) * share)
        };
        self.times.iter().copied().chain(self.times.windows(2).flat_map(between))
    }

    /// The value at a time on the keys' own axis, clamped at the ends.
    pub(super) fn sample(&self, time: f32) -> [f32; 4] {
        let next = self.times.partition_point(|&key| key <= time);
        let key = next.saturating_sub(1);
        let on_key = next == 0 || next == self.times.len() || self.times[key] == time;
        let value = |index: usize| widen(self.values[index]);
        let between = || {
            let span = f64::from(self.times[next]) - f64::from(self.times[key]);
            ((f64::from(time) - f64::from(self.times[key])) / span, span)
        };
        let result = match self.interpolation {
            Interpolation::Step => return self.values[key],
            Interpolation::Linear if on_key => return self.values[key],
            Interpolation::Linear if self.channel == Channel::Rotation => {
                slerp(value(key), value(next), between().0)
            }
            Interpolation::Linear => value(key).lerp(value(next), between().0),
            Interpolation::Cubic if on_key => value(3 * key + 1),
            Interpolation::Cubic => {
                let (t, span) = between();
                let (from, to) = (value(3 * key + 1), value(3 * next + 1));
                let tangents = value(3 * key + 2) * (1.0 - t) - value(3 * next) * t;
                from.lerp(to, t * t * (3.0 - 2.0 * t)) + tangents * (span * t * (1.0 - t))
            }
        };
        match self.channel {
            Channel::Rotation => result.try_normalize().unwrap_or(DVec4::W).as_vec4().into(),
            Channel::Translation | Channel::Scale => result.as_vec4().into(),
        }
    }
}

fn widen(value: [f32; 4]) -> DVec4 {
    Vec4::from(value).as_dvec4()
}

pub(crate) fn unit_rotation(value: [f32; 4]) -> Option<[f32; 4]> {
    widen(value).try_normalize().map(|unit| unit.as_vec4().into())
}

/// Slerp but for a common factor, which normalising removes.
fn slerp(a: DVec4, b: DVec4, t: f64) -> DVec4 {
    let cos = a.dot(b);
    let b = if cos < 0.0 { -b } else { b };
    if cos.abs() > 0.999_999 {
        return a.lerp(b, t);
    }
    let angle = libm::acos(cos.abs());
    a * libm::sin((1.0 - t) * angle) + b * libm::sin(t * angle)
}

//! Blend spaces: clips mixed by where a position lies among them.

use std::f32::consts::FRAC_PI_4;

use arrayvec::ArrayVec;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::animation::{Clip, ClipId, Foot, Gait, MAX_FEET};
use crate::base::check;
use crate::base::digest::Digest;
use crate::{Error, Result};

const MAX_POINTS: usize = 64;
/// Clips that show at once.
const MAX_MIXED: usize = 4;
/// Cycles after which clips of 1, 2, 3, 4 or 6 strides are all back at their starts.
pub(crate) const LAPS: u8 = 12;
/// How many times its own pace a gait is hurried before its feet are let skate.
const MAX_HURRY: f64 = 2.5;
/// The bearing of each direction, by the signs of its Y and its X.
const RAYS: [[f32; 3]; 3] = [[-3.0, -2.0, -1.0], [4.0, 0.0, 0.0], [3.0, 2.0, 1.0]];

/// A [`BlendSpace`] of one [`Rig`](crate::Rig).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BlendSpaceId(pub(crate) u32);

/// Looping clips at points of a line or a plane. [Add it](crate::Rig::add_blend_space) to a rig to play it.
///
/// Its [gaits](crate::Rig::gait) share one cycle, in which each plants the same foot at the same time.
/// Its other clips, such as an idle, run at their own pace. With no gait, all share the cycle.
#[derive(Clone, Debug)]
#[must_use]
pub struct BlendSpace {
    pub(crate) points: Vec<Point>,
    layout: Layout,
    pub(super) smoothing: f64,
    /// The position is a velocity, and the cycle runs as fast as covers the ground at that.
    is_paced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Layout {
    Line,
    Plane,
    /// Lines that go out from the origin: see [`star`](super::star).
    Star,
}

#[derive(Clone, Debug)]
pub(crate) struct Point {
    pub clip: ClipId,
    pub(super) at: Vec2,
    /// Its gait plays backward.
    pub(super) is_reversed: bool,
    /// How it follows the shared cycle, if it does.
    pub stride: Option<Stride>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Stride {
    /// Cycles in the clip, and negative if it plays backward.
    pub count: f64,
    /// The share of the clip at which the first foot is in the middle of a plant.
    pub offset: f64,
    /// Of one cycle.
    seconds: f64,
    velocity: Vec2,
    /// The share of the cycle at which each foot comes down.
    pub footfalls: [Option<f32>; MAX_FEET],
}

/// Indices of points, each with its weight. The first is the heaviest.
pub(super) type Weights = ArrayVec<(u8, f32), MAX_MIXED>;

impl BlendSpace {
    /// Clips along a line. A position between two mixes them; beyond the ends it is held there.
    pub fn line(clips: impl IntoIterator<Item = (ClipId, f32)>) -> Self {
        let mut space = Self::plane(clips.into_iter().map(|(clip, x)| (clip, [x, 0.0])));
        space.points.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
        Self { layout: Layout::Line, ..space }
    }

    /// Clips anywhere on a plane. A position mixes up to four of those around it.
    pub fn plane<P: Into<Vec2>>(clips: impl IntoIterator<Item = (ClipId, P)>) -> Self {
        let point = |(clip, at): (ClipId, P)| Point {
            clip,
            at: at.into(),
            is_reversed: false,
            stride: None,
        };
        let points = clips.into_iter().map(point).collect();
        Self { points, layout: Layout::Plane, smoothing: 0.15, is_paced: false }
    }

    /// Seconds in which a change of position is mostly made. Default: 0.15.
    pub fn smoothing(self, seconds: f64) -> Self {
        Self { smoothing: seconds, ..self }
    }

    /// Clips at the origin and along eight directions from it, and `reversed` ones, which play backward.
    pub(crate) fn star(clips: Vec<(ClipId, Vec2)>, reversed: Vec<(ClipId, Vec2)>) -> Self {
        let count = clips.len();
        let mut space = Self::plane([clips, reversed].concat());
        for point in space.points[count..].iter_mut() {
            point.is_reversed = true;
        }
        Self { layout: Layout::Star, ..space }
    }

    /// Makes the position a velocity. `velocity_of` gives that of each clip that is a gait.
    /// A line is run backward at a negative position.
    pub(crate) fn paced(mut self, velocity_of: impl Fn(ClipId) -> Option<Vec2>) -> Self {
        for point in &mut self.points {
            point.stride =
                velocity_of(point.clip).map(|velocity| Stride { velocity, ..Stride::default() });
        }
        Self { is_paced: true, ..self }
    }

    pub(crate) fn tuning_hash(&self) -> u64 {
        let points: Vec<_> = self.points.iter().map(|point| (point.clip, point.at)).collect();
        Digest::of(&(points, self.layout == Layout::Line, self.smoothing))
    }

    /// Checks it, and lines its clips up.
    pub(crate) fn prepare<'a>(
        &mut self,
        feet: &[Foot],
        find: impl Fn(ClipId) -> Result<(&'a Clip, Option<&'a Gait>)>,
    ) -> Result<()> {
        check::seconds("smoothing", self.smoothing)?;
        if !(1..=MAX_POINTS).contains(&self.points.len()) {
            let cause = format!("the blend space has {} clips", self.points.len());
            return Err(Error::invalid(cause, format!("give it from 1 to {MAX_POINTS}")));
        }
        for (index, point) in self.points.iter().enumerate() {
            check_position(point.at)?;
            let name = find(point.clip)?.0.name();
            if self.points[..index].iter().any(|other| other.at.distance(point.at) < 1e-6) {
                let cause = format!("clip {name:?} is at the same position as another");
                return Err(Error::invalid(cause, "give each a position of its own"));
            }
        }
        let has_gait =
            self.points.iter().any(|point| find(point.clip).is_ok_and(|it| it.1.is_some()));
        for point in &mut self.points {
            let (clip, gait) = find(point.clip)?;
            let follows =
                if self.is_paced { point.stride.is_some() } else { gait.is_some() || !has_gait };
            let velocity = point.stride.as_ref().map_or(Vec2::ZERO, |stride| stride.velocity);
            point.stride = follows.then(|| Stride { velocity, ..Stride::of(clip, gait, feet) });
            if let Some(stride) = point.stride.as_mut()
                && point.is_reversed
            {
                (stride.count, stride.velocity) = (-stride.count, -stride.velocity);
            }
        }
        Ok(())
    }

    pub(crate) fn weights(&self, position: Vec2) -> Weights {
        let mut weights = match self.layout {
            Layout::Line => self.line_weights(position.x),
            Layout::Plane => self.plane_weights(position),
            Layout::Star => star_weights(&self.points, position),
        };
        weights.retain(|entry| entry.1 > 0.0);
        weights.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        weights
    }

    fn line_weights(&self, x: f32) -> Weights {
        let x = if self.is_paced { x.abs() } else { x };
        let next = self.points.partition_point(|point| point.at.x <= x);
        let (before, after) = (next.saturating_sub(1), next.min(self.points.len() - 1));
        let (from, to) = (&self.points[before], &self.points[after]);
        let share =
            if from.clip == to.clip { 0.0 } else { (x - from.at.x) / (to.at.x - from.at.x) };
        [(before as u8, 1.0 - share), (after as u8, share)].into_iter().collect()
    }

    /// Gradient bands: a point's weight falls to nothing at each other point.
    fn plane_weights(&self, position: Vec2) -> Weights {
        let band = |(index, point): (usize, &Point)| {
            let toward = self
                .points
                .iter()
                .map(|other| other.at - point.at)
                .filter(|way| *way != Vec2::ZERO);
            let shares =
                toward.map(|way| 1.0 - (position - point.at).dot(way) / way.length_squared());
            (index as u8, shares.fold(1.0, f32::min).max(0.0))
        };
        let mut all: ArrayVec<_, MAX_POINTS> = self.points.iter().enumerate().map(band).collect();
        all.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        // Less the first that is left out, so that a clip joins or leaves at no weight.
        let cut = all.get(MAX_MIXED).map_or(0.0, |entry| entry.1.min(0.999 * all[0].1));
        all.truncate(MAX_MIXED);
        let total: f32 = all.iter().map(|entry| (entry.1 - cut).max(0.0)).sum();
        all.iter().map(|&(index, weight)| (index, (weight - cut) / total)).collect()
    }

    /// The share of the pose that goes to other clips between two mixes.
    pub(super) fn change(&self, from: &Weights, to: &Weights) -> f32 {
        let clip = |index: u8| self.points[usize::from(index)].clip;
        let kept = |&(index, weight): &(u8, f32)| {
            to.iter()
                .filter(|other| clip(other.0) == clip(index))
                .map(|other| other.1)
                .sum::<f32>()
                .min(weight)
        };
        1.0 - from.iter().map(kept).sum::<f32>()
    }

    pub(crate) fn strides<'a>(
        &'a self,
        weights: &'a Weights,
    ) -> impl Iterator<Item = (&'a Stride, f32)> {
        weights.iter().filter_map(|&(index, weight)| {
            Some((self.points[usize::from(index)].stride.as_ref()?, weight))
        })
    }

    /// Metres along X and Z that the mix covers in a cycle, if it is paced.
    pub(crate) fn stride(&self, weights: &Weights) -> Vec2 {
        let each = self.strides(weights);
        each.map(|(stride, weight)| stride.velocity * (stride.seconds as f32 * weight)).sum()
    }

    /// Cycles a second, as the clips of a mix were made.
    pub(crate) fn own_pace(&self, weights: &Weights) -> f64 {
        let (seconds, total) = self.strides(weights).fold((0.0, 0.0), |sum, (stride, weight)| {
            (sum.0 + stride.seconds * f64::from(weight), sum.1 + f64::from(weight))
        });
        if seconds > 0.0 { total / seconds } else { 0.0 }
    }

    /// Cycles a second.
    pub(crate) fn pace(&self, position: Vec2, weights: &Weights) -> f64 {
        let own = self.own_pace(weights);
        if !self.is_paced {
            return own;
        }
        let speed = if self.layout == Layout::Line { position.x } else { position.length() };
        let pace = f64::from(speed / self.stride(weights).length().max(1e-12));
        pace.clamp(-MAX_HURRY * own, MAX_HURRY * own)
    }
}

impl Stride {
    /// The middle of a plant is where a walk and a run agree: the foot is under the hips in both,
    /// though it came down at quite different times.
    fn of(clip: &Clip, gait: Option<&Gait>, feet: &[Foot]) -> Self {
        let duration = clip.duration();
        let plants = gait.map_or(&[][..], |gait| gait.plants());
        let Some(first) = plants.first() else {
            return Self { count: 1.0, seconds: duration, ..Self::default() };
        };
        let count = plants.iter().filter(|plant| plant.foot == first.foot).count();
        let count = if usize::from(LAPS) % count == 0 { count as f64 } else { 1.0 };
        let offset = (first.start + first.length / 2.0) / duration;
        let footfalls = std::array::from_fn(|foot| {
            let ankle = feet.get(foot)?.ankle;
            let plant = plants.iter().find(|plant| plant.foot == ankle)?;
            Some(((plant.start / duration - offset) * count).rem_euclid(1.0) as f32)
        });
        Self { count, offset, seconds: duration / count, velocity: Vec2::ZERO, footfalls }
    }
}

pub(crate) fn check_position(position: Vec2) -> Result<Vec2> {
    let check = |value: f32| check::in_range("blend position", value.into(), -1e6..=1e6);
    check(position.x).and(check(position.y)).map(|_| position)
}

// Weights for gaits that lie along eight directions from a still pose.
//
// A position mixes the two nearest directions by angle, and along each the two nearest speeds. So
// on one of the directions it is just a line, and no strafe is mixed into a straight walk.

/// The one of the eight directions that is nearest, as signs. The sine of 22.5°, times 1.3, is a half.
pub(crate) fn nearest_ray(at: Vec2) -> Vec2 {
    (at.normalize_or_zero() * 1.3).round()
}

/// Eighths of a turn.
fn bearing(at: Vec2) -> f32 {
    libm::atan2f(at.y, at.x) / FRAC_PI_4
}

fn star_weights(points: &[Point], position: Vec2) -> Weights {
    let (heading, speed) = (bearing(position), position.length());
    let ray_of = |point: &Point| {
        let way = nearest_ray(point.at);
        (way != Vec2::ZERO).then(|| RAYS[(way.y + 1.0) as usize][(way.x + 1.0) as usize])
    };
    let nearest = |side: f32| {
        let gaps = points
            .iter()
            .filter_map(ray_of)
            .map(|ray| (libm::fmodf(side * (ray - heading) + 16.0, 8.0), ray));
        gaps.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    };
    let ((to_left, left), (to_right, right)) = (nearest(1.0), nearest(-1.0));
    let share = if to_left > 0.0 { to_left / (to_left + to_right) } else { 0.0 };

    let mut weights = Weights::new();
    let mut add = |index: usize, weight: f32| {
        let gait = |index: usize| (points[index].clip, points[index].is_reversed);
        match weights.iter_mut().find(|entry| gait(entry.0.into()) == gait(index)) {
            Some(entry) => entry.1 += weight,
            None => weights.push((index as u8, weight)),
        }
    };
    for (ray, weight) in [(left, 1.0 - share), (right, share)] {
        let on_ray =
            points.iter().enumerate().filter(|it| ray_of(it.1).is_none_or(|own| own == ray));
        let speeds = on_ray.map(|(index, point)| (point.at.length(), index));
        let slower = speeds.clone().filter(|it| it.0 <= speed).max_by(|a, b| a.0.total_cmp(&b.0));
        let faster = speeds.filter(|it| it.0 > speed).min_by(|a, b| a.0.total_cmp(&b.0));
        match (slower, faster) {
            (Some(slower), Some(faster)) => {
                let share = (speed - slower.0) / (faster.0 - slower.0);
                add(slower.1, weight * (1.0 - share));
                add(faster.1, weight * share);
            }
            (slower, faster) => slower.or(faster).into_iter().for_each(|only| add(only.1, weight)),
        }
    }
    weights
}

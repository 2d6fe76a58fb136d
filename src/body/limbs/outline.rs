//! How far the limbs reach, now and over the last gait cycle.

use glam::{DVec2, Vec2};
use serde::{Deserialize, Deserializer, Serialize};

use crate::Result;
use crate::base::check::{self, ensure, refusal};
use crate::base::math::GRID;

/// Metres. More than this is a broken pose, and would make the wall probes slow.
const MAX_REACH: f32 = 1000.0;

/// Sines of 0°, 22.5°, 45°, 67.5° and 90°.
const SINES: [f64; 5] =
    [0.0, 0.382_683_432_365_089_8, std::f64::consts::FRAC_1_SQRT_2, 0.923_879_532_511_286_7, 1.0];

/// X/Z directions 22.5° apart, from +X through +Z. The other eight are their opposites.
pub(crate) const DIRECTIONS: [Vec2; 8] = {
    let mut directions = [Vec2::ZERO; 8];
    let mut index = 0;
    while index < 4 {
        let (sin, cos) = (SINES[index] as f32, SINES[4 - index] as f32);
        directions[index] = Vec2::new(cos, sin);
        directions[index + 4] = Vec2::new(-sin, cos);
        index += 1;
    }
    directions
};
/// The held reach is kept in this many spans of time. All but the newest cover one gait cycle.
const SPANS: usize = 4;
/// Metres by which ticks can miss the peak of a stride.
const MISSED_PEAK: f32 = 0.01;

/// The limbs seen from above: their reach from the body's position in sixteen directions.
///
/// Along X and Z it is the pose box. Between them it follows the limbs, where the corner of a box
/// would keep the body too far from an oblique wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Outline(pub(crate) [f32; 16]);

impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let outline = Self(Deserialize::deserialize(from)?);
        outline.check().map(|()| outline).map_err(refusal)
    }
}

impl Outline {
    pub(crate) fn check(&self) -> Result<()> {
        ensure(self.0.iter().all(|reach| (0.0..=MAX_REACH).contains(reach)), "outline")
    }

    /// The outline of a box, from its X/Z corners in metres from the body's position.
    ///
    /// # Errors
    /// If a corner is NaN, or more than 1,000 m out.
    pub fn of_box(min: impl Into<DVec2>, max: impl Into<DVec2>) -> Result<Self> {
        let (min, max) = (min.into(), max.into());
        Self::of_points([min, max, min.with_x(max.x), max.with_x(min.x)])
    }

    /// The outline around X/Z points, in metres from the body's position.
    ///
    /// # Errors
    /// If a point is NaN, or more than 1,000 m out.
    pub fn of_points(points: impl IntoIterator<Item = DVec2>) -> Result<Self> {
        let mut outline = Self::default();
        for point in points {
            check::in_range("reach", point.length(), 0.0..=MAX_REACH.into())?;
            let along = DIRECTIONS.map(|direction| direction.dot(point.as_vec2()));
            outline = outline.union(&Self::from_reaches([along, along.map(|reach| -reach)]));
        }
        Ok(outline)
    }

    /// From reaches along [`DIRECTIONS`], then against them.
    #[inline]
    pub(crate) fn from_reaches(reaches: [[f32; 8]; 2]) -> Self {
        let sane = |reach: f32| if reach > 0.0 { reach.min(MAX_REACH) } else { 0.0 };
        Self(std::array::from_fn(|index| sane(reaches[index / 8][index % 8])))
    }

    /// The reach along a unit X/Z direction, in metres. It is exact in the sixteen directions and
    /// errs on the long side between them.
    pub fn reach(&self, direction: DVec2) -> f64 {
        let DVec2 { x, y: z } = direction.abs();
        let sector = (1..4).filter(|&edge| z * SINES[4 - edge] > x * SINES[edge]).count();
        let sample = |index: usize| {
            let index = if direction.x < 0.0 { 8 - index } else { index };
            f64::from(self.0[if direction.y < 0.0 { (16 - index) % 16 } else { index }])
        };
        let of_first = x * SINES[sector + 1] - z * SINES[3 - sector];
        let of_second = z * SINES[4 - sector] - x * SINES[sector];
        sample(sector) * (of_first / SINES[1]) + sample(sector + 1) * (of_second / SINES[1])
    }

    /// The X/Z corners of the box around it, in metres from the body's position.
    #[inline]
    pub fn span(&self) -> (DVec2, DVec2) {
        let corner = |x: usize, z: usize| Vec2::new(self.0[x], self.0[z]).as_dvec2();
        (-corner(8, 12), corner(0, 4))
    }

    /// The same, around a square core too.
    #[inline]
    pub(crate) fn span_with_core(&self, width: f64) -> (DVec2, DVec2) {
        let ((min, max), half) = (self.span(), DVec2::splat(width / 2.0));
        (min.min(-half), max.max(half))
    }

    /// Its greatest reach, in any direction.
    #[inline]
    pub(crate) fn radius(&self) -> f64 {
        // Between two of the directions it can be a fiftieth more.
        f64::from(self.0.into_iter().fold(0.0f32, |a, b| if a > b { a } else { b })) * 1.02
    }

    /// Cut back to at most `cap` metres beyond a square core.
    #[inline]
    pub(crate) fn capped(&self, core_width: f64, cap: Option<f64>) -> Self {
        let Some(cap) = cap else { return *self };
        let most = |index: usize| {
            core_width as f32 / 2.0 * DIRECTIONS[index % 8].abs().element_sum() + cap as f32
        };
        Self(std::array::from_fn(|index| self.0[index].min(most(index))))
    }

    /// The most metres by which it reaches further than an earlier one, in any direction.
    pub(crate) fn growth_since(&self, earlier: &Self) -> f64 {
        Self(std::array::from_fn(|index| self.0[index] - earlier.0[index])).radius()
    }

    /// So many metres further out in each direction, but nowhere beyond a `limit`.
    pub(crate) fn grown_within(&self, metres: f32, limit: &Self) -> Self {
        Self(std::array::from_fn(|index| (self.0[index] + metres).min(limit.0[index])))
    }

    /// Smaller to send, and no larger, so that an outline which stays as it is remains the held one.
    fn cut_to_grid(&self) -> Self {
        Self(self.0.map(|reach| (reach * GRID as f32) as i32 as f32 / GRID as f32))
    }

    /// Only those of its reaches that are beyond another's, but by less than `margin` metres.
    pub(super) fn close_to(&self, other: &Self, margin: f32) -> Self {
        let is_close = |index: usize| (0.0..margin).contains(&(self.0[index] - other.0[index]));
        Self(std::array::from_fn(|index| if is_close(index) { self.0[index] } else { 0.0 }))
    }

    #[inline]
    pub(crate) fn union(&self, other: &Self) -> Self {
        let larger = |a: f32, b: f32| if a > b { a } else { b };
        Self(std::array::from_fn(|index| larger(self.0[index], other.0[index])))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Limbs {
    pub last: Option<Outline>,
    /// The largest reaches of each span, newest first.
    pub spans: [Outline; SPANS],
    /// How much of the newest span has passed, from 0 to 1.
    pub span_used: f64,
    pub squeezed: bool,
    /// The wished velocity of the last step.
    pub wish: DVec2,
    /// From where the bare core would be to a body that has stopped, and so has no lead.
    pub offset_at_rest: DVec2,
}

impl Limbs {
    /// Takes in this step's outline, and returns the held one: the largest of the last gait cycle.
    /// A body that kept only to the present one would bounce off a wall with each stride.
    /// Unless the outline is that of a whole cycle, a reach that the next cycle nearly repeats is kept.
    pub(super) fn hold(&mut self, outline: &Outline, is_whole: bool, cycles: f64) -> Outline {
        // Nothing is left to forget, and a body at rest stays just as it is.
        if self.spans[0] == *outline && self.held() == *outline {
            return *outline;
        }
        let margin = if is_whole { 0.0 } else { MISSED_PEAK };
        self.span_used += cycles.min(2.0) * (SPANS - 1) as f64;
        while self.span_used >= 1.0 {
            self.spans[0] = self.spans[0].cut_to_grid();
            self.spans.rotate_right(1);
            let oldest = std::mem::take(&mut self.spans[0]);
            let repeated = oldest.close_to(&union_of(&self.spans), margin);
            self.spans[1] = self.spans[1].union(&repeated);
            self.span_used -= 1.0;
            // What a newer span exceeds will never count again, and need not be sent.
            let mut newer = self.spans[1];
            for span in &mut self.spans[2..] {
                *span = span.close_to(&newer, f32::INFINITY);
                newer = newer.union(span);
            }
        }
        self.spans[0] = self.spans[0].union(outline);
        self.held()
    }

    #[inline]
    pub fn held(&self) -> Outline {
        union_of(&self.spans)
    }

    /// For a step in which limbs do not push.
    pub fn rest(&mut self, outline: Option<Outline>) {
        self.last = outline;
        self.squeezed = false;
        self.offset_at_rest = DVec2::ZERO;
    }
}

#[inline]
fn union_of(spans: &[Outline; SPANS]) -> Outline {
    spans.iter().fold(Outline::default(), |held, span| held.union(span))
}

//! What limb push remembers between steps.

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3};

use super::outline::Outline;
use super::probe::Wall;
use crate::Result;
use crate::snapshot::{ensure, v2};

/// The held reach is kept in this many spans of time. All but the newest cover one gait cycle.
const SPANS: usize = 4;

/// Normals nearer than this cosine belong to one wall.
pub(super) const PARALLEL: f64 = 0.99;

/// What limb push remembers between steps.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Limbs {
    pub(super) last: Option<Outline>,
    /// The largest reaches of each span, newest first.
    spans: [Outline; SPANS],
    /// How much of the newest span has passed, from 0 to 1.
    span_used: f64,
    /// The greatest held reach.
    pub held_radius: f32,
    pub squeezed: bool,
    /// The walls that last kept the body off, as a normal and the body's distance along it.
    pub(super) kept_off: ArrayVec<(DVec2, f64), 2>,
    /// The last position from which all the walls that squeeze it were found.
    pub squeezed_at: Option<DVec3>,
}

impl Limbs {
    pub fn save(&self) -> v2::Limbs {
        v2::Limbs {
            last: self.last,
            spans: self.spans,
            span_used: self.span_used,
            squeezed: self.squeezed,
            kept_off: self.kept_off.clone(),
            squeezed_at: self.squeezed_at,
        }
    }

    pub fn load(saved: &v2::Limbs) -> Result<Self> {
        let v2::Limbs { last, spans, span_used, squeezed, kept_off, squeezed_at } = saved.clone();
        ensure((0.0..1.0).contains(&span_used), "span_used")?;
        let held_radius = held(&spans).radius() as f32;
        Ok(Self { last, spans, span_used, held_radius, squeezed, kept_off, squeezed_at })
    }

    /// Takes in this step's outline, and returns the held reach.
    pub fn record(&mut self, outline: &Outline, cycles: f64) -> Outline {
        self.span_used += cycles.min(2.0) * (SPANS - 1) as f64;
        while self.span_used >= 1.0 {
            self.spans.rotate_right(1);
            self.spans[0] = Outline::default();
            self.span_used -= 1.0;
        }
        self.spans[0] = self.spans[0].union(outline);
        let held = held(&self.spans);
        self.held_radius = held.radius() as f32;
        held
    }

    #[inline]
    pub fn end_squeeze(&mut self) {
        (self.squeezed, self.squeezed_at) = (false, None);
    }

    #[inline]
    pub fn end_step(&mut self, outline: Option<Outline>) {
        self.last = outline;
    }

    pub(super) fn was_kept_off(&self, wall: &Wall) -> bool {
        self.kept_off.iter().any(|(normal, _)| normal.dot(wall.normal) > PARALLEL)
    }

    pub(super) fn note_kept_off(&mut self, wall: &Wall, position: DVec2) {
        self.kept_off.retain(|(normal, _)| normal.dot(wall.normal) <= PARALLEL);
        self.kept_off.truncate(1);
        self.kept_off.insert(0, (wall.normal, position.dot(wall.normal)));
    }
}

fn held(spans: &[Outline]) -> Outline {
    spans.iter().fold(Outline::default(), |held, span| held.union(span))
}

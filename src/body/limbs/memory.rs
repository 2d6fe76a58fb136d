//! What limb push remembers between steps.

use glam::DVec2;

use super::outline::Outline;

/// The held reach is kept in this many spans of time. All but the newest cover one gait cycle.
const SPANS: usize = 4;
/// Metres by which ticks can miss the peak of a stride.
const MISSED_PEAK: f32 = 0.01;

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
        let margin = if is_whole { 0.0 } else { MISSED_PEAK };
        self.span_used += cycles.min(2.0) * (SPANS - 1) as f64;
        while self.span_used >= 1.0 {
            self.spans.rotate_right(1);
            let oldest = std::mem::take(&mut self.spans[0]);
            let repeated = oldest.close_to(&union_of(&self.spans), margin);
            self.spans[1] = self.spans[1].union(&repeated);
            self.span_used -= 1.0;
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

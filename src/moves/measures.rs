//! Sizes and curves that the moves share.

use crate::body::{BodySettings, Name, Step};
use crate::glam::{DVec2, DVec3};

/// Its size, where a 1.8 m body's is 1. All who are near that count as 1, so that they clear
/// the same ledges.
pub fn scale(step: &Step) -> f64 {
    scale_of(step.settings())
}

pub fn scale_of(settings: &BodySettings) -> f64 {
    let scale = settings.stand.height / 1.8;
    if (scale - 1.0).abs() < 0.05 { 1.0 } else { scale }
}

/// What a speed is multiplied by, so that it looks the same under the same gravity.
pub fn pace(step: &Step) -> f64 {
    scale(step).sqrt()
}

/// Whether it walks or falls, and no move has it.
pub fn is_free(step: &Step) -> bool {
    step.mode() == Name::WALK || step.mode() == Name::FALL
}

pub fn is_in_air(step: &Step) -> bool {
    step.mode() == Name::FALL || step.mode() == "wall_slide"
}

/// Whether what it may do only once in the air is its to do again.
pub fn has_footing(step: &Step) -> bool {
    step.ground().is_some() || !is_in_air(step) && step.mode() != "dash"
}

/// How far the core reaches from its position along a unit vector.
pub fn core_reach(step: &Step, direction: DVec2) -> f64 {
    step.core().size().x / 2.0 * direction.abs().element_sum()
}

pub fn flat(xz: DVec2) -> DVec3 {
    DVec3::new(xz.x, 0.0, xz.y)
}

/// To the left of one who faces that way.
pub fn left_of(forward: DVec2) -> DVec3 {
    flat(-forward.perp())
}

/// From 0 to 1, and at rest at both ends.
pub fn ease(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

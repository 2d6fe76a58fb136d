//! What was drawn one tick ago, to interpolate from.

use super::DrawTransform;
use super::aim::Aim;
use super::feet::Feet;
use super::feet::fit::FootFit;
use super::feet::holds::Holds;
use crate::animation::{MAX_FEET, Stack};
use crate::snapshot::clone_in_place;

#[derive(Debug)]
pub(crate) struct PreviousTick {
    pub transform: DrawTransform,
    pub stack: Stack,
    pub aim: Aim,
    pub fits: [FootFit; MAX_FEET],
    pub holds: Option<Holds>,
}

clone_in_place!(PreviousTick: transform, stack, aim, fits, holds);

impl PreviousTick {
    #[inline]
    pub fn keep_pose(&mut self, stack: &Stack, aim: Aim, feet: &Feet) {
        self.stack.clone_from(stack);
        self.aim = aim;
        self.fits = *feet.fits();
        self.holds = feet.holds;
    }
}

//! What was drawn one tick ago, to interpolate from.

use super::DrawTransform;
use super::aim::Aim;
use super::feet::fit::FootFit;
use crate::animation::{MAX_FEET, Stack};
use crate::snapshot::clone_in_place;

#[derive(Debug)]
pub(crate) struct PreviousTick {
    pub transform: DrawTransform,
    pub stack: Stack,
    pub aim: Aim,
    pub fits: [FootFit; MAX_FEET],
}

clone_in_place!(PreviousTick: transform, stack, aim, fits);

impl PreviousTick {
    #[inline]
    pub fn keep_pose(&mut self, stack: &Stack, aim: Aim, fits: &[FootFit; MAX_FEET]) {
        self.stack.clone_from(stack);
        self.aim = aim;
        self.fits = *fits;
    }
}

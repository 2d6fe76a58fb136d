//! Lifts a foot that a mix of gaits would drag.
//!
//! A run has left the ground when a walk has not. In their mix, the foot is then still nearly on
//! the floor, and already on its way forward.

use glam::{Vec2, Vec3Swizzles};

use super::context::{FeetContext, Footing};
use super::fit::FootFit;
use crate::animation::MAX_FEET;
use crate::base::math::{catch_up, flat, yaw_rotation};

/// The shares of the gait's speed between which a sliding foot goes from the floor to its height.
const SLIPS: [f64; 2] = [0.1, 0.4];
/// Metres, for a 1.8 m person.
const HEIGHT: f64 = 0.07;
/// Seconds in which a foot goes two thirds of the way there.
const LAG: f64 = 0.015;
/// The weight of the lesser gait at which this is in full effect.
const FULL_MIX: f32 = 0.08;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FootClearance {
    /// The X and Z of each toe a tick ago, in model space, while gaits are mixed.
    pub toes: Option<[Vec2; MAX_FEET]>,
    /// The least height of each foot over its floor, in metres.
    pub heights: [f32; MAX_FEET],
}

impl FootClearance {
    /// Adds to the lift of the feet.
    pub fn lift(
        &mut self,
        fits: &mut [FootFit; MAX_FEET],
        context: &FeetContext,
        footing: &Footing,
    ) {
        let FeetContext { def, figure, dt, .. } = *context;
        let Footing { pose, raise, .. } = *footing;
        let mix = context.animator.controller.gait_mix().filter(|_| dt > 0.0);
        if mix.is_none() && *self == Self::default() {
            return;
        }
        let mut toes = [Vec2::ZERO; MAX_FEET];
        for (index, foot) in def.rig.anatomy().feet.iter().enumerate() {
            toes[index] = pose.point(foot.toe).xz().as_vec2();
            let due = mix.zip(self.toes).map_or(0.0, |((velocity, weight), before)| {
                let velocity = (yaw_rotation(figure.aim.twist.into()) * flat(velocity)).xz();
                let slip = ((toes[index] - before[index]).as_dvec2() / dt + velocity).length();
                let share = (slip / velocity.length().max(1e-9) - SLIPS[0]) / (SLIPS[1] - SLIPS[0]);
                HEIGHT * def.scale * share.clamp(0.0, 1.0) * f64::from((weight / FULL_MIX).min(1.0))
            });
            let height = f64::from(self.heights[index]);
            let height =
                Some(height + (due - height) * catch_up(LAG, dt)).filter(|&height| height > 1e-4);
            self.heights[index] = height.unwrap_or(0.0) as f32;

            let over = |joint, rest: f32| pose.point(joint).y + raise - f64::from(rest);
            let clearance =
                over(foot.ankle, foot.rest_heights[0]).min(over(foot.toe, foot.rest_heights[1]));
            fits[index].lift += (self.heights[index] - clearance.max(0.0) as f32).max(0.0);
        }
        self.toes = mix.map(|_| toes);
    }
}

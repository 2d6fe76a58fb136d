//! Finds the ground under each foot, and how low the pelvis must be for the feet to reach it.
//!
//! The core rests on the highest thing under it and takes a step in one tick. None of this moves
//! it: heights here are metres above the floor that it rests on.

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};

use super::context::{FeetContext, Footing, Spot};
use super::fit::FootFit;
use crate::animation::{Foot, MAX_FEET, Pose};
use crate::base::math::{catch_up, flat, yaw_rotation};

/// Seconds in which the pelvis goes two thirds of the way to a new height, and a sole to a new tilt.
const PELVIS_LAG: f64 = 0.09;
const TILT_LAG: f64 = 0.04;
/// How fast a foot changes level, in m/s for a 1.8 m person, and more for each m/s of travel.
const LEVEL_SPEED: [f64; 2] = [1.5, 1.5];
/// The same for the pelvis. If it fell more slowly, a runner's straight leg would drag through a stair.
const PELVIS_RISE: [f64; 2] = [1.0, 1.0];
const PELVIS_FALL: [f64; 2] = [1.0, 2.0];
/// The share of its height by which a foot may draw the pelvis down.
const DEEPEST: f64 = 0.4;
/// Metres above the floor, for a 1.8 m person, at which a foot no longer tilts with it.
const TILT_HEIGHT: f64 = 0.2;
/// Seconds ahead that a swinging foot looks, to be over a tread before it meets the riser.
const FORESIGHT: f64 = 0.05;
/// The share of a leg's length that it is stretched to, at most.
const STRETCH: f64 = 0.99;
/// The shares of the gait's speed between which a sliding foot goes from the floor to its height.
const SLIPS: [f64; 2] = [0.1, 0.4];
/// Metres, for a 1.8 m person.
const HEIGHT: f64 = 0.07;
/// Seconds in which a foot goes two thirds of the way there.
const LAG: f64 = 0.015;
/// The weight of the lesser gait at which this is in full effect.
const FULL_MIX: f32 = 0.08;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Foothold {
    /// The height that the model stands at.
    pub base: f64,
    /// The height of the floor that each foot's clip is played over.
    pub levels: [f32; MAX_FEET],
    /// The X and Z of each toe in model space, unless the ground is level.
    pub toes: Option<[Vec2; MAX_FEET]>,
}

/// A foot as its clip has it.
struct Stride {
    /// The ankle and the toe, in model space.
    points: [DVec3; 2],
    /// How far each is from resting on the floor.
    clearances: [f64; 2],
    /// Metres that the ankle could go down before the leg is straight.
    slack: f64,
}

impl Stride {
    /// `raise` is what the feet's policy adds to the model's height.
    fn new(foot: &Foot, pose: &Pose, raise: f64) -> Self {
        let points = [foot.ankle, foot.toe].map(|joint| pose.point(joint));
        let slack = foot.leg.map_or(0.0, |leg| {
            let [hip, knee, ankle] = leg.joints().map(|joint| pose.point(joint));
            let length = STRETCH * (hip.distance(knee) + knee.distance(ankle));
            (length * length - (hip - ankle).xz().length_squared()).max(0.0).sqrt()
                - (hip.y - ankle.y)
        });
        let clearances =
            [0, 1].map(|end| points[end].y + raise - f64::from(foot.rest_heights[end]));
        Self { points, clearances, slack: slack.max(0.0) }
    }

    /// The level at which the nearer of heel and toe clears its ground as it does in the clip.
    fn level(
        &self,
        foot: &Foot,
        fit: &FootFit,
        heel: Option<Spot>,
        under: impl Fn(DVec3) -> Option<Spot>,
    ) -> f64 {
        let [ankle, toe] = self.points;
        let (tipped, thicker) = (ankle + fit.turn() * (toe - ankle), 1.0 / fit.normal().y - 1.0);
        let level = |end: usize, ground: Option<Spot>, tipped_by: f64| {
            let spare = self.clearances[end] - self.clearance() + tipped_by;
            // With nothing under it, it stays at the level of the core's floor.
            ground.map_or(-spare, |(height, _)| {
                height + thicker * f64::from(foot.rest_heights[end]) - spare
            })
        };
        match (heel, under(tipped)) {
            (Some(_), None) => level(0, heel, 0.0),
            (None, under_toe @ Some(_)) => level(1, under_toe, tipped.y - toe.y),
            (_, under_toe) => level(0, heel, 0.0).max(level(1, under_toe, tipped.y - toe.y)),
        }
    }

    fn clearance(&self) -> f64 {
        self.clearances[0].min(self.clearances[1])
    }
}

impl Foothold {
    /// Fits each foot to the ground, and lowers the pelvis. If it `was_on_floor`, nothing jumps.
    pub fn plant(
        &mut self,
        fits: &mut [FootFit; MAX_FEET],
        context: &FeetContext,
        &Footing { pose, raise, is_level }: &Footing,
        was_on_floor: bool,
    ) {
        let FeetContext { def, body, moved, dt, .. } = *context;
        let ground = context.ground();
        let facing = yaw_rotation(context.figure.facing);
        let under =
            |point: DVec3| if is_level { None } else { ground.under((facing * point).xz()) };
        let follow = |lag| if was_on_floor { catch_up(lag, dt) } else { 1.0 };
        let most_at = |speed: [f64; 2]| speed[0] * def.scale * dt + speed[1] * moved.xz().length();
        let most = most_at(LEVEL_SPEED);
        // What is smoothed stays where it was in the world as the core steps up or down.
        let rise = if was_on_floor { moved.y } else { 0.0 };
        let slope_rise = body.ground().map_or(0.0, |ground| ground.gradient().dot(moved.xz()));

        let (mut lowest, mut clearances) = (f64::INFINITY, [0.0; MAX_FEET]);
        let mut toes = [Vec2::ZERO; MAX_FEET];
        for (index, foot) in def.rig.anatomy().feet.iter().enumerate() {
            let (stride, fit) = (Stride::new(foot, pose, raise), &mut fits[index]);
            let ([ankle, toe], clearance) = (stride.points, stride.clearance());
            let heel = under(ankle);
            let nearness = (1.0 - clearance / (TILT_HEIGHT * def.scale)).clamp(0.0, 1.0);
            let tilt = heel
                .map_or(DVec2::ZERO, |(_, normal)| (facing.conjugate() * normal).xz() * nearness);
            fit.tilt = fit.tilt.lerp(tilt.as_vec2(), follow(TILT_LAG) as f32);
            fit.tilt = if fit.tilt.length() < 1e-4 { Default::default() } else { fit.tilt };

            toes[index] = toe.xz().as_vec2();
            let lead = self.toes.filter(|_| was_on_floor && dt > 0.0).and_then(|before| {
                // Only a foot that overtakes the body is in swing.
                let own = flat((toes[index] - before[index]).as_dvec2());
                let carried = facing.conjugate() * moved.with_y(0.0);
                (own.dot(carried) > 0.0).then(|| (own + carried) * (FORESIGHT / dt))
            });
            let ahead = lead.and_then(|lead| under(toe + lead.clamp_length_max(0.25 * def.scale)));
            let tread = ahead.filter(|&(_, normal)| normal.y > 0.999 && fit.tilt == Vec2::ZERO);
            let least = stride.level(foot, fit, heel, under);
            let due = tread.map_or(least, |(height, _)| {
                least.max(height - (stride.clearances[1] - clearance))
            });
            let before = f64::from(self.levels[index]) - rise;
            let level = if was_on_floor && (due - before).abs() > most {
                // However quickly that lifts it, it is never in the ground.
                (before + most.copysign(due - before)).max(least)
            } else {
                due
            };
            (self.levels[index], clearances[index]) = (settled(level) as f32, clearance.max(0.0));
            lowest = lowest.min(level + stride.slack + 0.8 * clearances[index]);
        }

        self.toes = (!is_level).then_some(toes);
        let middle = under(DVec3::ZERO).map_or(0.0, |ground| ground.0.min(0.0));
        let before = self.base - if was_on_floor { moved.y - slope_rise } else { 0.0 };
        let deepest = -DEEPEST * body.core().size().y;
        let [most_rise, most_fall] = [PELVIS_RISE, PELVIS_FALL].map(most_at);
        let eased = before + (middle - before) * follow(PELVIS_LAG);
        let due = eased.min(lowest.max(deepest));
        // Too far behind, it hurries.
        let hurry = (deepest - before).max(0.0) * follow(PELVIS_LAG);
        self.base = settled(if was_on_floor {
            due.min(before + most_rise.max(hurry)).max(before - most_fall)
        } else {
            due.max(deepest)
        });
        for ((fit, level), clearance) in
            fits.iter_mut().zip(self.levels).zip(clearances).take(def.rig.anatomy().feet.len())
        {
            // A foot in the air keeps its own height for as long as that clears the ground.
            let lift = f64::from(level) - self.base;
            fit.lift =
                (lift - lift.clamp(-0.8 * clearance, 0.8 * clearance)).min(-1.5 * deepest) as f32;
        }
    }

    /// In the air, all of it wears off by `most` metres.
    pub fn release(&mut self, fits: &mut [FootFit], most: f64, dt: f64) {
        self.base -= self.base.clamp(-most, most);
        for fit in fits {
            fit.lift -= fit.lift.clamp(-2.0 * most as f32, 2.0 * most as f32);
            fit.tilt = if fit.tilt.length() < 1e-4 {
                Default::default()
            } else {
                fit.tilt * (1.0 - catch_up(PELVIS_LAG, dt)) as f32
            };
        }
    }
}

/// Ends an approach to zero, so that level ground costs nothing again.
fn settled(height: f64) -> f64 {
    if height.abs() < 1e-4 { 0.0 } else { height }
}

// Lifts a foot that a mix of gaits would drag.
//
// A run has left the ground when a walk has not. In their mix, the foot is then still nearly on
// the floor, and already on its way forward.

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

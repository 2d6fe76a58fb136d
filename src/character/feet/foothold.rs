//! Finds the ground under each foot, and how low the pelvis must be for the feet to reach it.
//!
//! The core rests on the highest thing under it and takes a step in one tick. None of this moves
//! it: heights here are metres above the floor that it rests on.

use glam::{DQuat, DVec2, DVec3, Vec2, Vec3Swizzles};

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
/// The share of its height over the floor that a swinging foot may use up before its leg must bend.
const SPARE: f64 = 0.8;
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

/// What the stages of planting share.
struct Planting<'a> {
    context: &'a FeetContext<'a>,
    facing: DQuat,
    /// All the ground within reach is level with the core's floor, and need not be felt.
    is_level: bool,
    /// Then each thing eases from where it was. After a landing or a teleport it takes the ground at once.
    was_on_floor: bool,
}

impl Planting<'_> {
    /// The ground under a point in model space.
    fn ground_under(&self, point: DVec3) -> Option<Spot> {
        if self.is_level { None } else { self.context.ground().under((self.facing * point).xz()) }
    }

    /// The share of the way that something with this lag goes in the tick.
    fn follow(&self, lag: f64) -> f64 {
        if self.was_on_floor { catch_up(lag, self.context.dt) } else { 1.0 }
    }

    /// The most metres that something goes in the tick, at a speed that grows with the body's.
    fn most_at(&self, [at_rest, per_travel]: [f64; 2]) -> f64 {
        let FeetContext { def, moved, dt, .. } = *self.context;
        at_rest * def.scale * dt + per_travel * moved.xz().length()
    }

    /// A sole tilts to the ground under its heel, and more as it nears that.
    fn tilt(&self, before: Vec2, stride: &Stride, heel: Option<Spot>) -> Vec2 {
        let height = stride.clearance() / (TILT_HEIGHT * self.context.def.scale);
        let nearness = (1.0 - height).clamp(0.0, 1.0);
        let desired = match heel {
            Some((_, normal)) => (self.facing.conjugate() * normal).xz() * nearness,
            None => DVec2::ZERO,
        };
        let tilt = before.lerp(desired.as_vec2(), self.follow(TILT_LAG) as f32);
        if tilt.length() < 1e-4 { Vec2::ZERO } else { tilt }
    }

    /// The height of the level tread that a swinging toe is about to reach.
    fn tread_ahead(&self, toe: DVec3, toe_before: Vec2) -> Option<f64> {
        let FeetContext { def, moved, dt, .. } = *self.context;
        let own = flat((toe.xz().as_vec2() - toe_before).as_dvec2());
        let carried = self.facing.conjugate() * moved.with_y(0.0);
        // Only a foot that overtakes the body is in swing.
        let is_swinging = self.was_on_floor && dt > 0.0 && own.dot(carried) > 0.0;
        if !is_swinging {
            return None;
        }
        let ahead = ((own + carried) * (FORESIGHT / dt)).clamp_length_max(0.25 * def.scale);
        let (height, normal) = self.ground_under(toe + ahead)?;
        (normal.y > 0.999).then_some(height)
    }

    /// However quickly that lifts it, a foot is never below `least`, where it meets the ground.
    fn ease_level(&self, before: f64, desired: f64, least: f64) -> f64 {
        // It stays where it was in the world as the core steps up or down.
        let before = before - self.context.moved.y;
        let most = self.most_at(LEVEL_SPEED);
        if self.was_on_floor && (desired - before).abs() > most {
            (before + most.copysign(desired - before)).max(least)
        } else {
            desired
        }
    }

    /// Eases to the ground under the body's middle, but no higher than `reach`, where a leg is straight.
    fn pelvis(&self, before: f64, reach: f64, deepest: f64) -> f64 {
        let FeetContext { body, moved, .. } = *self.context;
        let slope_rise = body.ground().map_or(0.0, |ground| ground.gradient().dot(moved.xz()));
        let before = if self.was_on_floor { before - (moved.y - slope_rise) } else { before };
        let middle = self.ground_under(DVec3::ZERO).map_or(0.0, |ground| ground.0.min(0.0));
        let eased = before + (middle - before) * self.follow(PELVIS_LAG);
        let desired = eased.min(reach.max(deepest));
        if !self.was_on_floor {
            return desired.max(deepest);
        }
        // Too far behind, it hurries.
        let hurry = (deepest - before).max(0.0) * self.follow(PELVIS_LAG);
        let highest = before + self.most_at(PELVIS_RISE).max(hurry);
        desired.min(highest).max(before - self.most_at(PELVIS_FALL))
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
        let facing = yaw_rotation(context.posture.facing);
        let planting = Planting { context, facing, is_level, was_on_floor };
        let feet = &context.def.rig.anatomy().feet;

        // Each foot finds the level of the floor that its clip is played over.
        let (mut reach, mut clearances) = (f64::INFINITY, [0.0; MAX_FEET]);
        let mut toes = [Vec2::ZERO; MAX_FEET];
        for (index, foot) in feet.iter().enumerate() {
            let (stride, fit) = (Stride::new(foot, pose, raise), &mut fits[index]);
            let [ankle, toe] = stride.points;
            let heel = planting.ground_under(ankle);
            fit.tilt = planting.tilt(fit.tilt, &stride, heel);

            let least = stride.level(foot, fit, heel, |point| planting.ground_under(point));
            let mut desired = least;
            if let Some(before) = self.toes
                && fit.tilt == Vec2::ZERO
                && let Some(tread) = planting.tread_ahead(toe, before[index])
            {
                desired = least.max(tread - (stride.clearances[1] - stride.clearance()));
            }
            let level = planting.ease_level(self.levels[index].into(), desired, least);
            self.levels[index] = settled(level) as f32;
            toes[index] = toe.xz().as_vec2();
            clearances[index] = stride.clearance().max(0.0);
            reach = reach.min(level + stride.slack + SPARE * clearances[index]);
        }
        self.toes = (!is_level).then_some(toes);

        // The pelvis comes down until the lowest foot reaches.
        let deepest = -DEEPEST * context.body.core().size().y;
        self.base = settled(planting.pelvis(self.base, reach, deepest));

        // The legs make up the rest. A foot in the air keeps its own height while that clears the ground.
        for index in 0..feet.len() {
            let (lift, spare) =
                (f64::from(self.levels[index]) - self.base, SPARE * clearances[index]);
            fits[index].lift = (lift - lift.clamp(-spare, spare)).min(-1.5 * deepest) as f32;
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
        let FeetContext { def, posture, dt, .. } = *context;
        let Footing { pose, raise, .. } = *footing;
        let mix = if dt > 0.0 { context.animator.controller.gait_mix() } else { None };
        if mix.is_none() && *self == Self::default() {
            return;
        }
        let mut toes = [Vec2::ZERO; MAX_FEET];
        for (index, foot) in def.rig.anatomy().feet.iter().enumerate() {
            toes[index] = pose.point(foot.toe).xz().as_vec2();
            let desired = mix.zip(self.toes).map_or(0.0, |((velocity, weight), before)| {
                let velocity = (yaw_rotation(posture.aim.twist.into()) * flat(velocity)).xz();
                let slip = ((toes[index] - before[index]).as_dvec2() / dt + velocity).length();
                let share = (slip / velocity.length().max(1e-9) - SLIPS[0]) / (SLIPS[1] - SLIPS[0]);
                HEIGHT * def.scale * share.clamp(0.0, 1.0) * f64::from((weight / FULL_MIX).min(1.0))
            });
            let height = f64::from(self.heights[index]);
            let height = Some(height + (desired - height) * catch_up(LAG, dt))
                .filter(|&height| height > 1e-4);
            self.heights[index] = height.unwrap_or(0.0) as f32;

            let over = |joint, rest: f32| pose.point(joint).y + raise - f64::from(rest);
            let clearance =
                over(foot.ankle, foot.rest_heights[0]).min(over(foot.toe, foot.rest_heights[1]));
            fits[index].lift += (self.heights[index] - clearance.max(0.0) as f32).max(0.0);
        }
        self.toes = mix.map(|_| toes);
    }
}

//! Turns that the head leads and the hips lag, and the lean into acceleration.

use glam::{DVec2, DVec3, Vec3};

use super::adjustments::Trunk;
use super::context::{DrawContext, Support};
use super::ground::Survey;
use super::root::Root;
use super::spring::{Spring, smoothstep};
use crate::base::math::{catch_up, flat, on_grid};
use crate::body::Stance;
use crate::collision::{Aabb, Geometry};

/// Of the springs, for a 1.8 m person: standing, and at a walk.
const STRIDE_RATES: [f64; 2] = [9.0, 18.0];
const CHEST_RATES: [f64; 2] = [12.0, 18.0];
const HEAD_RATE: f64 = 26.0;
/// Likewise, in a take, which needs as long for a turn as its performer did.
const TAKE_RATES: [f64; 2] = [5.0, 12.0];
const TAKE_HEAD_RATE: f64 = 14.0;
const AIM_RATE: f64 = 25.0;
const LEAN_RATE: f64 = 10.0;
/// In m/s, likewise: a walk, and the speed from which it leans in full.
const WALK: f64 = 1.0;
const RUN: f64 = 3.0;
/// Radians that the waist twists by freely, and at most.
const WAIST: [f64; 2] = [0.6, 1.05];
/// Runners lean by about this share of what balance needs.
const BALANCE: f64 = 0.85;
/// The share of that which is added to a take, whose legs have less slack for it than a made clip's.
const TAKE_LEAN: f64 = 0.6;
/// The sine of the greatest lean.
const MAX_LEAN: f64 = 0.45;
/// Radians of lean for each m/s of climb, up to the first.
const UPHILL: f64 = 0.2;
/// Seconds over which acceleration is felt.
const FELT: f64 = 0.12;
/// In m/s: a change of velocity that is not felt.
const STEADY: f64 = 1e-3;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sway {
    pub trunk: Trunk,
    /// Radians by which the stride, the chest and the head are behind where the pose has them.
    pub stride: Spring<f64>,
    pub chest: Spring<f64>,
    pub head: Spring<f64>,
    /// Radians that the stride has turned by in this tick over its ground, beyond what its take has.
    pub turned: f64,
    /// From 0 to 1: how far the upper body keeps to the game's facing.
    pub aim: Spring<f64>,
    /// The X and Z of its up, in the world's axes.
    pub lean: Spring<DVec2>,
    /// What a climb adds to that. The feet stay under it.
    pub uphill: Spring<DVec2>,
    /// What its velocity has lately been.
    pub felt_velocity: DVec2,
}

on_grid!(Sway: trunk, stride, chest, head, aim, lean, uphill, felt_velocity);

impl Sway {
    pub fn follow(&mut self, context: &DrawContext, support: Support, root: &Root, survey: Survey) {
        let DrawContext { animator, posture, twisted, dt, .. } = *context;
        let is_aiming = animator.action.is_some()
            || animator.controller.stack().shows_a_layer()
            || posture.aim.look != Vec3::ZERO;
        self.aim.follow(f64::from(is_aiming), AIM_RATE, dt);
        self.trunk.straightens = self.aim.value as f32;

        // Most ticks go straight on, with nothing to lag or lean for.
        self.turned = 0.0;
        let is_turning = posture.turned != 0.0 || twisted != 0.0 || posture.aim.twist != 0.0;
        if is_turning
            || context.captured.share > 0.0
            || !(self.stride.is_zero() && self.chest.is_zero() && self.head.is_zero())
            || self.trunk.hips != 0.0
        {
            self.turn(context, root.velocity.length(), survey);
        }
        if self.felt_velocity.distance_squared(root.velocity) < STEADY * STEADY {
            self.felt_velocity = root.velocity;
            if root.climb == 0.0 && self.lean.is_zero() && self.uphill.is_zero() {
                return;
            }
        }
        self.lean(context, support, root, survey);
    }

    fn turn(&mut self, context: &DrawContext, speed: f64, survey: Survey) {
        let DrawContext { def, posture, twisted, dt, .. } = *context;
        let haste = smoothstep(0.0, WALK * def.pace, speed).max(self.aim.value);
        let rate = |[standing, walking]: [f64; 2]| standing + (walking - standing) * haste;
        // One that aims cannot wait for its take, and beside a wall its limbs must be where its box is.
        let mut captured = context.captured;
        captured.share *= if survey.has_wall { 0.0 } else { 1.0 - self.aim.value };
        let lag = |spring: &mut Spring<f64>, turned: f64, own_rate: f64, take_rate: f64| {
            let rate =
                captured.mix(own_rate, take_rate) / (def.pace * def.looks.turn_lag).max(1e-6);
            spring.value -= turned;
            // It keeps up with a take that turns, as far as that is its own way.
            let lack = -spring.value;
            spring.follow(
                (2.0 * captured.turning / rate).clamp(lack.min(0.0), lack.max(0.0)),
                rate,
                dt,
            );
        };
        let before = self.stride.value;
        lag(&mut self.stride, posture.turned + twisted, rate(STRIDE_RATES), rate(TAKE_RATES));
        lag(&mut self.chest, posture.turned, rate(CHEST_RATES), rate(TAKE_RATES));
        lag(&mut self.head, posture.turned, HEAD_RATE, TAKE_HEAD_RATE);
        self.turned = posture.turned + twisted + self.stride.value - before - captured.turning * dt;

        // The hips go with the stride as far as the waist lets them.
        let (free, twist) = (1.0 - self.aim.value, f64::from(posture.aim.twist));
        let chest = self.chest.value * free;
        let waist = twist + self.stride.value - chest;
        let is_humanoid = def.rig.is_humanoid();
        let wrung =
            if is_humanoid && def.plants_feet { waist - soft_limit(waist, WAIST) } else { 0.0 };
        self.trunk.hips = (self.stride.value - wrung) as f32;
        self.trunk.chest = if is_humanoid { chest as f32 } else { self.trunk.hips };
        self.trunk.head = (self.head.value * free) as f32;
    }

    fn lean(&mut self, context: &DrawContext, support: Support, root: &Root, survey: Survey) {
        let (DrawContext { def, animator, body, dt, .. }, velocity) = (*context, root.velocity);
        self.felt_velocity = self.felt_velocity.lerp(velocity, catch_up(FELT, dt));
        let (mut lean, mut uphill) = (DVec2::ZERO, DVec2::ZERO);
        let is_upright = support == Support::Feet && body.stance() == Stance::Stand;
        if is_upright && animator.action.is_none() && def.rig.is_humanoid() {
            // A performer has leant for its own.
            let acceleration = (velocity - self.felt_velocity) / FELT;
            let captured =
                context.facing.and(self.stride.value).turn(context.captured.acceleration);
            let share = captured.dot(acceleration) / acceleration.length_squared().max(1e-9);
            let acceleration = acceleration * (1.0 - share.clamp(0.0, 1.0));
            let gravity = body.motor.gravity().max(1.0);
            let balance = acceleration / (acceleration.length_squared() + gravity * gravity).sqrt();
            let speed = velocity.length().max(self.felt_velocity.length()) / def.pace;
            lean = (balance * BALANCE).clamp_length_max(MAX_LEAN) * (speed / RUN).min(1.0);
            let share = def.looks.lean;
            lean *= share * context.captured.mix(1.0, TAKE_LEAN);
            uphill = velocity.normalize_or_zero()
                * (UPHILL * share * (root.climb / def.pace).clamp(-0.3, 1.0));
        }
        if survey.has_wall && lean != DVec2::ZERO {
            // The head goes out by about half of the height for each radian.
            let core = body.core();
            let reach = flat(lean) * (core.size().y / 2.0);
            let upper = Aabb::new(core.min + DVec3::Y * core.size().y / 2.0, core.max);
            lean *= context.scenery.sweep(&upper, reach).map_or(1.0, |wall| wall.fraction);
        }
        self.lean.follow(lean, LEAN_RATE / def.pace, dt);
        self.uphill.follow(uphill, LEAN_RATE / def.pace, dt);
        self.trunk.lean = context.facing.undo(self.lean.value + self.uphill.value).as_vec2();
    }
}

/// The value itself up to the first limit. From there it nears the second.
pub(super) fn soft_limit(value: f64, [free, most]: [f64; 2]) -> f64 {
    let (over, room) = (value.abs() - free, most - free);
    if over <= 0.0 { value } else { (free + room * over / (over + room)).copysign(value) }
}

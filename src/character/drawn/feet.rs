//! All the feet together: which of them steps, and how low the pelvis must be for them to reach.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::adjustments::FootFit;
use super::context::{DrawContext, Rest, Support};
use super::foot::FootState;
use super::footing::{Arrival, Footing};
use super::leg::Leg;
use super::spring::{Spring, smoothstep};
use super::swing::keep_time;
use crate::animation::MAX_FEET;
use crate::base::math::catch_up;
use crate::collision::SKIN;

/// In leg lengths: the most that the pelvis comes down by for a foot on its own level, and goes up by
/// over the core's floor.
const MAX_SQUAT: f64 = 0.15;
/// It makes for more than it needs, so as to have that in time.
const EAGERNESS: f64 = 1.25;
/// Seconds in which it goes two thirds of the way up again. It stays down between two steps.
const SQUAT_LAG: f64 = 0.25;
/// A landing takes it down by so many seconds of the fall, and by this share of a leg at most.
const DIP_TIME: f64 = 0.025;
const MAX_DIP: f64 = 0.14;
/// Seconds by which it looks ahead in a climb.
const FORESIGHT: f64 = 0.08;
/// Of the springs, for a 1.8 m person.
const STRETCH_RATE: f64 = 25.0;
const RELEASE_RATE: f64 = 20.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Feet {
    pub fits: [FootFit; MAX_FEET],
    feet: [FootState; MAX_FEET],
    /// The share that the stride is longer by than in its clips.
    stretch: Spring<f64>,
    /// Metres that the pelvis is down by, for the feet to reach.
    squat: f64,
    /// The rise of the last steps for each metre along X and Z.
    gradient: DVec2,
}

impl Feet {
    pub fn showing(fits: [FootFit; MAX_FEET]) -> Self {
        Self { fits, ..Self::default() }
    }

    pub fn forget_plants(&mut self) {
        for foot in &mut self.feet {
            foot.sole = None;
        }
    }

    /// The least and greatest offsets from the body that its feet and limbs may be at.
    pub fn bounds(&self, context: &DrawContext) -> [DVec2; 2] {
        let (mut min, mut max) =
            context.posture.outline.span_with_core(context.body.core().size().x);
        let reach = 1.5 * context.def.leg_length;
        for foot in &self.feet {
            let Some(sole) = foot.sole else { continue };
            let ball = sole[1] + foot.velocity * (1.5 * context.dt) - context.body.position().xz();
            let ball = ball.clamp(DVec2::splat(-reach), DVec2::splat(reach));
            (min, max) = (min.min(ball), max.max(ball));
        }
        let margin = 0.1 * context.body.core().size().x;
        [min - margin, max + margin]
    }

    /// Returns where the feet would have the model, and each leg with its foot in place. `before` is
    /// its support in the last tick.
    pub fn plant(&mut self, footing: &Footing, before: Option<Support>) -> (Rest, [Leg; MAX_FEET]) {
        let DrawContext { def, animator, body, dt, .. } = *footing.context;
        let holds = def.looks.foot_planting && body.mode_pose().is_none();
        self.stretch.follow(animator.stride_stretch() - 1.0, STRETCH_RATE / def.pace, dt);

        if matches!(before, Some(Support::Air | Support::Tuck)) {
            let dip = (-footing.climb * DIP_TIME * def.pace).clamp(0.0, MAX_DIP * def.leg_length);
            self.squat = dip * def.looks.landing_dip;
        }

        let (mut legs, anatomy) = ([Leg::default(); MAX_FEET], &def.rig.anatomy().feet);
        for (index, leg) in legs[..anatomy.len()].iter_mut().enumerate() {
            *leg = footing.leg(index, self.stretch.value);
        }
        let last_swings: [_; MAX_FEET] =
            std::array::from_fn(|index| self.feet[index].swing.map(|swing| swing.timing));
        let feet = &mut self.feet[..anatomy.len()];
        keep_time(footing, feet, &legs, holds);

        for (index, (foot, leg)) in feet.iter_mut().zip(&mut legs).enumerate() {
            foot.ride(footing);
            let mut has_landed = foot.swing.is_none() && last_swings[index].is_some();
            if before == Some(Support::Feet) {
                foot.carry_on(footing, leg, last_swings[index]);
            } else {
                foot.touch_down(footing, leg);
                has_landed = true;
            }
            let mut arrival = Arrival::default();
            if let Some(swing) = &foot.swing {
                arrival = footing.arrival(index, leg, swing, self.stretch.value, holds);
                foot.look_ahead(footing, leg, arrival.foreseen);
            }
            foot.travel(footing, leg, &arrival, holds);
            foot.meet_ground(footing, leg, has_landed, before.is_none());
        }
        (self.rest(footing, &legs[..anatomy.len()]), legs)
    }

    /// The pelvis is over the mean of the feet's levels, and lower if one would not reach.
    fn rest(&mut self, footing: &Footing, legs: &[Leg]) -> Rest {
        let (def, dt, count) = (footing.context.def, footing.context.dt, legs.len() as f64);
        let feet = &self.feet[..legs.len()];
        let mean = feet.iter().map(|foot| foot.level).sum::<f64>() / count;
        let lowest = feet.iter().map(|foot| foot.level).fold(mean, f64::min);
        let lean = footing.sway.lean.value.length_squared() / 2.0 * footing.pelvis.y;
        let upright = mean + footing.raise - lean;

        let (mut highest, mut gradients, mut swings) = (upright, DVec2::ZERO, 0.0);
        // In a sharp turn the hips leave the plants behind sooner than the clips know.
        let gain =
            if footing.is_upset { footing.drift * FORESIGHT * def.pace } else { DVec2::ZERO };
        let climb = self.gradient.dot(footing.velocity);
        let mut unfolded = f64::NEG_INFINITY;
        for (foot, leg) in feet.iter().zip(legs) {
            // The pelvis takes a moment to follow, and the leg must still reach then.
            let mut spare = -climb.abs() * FORESIGHT * def.pace;
            if let Some(swing) = foot.swing {
                // Early in a swing, a foot is simply drawn along.
                spare += leg.length * smoothstep(0.7, 0.4, swing.progress);
                if let Some(foothold) = swing.foothold {
                    let at_landing = foothold.place.y + footing.raise - climb * swing.seconds_left;
                    let ahead =
                        (at_landing - upright).min(0.0) * smoothstep(0.0, 0.4, swing.progress);
                    highest = highest.min(upright + ahead);
                }
                (gradients, swings) = (gradients + swing.gradient, swings + 1.0);
            }
            highest = highest.min(leg.highest_origin(gain) + spare);
            unfolded = unfolded.max(leg.lowest_origin());
        }
        let deepest = mean - lowest + MAX_SQUAT * def.leg_length;
        let needed = ((upright - highest) * EAGERNESS).min(deepest);
        self.squat = needed.max(self.squat * (1.0 - catch_up(SQUAT_LAG * def.pace, dt)));
        if self.squat < 1e-5 {
            self.squat = 0.0;
        }

        let slope = footing.context.floor_gradient();
        if slope != DVec2::ZERO || footing.survey.is_level {
            self.gradient = slope;
        } else if swings > 0.0 {
            self.gradient = (gradients / swings).clamp_length_max(1.0);
        }
        Rest {
            exact: -SKIN,
            eased: (upright - self.squat)
                .max(unfolded)
                .min(footing.raise + MAX_SQUAT * def.leg_length),
            fitted: footing.raise - SKIN,
            gradient: self.gradient,
        }
    }

    /// Works out how each foot differs from its clip, with the model's origin at a `height` over the body.
    pub fn fit(&mut self, footing: &Footing, legs: &[Leg; MAX_FEET], height: f64) {
        let (count, origin) = (footing.context.def.rig.anatomy().feet.len(), height + SKIN);
        for ((fit, foot), leg) in self.fits.iter_mut().zip(&self.feet).zip(legs).take(count) {
            let (ankle, heel) = leg.reach(origin, footing.survey.is_level);
            *fit = fit_of(footing, foot, leg, ankle - DVec3::Y * origin, heel);
        }
    }

    /// Off its feet, all of it wears off.
    pub fn release(&mut self, footing: &Footing) {
        let DrawContext { def, dt, .. } = *footing.context;
        let rate = RELEASE_RATE / def.pace;
        self.stretch.follow(0.0, STRETCH_RATE / def.pace, dt);
        (self.squat, self.gradient) = (0.0, DVec2::ZERO);
        for index in 0..def.rig.anatomy().feet.len() {
            let (fit, foot) = (&mut self.fits[index], &mut self.feet[index]);
            let mut leg = footing.leg(index, self.stretch.value);
            if foot.sole.take().is_some() || foot.swing.is_some() {
                foot.above = Spring::at(fit.lift.into());
                foot.swing = None;
            }
            foot.let_go(footing);
            foot.keep_leg_off_walls(footing, &leg);
            foot.above.follow(0.0, rate, dt);
            foot.tilt.follow(DVec2::ZERO, rate, dt);
            leg.ankle += DVec3::new(foot.offset.value.x, foot.above.value, foot.offset.value.y);
            let (ankle, heel) = leg.reach(0.0, false);
            *fit = fit_of(footing, foot, &leg, ankle, heel);
        }
    }
}

/// `ankle` is in the world's axes, with its height in model space.
fn fit_of(footing: &Footing, foot: &FootState, leg: &Leg, ankle: DVec3, heel: f64) -> FootFit {
    let facing = footing.context.facing;
    let shift = facing.undo(ankle.xz() - footing.origin.xz()) - leg.clip_ankle.xz();
    // What rounding has left would cost a bend of the leg in every pose.
    let tidy = |value: f64| if value.abs() < 1e-6 { 0.0 } else { value as f32 };
    FootFit {
        shift: [tidy(shift.x), tidy(shift.y)].into(),
        lift: tidy(ankle.y - leg.clip_ankle.y),
        yaw: tidy(footing.sway.stride.value + foot.yaw.value),
        tilt: facing.undo(foot.tilt.value).as_vec2(),
        heel: (facing.undo(leg.heading) * heel).as_vec2(),
    }
}

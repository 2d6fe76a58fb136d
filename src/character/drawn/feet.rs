//! All the feet together: which of them steps, and how low the pelvis must be for them to reach.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::adjustments::FootFit;
use super::context::{DrawContext, Rest, Support};
use super::foot::{FootState, STEP_TIME, Swing, lead};
use super::leg::Leg;
use super::spring::{Spring, smoothstep};
use super::footing::Footing;
use crate::animation::MAX_FEET;
use crate::base::math::catch_up;
use crate::collision::SKIN;

/// In leg lengths: how far a plant may be from its clip before it is stepped, at rest and in a gait.
const STRAYS: [f64; 2] = [0.08, 0.25];
/// What a radian of yaw counts for in that.
const YAW_STRAY: f64 = 0.12;
/// Likewise: the most that the pelvis comes down by for a foot on its own level.
const MAX_SQUAT: f64 = 0.12;
/// Seconds in which it goes two thirds of the way up again. It stays down between two steps.
const SQUAT_LAG: f64 = 0.25;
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
        let (mut min, mut max) = context.posture.outline.span_with_core(context.body.core().size().x);
        for sole in self.feet.iter().filter_map(|foot| foot.sole) {
            let ball = (sole[1] - context.body.position().xz()).clamp_length_max(context.def.leg_length * 1.5);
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

        let (mut legs, anatomy) = ([Leg::default(); MAX_FEET], &def.rig.anatomy().feet);
        if holds {
            self.step_the_worst(footing, anatomy.len());
        }
        let mut planted = self.feet[..anatomy.len()].iter().filter(|foot| foot.swing.is_none()).count();
        for (index, (foot, leg)) in self.feet.iter_mut().zip(&mut legs).take(anatomy.len()).enumerate() {
            *leg = footing.leg(&anatomy[index], self.stretch.value);
            let landing = footing.gaits.landing(index);
            let was_planted = foot.swing.is_none();
            let mut has_landed = foot.keep_time(footing, leg, landing, planted == 1);
            planted = planted + usize::from(foot.swing.is_none()) - usize::from(was_planted);
            foot.ride(footing);
            if before != Some(Support::Feet) {
                // It goes on from the height that it was drawn at.
                has_landed = before.is_some();
                foot.level = footing.base;
                foot.swing = None;
            }

            let (mut foreseen, mut skating) = (DVec2::ZERO, DVec2::ZERO);
            if let Some(swing) = foot.swing {
                skating = if holds { footing.skating(leg, self.stretch.value) } else { DVec2::ZERO };
                foreseen = lead(skating, leg)
                    + match landing {
                        Some(landing) => footing.place_landing(leg, landing, self.stretch.value),
                        None => leg.ankle.xz() + skating * swing.seconds_left,
                    };
                foot.look_ahead(footing, leg, foreseen);
            }
            foot.travel(footing, leg, foreseen, skating, holds);
            foot.meet_ground(footing, leg, has_landed);
            if before.is_none() {
                foot.above = Spring::default();
            }
        }
        (self.rest(footing, &legs[..anatomy.len()]), legs)
    }

    /// Steps the plant that is furthest from its clip, if it is too far and the others can bear the weight.
    fn step_the_worst(&mut self, footing: &Footing, count: usize) {
        let (def, feet) = (footing.context.def, &mut self.feet[..count]);
        if 2 * feet.iter().filter(|foot| foot.swing.is_some()).count() >= count {
            return;
        }
        let stray = |foot: &FootState| {
            foot.offset.value.length() / def.leg_length + (foot.yaw.value - footing.easy_yaw()).abs() * YAW_STRAY
        };
        // In a gait, only a foot that is soon to leave anyway can be spared.
        let may_step = |index: usize| !footing.gaits.are_stepping() || footing.gaits.is_leaving(index);
        let planted = feet.iter_mut().enumerate().filter(|(index, foot)| foot.swing.is_none() && may_step(*index));
        if let Some((_, worst)) = planted.max_by(|a, b| stray(a.1).total_cmp(&stray(b.1)))
            && stray(worst) > STRAYS[usize::from(footing.gaits.are_stepping())]
        {
            worst.swing = Some(Swing::lasting(STEP_TIME * def.pace, true));
        }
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
        for (foot, leg) in feet.iter().zip(legs) {
            let mut spare = 0.0;
            if let Some(swing) = foot.swing {
                // Early in a swing, a foot is simply drawn along.
                spare = leg.length * smoothstep(0.7, 0.4, swing.progress);
                (gradients, swings) = (gradients + swing.gradient, swings + 1.0);
            }
            highest = highest.min(leg.highest_origin() + spare);
        }
        let deepest = mean - lowest + MAX_SQUAT * def.leg_length;
        let needed = (upright - highest).min(deepest);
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
        Rest { exact: -SKIN, eased: upright - self.squat, fitted: footing.raise - SKIN, gradient: self.gradient }
    }

    /// Works out how each foot differs from its clip, with the model's origin at a `height` over the body.
    pub fn fit(&mut self, footing: &Footing, legs: &[Leg; MAX_FEET], height: f64) {
        let (count, origin) = (footing.context.def.rig.anatomy().feet.len(), height + SKIN);
        for ((fit, foot), leg) in self.fits.iter_mut().zip(&self.feet).zip(legs).take(count) {
            let (ankle, heel) = leg.reach(origin);
            *fit = fit_of(footing, foot, leg, ankle - DVec3::Y * origin, heel);
        }
    }

    /// Off its feet, all of it wears off.
    pub fn release(&mut self, footing: &Footing) {
        let DrawContext { def, dt, .. } = *footing.context;
        let rate = RELEASE_RATE / def.pace;
        self.stretch.follow(0.0, STRETCH_RATE / def.pace, dt);
        (self.squat, self.gradient) = (0.0, DVec2::ZERO);
        for ((fit, foot), anatomy) in self.fits.iter_mut().zip(&mut self.feet).zip(&def.rig.anatomy().feet) {
            let mut leg = footing.leg(anatomy, self.stretch.value);
            if foot.sole.take().is_some() {
                foot.above = Spring::at(fit.lift.into());
                foot.swing = None;
            }
            foot.let_go(footing);
            foot.above.follow(0.0, rate, dt);
            foot.tilt.follow(DVec2::ZERO, rate, dt);
            leg.ankle += DVec3::new(foot.offset.value.x, foot.above.value, foot.offset.value.y);
            let (ankle, heel) = leg.reach(0.0);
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

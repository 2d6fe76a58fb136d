//! All the feet together: which of them steps, where to, and how that differs from their clips.

pub(crate) mod foot;
pub(crate) mod foothold;
mod footing;
mod gait;
pub(crate) mod height;
mod leg;
pub(crate) mod pelvis;
pub(crate) mod swing;

use glam::{DVec2, DVec3, Vec3Swizzles};

use self::foot::FootState;
use self::footing::Arrival;
use self::height::Touch;
use self::leg::Leg;
use self::pelvis::Pelvis;
use self::swing::keep_time;
use super::adjustments::FootFit;
use super::context::{DrawContext, Rest, Support};
use super::spring::Spring;
use crate::animation::MAX_FEET;
use crate::base::math::OnGrid;
use crate::collision::SKIN;

pub(super) use footing::Footing;

/// Ticks of a foot's travel for which its ground is surveyed ahead.
const LEAD: f64 = 3.0;
/// Of the springs, for a 1.8 m person.
const STRETCH_RATE: f64 = 25.0;
const RELEASE_RATE: f64 = 20.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Feet {
    pub fits: [FootFit; MAX_FEET],
    pub feet: [FootState; MAX_FEET],
    /// The share that the stride is longer by than in its clips.
    pub stretch: Spring<f64>,
    pub pelvis: Pelvis,
}

/// In the world's axes.
#[derive(Clone, Copy)]
pub(crate) struct DrawnFoot {
    /// From where its clips have it.
    pub offset: DVec2,
    pub velocity: DVec2,
    /// Seconds until it comes down.
    pub swing_left: Option<f64>,
}

/// Where a planted foot is, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footprint {
    /// On the ground under its heel.
    pub heel: DVec3,
    /// The same under its ball.
    pub ball: DVec3,
}

impl Feet {
    /// `body_y` is what their heights are measured from.
    pub fn footprints(&self, body_y: f64, scale: f64) -> impl Iterator<Item = Footprint> {
        self.feet.iter().filter(move |foot| foot.is_down(scale)).filter_map(move |foot| {
            let y = body_y + foot.height.level;
            let [heel, ball] = foot.sole?.map(|at| DVec3::new(at.x, y, at.y));
            Some(Footprint { heel, ball })
        })
    }

    pub fn showing(fits: [FootFit; MAX_FEET]) -> Self {
        Self { fits, ..Self::default() }
    }

    pub fn forget_plants(&mut self) {
        for foot in &mut self.feet {
            foot.sole = None;
        }
    }

    /// Of so many `feet`.
    pub fn round_to_grid(&mut self, feet: usize) {
        self.fits[..feet].round_to_grid();
        self.feet[..feet].round_to_grid();
        self.stretch.round_to_grid();
        self.pelvis.round_to_grid();
    }

    /// Its left and its right, while it is on them.
    pub fn pair(&self) -> Option<[DrawnFoot; 2]> {
        let drawn = |foot: &FootState| DrawnFoot {
            offset: foot.offset.value,
            velocity: foot.velocity,
            swing_left: foot.swing.map(|swing| swing.seconds_left),
        };
        self.feet[0].sole.map(|_| [drawn(&self.feet[0]), drawn(&self.feet[1])])
    }

    pub fn are_stepping(&self) -> bool {
        self.feet.iter().any(|foot| foot.swing.is_some())
    }

    /// The least and greatest offsets from the body that its feet and limbs may be at.
    pub fn bounds(&self, context: &DrawContext) -> [DVec2; 2] {
        let (mut min, mut max) =
            context.posture.outline.span_with_core(context.body.core().size().x);
        let reach = 1.5 * context.def.leg_length;
        for foot in &self.feet[..context.def.rig.anatomy().feet.len()] {
            let Some(sole) = foot.sole else { continue };
            let ball = sole[1] + foot.velocity * (LEAD * context.dt) - context.body.position().xz();
            let ball = ball.clamp(DVec2::splat(-reach), DVec2::splat(reach));
            (min, max) = (min.min(ball), max.max(ball));
        }
        let margin = 0.1 * context.body.core().size().x;
        [min - margin, max + margin]
    }

    /// Returns where the feet would have the model, and each leg with its foot in place. `before` is
    /// its support in the last tick.
    pub fn plant(&mut self, footing: &Footing, before: Option<Support>) -> (Rest, [Leg; MAX_FEET]) {
        let DrawContext { def, animator, moved, dt, .. } = *footing.context;
        self.stretch.follow(animator.stride_stretch(def) - 1.0, STRETCH_RATE / def.pace, dt);
        if matches!(before, Some(Support::Air | Support::Tuck)) {
            self.pelvis.land(footing);
        }

        let feet = &mut self.feet[..def.rig.anatomy().feet.len()];
        let (mut legs, mut last_swings) = ([Leg::default(); MAX_FEET], [None; MAX_FEET]);
        for (index, foot) in feet.iter_mut().enumerate() {
            legs[index] = footing.leg(index, self.stretch.value);
            last_swings[index] = foot.swing.map(|swing| swing.timing);
            foot.height.leave_behind(moved.y);
        }
        keep_time(footing, feet, &legs);
        let planted = feet.iter().filter(|foot| foot.swing.is_none());
        let beside = planted.map(|foot| foot.height.level).reduce(f64::max);

        for (index, (foot, leg)) in feet.iter_mut().zip(&mut legs).enumerate() {
            let (last_swing, swings) = (last_swings[index], foot.swing.is_some());
            foot.ride(footing);
            let touch = if before == Some(Support::Feet) {
                foot.height.carry_on(footing, leg, last_swing, swings);
                if last_swing.is_some() && !swings { Touch::Landed } else { Touch::Steady }
            } else {
                foot.height.touch_down(footing, leg, swings);
                if before.is_some() { Touch::Landed } else { Touch::Put }
            };
            let mut arrival = Arrival::default();
            if let Some(swing) = &foot.swing {
                arrival = footing.arrival(index, leg, swing, self.stretch.value);
                foot.look_ahead(footing, leg, arrival.foreseen, beside);
                if footing.holds {
                    foot.take_time(footing, leg, arrival.foreseen);
                }
            }
            foot.travel(footing, leg, &arrival);
            foot.height.meet_ground(footing, leg, foot.swing.as_mut(), touch);
        }
        (self.pelvis.rest(footing, feet, &legs), legs)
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
        self.pelvis = Pelvis::default();
        for index in 0..def.rig.anatomy().feet.len() {
            let (fit, foot) = (&mut self.fits[index], &mut self.feet[index]);
            let mut leg = footing.leg(index, self.stretch.value);
            if foot.sole.take().is_some() || foot.swing.is_some() {
                foot.height.above = Spring::at(fit.lift.into());
                foot.swing = None;
            }
            foot.let_go(footing);
            foot.keep_leg_off_walls(footing, &leg);
            foot.height.above.follow(0.0, rate, dt);
            foot.height.tilt.follow(DVec2::ZERO, rate, dt);
            leg.ankle +=
                DVec3::new(foot.offset.value.x, foot.height.above.value, foot.offset.value.y);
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
        tilt: facing.undo(foot.height.tilt.value).as_vec2(),
        heel: (facing.undo(leg.heading) * heel).as_vec2(),
    }
}

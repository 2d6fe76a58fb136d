//! How high the pelvis is: over the mean of the feet's levels, and lower if one would not reach.

use glam::{DVec2, Vec3Swizzles};

use super::foot::FootState;
use super::footing::Footing;
use super::leg::Leg;
use crate::base::math::{catch_up, on_grid};
use crate::character::drawn::context::{DrawContext, Rest};
use crate::character::drawn::spring::smoothstep;
use crate::collision::SKIN;

/// In leg lengths: the most that it comes down by for a foot on its own level, and goes up by over
/// the core's floor.
const MAX_SQUAT: f64 = 0.15;
/// It makes for more than it needs, so as to have that in time.
const EAGERNESS: f64 = 1.6;
/// Seconds, for a 1.8 m person, in which it goes two thirds of the way up again. It stays down
/// between two steps.
const SQUAT_LAG: f64 = 0.25;
/// Likewise: by which it looks ahead; and before its landing, from which a foot counts in part and in full.
const FORESIGHT: f64 = 0.08;
const LANDING: [f64; 2] = [0.22, 0.1];
/// Likewise: by which it looks ahead for a plant that is out of step, as its clips then know nothing.
const STRAY_FORESIGHT: f64 = 0.1;
/// A landing takes it down by so many seconds of the fall, and by this share of a leg at most.
const DIP_TIME: f64 = 0.025;
const MAX_DIP: f64 = 0.14;

#[derive(Clone, Debug, Default)]
pub(crate) struct Pelvis {
    /// Metres that it is down by, for the feet to reach.
    pub squat: f64,
    /// The rise of the last steps for each metre along X and Z.
    pub gradient: DVec2,
}

on_grid!(Pelvis: squat, gradient);

impl Pelvis {
    pub fn land(&mut self, footing: &Footing) {
        let def = footing.context.def;
        let dip = (-footing.climb * DIP_TIME * def.pace).clamp(0.0, MAX_DIP * def.leg_length);
        self.squat = dip * def.looks.landing_dip;
    }

    pub fn rest(&mut self, footing: &Footing, feet: &[FootState], legs: &[Leg]) -> Rest {
        let DrawContext { def, dt, .. } = *footing.context;
        let levels = feet.iter().map(|foot| foot.height.level);
        let mean = levels.clone().sum::<f64>() / feet.len() as f64;
        let lean = footing.sway.lean.value.length_squared() / 2.0 * footing.pelvis.y;
        let (upright, climb) = (mean + footing.raise - lean, self.gradient.dot(footing.velocity));

        let (mut highest, mut unfolded) = (upright, f64::NEG_INFINITY);
        for (foot, leg) in feet.iter().zip(legs) {
            highest = highest.min(highest_for(footing, foot, leg, upright, climb));
            unfolded = unfolded.max(leg.lowest_origin());
        }
        // A runner's foot leaves a lower step before the pelvis need wait for it.
        let bounding = if climb > 0.0 { footing.running } else { 0.0 };
        let deepest = mean - levels.fold(mean, f64::min) + MAX_SQUAT * def.leg_length;
        let needed = ((upright - highest) * EAGERNESS).min(deepest * (1.0 - bounding));
        self.squat = needed.max(self.squat * (1.0 - catch_up(SQUAT_LAG * def.pace, dt)));
        if self.squat < 5e-4 {
            self.squat = 0.0;
        }
        self.feel_gradient(footing, feet);

        // Its other foot must have room to pass under it, over the next step.
        let (mut eased, ahead) = ((upright - self.squat).max(unfolded), FORESIGHT * def.pace);
        if bounding > 0.0
            && let Some(spot) = footing.feel(footing.velocity * ahead)
        {
            let least = spot.height - climb * ahead + legs[0].least_height();
            eased += (least - eased).max(0.0) * bounding;
        }
        Rest {
            exact: -SKIN,
            eased: eased.min(footing.raise + MAX_SQUAT * def.leg_length),
            fitted: footing.raise - SKIN,
            gradient: self.gradient,
        }
    }

    fn feel_gradient(&mut self, footing: &Footing, feet: &[FootState]) {
        let slope = footing.context.floor_gradient();
        if slope != DVec2::ZERO || footing.survey.is_level {
            self.gradient = slope;
            return;
        }
        let swings = feet.iter().filter_map(|foot| foot.swing.map(|swing| swing.gradient));
        let count = swings.clone().count();
        if count > 0 {
            self.gradient = (swings.sum::<DVec2>() / count as f64).clamp_length_max(1.0);
        }
    }
}

/// The greatest height of the model's origin that a foot allows, as the body goes up at `climb` m/s.
fn highest_for(footing: &Footing, foot: &FootState, leg: &Leg, upright: f64, climb: f64) -> f64 {
    let pace = footing.context.def.pace;
    // The pelvis takes a moment to follow, and the leg must still reach then. In a sharp turn the
    // hips leave the plants behind sooner than the clips know.
    let gain = if foot.is_out_of_step(footing, leg) && foot.swing.is_none() {
        footing.velocity * STRAY_FORESIGHT * pace
    } else if footing.is_upset {
        footing.drift * FORESIGHT * pace
    } else {
        DVec2::ZERO
    };
    let reached =
        leg.highest_origin(gain) - climb.abs() * FORESIGHT * pace * (1.0 - footing.running);
    let Some(swing) = foot.swing else { return reached };

    // Early in a swing, a foot is simply drawn along.
    let is_early = smoothstep(LANDING[1], LANDING[0], swing.seconds_left / pace);
    let reached = reached + leg.length * is_early.max(smoothstep(0.5, 0.2, swing.progress));
    let Some(foothold) = swing.foothold else { return reached };
    // A runner's may be only the ground ahead, which the body is over before the foot lands.
    let seconds = swing.seconds_left.min(foothold.place.xz().length() / footing.speed.max(1e-9));
    let drop = (foothold.place.y + footing.raise - climb * seconds - upright).min(0.0);
    reached.min(upright + drop * smoothstep(0.0, 0.4, swing.progress))
}

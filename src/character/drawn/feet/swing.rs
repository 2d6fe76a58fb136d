//! When each foot leaves the ground and comes down again.
//!
//! A foot keeps to its clips where it can. One that is left too far from them takes a step of its
//! own, and a walker always has a foot down.

use glam::{DVec2, Vec3Swizzles};

use super::foot::FootState;
use super::foothold::Foothold;
use super::footing::Footing;
use super::leg::Leg;
use crate::animation::MAX_FEET;
use crate::base::math::on_grid;
use crate::character::drawn::spring::{Spring, smoothstep};

/// Metres, for a 1.8 m person: a clip that has a sole over this has lifted it.
const LIFTED: f64 = 0.03;
/// Seconds, likewise: of a step that no clip takes, and in which a foot is put down out of turn.
pub(super) const STEP_TIME: f64 = 0.24;
pub(super) const SETTLE_TIME: f64 = 0.1;
/// In leg lengths: how far a plant may be from its clip before it is stepped, at rest.
const STRAY: f64 = 0.08;
/// What a radian of yaw counts for in that.
const YAW_STRAY: f64 = 0.12;
/// Likewise: one that is left this far behind its hip must leave, if its clip has it nearer by a margin.
const LEFT_BEHIND: f64 = 0.36;
/// That margin: as a rule, and if its gait is about to lift it anyway.
const MARGINS: [f64; 2] = [0.12, 0.3];
/// Likewise: the longest step that takes no longer than usual.
const USUAL_STEP: f64 = 0.6;
/// Likewise: a foot that leaves this far from its clip is late.
const LATE: f64 = 0.33;
/// Likewise: the furthest from its hip that a flat foot can bear the body.
const OUT_OF_REACH: f64 = 0.54;
/// Likewise: the furthest from its hip that a plant which is out of step may get.
const FURTHEST_PLANT: f64 = 0.55;
/// Seconds ahead that being left behind is foreseen, as another foot may have to come down first.
const FORESIGHT: f64 = 0.12;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Swing {
    pub seconds_left: f64,
    /// From 0 to 1.
    pub progress: f64,
    pub timing: Timing,
    pub foothold: Option<Foothold>,
    /// The rise of its way for each metre along X and Z.
    pub gradient: DVec2,
    /// Metres that it is lifted by, to clear the edges on that.
    pub riser: Spring<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Timing {
    /// It comes down when its clips do.
    Clip,
    /// No clip asked for it, but one may take it over.
    Own,
    /// It comes down whatever its clips do, as another foot must leave.
    Hurried,
}

on_grid!(Swing: progress, foothold, gradient, riser);

impl Swing {
    fn new(seconds_left: f64, timing: Timing) -> Self {
        let (gradient, riser) = Default::default();
        Self { seconds_left, progress: 0.0, timing, foothold: None, gradient, riser }
    }

    /// Whether it is not the step that its clips take.
    pub fn is_rough(&self, footing: &Footing) -> bool {
        self.timing != Timing::Clip || footing.is_upset
    }

    /// Whether it is on its way down.
    pub fn is_ending(&self) -> bool {
        self.progress > 0.7
    }

    /// From 0 up to 1 and down again.
    pub fn arc(&self) -> f64 {
        smoothstep(0.0, 0.3, self.progress) * smoothstep(1.0, 0.65, self.progress)
    }

    /// The same for what clears a riser. That is higher, and so takes longer.
    pub fn high_arc(&self) -> f64 {
        smoothstep(0.0, 0.42, self.progress) * smoothstep(1.0, 0.62, self.progress)
    }

    /// The share of its clip's height that it keeps.
    pub fn share_of_clip(&self, pace: f64) -> f64 {
        match self.timing {
            Timing::Hurried => smoothstep(0.0, SETTLE_TIME * pace, self.seconds_left),
            Timing::Clip | Timing::Own => 1.0,
        }
    }

    /// Returns whether it goes on.
    fn advance(&mut self, footing: &Footing, index: usize, leg: &Leg) -> bool {
        let (def, dt) = (footing.context.def, footing.context.dt);
        self.seconds_left -= dt;
        match (self.timing, footing.gaits.landing(index)) {
            (Timing::Hurried, _) | (Timing::Own, None) => {}
            (Timing::Own, Some(landing)) if landing.seconds < self.seconds_left => {}
            (_, Some(landing)) => {
                (self.seconds_left, self.timing) = (landing.seconds, Timing::Clip)
            }
            (Timing::Clip, None) if footing.gaits.are_stepping() => {
                self.seconds_left = self.seconds_left.min(SETTLE_TIME * def.pace);
            }
            (Timing::Clip, None) if is_lifted(footing, leg) => {
                self.seconds_left = self.seconds_left.max(SETTLE_TIME * def.pace / 2.0);
            }
            (Timing::Clip, None) => self.seconds_left = self.seconds_left.min(STEP_TIME * def.pace),
        }
        let goes_on = self.seconds_left > 1e-9;
        if goes_on {
            self.progress += (1.0 - self.progress) * dt / (self.seconds_left + dt);
        }
        goes_on
    }
}

fn is_lifted(footing: &Footing, leg: &Leg) -> bool {
    leg.clearance > LIFTED * footing.context.def.scale
}

/// Ends the swings that are over, and begins those that are due. Unless feet hold, they only
/// follow their clips.
pub(super) fn keep_time(footing: &Footing, feet: &mut [FootState], legs: &[Leg]) {
    let (count, holds) = (feet.len(), footing.holds);
    // One that has only just come down takes its turn on the ground.
    let (mut is_free, mut swings) = ([false; MAX_FEET], 0);
    for (index, (foot, leg)) in feet.iter_mut().zip(legs).enumerate() {
        is_free[index] = foot.swing.is_none();
        foot.swing.take_if(|swing| !swing.advance(footing, index, leg));
        swings += usize::from(foot.swing.is_some());
    }

    let is_at_rest = holds && !footing.gaits.are_stepping();
    let mut lags = [0.0; MAX_FEET];
    for index in (0..count).filter(|&index| holds && feet[index].swing.is_none()) {
        lags[index] = lag_of(footing, index, &feet[index], &legs[index]);
    }
    for index in (0..count).filter(|&index| is_free[index]) {
        let (foot, leg, must_leave) = (&feet[index], &legs[index], lags[index] > 0.0);
        let asked = asked_for(footing, index, foot, leg);
        if asked.is_none() && !must_leave && !is_at_rest {
            continue;
        }
        // The foot that is left furthest behind has the first turn.
        let bears = |other: usize| {
            other != index
                && feet[other].is_down(footing.context.def.scale)
                && lags[other] <= lags[index]
        };
        let may_leave = footing.may_fly || !holds || (0..count).any(bears);
        let is_astray = || is_at_rest && 2 * swings < count && is_worst_stray(footing, feet, index);
        if may_leave {
            let own = || (must_leave || is_astray()).then(|| own_step(footing, foot, leg));
            let swing = asked.or_else(own);
            swings += usize::from(swing.is_some());
            feet[index].swing = swing;
        } else if must_leave && (footing.is_upset || cannot_wait(footing, feet, foot, leg)) {
            hurry(footing, feet, legs);
        }
    }
}

/// Whether a planted `foot` would be out of reach before another has come down.
fn cannot_wait(footing: &Footing, feet: &[FootState], foot: &FootState, leg: &Leg) -> bool {
    let swings = feet.iter().filter_map(|foot| foot.swing);
    let seconds = swings.map(|swing| swing.seconds_left).reduce(f64::min).unwrap_or(0.0);
    let then = (leg.ankle - leg.hip).xz() + foot.offset.value - footing.travel_in(seconds);
    // A foot that is behind reaches further on its toes.
    let by_toes = leg.foot_length * -then.normalize_or_zero().dot(leg.heading).min(0.0);
    then.length() > OUT_OF_REACH * leg.length + by_toes
}

/// Has the feet that are in the air finish their steps soon. An action's are left as they were made.
fn hurry(footing: &Footing, feet: &mut [FootState], legs: &[Leg]) {
    let pace = footing.context.def.pace;
    for (foot, leg) in feet.iter_mut().zip(legs) {
        let Some(swing) = &mut foot.swing else { continue };
        // It has the time to get under its hip, or it would be left behind in its turn.
        let behind = (leg.hip - leg.ankle).xz() - foot.offset.value;
        let way = behind.dot(footing.velocity.normalize_or_zero()).max(0.0) / leg.length;
        let seconds = (SETTLE_TIME + STEP_TIME * way) * pace;
        let seconds = seconds.max(STEP_TIME * (1.0 - swing.progress) * 0.7 * pace);
        if swing.timing == Timing::Clip
            && swing.seconds_left > 1.5 * seconds
            && footing.gaits.share > 0.0
        {
            (swing.seconds_left, swing.timing) = (seconds, Timing::Hurried);
        }
    }
}

/// Metres by which a planted foot is soon too far behind, or 0.
fn lag_of(footing: &Footing, index: usize, foot: &FootState, leg: &Leg) -> f64 {
    let in_clip = (leg.ankle - leg.hip).xz();
    // One that is out of step must last through a step of another foot, whichever way it lies.
    if foot.is_out_of_step(footing, leg) {
        let then =
            in_clip + foot.offset.value - footing.travel_in(STEP_TIME * footing.context.def.pace);
        if then.length() > FURTHEST_PLANT * leg.length {
            return then.length() - LEFT_BEHIND * leg.length;
        }
    }
    let drift = footing.drift * (FORESIGHT * footing.context.def.pace);
    let soon = in_clip + foot.offset.value - drift;
    let usual = LEFT_BEHIND * leg.length;
    if soon.length_squared() <= usual * usual || soon.dot(footing.velocity) >= 0.0 {
        return 0.0;
    }
    let margin = MARGINS[usize::from(footing.gaits.is_leaving(index))] * leg.length;
    if soon.length() > in_clip.length() + margin { soon.length() - usual } else { 0.0 }
}

/// A longer way takes longer.
fn own_step(footing: &Footing, foot: &FootState, leg: &Leg) -> Swing {
    let way = (foot.offset.value.length() + footing.speed * STEP_TIME) / leg.length;
    Swing::new(
        STEP_TIME * footing.context.def.pace * (way / USUAL_STEP).sqrt().clamp(1.0, 1.4),
        Timing::Own,
    )
}

/// The swing that its clips have a planted foot in.
fn asked_for(footing: &Footing, index: usize, foot: &FootState, leg: &Leg) -> Option<Swing> {
    let settle = SETTLE_TIME * footing.context.def.pace;
    let step = STEP_TIME * footing.context.def.pace;
    let seconds = match footing.gaits.landing(index) {
        // One that is late takes the time that it needs to catch up.
        Some(landing)
            if landing.seconds < step && foot.offset.value.length() > LATE * leg.length =>
        {
            return Some(own_step(footing, foot, leg));
        }
        Some(landing) => Some(landing.seconds).filter(|&seconds| seconds > settle)?,
        None if is_lifted(footing, leg) && !footing.gaits.are_stepping() => settle,
        None => return None,
    };
    Some(Swing::new(seconds, Timing::Clip))
}

/// Whether a plant is too far from its clip, and no other that could be stepped is further.
fn is_worst_stray(footing: &Footing, feet: &[FootState], index: usize) -> bool {
    let stray = |index: usize| {
        let foot = &feet[index];
        if foot.swing.is_some() {
            return 0.0;
        }
        let yaw = (foot.yaw.value - footing.easy_yaw()).abs();
        foot.offset.value.length() / footing.context.def.leg_length + yaw * YAW_STRAY
    };
    let own = stray(index);
    own > STRAY && (0..feet.len()).all(|other| stray(other) <= own)
}

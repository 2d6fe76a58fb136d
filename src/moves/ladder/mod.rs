//! Ladders: getting on, climbing and letting go.

mod exits;
mod offers;
mod rungs;

use self::rungs::{HIPS, Rungs};
use super::climb_over::{Climb, ClimbOver, Plan, Progress};
use super::measures::{ease, flat, is_free, is_in_air, pace, scale};
use crate::body::{Effector, Memory, Mode, ModePose, Offers, Stance, Step};
use crate::collision::SKIN;
use crate::glam::{DVec2, DVec3, Vec3Swizzles};

/// Metres from its feet up to a ledge at which it climbs over that, or up to the ladder's end at
/// which it stops.
const LAST_PULL: f64 = 1.0;
/// Cosines: it gets on when it heads for the ladder by the first, and off a side by the second.
const TOWARD: f64 = 0.6;
const ASIDE: f64 = 0.87;
/// In m/s: toward its place on the ladder, and away from it in a jump.
const ALIGN_SPEED: f64 = 2.5;
pub(super) const PUSH_OFF: f64 = 2.5;
/// Seconds after letting go in which it takes no hold.
pub(super) const COOLDOWN: f64 = 0.5;
/// Seconds in which a limb finds a rung when the climber stops, and when it has just got on.
const SETTLE: f64 = 0.15;
const TAKE_HOLD: f64 = 0.35;
/// The share of its cycle for which a limb holds its rung.
const HOLD: f64 = 0.6;

/// What it remembers while it is off any ladder.
struct Off<'a> {
    /// Seconds until it may take hold again.
    cooldown: &'a mut f64,
}

/// What it remembers while it is on one.
struct On<'a> {
    /// Its way on or off, if it is on that.
    climb: &'a mut [f64; 14],
    /// From 0 to 1: how far its limbs have come to rest on rungs, and how firmly they hold them.
    rest: &'a mut f64,
    grip: &'a mut f64,
}

impl<'a> Off<'a> {
    fn of(memory: &'a mut Memory) -> Self {
        Self { cooldown: On::of(memory).rest }
    }
}

impl<'a> On<'a> {
    fn of(memory: &'a mut Memory) -> Self {
        let [climb @ .., rest, grip] = memory.numbers::<16>();
        Self { climb, rest, grip }
    }

    /// While it is on no way: 1 if it has wished to be low ever since it came down onto the ladder.
    fn came_low(&mut self) -> &mut f64 {
        &mut self.climb[0]
    }
}

/// The mode `ladder`: it climbs a [`Zone`](crate::collision::Zone) of that kind, or several that touch.
///
/// Walk into a ladder to get on, from below or from a floor that it serves. Toward it is up, away from
/// it is down, and sideways steps off. Jump pushes off it, and crouch lets go.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ladder {
    /// The fastest that it climbs, in m/s. Default: 1.5.
    pub speed: f64,
    /// The highest above its feet that a hand takes a rung, in metres. Default: 1.8.
    pub hand_height: f64,
    /// Whether hands and feet are bent to the rungs. Default: yes.
    pub holds_rungs: bool,
}

impl Default for Ladder {
    fn default() -> Self {
        Self { speed: 1.5, hand_height: 1.8, holds_rungs: true }
    }
}

impl Mode for Ladder {
    fn name(&self) -> &str {
        "ladder"
    }

    fn try_begin(&self, memory: &mut Memory, step: &mut Step) -> bool {
        let Off { cooldown } = Off::of(memory);
        *cooldown = (*cooldown - step.dt()).max(0.0);
        let is_able = is_free(step) || is_in_air(step) || step.mode() == "swim";
        let vertical = step.input().vertical;
        if !is_able || *cooldown > 0.0 || step.wish() == DVec2::ZERO && vertical == 0.0 {
            return false;
        }
        let Some(ladder) = Rungs::find(step) else { return false };

        let toward = step.heading().dot(ladder.forward);
        let is_walking_off = ladder.ahead <= 0.0 && toward < -TOWARD && step.wish() != DVec2::ZERO;
        let mut descent = None;
        if step.ground().is_some() && (is_walking_off || vertical < 0.0) {
            descent = ladder.way_down(step).and_then(|plan| plan.begin(step));
            if descent.is_none() {
                return false;
            }
        } else if ladder.ahead <= 0.0 || toward <= TOWARD || !leads_up(&ladder, step) {
            return false;
        } else if !step.set_stance(Stance::Stand) {
            step.refuse();
            return false;
        }
        let on = On::of(memory);
        ClimbOver::write(descent, on.climb);
        *on.grip = 0.0;
        true
    }

    fn step(&self, memory: &mut Memory, step: &mut Step) {
        let mut on = On::of(memory);
        let Some(mut climb) = ClimbOver::read(on.climb) else {
            if !Rungs::find(step).is_some_and(|ladder| self.climb(&ladder, on, step)) {
                let_go(memory, step, COOLDOWN);
            }
            return;
        };
        let progress = climb.advance(step);
        ClimbOver::write((progress == Progress::Climbing).then_some(climb), on.climb);
        *on.grip = 0.0;
        match progress {
            Progress::Climbing => {}
            Progress::Arrived if climb.kind == Climb::Descent => *on.came_low() = 1.0,
            Progress::Arrived => let_go(memory, step, 0.0),
            Progress::Blocked => let_go(memory, step, COOLDOWN),
        }
    }

    fn offer(&self, offers: &mut Offers) {
        offers::climbs(offers, self.speed.abs());
    }
}

/// Whether there is any of it left to climb, for one that wishes to.
fn leads_up(ladder: &Rungs, step: &Step) -> bool {
    let above = ladder.top() - step.position().y;
    let is_near_its_end = step.ground().is_some() && above <= LAST_PULL * scale(step);
    step.input().stance == Stance::Stand
        && above > step.settings().step_height
        && (!is_near_its_end || ladder.way_up(step, true).is_some())
}

fn let_go(memory: &mut Memory, step: &mut Step, cooldown: f64) {
    *Off::of(memory).cooldown = cooldown;
    step.end_mode();
}

impl Ladder {
    /// Returns whether it is still on.
    fn climb(&self, ladder: &Rungs, mut on: On, step: &mut Step) -> bool {
        let (dt, scale, before, input) = (step.dt(), scale(step), step.position(), step.input());
        step.hold(ladder.piece.owner());
        if step.take_jump() {
            step.set_velocity(flat(-ladder.forward * PUSH_OFF * pace(step)));
            step.jump(step.settings().jump_speed * 0.75);
            return false;
        }
        if input.stance == Stance::Stand {
            *on.came_low() = 0.0;
        }
        let is_ducking = input.stance != Stance::Stand && *on.came_low() == 0.0;
        if (is_ducking || input.drop) && !input.is_locked {
            step.set_velocity([0.0; 3]);
            return false;
        }
        if step.stance() != Stance::Stand {
            step.set_stance(Stance::Stand);
        }

        let most = self.speed.abs() * pace(step);
        let speed = (step.wish().dot(ladder.forward) + input.vertical).max(-most).min(most);
        let aside = flat(step.wish()).dot(ladder.left).max(-most).min(most);
        let room_aside = ladder.sides[usize::from(aside < 0.0)];
        let is_at_side =
            room_aside < 0.3 * scale + SKIN || ladder.sides[0] + ladder.sides[1] < 0.8 * scale;
        let across = if is_at_side { DVec3::ZERO } else { ladder.left * (aside * dt / 2.0) };
        let place = ladder.place(step, before.y) + across;
        step.move_by((place - before).clamp_length_max(ALIGN_SPEED * pace(step) * dt));

        let room = (ladder.top() - LAST_PULL * scale - before.y).max(0.0);
        let rise = speed * ladder.up.y * dt;
        let is_at_end = speed > 0.0 && room <= rise;
        let goes_on_below = ladder.foot.y < before.y - step.settings().step_height;
        let is_stopped = step.move_by(DVec3::Y * rise.min(room)).is_some()
            && !(speed < 0.0 && goes_on_below && step.sink_through());
        if dt > 0.0 {
            step.set_velocity((step.position() - before) / dt);
        }
        if speed < 0.0 && is_stopped && step.find_ground(2.0 * SKIN) {
            return false;
        }

        if is_at_side && aside.abs() > ASIDE * step.wish().length().min(most) {
            let way = ladder.left.xz().normalize_or_zero() * aside.signum();
            leave_by(ladder.way_aside(step, way), true, &mut on, step);
        } else if speed > 0.0 && (is_at_end || step.wish() != DVec2::ZERO) {
            let is_held_back = is_stopped || is_at_end;
            leave_by(ladder.way_up(step, is_held_back), is_held_back, &mut on, step);
        }
        let is_still = speed == 0.0 || is_stopped || is_at_end;
        *on.rest = (*on.rest + if is_still { dt } else { -dt } / SETTLE).clamp(0.0, 1.0);
        *on.grip = (*on.grip + dt / TAKE_HOLD).min(1.0);
        step.set_pose(self.pose(ladder, step, ease(*on.rest), ease(*on.grip)));
        true
    }

    /// Each limb goes up two rungs at a time, a hand with the other side's foot. At `rest` all are on one.
    fn pose(&self, ladder: &Rungs, step: &Step, rest: f64, grip: f64) -> ModePose {
        let (scale, spacing) = (scale(step), ladder.piece.rung_spacing());
        let pitch = spacing * (0.3 * scale / spacing).round().max(1.0);
        // A foot goes from this far above the body's position down to nearly level with it.
        let highest = 2.0 * HOLD * pitch + 0.04 * scale;
        let hands = pitch * ((self.hand_height * scale - highest) / pitch + 0.25).floor();
        let hips = step.position() + DVec3::Y * (HIPS * scale);
        let climbed = (hips - ladder.foot).dot(ladder.up) - HIPS * scale;
        let cycles = (climbed + highest) / (2.0 * pitch);

        let mut pose = ModePose::clip("climb")
            .at(cycles - cycles.floor())
            .blend(TAKE_HOLD)
            .facing(ladder.forward)
            .pitched(ladder.up.xz().dot(ladder.forward));
        let limbs = [
            (Effector::LeftFoot, 0.0, 0.0, 0.11),
            (Effector::RightHand, 0.0, hands, -0.17),
            (Effector::RightFoot, 0.5, 0.0, -0.11),
            (Effector::LeftHand, 0.5, hands, 0.17),
        ];
        if !self.holds_rungs {
            return pose;
        }
        for (effector, lag, above, aside) in limbs {
            let whole = (cycles - lag).floor();
            let swing = ease((cycles - lag - whole - HOLD) / (1.0 - HOLD));
            let swing = swing + (swing.round() - swing) * rest;
            let [from, to] = [whole, whole + 1.0]
                .map(|cycle| ladder.nearest_rung(step, 2.0 * pitch * (cycle + lag) + above));
            let height = from + (to - from) * swing;
            let clear = 0.4 * swing * (1.0 - swing) * scale * (to - from) / (2.0 * pitch);
            let point = ladder.foot + ladder.up * height + ladder.left * (aside * scale)
                - flat(ladder.forward) * clear;
            pose = pose.hold(effector, point, if height < -SKIN { 0.0 } else { grip });
        }
        pose
    }
}

/// With no way, it is refused if it `has_no_other`.
fn leave_by(way: Option<Plan>, has_no_other: bool, on: &mut On, step: &mut Step) {
    match way.and_then(|plan| plan.begin(step)) {
        Some(climb) => ClimbOver::write(Some(climb), on.climb),
        None if has_no_other => step.refuse(),
        None => {}
    }
}

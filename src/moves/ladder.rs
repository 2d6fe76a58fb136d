//! Ladders.

use super::climb_over::{Attempt, Climb, ClimbOver, Progress};
use super::ledge;
use super::measures::{core_reach, ease, flat, is_free, is_in_air, left_of, pace, scale};
use crate::body::{Effector, Memory, Mode, ModePose, Stance, Step};
use crate::collision::{Aabb, SKIN, Zone, ZoneKind};
use crate::glam::{DVec2, DVec3, Vec3Swizzles};

/// Metres from the core at which a ladder is within reach, and from the rungs to a climber's middle.
const REACH: f64 = 0.4;
const STAND_OFF: f64 = 0.36;
/// Metres from its feet up to a ledge at which it climbs over that, or up to the ladder's end at
/// which it stops.
const LAST_PULL: f64 = 1.0;
/// Metres that a ladder may stand above the floor that it leads to, or end short of it.
const OVERHANG: [f64; 2] = [1.3, 1.0];
/// In m/s: toward its place on the ladder, and away from it in a jump.
const ALIGN_SPEED: f64 = 2.5;
const PUSH_OFF: f64 = 2.5;
/// Seconds after letting go in which it takes no hold.
const COOLDOWN: f64 = 0.5;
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
    /// Its way over the top, if it is on that.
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
}

/// The mode `ladder`: it climbs a [`Zone`] of that kind.
///
/// Walk into a ladder to get on, from below or from the floor at its top. Toward it is up, and away
/// from it is down. Jump pushes off it, and crouch lets go.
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

/// A ladder, as one body meets it.
struct Near {
    zone: Zone,
    forward: DVec2,
    bottom: f64,
    top: f64,
    /// Metres from the body to the rungs, which is negative from behind them.
    ahead: f64,
    /// On the rungs, at the body's height, and as near to it as a climber keeps.
    rungs: DVec3,
}

impl Near {
    fn find(step: &Step) -> Option<Self> {
        // Once it is on, it may still be closing up from where its limbs had kept it.
        let spare =
            if step.mode() == "ladder" { LAST_PULL * scale(step) } else { step.limb_push() };
        let (near, spare) = (step.core().grown(REACH * scale(step)), flat(DVec2::splat(spare)));
        let (region, feet) = (Aabb::new(near.min - spare, near.max + spare), step.position());
        let mut nearest: Option<Self> = None;
        step.geometry().zones(&region, &mut |zone| {
            let forward = zone.direction().xz().try_normalize();
            if zone.kind() != ZoneKind::Ladder {
                return;
            }
            let Some(forward) = forward else { return };
            let (bounds, left) = (zone.bounds(), left_of(forward));
            let (aside, half) = ((feet - bounds.center()).dot(left), zone.reach(left));
            let play = (half - 0.3 * scale(step)).max(0.0);
            let rungs = (bounds.center() + left * aside.clamp(-play, play)).with_y(feet.y);
            let (bottom, top) = (bounds.min.y, bounds.max.y);
            let near = Self {
                zone: *zone,
                forward,
                bottom,
                top,
                ahead: (rungs - feet).dot(flat(forward)),
                rungs,
            };
            // Of one that is built in pieces, the highest that is within reach leads on.
            let rank = |near: &Self| (near.ahead > 0.0, near.top);
            if zone.overlaps(&region)
                && aside.abs() < half + 0.15 * scale(step)
                && bottom < step.core().max.y
                && nearest.as_ref().is_none_or(|nearest| rank(&near) > rank(nearest))
            {
                nearest = Some(near);
            }
        });
        nearest
    }

    /// Where a climber is, at the body's height.
    fn place(&self, step: &Step) -> DVec3 {
        let clear =
            core_reach(step, self.forward) + self.zone.reach(flat(self.forward)) + 2.0 * SKIN;
        self.rungs - flat(self.forward) * clear.max(STAND_OFF * scale(step))
    }

    /// From the floor at its top, backward over the edge.
    fn way_down(&self, step: &Step) -> Option<ClimbOver> {
        let (end, corner, core) = (step.position(), self.place(step), step.core());
        let drop = DVec3::NEG_Y * (LAST_PULL * scale(step));
        let is_clear = step.geometry().sweep(&core, corner - end).is_none()
            && step.geometry().sweep(&core.translated(corner - end), drop).is_none();
        let edge = self.rungs + flat(self.forward) * self.zone.reach(flat(self.forward));
        let start = corner + drop;
        (is_clear && self.bottom <= start.y + core.size().y / 2.0).then_some(ClimbOver {
            start,
            corner,
            end,
            edge,
            seconds: 0.0,
            kind: Climb::Descent,
        })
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
        let is_asked = step.wish() != DVec2::ZERO && step.input().stance == Stance::Stand;
        if !is_able || !is_asked || *cooldown > 0.0 {
            return false;
        }
        let Some(ladder) = Near::find(step) else { return false };

        let toward = step.heading().dot(ladder.forward);
        let is_below_top = step.position().y < ladder.top - step.settings().step_height;
        let descent = if ladder.ahead > 0.0 && toward > 0.6 && is_below_top {
            None
        } else if ladder.ahead <= 0.0 && toward < -0.6 && step.ground().is_some() {
            let Some(descent) = ladder.way_down(step) else { return false };
            descent.held(step, ladder.zone.owner())
        } else {
            return false;
        };
        let on = On::of(memory);
        ClimbOver::write(descent, on.climb);
        *on.grip = 0.0;
        let has_room = step.set_stance(Stance::Stand);
        if !has_room {
            step.refuse();
        }
        has_room
    }

    fn step(&self, memory: &mut Memory, step: &mut Step) {
        let on = On::of(memory);
        let Some(mut climb) = ClimbOver::read(on.climb) else {
            if !Near::find(step).is_some_and(|ladder| self.climb(&ladder, on, step)) {
                let_go(memory, step, COOLDOWN);
            }
            return;
        };
        let progress = climb.advance(step);
        ClimbOver::write(matches!(progress, Progress::Climbing).then_some(climb), on.climb);
        *on.grip = 0.0;
        match progress {
            Progress::Arrived if climb.kind != Climb::Descent => {
                step.set_velocity([0.0; 3]);
                step.find_ground(2.0 * step.core().size().x);
                let_go(memory, step, 0.0);
            }
            Progress::Blocked => {
                step.set_velocity([0.0; 3]);
                step.refuse();
                let_go(memory, step, COOLDOWN);
            }
            Progress::Arrived | Progress::Climbing => {}
        }
    }
}

fn let_go(memory: &mut Memory, step: &mut Step, cooldown: f64) {
    *Off::of(memory).cooldown = cooldown;
    step.end_mode();
}

impl Ladder {
    /// Returns whether it is still on.
    fn climb(&self, ladder: &Near, on: On, step: &mut Step) -> bool {
        let (dt, scale, before) = (step.dt(), scale(step), step.position());
        step.hold(ladder.zone.owner());
        if step.take_jump() {
            step.set_velocity(flat(-ladder.forward * PUSH_OFF * pace(step)));
            step.jump(step.settings().jump_speed * 0.75);
            return false;
        }
        let lets_go = step.input().stance != Stance::Stand || step.input().drop;
        if lets_go && !step.input().is_locked {
            step.set_velocity([0.0; 3]);
            return false;
        }

        let most = self.speed.abs() * pace(step);
        let speed = (step.wish().dot(ladder.forward) + step.input().vertical).max(-most).min(most);
        let aside = left_of(ladder.forward)
            * flat(step.wish()).dot(left_of(ladder.forward)).max(-most).min(most);
        let is_wide = ladder.zone.reach(left_of(ladder.forward)) > 0.4 * scale;
        let place = ladder.place(step) + if is_wide { aside * (dt / 2.0) } else { DVec3::ZERO };
        step.move_by((place - before).clamp_length_max(ALIGN_SPEED * pace(step) * dt));
        let room = (ladder.top - LAST_PULL * scale - before.y).max(0.0);
        let is_at_end = speed > 0.0 && room <= speed * dt;
        let is_stopped = step.move_by(DVec3::Y * (speed * dt).min(room)).is_some();
        if dt > 0.0 {
            step.set_velocity((step.position() - before) / dt);
        }

        if speed < 0.0 && is_stopped && step.find_ground(2.0 * SKIN) {
            return false;
        }
        if speed > 0.0 {
            let climb = self.way_over(ladder, step, is_at_end);
            ClimbOver::write(climb, on.climb);
            if climb.is_none() && (is_stopped || is_at_end) {
                step.refuse();
            }
        }
        let is_still = speed == 0.0 || is_stopped || is_at_end;
        *on.rest = (*on.rest + if is_still { dt } else { -dt } / SETTLE).clamp(0.0, 1.0);
        *on.grip = (*on.grip + dt / TAKE_HOLD).min(1.0);
        step.set_pose(self.pose(ladder, step, ease(*on.rest), ease(*on.grip)));
        true
    }

    fn way_over(&self, ladder: &Near, step: &mut Step, is_at_end: bool) -> Option<ClimbOver> {
        let scale = scale(step);
        let low = (ladder.top - OVERHANG[0] * scale - step.position().y).max(0.02);
        let high = (LAST_PULL + if is_at_end { OVERHANG[1] } else { 0.0 }) * scale + 0.02;
        let reach = (REACH + STAND_OFF) * scale;
        if low >= high {
            return None;
        }
        let ledge = ledge::find(step, ladder.forward, reach, [low, high])?;
        ClimbOver::begin(step, &ledge, Attempt::Mantle)
    }

    /// Each limb goes up two rungs at a time, a hand with the other side's foot. At `rest` all are on one.
    fn pose(&self, ladder: &Near, step: &Step, rest: f64, grip: f64) -> ModePose {
        let (scale, spacing) = (scale(step), ladder.zone.rung_spacing());
        let pitch = spacing * (0.3 * scale / spacing).round().max(1.0);
        // A foot goes from this far above the body's position down to nearly level with it.
        let highest = 2.0 * HOLD * pitch + 0.04 * scale;
        let hands = pitch * ((self.hand_height * scale - highest) / pitch + 0.25).floor();
        let cycles = (step.position().y - ladder.bottom + highest) / (2.0 * pitch);
        let last_rung = spacing * ((ladder.top - ladder.bottom) / spacing + 1e-6).floor();

        let mut pose = ModePose::clip("climb")
            .at(cycles - cycles.floor())
            .blend(TAKE_HOLD)
            .facing(ladder.forward);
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
            let [from, to] =
                [whole, whole + 1.0].map(|it| (2.0 * pitch * (it + lag) + above).min(last_rung));
            let height = from + (to - from) * swing;
            let clear = 0.4 * swing * (1.0 - swing) * scale * (to - from) / (2.0 * pitch);
            let point = ladder.rungs.with_y(ladder.bottom + height)
                + left_of(ladder.forward) * (aside * scale)
                - flat(ladder.forward) * clear;
            pose = pose.hold(effector, point, if height < -SKIN { 0.0 } else { grip });
        }
        pose
    }
}

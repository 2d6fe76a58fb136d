//! One foot: planted, or on its way to a foothold.
//!
//! A sole that is on the ground does not move along it. What its clip has moved by meanwhile goes
//! into an offset, which the next swing makes good.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::adjustments::tilt_rotation;
use super::context::DrawContext;
use super::foothold::Foothold;
use super::footing::{Arrival, Footing};
use super::ground::Spot;
use super::leg::Leg;
use super::spring::{Spring, smoothstep};
use super::swing::{SETTLE_TIME, STEP_TIME, Swing, Timing};
use crate::base::math::{Yaw, flat};

/// Heights in metres, for a 1.8 m person. A sole under the first grips, and one over the second is free.
const GRIP: [f64; 2] = [0.011, 0.025];
/// The least that a swing lifts it by.
const ARC: f64 = 0.04;
/// What it keeps from the edges that it passes over, at least.
const GRAZE: f64 = 0.015;
/// A planted foot's ground has changed, if its height has by this much in a tick.
const JOLT: f64 = 0.02;
/// Seconds, likewise, before it comes down by which a hurried foot has stopped.
const TOUCHDOWN: f64 = 0.04;
/// Of the springs, likewise.
const LOOSE_RATE: f64 = 20.0;
const TILT_RATE: f64 = 30.0;
const HEIGHT_RATE: f64 = 35.0;
/// In m/s², and more for each m/s of the body: the most that a swinging foot accelerates by.
const ACCELERATION: [f64; 2] = [55.0, 35.0];
/// Radians from its leg at which a planted foot pivots.
const MAX_YAW: f64 = 0.9;
/// In leg lengths: the furthest from its hip that it is left along X and Z; how far ahead of the
/// body a foothold is chosen; and how far its landing may move before it is chosen again.
const FURTHEST: f64 = 0.85;
const FORESIGHT: f64 = 1.4;
const RETHINK: f64 = 0.15;
/// Likewise: a foot that is this near its clip goes as fast as that.
const NEAR_CLIP: f64 = 0.1;
/// Likewise: the flesh before a knee.
const KNEE: f64 = 0.08;
/// In m/s: how fast a foot is drawn back for its sake.
const KNEE_SPEED: f64 = 3.0;
/// In lengths from ankle to toe joint.
const TIP: f64 = 1.5;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct FootState {
    /// The world's X and Z of its heel and its ball in the last tick, if it was on its feet.
    pub sole: Option<[DVec2; 2]>,
    /// Of its ball over its ground, in m/s.
    pub velocity: DVec2,
    /// From where its clip has it, in the world's axes; and radians from how that has it turned.
    pub offset: Spring<DVec2>,
    pub yaw: Spring<f64>,
    /// The X and Z of its sole's normal.
    pub tilt: Spring<DVec2>,
    /// The height of the floor that its clip is played over, and what it is still above that by.
    pub level: f64,
    pub above: Spring<f64>,
    /// That of its [`Leg`] in the last tick.
    clearance: f64,
    pub swing: Option<Swing>,
}

impl FootState {
    /// Keeps its height as a swing begins or ends. `last` is how its swing of the last tick was timed.
    pub fn carry_on(&mut self, footing: &Footing, leg: &Leg, last: Option<Timing>) {
        let (def, dt) = (footing.context.def, footing.context.dt);
        let change = leg.clearance - std::mem::replace(&mut self.clearance, leg.clearance);
        let rise = if dt > 0.0 { change / dt } else { 0.0 };
        match (last, self.swing) {
            (None, Some(_)) => {
                self.above.value -= leg.clearance.max(0.0);
                self.above.velocity -= rise.clamp(0.0, def.leg_length / SETTLE_TIME) / 2.0;
            }
            (Some(last), None) if last != Timing::Hurried => {
                self.above.value += leg.clearance.max(0.0);
                self.above.velocity += rise.clamp(-def.leg_length / SETTLE_TIME, 0.0);
            }
            _ => {}
        }
    }

    /// It has been off its feet, and goes on from the height that it was drawn at.
    pub fn touch_down(&mut self, footing: &Footing, leg: &Leg) {
        self.level = footing.base;
        self.clearance = leg.clearance;
        if self.swing.is_none() {
            self.above.value += leg.clearance;
        }
    }

    /// Whether it can bear the body.
    pub fn is_down(&self, scale: f64) -> bool {
        self.swing.is_none() && self.above.value < GRIP[0] * scale / 3.0
    }

    /// Its ground may have moved in this tick.
    pub fn ride(&mut self, footing: &Footing) {
        let context = footing.context;
        self.level -= context.moved.y;
        if let Some(Swing { foothold: Some(foothold), .. }) = &mut self.swing {
            foothold.leave_behind(context.moved - flat(context.conveyed));
        }
        let (Some(sole), position) = (&mut self.sole, context.body.position()) else { return };
        let felt = if footing.survey.is_level {
            None
        } else {
            context.ground().cast(sole[1] - position.xz())
        };
        let Some(floor) = felt.map(|spot| spot.contact).or(context.body.ground()) else { return };
        let conveyed = felt.map_or(context.conveyed, |_| {
            context.scenery.conveyed(floor.owner, floor.surface, context.dt)
        });
        for point in sole {
            *point += conveyed
                + context.scenery.carried(floor.owner, flat(*point).with_y(position.y)).xz();
        }
    }

    /// Chooses a foothold for an ankle that would come down at `foreseen`, or keeps the one that it has.
    pub fn look_ahead(&mut self, footing: &Footing, leg: &Leg, foreseen: DVec2) {
        let Some(swing) = &mut self.swing else { return };
        let (ground, from) = (footing.context.ground(), leg.ankle.xz() + self.offset.value);
        let near = foreseen.clamp_length_max(FORESIGHT * leg.length);
        if near != foreseen {
            // A runner's foot makes for the ground ahead, until its landing is near enough to feel.
            swing.foothold = None;
            if !footing.survey.is_level
                && let Some(spot) = ground.under(near)
            {
                let place = flat(near).with_y(spot.height);
                let is_flat = spot.contact.gradient() == DVec2::ZERO;
                let riser = if is_flat { spot.height.abs().min(0.2 * leg.length) } else { 0.0 };
                swing.foothold =
                    Some(Foothold { foreseen: DVec2::splat(1e6), place, is_tight: false, riser });
            }
            return;
        }
        if swing.foothold.is_none_or(|it| it.foreseen.distance(foreseen) > RETHINK * leg.length) {
            let foot = leg.heading * leg.foot_length;
            swing.foothold =
                Some(Foothold::choose(&ground, flat(from).with_y(self.level), foreseen, foot));
        }
    }

    /// Moves it along X and Z, and turns `leg` with it. If it `holds`, it keeps to the ground that it touches.
    pub fn travel(&mut self, footing: &Footing, leg: &mut Leg, arrival: &Arrival, holds: bool) {
        let (def, dt) = (footing.context.def, footing.context.dt);
        let grip = match self.swing {
            _ if !holds || self.sole.is_none() => 0.0,
            None => 1.0,
            Some(_) => 1.0 - smoothstep(GRIP[0], GRIP[1], self.height(footing, leg) / def.scale),
        };
        let (before, yaw_before) = (self.offset.value, self.yaw.value);

        // Where it would go if it were free.
        match self.swing {
            Some(swing) => {
                let tight = swing.foothold.filter(|foothold| foothold.is_tight);
                let shift =
                    tight.map_or(DVec2::ZERO, |foothold| foothold.place.xz() - arrival.foreseen);
                let end = Spring { value: arrival.offset + shift, velocity: -arrival.skating };
                let seconds = (0.85 * swing.seconds_left + dt)
                    .clamp(0.8 * SETTLE_TIME * def.pace, STEP_TIME * def.pace);
                self.offset.arrive(end, seconds, dt);
                self.yaw.arrive(
                    Spring { value: arrival.yaw, velocity: -footing.turning() },
                    seconds,
                    dt,
                );
            }
            None if grip == 0.0 => self.let_go(footing),
            None => {}
        }

        let held_yaw = (yaw_before - footing.sway.turned).clamp(-MAX_YAW, MAX_YAW);
        self.yaw.hold(yaw_before, held_yaw, grip, dt);
        self.turn(leg);
        if holds {
            self.limit_acceleration(footing, leg);
        }
        if let Some(sole) = self.sole
            && grip > 0.0
        {
            // The heel may roll, and the ball pivot: only the lower of them is held.
            let pivot = usize::from(leg.is_on_its_ball);
            let clip = footing.context.body.position().xz() + (leg.ankle + leg.sole[pivot]).xz();
            self.offset.hold(before, sole[pivot] - clip, grip, dt);
        }
        self.keep_in_reach(leg, footing.survey.is_level);
        if self.swing.is_some() {
            self.keep_off_walls(footing, leg, footing.context.body.core().size().y / 2.0);
        }
        leg.ankle += flat(self.offset.value);
    }

    pub fn let_go(&mut self, footing: &Footing) {
        let (rate, dt) = (LOOSE_RATE / footing.context.def.pace, footing.context.dt);
        self.offset.follow(DVec2::ZERO, rate, dt);
        self.yaw.follow(footing.easy_yaw(), rate, dt);
    }

    fn turn(&self, leg: &mut Leg) {
        let yaw = Yaw::NONE.and(self.yaw.value);
        let tilt = (self.tilt.value != DVec2::ZERO).then(|| tilt_rotation(self.tilt.value));
        leg.heading = yaw.turn(leg.heading);
        let [heel, ball] = &mut leg.sole;
        for point in [heel, ball, &mut leg.toe] {
            *point = yaw.turn_3d(*point);
            if let Some(tilt) = tilt {
                *point = tilt * *point;
            }
        }
    }

    /// A step that is asked for too much falls short, and is at rest when it comes down.
    fn limit_acceleration(&mut self, footing: &Footing, leg: &Leg) {
        let DrawContext { def, body, dt, .. } = *footing.context;
        let (Some(swing), Some(sole)) = (self.swing, self.sole) else { return };
        // A kick is as quick as it was made.
        if dt == 0.0 || swing.timing == Timing::Clip && footing.gaits.share == 0.0 {
            return;
        }
        let is_rough = swing.timing != Timing::Clip || footing.is_upset;
        if !is_rough && self.offset.value.length() < NEAR_CLIP * leg.length {
            return;
        }
        let most = ACCELERATION[0] + ACCELERATION[1] * footing.speed / def.pace;
        let clip = body.position().xz() + (leg.ankle + leg.sole[1]).xz();
        let asked = (clip + self.offset.value - sole[1]) / dt;
        // It stops before it is low enough to grip, unless it has a tread to get to.
        let is_tight = swing.foothold.is_some_and(|foothold| foothold.is_tight);
        let seconds =
            swing.seconds_left + dt / 2.0 - if is_tight { 0.0 } else { TOUCHDOWN * def.pace };
        let braked = asked.clamp_length_max(most * seconds.max(0.0));
        let lack = self.velocity.move_towards(braked, most * dt) - asked;
        self.offset.value += lack * dt;
        self.offset.velocity += lack;
    }

    /// A foot that is left too far behind is dragged.
    fn keep_in_reach(&mut self, leg: &Leg, is_level: bool) {
        let furthest =
            FURTHEST + if is_level { self.swing.map_or(0.0, |swing| swing.arc()) } else { 0.0 };
        let from_hip = (leg.ankle - leg.hip).xz();
        let (furthest, apart) =
            ((furthest * leg.length).max(from_hip.length()), from_hip + self.offset.value);
        if apart.length_squared() > furthest * furthest {
            self.offset = Spring::at(apart.clamp_length_max(furthest) - from_hip);
        }
    }

    /// Stops its tip short of a wall that is at a `height` over the body's position.
    fn keep_off_walls(&mut self, footing: &Footing, leg: &Leg, height: f64) {
        if footing.survey.has_wall {
            let tip = (leg.ankle + leg.toe * TIP).xz() + self.offset.value;
            self.offset.value -= tip * (1.0 - footing.context.ground().clear_share(tip, height));
        }
    }

    /// The same off the ground, where its knee may be the first to meet one.
    pub fn keep_leg_off_walls(&mut self, footing: &Footing, leg: &Leg) {
        if !footing.survey.has_wall {
            return;
        }
        let height =
            |point: DVec3| (leg.ankle.y + point.y + footing.origin.y).max(leg.foot_length / 4.0);
        self.keep_off_walls(footing, leg, height(leg.toe));
        // A knee goes half as far as its foot.
        let knee = (leg.ankle + leg.knee).xz()
            + self.offset.value / 2.0
            + leg.heading * (KNEE * leg.length);
        let back =
            knee * (1.0 - footing.context.ground().clear_share(knee, height(leg.knee))) * 2.0;
        self.offset.value -= back.clamp_length_max(KNEE_SPEED * footing.context.dt);
    }

    /// Of its sole over the floor that its clip is played over, in metres.
    fn height(&self, footing: &Footing, leg: &Leg) -> f64 {
        let Some(swing) = self.swing else { return self.above.value };
        let def = footing.context.def;
        let arc = ARC * def.scale * swing.arc() + swing.riser.value * swing.high_arc();
        let clip = leg.clearance.max(0.0) * swing.share_of_clip(def.pace);
        (clip * clip + arc * arc).sqrt() + self.above.value
    }

    /// Fits it to the ground along Y. If it `has_landed`, its level may jump; if it `is_new`, so may the foot.
    pub fn meet_ground(
        &mut self,
        footing: &Footing,
        leg: &mut Leg,
        has_landed: bool,
        is_new: bool,
    ) {
        let (context, def, dt) = (footing.context, footing.context.def, footing.context.dt);
        let sole = leg.sole.map(|point| leg.ankle + point);
        let feel = |point: DVec3| {
            if footing.survey.is_level { None } else { context.ground().under(point.xz()) }
        };
        let spots = sole.map(feel);
        let normal = spots[0].or(spots[1]).map_or(DVec2::ZERO, |spot| spot.contact.normal.xz());
        self.tilt.follow(normal, TILT_RATE / def.pace, dt);
        let mut felt = level_over(sole, spots, leg.clearance);
        // A foot that is pitched has its ankle over another tread than its sole.
        if self.swing.is_some()
            && let Some(tread) = feel(leg.ankle).filter(|spot| spot.contact.normal.y == 1.0)
        {
            felt = felt.max(tread.height - (sole[0].y - leg.clearance));
        }

        if is_new {
            (self.level, self.above, self.tilt) = (felt, Spring::default(), Spring::at(normal));
        }

        let is_fresh = self.sole.is_none();
        let placed = sole.map(|point| point.xz() + context.body.position().xz());
        let before = self.sole.replace(placed).unwrap_or(placed);
        let travel = placed[0] - before[0];
        if dt > 0.0 {
            self.velocity = if is_fresh { footing.velocity } else { (placed[1] - before[1]) / dt };
        }
        self.above.follow(0.0, HEIGHT_RATE / def.pace, dt);
        match &mut self.swing {
            Some(swing) => {
                // It goes up or down in step with its travel, and so follows a slope.
                let place = swing.foothold.map_or(sole[0].with_y(felt), |foothold| foothold.place);
                let way = place.xz() - (sole[0].xz() - travel);
                let length = way.length_squared().max(0.01 * leg.length * leg.length);
                swing.gradient = way * ((place.y - self.level) / length);
                let by_travel = (way.dot(travel) / length).clamp(0.0, 1.0);
                let by_time = smoothstep(0.7, 1.0, swing.progress) * dt / (swing.seconds_left + dt);
                self.level += (place.y - self.level) * by_travel.max(by_time);
                let riser = swing.foothold.map_or(0.0, |foothold| foothold.riser);
                if swing.progress == 0.0 {
                    swing.riser = Spring::at(riser);
                }
                swing.riser.follow(riser, HEIGHT_RATE / def.pace, dt);
            }
            None => {
                if has_landed || (felt - self.level).abs() > JOLT * def.scale {
                    self.above.value += self.level - felt;
                }
                self.level = felt;
            }
        }

        let height = self.level + self.height(footing, leg);
        // However quickly that lifts it, it is never in the ground.
        leg.looseness = self.swing.map_or(0.0, |swing| swing.arc());
        let speed = if self.swing.is_some() { self.velocity.length() / def.pace } else { 0.0 };
        let least = felt + GRAZE * def.scale * smoothstep(0.3, 1.5, speed).max(leg.looseness);
        let sunk = (least - height).max(0.0);
        if sunk > 0.0 {
            self.above.value += sunk;
            self.above.velocity = self.above.velocity.max(0.0);
        }
        leg.ankle.y += height + sunk - leg.clearance;
        leg.spare = height + sunk - least;
    }
}

/// The level at which the nearer of heel and ball clears its ground as it does in the clip. With
/// nothing under either, that is the core's floor.
fn level_over(sole: [DVec3; 2], spots: [Option<Spot>; 2], clearance: f64) -> f64 {
    let level = |end: usize, ground: f64| ground - (sole[end].y - clearance);
    match spots {
        [Some(heel), Some(ball)] => level(0, heel.height).max(level(1, ball.height)),
        [Some(heel), None] => level(0, heel.height),
        [None, Some(ball)] => level(1, ball.height),
        [None, None] => level(0, 0.0).max(level(1, 0.0)),
    }
}

//! One foot: planted, or on its way to a foothold.
//!
//! A sole that is on the ground does not move along it. What its clip has moved by meanwhile goes
//! into an offset, which the next swing makes good.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::foothold::Foothold;
use super::footing::{Arrival, Footing};
use super::height::{GRIP, Height};
use super::leg::Leg;
use super::swing::{SETTLE_TIME, STEP_TIME, Swing, Timing};
use crate::base::math::{OnGrid, Yaw, flat};
use crate::character::drawn::adjustments::tilt_rotation;
use crate::character::drawn::context::DrawContext;
use crate::character::drawn::spring::{Spring, smoothstep};

/// Seconds, for a 1.8 m person: a foot has stopped this long before it comes down, and one that is
/// steered there takes no less than twice that to get anywhere.
const TOUCHDOWN: f64 = 0.03;
/// Likewise: what a step has to spare, or else it takes longer.
const SPARE_TIME: f64 = 0.02;
/// Of the spring, likewise.
const LOOSE_RATE: f64 = 20.0;
/// In m/s, likewise: a foot that comes down faster than the first skims the ground until it has slowed.
const SKIMMING: [f64; 2] = [0.9, 1.5];
/// Radians from its leg at which a planted foot pivots.
const MAX_YAW: f64 = 0.9;
/// In leg lengths: the furthest from its hip that it is left along X and Z; how far ahead of the
/// body a foothold is chosen; and how far its landing may move before it is chosen again.
const FURTHEST: f64 = 0.85;
const FORESIGHT: f64 = 1.4;
const RETHINK: f64 = 0.15;
/// Likewise: the most that a walker would have one foot above another.
const LUNGE: f64 = 0.55;
/// Likewise: a foot that is this near its clip goes as fast as that.
const NEAR_CLIP: f64 = 0.1;
/// Likewise: one that is this far from it is out of step.
const OUT_OF_STEP: f64 = 0.15;
/// Likewise: the flesh before a knee.
const KNEE: f64 = 0.08;
/// In m/s: how fast a foot is drawn back for its sake.
const KNEE_SPEED: f64 = 3.0;
/// In lengths from ankle to toe joint.
const TIP: f64 = 1.5;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FootState {
    /// The world's X and Z of its heel and its ball in the last tick, if it was on its feet.
    pub sole: Option<[DVec2; 2]>,
    /// Of its ball over its ground, in m/s.
    pub velocity: DVec2,
    /// From where its clip has it, in the world's axes; and radians from how that has it turned.
    pub offset: Spring<DVec2>,
    pub yaw: Spring<f64>,
    pub height: Height,
    pub swing: Option<Swing>,
}

impl OnGrid for FootState {
    #[inline]
    fn round_to_grid(&mut self) {
        // Not a planted sole, whose rounding would add up as it is carried.
        if self.swing.is_some() {
            self.sole.round_to_grid();
        }
        self.velocity.round_to_grid();
        self.offset.round_to_grid();
        self.yaw.round_to_grid();
        self.height.round_to_grid();
        self.swing.round_to_grid();
    }
}

impl FootState {
    /// Whether it can bear the body.
    pub fn is_down(&self, scale: f64) -> bool {
        self.swing.is_none() && self.height.above.value < 0.6 * GRIP[0] * scale
    }

    /// Its ground may have moved in this tick.
    pub fn ride(&mut self, footing: &Footing) {
        let context = footing.context;
        if let Some(Swing { foothold: Some(foothold), .. }) = &mut self.swing {
            foothold.leave_behind(context.moved - flat(context.conveyed));
        }
        let (Some(sole), position) = (&mut self.sole, context.body.position()) else { return };
        let felt = if footing.survey.is_level || footing.survey.is_one_floor {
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

    /// Chooses a foothold for an ankle that would come down at `foreseen`, or keeps the one that it
    /// has. Another foot may be planted at a level `beside` it.
    pub fn look_ahead(
        &mut self,
        footing: &Footing,
        leg: &Leg,
        foreseen: DVec2,
        beside: Option<f64>,
    ) {
        let Some(swing) = &mut self.swing else { return };
        let (ground, near) =
            (footing.context.ground(), foreseen.clamp_length_max(FORESIGHT * leg.length));
        if near != foreseen {
            // A runner's foot makes for the ground ahead, until its landing is near enough to feel.
            swing.foothold = if footing.survey.is_level {
                None
            } else {
                Foothold::ahead(&ground, near, 0.2 * leg.length)
            };
        } else if swing.foothold.is_none_or(|it| it.is_stale(foreseen, RETHINK * leg.length)) {
            let heights = match beside.filter(|_| !footing.may_fly) {
                Some(level) => level - LUNGE * leg.length..=level + LUNGE * leg.length,
                None => f64::MIN..=f64::MAX,
            };
            let (from, foot) = (leg.ankle.xz() + self.offset.value, leg.heading * leg.foot_length);
            swing.foothold = Some(Foothold::choose(&ground, from, foreseen, foot, &heights));
        }
    }

    /// A walker's foot comes down late rather than short, or it would be left behind again.
    pub fn take_time(&mut self, footing: &Footing, leg: &Leg, foreseen: DVec2) {
        let is_near_clip = self.is_near_clip(leg);
        let (Some(swing), Some(sole)) = (&mut self.swing, self.sole) else { return };
        if is_near_clip || footing.may_fly || !footing.gaits.are_stepping() || swing.is_ending() {
            return;
        }
        let ball = foreseen + leg.sole[1].xz() + footing.context.body.position().xz();
        let (way, distance) = (ball - sole[1]).normalize_and_length();
        let (most, speed) = (footing.acceleration(), self.velocity.dot(way));
        // It would speed up as hard as it can, and then brake.
        let quickest = (2.0 * (most * distance + speed * speed / 2.0).sqrt() - speed) / most;
        let needed = quickest + SPARE_TIME * footing.context.def.pace;
        if needed > swing.seconds_left {
            swing.seconds_left = needed;
            if swing.timing == Timing::Clip {
                swing.timing = Timing::Own;
            }
        }
    }

    /// Whether it is a walker's, and too far from its clip for that to tell what it can reach.
    pub fn is_out_of_step(&self, footing: &Footing, leg: &Leg) -> bool {
        !footing.may_fly
            && self.offset.value.length_squared()
                > (OUT_OF_STEP * leg.length) * (OUT_OF_STEP * leg.length)
    }

    fn is_near_clip(&self, leg: &Leg) -> bool {
        self.offset.value.length_squared() < (NEAR_CLIP * leg.length) * (NEAR_CLIP * leg.length)
    }

    /// Moves it along X and Z, and turns `leg` with it.
    pub fn travel(&mut self, footing: &Footing, leg: &mut Leg, arrival: &Arrival) {
        let (grip, dt) = (self.grip(footing, leg), footing.context.dt);
        let (before, yaw_before) = (self.offset.value, self.yaw.value);

        // Where it would go if it were free.
        match self.swing {
            Some(swing) => self.steer(footing, leg, &swing, arrival),
            None if grip == 0.0 => self.let_go(footing),
            None => {}
        }

        let held_yaw = (yaw_before - footing.sway.turned).clamp(-MAX_YAW, MAX_YAW);
        self.yaw.hold(yaw_before, held_yaw, grip, dt);
        self.turn(leg);
        if footing.holds {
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
        self.note_place(footing, leg);
    }

    /// From 0 to 1: how firmly the ground holds it.
    fn grip(&self, footing: &Footing, leg: &Leg) -> f64 {
        if !footing.holds || self.sole.is_none() {
            return 0.0;
        }
        let (Some(swing), def) = (&self.swing, footing.context.def) else { return 1.0 };
        let height = self.height.over_level(footing, leg, Some(swing)) / def.scale;
        let speed = if swing.progress > 0.5 { self.velocity.length() / def.pace } else { 0.0 };
        smoothstep(GRIP[1], GRIP[0], height) * smoothstep(SKIMMING[1], SKIMMING[0], speed)
    }

    /// Takes it toward its arrival, in the air.
    fn steer(&mut self, footing: &Footing, leg: &Leg, swing: &Swing, arrival: &Arrival) {
        let DrawContext { def, body, dt, .. } = *footing.context;
        let shift = swing.foothold.map_or(DVec2::ZERO, |it| it.shift_from(arrival.foreseen));
        let seconds = (0.85 * swing.seconds_left + dt)
            .clamp(0.8 * SETTLE_TIME * def.pace, STEP_TIME * def.pace);
        let is_near_landing = swing.seconds_left < 1.4 * STEP_TIME * def.pace;
        let is_tight = swing.riser.value > 0.0 && swing.foothold.is_some_and(|it| it.is_tight);
        let is_on_its_own = footing.holds && (is_tight || swing.is_rough(footing));
        match self.sole {
            // Its clip is no guide, so it makes straight for its place on the ground.
            Some(sole) if is_on_its_own && is_near_landing && dt > 0.0 => {
                // It is the ball that is steered, as that stays put while the foot comes flat.
                let mut turned = *leg;
                self.turn(&mut turned);
                let from = sole[1] - body.position().xz();
                let to_ball = match swing.foothold {
                    // That was chosen for a flat foot.
                    Some(_) => turned.heading * leg.foot_length,
                    None => turned.sole[1].xz(),
                };
                let to = arrival.foreseen + shift + to_ball;
                let stopped = TOUCHDOWN * def.pace;
                let mut ball = Spring { value: from, velocity: self.velocity };
                ball.arrive(
                    Spring::at(to),
                    (swing.seconds_left + dt - stopped).max(2.0 * stopped),
                    dt,
                );
                // It keeps a little more room than it needs to stop in.
                let fastest = (1.7 * footing.acceleration() * from.distance(to)).sqrt();
                let offset =
                    from.move_towards(ball.value, fastest * dt) - (leg.ankle + turned.sole[1]).xz();
                self.offset.hold(self.offset.value, offset, 1.0, dt);
            }
            _ => {
                let end = Spring { value: arrival.offset + shift, velocity: -arrival.skating };
                self.offset.arrive(end, seconds, dt);
            }
        }
        self.yaw.arrive(Spring { value: arrival.yaw, velocity: -footing.turning() }, seconds, dt);
    }

    pub fn let_go(&mut self, footing: &Footing) {
        let (rate, dt) = (LOOSE_RATE / footing.context.def.pace, footing.context.dt);
        self.offset.follow(DVec2::ZERO, rate, dt);
        self.yaw.follow(footing.easy_yaw(), rate, dt);
    }

    fn turn(&self, leg: &mut Leg) {
        let (yaw, tilt) = (Yaw::NONE.and(self.yaw.value), self.height.tilt.value);
        let tilt = (tilt != DVec2::ZERO).then(|| tilt_rotation(tilt));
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
        let is_rising = swing.riser.value > 0.0 && swing.progress < 0.5;
        let is_open = !footing.survey.has_wall && !is_rising;
        if is_open && !swing.is_rough(footing) && self.is_near_clip(leg) {
            return;
        }
        let most = footing.acceleration();
        let clip = body.position().xz() + (leg.ankle + leg.sole[1]).xz();
        let asked = (clip + self.offset.value - sole[1]) / dt;
        // It stops before it is low enough to grip, unless it has a tread to get to.
        let is_tight = swing.foothold.is_some_and(|foothold| foothold.is_tight);
        let seconds =
            swing.seconds_left + dt / 2.0 - if is_tight { 0.0 } else { TOUCHDOWN * def.pace };
        let mut braked = asked.clamp_length_max(most * seconds.max(0.0));
        if footing.survey.has_wall {
            let tip = sole[1] - body.position().xz() + leg.toe.xz() * (TIP - 1.0);
            let way = braked * (braked.length() / most);
            let share = footing.context.ground().clear_share(tip + way, body.core().size().y / 2.0);
            let room = way.length() - (tip + way).length() * (1.0 - share);
            braked = braked.clamp_length_max((most * room.max(0.0)).sqrt());
        }
        if is_rising {
            // It waits before a riser until it is over that, or it would be thrown up onto it.
            let ball = flat(sole[1] - body.position().xz()).with_y(self.height.shown + GRIP[1]);
            let way = braked * (braked.length() / most);
            let share = footing.context.ground().clear_share_from(ball, way);
            braked *= share.sqrt();
        }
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

    fn note_place(&mut self, footing: &Footing, leg: &mut Leg) {
        let DrawContext { body, dt, .. } = *footing.context;
        let placed = leg.sole.map(|point| (leg.ankle + point).xz() + body.position().xz());
        let before = self.sole.replace(placed);
        leg.travel = before.map(|before| placed[0] - before[0]);
        if dt > 0.0 {
            self.velocity = before.map_or(footing.velocity, |before| (placed[1] - before[1]) / dt);
        }
        leg.velocity = self.velocity;
    }
}

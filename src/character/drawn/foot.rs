//! One foot: planted, or on its way to a foothold.
//!
//! A sole that is on the ground does not move along it. What its clip has moved by meanwhile goes
//! into an offset, which the next swing makes good.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::adjustments::tilt_rotation;
use super::foothold::Foothold;
use super::gait::Landing;
use super::ground::Spot;
use super::leg::Leg;
use super::spring::{Spring, smoothstep};
use super::footing::Footing;
use crate::base::math::{Yaw, flat};

/// Heights in metres, for a 1.8 m person. A sole under the first grips, and one over the second is free.
const GRIP: [f64; 2] = [0.011, 0.025];
/// A clip that has it over this has lifted it.
const LIFTED: f64 = 0.03;
/// The least that a swing lifts it by.
const ARC: f64 = 0.04;
/// A planted foot's ground has changed, if its height has by this much in a tick.
const JOLT: f64 = 0.02;
/// Seconds, likewise: of a step that no clip takes; and the least that any swing has left.
pub(super) const STEP_TIME: f64 = 0.24;
const SETTLE_TIME: f64 = 0.08;
/// Of the springs, likewise.
const LOOSE_RATE: f64 = 20.0;
const TILT_RATE: f64 = 30.0;
const HEIGHT_RATE: f64 = 30.0;
/// Radians from its leg at which a planted foot pivots.
const MAX_YAW: f64 = 0.9;
/// In leg lengths: the furthest from its hip that it is left along X and Z; how far ahead of the
/// body a foothold is chosen; and how far its landing may move before it is chosen again.
const FURTHEST: f64 = 0.85;
const FORESIGHT: f64 = 1.4;
const RETHINK: f64 = 0.15;
/// Likewise: the heights between which a foot goes from following the ground to following the pelvis.
const ALOFT: [f64; 2] = [0.1, 0.5];
/// In lengths from ankle to toe joint.
const TIP: f64 = 1.5;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct FootState {
    /// The world's X and Z of its heel and its ball in the last tick, if it was on its feet.
    pub sole: Option<[DVec2; 2]>,
    /// From where its clip has it, in the world's axes; and radians from how that has it turned.
    pub offset: Spring<DVec2>,
    pub yaw: Spring<f64>,
    /// The X and Z of its sole's normal.
    pub tilt: Spring<DVec2>,
    /// The height of the floor that its clip is played over, and what it is still above that by.
    pub level: f64,
    pub above: Spring<f64>,
    pub swing: Option<Swing>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Swing {
    pub seconds_left: f64,
    /// From 0 to 1.
    pub progress: f64,
    /// No clip asked for it.
    is_own: bool,
    pub foothold: Option<Foothold>,
    /// The rise of its way for each metre along X and Z.
    pub gradient: DVec2,
    /// Metres that it is lifted by, to clear the edges on that.
    riser: Spring<f64>,
}

impl Swing {
    pub fn lasting(seconds_left: f64, is_own: bool) -> Self {
        let (gradient, riser) = Default::default();
        Self { seconds_left, progress: 0.0, is_own, foothold: None, gradient, riser }
    }

    /// From 0 up to 1 and down again.
    fn arc(&self) -> f64 {
        smoothstep(0.0, 0.3, self.progress) * smoothstep(1.0, 0.65, self.progress)
    }
}

impl FootState {
    /// Begins and ends its swing, as its clips have it. Returns whether it has come down. The last
    /// foot on the ground stays until its clip lifts it.
    pub fn keep_time(&mut self, footing: &Footing, leg: &Leg, landing: Option<Landing>, is_last: bool) -> bool {
        let (def, dt) = (footing.context.def, footing.context.dt);
        let is_lifted = leg.clearance > LIFTED * def.scale;
        let settle = SETTLE_TIME * def.pace;
        let Some(swing) = &mut self.swing else {
            match landing {
                Some(landing) if landing.seconds > settle && (is_lifted || !is_last) => {
                    self.swing = Some(Swing::lasting(landing.seconds, false));
                }
                _ if is_lifted => self.swing = Some(Swing::lasting(settle, false)),
                _ => {}
            }
            return false;
        };
        swing.seconds_left -= dt;
        match landing {
            Some(landing) => (swing.seconds_left, swing.is_own) = (landing.seconds, false),
            None if is_lifted => swing.seconds_left = swing.seconds_left.max(settle / 2.0),
            None if swing.is_own => {}
            None if footing.gaits.are_stepping() => swing.seconds_left = swing.seconds_left.min(settle),
            None => swing.seconds_left = swing.seconds_left.min(STEP_TIME * def.pace),
        }
        if swing.seconds_left <= 1e-9 {
            self.swing = None;
            return true;
        }
        swing.progress += (1.0 - swing.progress) * dt / (swing.seconds_left + dt);
        false
    }

    /// Its ground may have moved in this tick.
    pub fn ride(&mut self, footing: &Footing) {
        let context = footing.context;
        self.level -= context.moved.y;
        if let Some(Swing { foothold: Some(foothold), .. }) = &mut self.swing {
            foothold.leave_behind(context.moved - flat(context.conveyed()));
        }
        let (Some(sole), position) = (&mut self.sole, context.body.position()) else { return };
        let felt = if footing.survey.is_level { None } else { context.ground().cast(sole[1] - position.xz()) };
        let Some(floor) = felt.map(|spot| spot.contact).or(context.body.ground()) else { return };
        let conveyed = context.conveyed_by(floor);
        for point in sole {
            *point += conveyed + context.scenery.carried(floor.owner, flat(*point).with_y(position.y)).xz();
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
                swing.foothold = Some(Foothold { foreseen: DVec2::splat(1e6), place, is_tight: false, riser });
            }
            return;
        }
        if swing.foothold.is_none_or(|it| it.foreseen.distance(foreseen) > RETHINK * leg.length) {
            let foot = leg.heading * leg.foot_length;
            swing.foothold = Some(Foothold::choose(&ground, flat(from).with_y(self.level), foreseen, foot));
        }
    }

    /// Moves it along X and Z, and turns `leg` with it. If it `holds`, it keeps to the ground that it touches.
    pub fn travel(&mut self, footing: &Footing, leg: &mut Leg, foreseen: DVec2, skating: DVec2, holds: bool) {
        let (def, dt) = (footing.context.def, footing.context.dt);
        let grip = match self.swing {
            _ if !holds || self.sole.is_none() => 0.0,
            None => 1.0,
            Some(_) => 1.0 - smoothstep(GRIP[0] * def.scale, GRIP[1] * def.scale, self.height(footing, leg)),
        };
        let (before, yaw_before) = (self.offset.value, self.yaw.value);

        // Where it would go if it were free.
        match self.swing {
            Some(swing) => {
                let tight = swing.foothold.filter(|foothold| foothold.is_tight);
                let shift = tight.map_or(DVec2::ZERO, |foothold| foothold.place.xz() - foreseen);
                // It comes down at rest on the ground, and ahead of a body that its clips do not keep up with.
                let end = Spring { value: shift + lead(skating, leg), velocity: -skating };
                let seconds = (0.85 * swing.seconds_left + dt).clamp(SETTLE_TIME * def.pace, STEP_TIME * def.pace);
                self.offset.arrive(end, seconds, dt);
                self.yaw.arrive(Spring::at(footing.easy_yaw()), seconds, dt);
            }
            None if grip == 0.0 => self.let_go(footing),
            None => {}
        }

        let held_yaw = (yaw_before - footing.sway.turned).clamp(-MAX_YAW, MAX_YAW);
        self.yaw.hold(yaw_before, held_yaw, grip, dt);
        self.turn(leg);
        if let Some(sole) = self.sole
            && grip > 0.0
        {
            // The heel may roll, and the ball pivot: only the lower of them is held.
            let pivot = usize::from(leg.is_on_its_ball);
            let clip = footing.context.body.position().xz() + (leg.ankle + leg.sole[pivot]).xz();
            self.offset.hold(before, sole[pivot] - clip, grip, dt);
        }
        self.keep_in_reach(footing, leg);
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

    /// A foot that is left too far behind is dragged, and one that swings stops short of a wall.
    fn keep_in_reach(&mut self, footing: &Footing, leg: &Leg) {
        let from_hip = (leg.ankle - leg.hip).xz();
        let furthest = (FURTHEST * leg.length).max(from_hip.length());
        let mut offset = self.offset.value;
        if (from_hip + offset).length_squared() > furthest * furthest {
            offset = (from_hip + offset).clamp_length_max(furthest) - from_hip;
        }
        if footing.survey.has_wall && self.swing.is_some() {
            let tip = (leg.ankle + leg.toe * TIP).xz() + offset;
            let height = footing.context.body.core().size().y / 2.0;
            offset -= tip * (1.0 - footing.context.ground().clear_share(tip, height));
        }
        if offset != self.offset.value {
            self.offset = Spring::at(offset);
        }
    }

    /// Of its sole over the floor that its clip is played over, in metres.
    fn height(&self, footing: &Footing, leg: &Leg) -> f64 {
        let Some(swing) = self.swing else { return leg.clearance + self.above.value };
        let arc = (ARC * footing.context.def.scale + swing.riser.value) * swing.arc();
        let (clip, sunk) = (leg.clearance.max(0.0), leg.clearance.min(0.0));
        (clip * clip + arc * arc).sqrt() + sunk + self.above.value
    }

    /// Fits it to the ground along Y. If it `has_landed`, its level may jump.
    pub fn meet_ground(&mut self, footing: &Footing, leg: &mut Leg, has_landed: bool) {
        let (context, def, dt) = (footing.context, footing.context.def, footing.context.dt);
        let sole = leg.sole.map(|point| leg.ankle + point);
        let feel = |point: DVec3| if footing.survey.is_level { None } else { context.ground().under(point.xz()) };
        let spots = sole.map(feel);
        let normal = spots[0].or(spots[1]).map_or(DVec2::ZERO, |spot| spot.contact.normal.xz());
        self.tilt.follow(normal, TILT_RATE / def.pace, dt);
        let felt = level_over(sole, spots, leg.clearance);

        let placed = sole.map(|point| point.xz() + context.body.position().xz());
        let travel = self.sole.replace(placed).map_or(DVec2::ZERO, |before| placed[0] - before[0]);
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

        // A foot that is high in the air goes with the pelvis.
        let aloft = smoothstep(ALOFT[0], ALOFT[1], leg.clearance / leg.length);
        let height = self.level + (footing.base - self.level) * aloft + self.height(footing, leg);
        // However quickly that lifts it, it is never in the ground.
        let sunk = (felt + leg.clearance.min(0.0) - height).max(0.0);
        if sunk > 0.0 {
            self.above.value += sunk;
            self.above.velocity = self.above.velocity.max(0.0);
        }
        leg.ankle.y += height + sunk - leg.clearance;
    }
}

/// How far ahead of its clip a foot comes down, for a plant that would be left behind at a velocity.
pub(super) fn lead(skating: DVec2, leg: &Leg) -> DVec2 {
    (skating * (STEP_TIME / 3.0)).clamp_length_max(0.15 * leg.length)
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

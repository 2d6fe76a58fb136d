//! How high a foot is: on the ground that it feels, or clear of the edges on its way.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::foothold::Foothold;
use super::footing::Footing;
use super::leg::Leg;
use super::swing::{SETTLE_TIME, Swing, Timing};
use crate::base::math::on_grid;
use crate::character::drawn::context::DrawContext;
use crate::character::drawn::ground::Spot;
use crate::character::drawn::spring::{Spring, smoothstep};

/// Heights in metres, for a 1.8 m person. A sole under the first grips, and one over the second is free.
pub(super) const GRIP: [f64; 2] = [0.011, 0.025];
/// The least that a swing lifts it by.
const ARC: f64 = 0.04;
/// What it keeps from the edges that it passes over, at least.
const GRAZE: f64 = 0.015;
/// A planted foot's ground has changed, if its height has by this much in a tick.
const JOLT: f64 = 0.02;
/// In m/s, likewise: the fastest that it leaves the ground.
const LIFT_OFF: f64 = 0.5;
/// Seconds, likewise, by which it foresees an edge.
const FORESIGHT: f64 = 0.07;
/// Of the springs, likewise.
const TILT_RATE: f64 = 30.0;
const HEIGHT_RATE: f64 = 45.0;
/// Likewise: for a foot that has left later than its clip, and has no edge to clear.
const LATE_RATE: f64 = 22.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Height {
    /// That of the floor that its clip is played over, and what it is still above that by.
    pub level: f64,
    pub above: Spring<f64>,
    /// The X and Z of its sole's normal.
    pub tilt: Spring<DVec2>,
    /// In the last tick: that of its [`Leg`], and the height of its sole.
    pub clearance: f64,
    pub shown: f64,
}

/// What a foot's ground may do to it in a tick.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Touch {
    Steady,
    /// Its level may jump.
    Landed,
    /// So may the foot.
    Put,
}

on_grid!(Height: level, above, tilt, clearance, shown);

impl Height {
    /// The body has risen by so many metres.
    pub fn leave_behind(&mut self, rise: f64) {
        self.level -= rise;
        self.shown -= rise;
    }

    /// Keeps it as a swing begins or ends. `last` is how its swing of the last tick was timed.
    pub fn carry_on(&mut self, footing: &Footing, leg: &Leg, last: Option<Timing>, swings: bool) {
        let (def, dt) = (footing.context.def, footing.context.dt);
        let change = leg.clearance - std::mem::replace(&mut self.clearance, leg.clearance);
        let (rise, most) = (if dt > 0.0 { change / dt } else { 0.0 }, def.leg_length / SETTLE_TIME);
        match last {
            None if swings => {
                let rise = rise.clamp(0.0, most);
                self.above.value -= leg.clearance.max(0.0);
                self.above.velocity -= rise - (rise / 2.0).min(LIFT_OFF * def.pace);
            }
            Some(last) if !swings && last != Timing::Hurried => {
                self.above.value += leg.clearance.max(0.0);
                self.above.velocity += rise.clamp(-most, 0.0);
            }
            _ => {}
        }
    }

    /// It has been off its feet, and goes on from the height that it was drawn at.
    pub fn touch_down(&mut self, footing: &Footing, leg: &Leg, swings: bool) {
        self.level = footing.base;
        self.clearance = leg.clearance;
        if !swings {
            self.above.value += leg.clearance;
        }
    }

    /// Of its sole over the floor that its clip is played over, in metres.
    pub fn over_level(&self, footing: &Footing, leg: &Leg, swing: Option<&Swing>) -> f64 {
        let Some(swing) = swing else { return self.above.value };
        let def = footing.context.def;
        let arc = ARC * def.scale * swing.arc() + swing.riser.value * swing.high_arc();
        let clip = leg.clearance.max(0.0) * swing.share_of_clip(def.pace);
        (clip * clip + arc * arc).sqrt() + self.above.value
    }

    /// Fits `leg` to the ground along Y.
    pub fn meet_ground(
        &mut self,
        footing: &Footing,
        leg: &mut Leg,
        swing: Option<&mut Swing>,
        touch: Touch,
    ) {
        let DrawContext { def, dt, .. } = *footing.context;
        let spots = leg.sole.map(|point| footing.feel((leg.ankle + point).xz()));
        let normal = spots[0].or(spots[1]).map_or(DVec2::ZERO, |spot| spot.contact.normal.xz());
        self.tilt.follow(normal, TILT_RATE / def.pace, dt);
        let felt = level_over(leg, spots);
        if touch == Touch::Put {
            (self.level, self.above, self.tilt) = (felt, Spring::default(), Spring::at(normal));
        }

        let (mut height, least) = match swing {
            Some(swing) => self.swing_over(footing, leg, swing, spots),
            None => {
                self.above.follow(0.0, HEIGHT_RATE / def.pace, dt);
                if touch != Touch::Steady || (felt - self.level).abs() > JOLT * def.scale {
                    self.above.value += self.level - felt;
                }
                self.level = felt;
                (felt + self.above.value, felt)
            }
        };
        // However quickly that lifts it, it is never in the ground.
        if height < least {
            self.above.value += least - height;
            self.above.velocity = self.above.velocity.max(0.0);
            height = least;
        }
        leg.ankle.y += height - leg.clearance;
        (leg.spare, self.shown) = (height - least, height);
    }

    /// Returns the height of its sole, and the least that clears the ground.
    fn swing_over(
        &mut self,
        footing: &Footing,
        leg: &mut Leg,
        swing: &mut Swing,
        spots: [Option<Spot>; 2],
    ) -> (f64, f64) {
        let DrawContext { def, dt, .. } = *footing.context;
        let mut felt = level_over(leg, spots);
        // A foot that is pitched has its ankle over another tread than its sole.
        if let Some(tread) = footing.feel(leg.ankle.xz()).filter(Spot::is_flat) {
            let over = level_over(leg, [Some(tread), None]) - felt;
            felt += over.max(0.0) * smoothstep(0.0, 0.3, swing.progress);
        }
        let settle = SETTLE_TIME * def.pace;
        if self.above.value > 0.0 && swing.seconds_left < settle {
            self.above.arrive(Spring::default(), (swing.seconds_left + dt).max(settle / 2.0), dt);
        } else {
            let rate = if self.above.value < 0.0 && footing.survey.is_level {
                LATE_RATE
            } else {
                HEIGHT_RATE
            };
            self.above.follow(0.0, rate / def.pace, dt);
        }
        self.make_for_foothold(footing, leg, swing, spots, felt);
        self.rise_for_edges(footing, leg, swing, felt);

        leg.looseness = swing.arc();
        leg.flight = footing.running * smoothstep(0.0, 0.3, swing.progress);
        // A runner's foot can trail too far below the body to feel anything.
        if !footing.survey.is_level && spots.iter().all(Option::is_none) {
            felt = felt.min(self.level);
        }
        let skim = smoothstep(0.3, 1.5, leg.velocity.length() / def.pace).max(leg.looseness);
        (self.level + self.over_level(footing, leg, Some(swing)), felt + GRAZE * def.scale * skim)
    }

    /// Its level goes up or down in step with its travel, and so follows a slope.
    fn make_for_foothold(
        &mut self,
        footing: &Footing,
        leg: &Leg,
        swing: &mut Swing,
        spots: [Option<Spot>; 2],
        felt: f64,
    ) {
        let (def, dt, heel) = (footing.context.def, footing.context.dt, leg.ankle + leg.sole[0]);
        let mut place: DVec3 = swing.foothold.map_or(heel.with_y(felt), |foothold| foothold.place);
        // With its heel over an edge, it is the ball that comes down.
        if let [under_heel, Some(ball)] = spots
            && ball.is_flat()
            && (ball.height - place.y).abs() < 1e-3
            && under_heel.is_none_or(|spot| spot.height < ball.height)
        {
            place.y += (felt - place.y).min(0.0) * smoothstep(0.6, 0.8, swing.progress);
        }
        let travel = leg.travel.unwrap_or_default();
        let way = place.xz() - (heel.xz() - travel);
        let length = way.length_squared().max(0.01 * leg.length * leg.length);
        // What is left of its way later on is too short to tell by.
        if swing.progress < 0.45 {
            swing.gradient = way * ((place.y - self.level) / length);
        }
        let by_travel = (way.dot(travel) / length).clamp(0.0, 1.0);
        let by_time = smoothstep(0.7, 1.0, swing.progress) * dt / (swing.seconds_left + dt);
        self.level += (place.y - self.level) * by_travel.max(by_time);

        let riser = swing.foothold.map_or(0.0, |foothold| foothold.riser);
        if swing.progress == 0.0 {
            swing.riser = Spring::at(riser);
        }
        swing.riser.follow(riser, HEIGHT_RATE / def.pace, dt);
    }

    /// It begins to rise for an edge before it is there, and stays up until it is past one.
    fn rise_for_edges(&mut self, footing: &Footing, leg: &Leg, swing: &Swing, felt: f64) {
        let (context, def, dt) = (footing.context, footing.context.def, footing.context.dt);
        if swing.riser.value < GRIP[0] * def.scale || dt == 0.0 || leg.travel.is_none() {
            return;
        }
        let ahead = (FORESIGHT * def.pace).min(swing.seconds_left).max(dt);
        let mut way = leg.velocity * ahead;
        if let Some(foothold) = swing.foothold {
            way = way.clamp_length_max(foothold.place.xz().distance(leg.ankle.xz()));
        }
        let later = leg.sole.map(|point| context.ground().cast((leg.ankle + point).xz() + way));
        if later.iter().all(Option::is_none) {
            return;
        }
        // On its way down to its own tread, it has passed the last edge.
        let highest = later.iter().flatten().map(|spot| spot.height).fold(felt, f64::max);
        let is_past = |foothold: Foothold| highest < foothold.place.y + GRIP[0] * def.scale;
        if self.level > highest && swing.foothold.is_some_and(is_past) {
            return;
        }
        let height = self.level + self.over_level(footing, leg, Some(swing));
        let (rise, graze) = ((height - self.shown) / dt, GRAZE * def.scale * swing.arc());
        // In m/s²: what would have it over a level in so many seconds.
        let pull_over = |level: f64, seconds: f64| {
            2.0 * (level + graze - height - rise * seconds) / (seconds * seconds)
        };
        // An edge may be nearer than where it was felt.
        let pull =
            (2.0 * pull_over(level_over(leg, later), ahead)).max(pull_over(felt, ahead / 2.0));
        let gain = pull.clamp(0.0, footing.acceleration()) * dt;
        self.above.velocity += gain;
        self.above.value += gain * dt;
    }
}

/// The level at which the nearer of heel and ball clears its ground as it does in the clip. With
/// nothing under either, that is the core's floor.
fn level_over(leg: &Leg, spots: [Option<Spot>; 2]) -> f64 {
    let level = |end: usize, ground: f64| ground - (leg.ankle.y + leg.sole[end].y - leg.clearance);
    match spots {
        [Some(heel), Some(ball)] => level(0, heel.height).max(level(1, ball.height)),
        [Some(heel), None] => level(0, heel.height),
        [None, Some(ball)] => level(1, ball.height),
        [None, None] => level(0, 0.0).max(level(1, 0.0)),
    }
}

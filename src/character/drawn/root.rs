//! The offset from the body's position to the model's origin.
//!
//! A step, a landing, a tuck, a sudden stop and a change of support all go into it, and die away.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::context::{Captured, DrawContext, Rest, Support};
use super::ground::Survey;
use super::spring::Spring;
use crate::base::math::on_grid;
use crate::collision::{Aabb, Geometry};

/// Of the springs, for a 1.8 m person.
const GLIDE_RATE: f64 = 22.0;
const RISE_RATE: f64 = 24.0;
const NUDGE_RATE: f64 = 45.0;
/// In m/s, likewise: the fastest that it makes up a height, at rest.
const RISE_SPEED: f64 = 1.9;
/// Likewise: the fastest that it goes up or down ahead of its body, on stairs.
const STAIR_SPEED: f64 = 4.5;
/// Likewise: how fast it ducks under a roof that it is coming to, or sinks onto its belly.
const DUCK_SPEED: f64 = 4.0;
/// Likewise: the fastest that it is moved for its head's sake.
const NUDGE_SPEED: f64 = 2.5;
/// Metres, likewise: the most that it overshoots a sudden stop by.
const OVERSHOOT: f64 = 0.04;
/// That spring's rate and that overshoot, in a take.
const TAKE_GLIDE: (f64, f64) = (12.0, 0.1);
/// Likewise: the most that it lags a change of slope by.
const LAG: f64 = 0.12;
/// The share of a leg's length within which the legs stop a fall.
const DIP: f64 = 0.1;
/// The share of its standing height by which it may be drawn from where it should be.
const FURTHEST: f64 = 0.6;

#[derive(Clone, Debug, Default)]
pub(crate) struct Root {
    /// In the last tick. `None` until its first, and after a teleport.
    pub support: Option<Support>,
    /// Of the body over its ground in the last tick, in m/s.
    pub velocity: DVec2,
    /// The upward speed that was no discontinuity, likewise.
    pub climb: f64,
    pub shift: Spring<DVec2>,
    /// The height that its support gives it, and what is added to that.
    pub exact: f64,
    pub eased: Spring<f64>,
    /// What keeps its head out of a solid.
    pub nudge: Spring<DVec3>,
}

on_grid!(Root: velocity, climb, shift, nudge);

impl Root {
    pub fn at(height: f64) -> Self {
        Self { exact: height, ..Self::default() }
    }

    #[inline]
    pub fn offset(&self) -> DVec3 {
        self.unnudged() + self.nudge.value
    }

    #[inline]
    pub fn unnudged(&self) -> DVec3 {
        DVec3::new(self.shift.value.x, self.exact + self.eased.value, self.shift.value.y)
    }

    #[inline]
    pub fn is_nudged(&self) -> bool {
        !self.nudge.is_zero()
    }

    pub fn set_nudge(&mut self, offset: DVec3) {
        self.nudge = Spring::at(offset);
    }

    #[inline]
    pub fn nudge(&mut self, context: &DrawContext, toward: DVec3) {
        if toward != DVec3::ZERO || !self.nudge.is_zero() {
            let DrawContext { def, dt, .. } = *context;
            let (rate, now) = (NUDGE_RATE / def.pace, self.nudge.value);
            // The spring lags by this long, and by more in a long tick.
            let lag = (2.0 / rate).max(dt + 1.0 / rate);
            // A head swings by the height of its body, however short the legs that set its pace.
            let most = NUDGE_SPEED * def.pace.max(def.scale.sqrt()) * lag;
            self.nudge.follow(now.move_towards(toward, most), rate, dt);
        }
    }

    /// Follows along X and Z.
    pub fn glide(&mut self, context: &DrawContext, survey: Survey) {
        let DrawContext { def, moved, dt, .. } = *context;
        if dt == 0.0 {
            return;
        }
        let velocity = (moved.xz() - context.conveyed) / dt;
        let change = if self.support.is_some() { velocity - self.velocity } else { DVec2::ZERO };
        self.velocity = velocity;
        // A performer takes longer to start and stop than a body does. Beside a wall there is no room for that.
        let captured = if survey.has_wall { Captured::default() } else { context.captured };
        let rate = captured.mix(GLIDE_RATE, TAKE_GLIDE.0) / def.pace;
        // An action is made to land its blows just where it goes.
        if context.animator.action.is_none() {
            self.shift.absorb(
                change,
                captured.mix(OVERSHOOT, TAKE_GLIDE.1) * def.scale * def.looks.inertia,
                rate,
            );
        }
        self.shift.follow(DVec2::ZERO, rate, dt);
    }

    /// Follows along Y.
    pub fn rise(&mut self, context: &DrawContext, support: Support, rest: &Rest) {
        let DrawContext { def, body, moved, dt, .. } = *context;
        let is_on_ground = |it| matches!(it, Support::Feet | Support::Skin | Support::Belly);
        let climb = match support {
            _ if dt == 0.0 => self.climb,
            _ if is_on_ground(support) => {
                // A slope may have begun within the tick.
                let rise = rest.gradient.dot(moved.xz());
                let stair = body.settings().step_height.min(STAIR_SPEED * def.pace * dt);
                let walked = if self.support.is_some_and(is_on_ground) { moved.y } else { 0.0 };
                rise.clamp((walked - stair).min(0.0), (walked + stair).max(0.0)) / dt
            }
            Support::Grab | Support::Hands => 0.0,
            _ => moved.y / dt,
        };
        let Some(before) = self.support.replace(support) else {
            (self.exact, self.eased, self.climb) = (rest.exact, Spring::at(rest.eased), climb);
            return self.keep_under_roof(context, support, rest);
        };

        let was_eased = self.eased.value;
        if before != support {
            self.eased.value -= rest.exact - self.exact;
        } else if support == Support::Belly {
            // A leg that swings under it props it up for a moment, and is then gone.
            self.eased.value += (self.exact - rest.exact - DUCK_SPEED * def.pace * dt).max(0.0);
        } else if support == Support::Tuck {
            // Legs that unfold use up the room that it still has under it, before they lift it.
            self.eased.value -= (rest.exact - self.exact).min(self.eased.value).max(0.0);
        }
        // Only legs can take up a change of speed. In the air that is gravity's doing.
        let rate = if support == Support::Hands { 2.0 * RISE_RATE } else { RISE_RATE } / def.pace;
        if before == Support::Feet || support == Support::Feet {
            let dip = DIP * def.leg_length * def.looks.landing_dip;
            let reach = if before == support { LAG * def.scale } else { dip };
            self.eased.absorb(climb - self.climb, reach, rate);
        }
        // What the body has jumped by, the drawn body has not. But a fall is finished, as far as the
        // legs do not take it over.
        let mut jump = moved.y + body.motor.tucked - climb * dt;
        if is_on_ground(support) && !is_on_ground(before) && jump < 0.0 {
            let fall = jump.max(self.climb.min(body.motor.lost.y).min(0.0) * dt);
            jump += fall.max(self.eased.velocity.min(0.0) * dt) - fall;
        }
        self.eased.value -= jump;
        (self.exact, self.climb) = (rest.exact, climb);
        // A runner makes it up sooner, unless its climb is as quick as the eye will take.
        let haste =
            ((self.velocity.length() - climb.abs()) / 2.0).clamp(0.0, RISE_SPEED * def.pace * 1.5);
        let most = 2.0 * (RISE_SPEED * def.pace + haste) / rate;
        self.eased.follow(
            rest.eased.clamp(self.eased.value - most, self.eased.value + most),
            rate,
            dt,
        );

        let furthest = match support {
            Support::Grab | Support::Hands => body.core().size().y,
            _ => FURTHEST * body.settings().stand.height,
        };
        let (least, most) = (rest.eased.min(0.0) - furthest, rest.eased.max(0.0) + furthest);
        self.eased.value = self.eased.value.clamp(least.min(was_eased), most.max(was_eased));
        self.keep_under_roof(context, support, rest);
    }

    fn keep_under_roof(&mut self, context: &DrawContext, support: Support, rest: &Rest) {
        let over = self.unnudged().y - rest.fitted;
        if over < 1e-4 {
            return;
        }
        let excess = |shape: Aabb| {
            let roof = context.scenery.sweep(&shape, DVec3::Y * over);
            roof.map_or(0.0, |roof| over * (1.0 - roof.fraction))
        };
        let core = context.body.core();
        let mut drop =
            if matches!(support, Support::Grab | Support::Hands) { over } else { excess(core) };
        let gentle = DUCK_SPEED * context.def.pace * context.dt;
        if drop > gentle && !matches!(support, Support::Grab | Support::Hands) {
            // The core comes under a roof before the head does, and a pose may be lower than its core.
            let rim = (core.size() * 0.3).with_y(0.0);
            let top = core.max.y.min(core.min.y + context.clips_height());
            let head = Aabb::new(core.min + rim, (core.max - rim).with_y(top));
            drop = excess(head).max(gentle);
        }
        if drop > 0.0 {
            self.eased.value -= drop;
            self.eased.velocity = self.eased.velocity.min(0.0);
        }
    }
}

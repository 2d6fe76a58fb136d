//! A character that is long, as it lies or carries a load, turns only as far as it has room to.

use std::f64::consts::{FRAC_PI_8, PI, TAU};

use super::Character;
use super::posture::is_lying;
use crate::animation::Pose;
use crate::base::math::wrap_angle;
use crate::body::Stance;
use crate::collision::Scene;

/// Radians a second at which it turns as it lies, and toward a way that has room.
const LYING_TURN: f64 = PI;
const TO_ROOM: f64 = TAU;
/// Metres, for a 1.8 m person: with less room than this it looks for more, and it turns to gain the second.
const CRAMPED: f64 = 0.03;
const GAIN: f64 = 0.1;

impl Character {
    #[inline]
    pub(super) fn is_long(&self) -> bool {
        (self.lies() || self.load_carried().is_some()) && self.body.has_limb_push()
    }

    fn lies(&self) -> bool {
        let is_lying_down = self.animator.locomotion.duck.is_some_and(|it| it.0 == Stance::Prone);
        let is_sliding = self.body.mode_pose().is_some();
        is_lying_down
            || self.animator.is_down
            || is_lying(&self.animator, &self.body) && !is_sliding
    }

    /// Takes back as much of this tick's turn as has no room. `pose` is a buffer.
    pub(super) fn fit_turn(&mut self, scenery: &Scene, pose: &mut Pose, dt: f64) {
        let (def, wished) = (&*self.def.0, self.posture.turned + self.posture.left_to_turn);
        let before = self.posture.facing - self.posture.turned;
        self.posture.evaluate(&self.animator, pose);
        let shortfall = |turn: f64| {
            let mut outline = super::posture::outline_at(def, before + turn, pose);
            if let Some(load) = self.load_carried() {
                outline = outline.union(&self.load_outline(load, before + turn, pose));
            }
            self.body.shortfall(scenery, &outline)
        };

        let (now, most) = (shortfall(0.0), if self.lies() { LYING_TURN * dt } else { PI });
        let mut turn = self.posture.turned.clamp(-most, most);
        if turn != 0.0 && shortfall(turn) > now {
            turn = 0.0;
        }
        if now > CRAMPED * def.scale {
            // Across a corridor, a small turn either way only makes it worse.
            let enough = (now - GAIN * def.scale).max(0.0);
            let side = if wished < 0.0 { -FRAC_PI_8 } else { FRAC_PI_8 };
            let mut ways = (1..=4).flat_map(|n| [side, -side].map(|step| step * f64::from(n)));
            if let Some(way) = ways.find(|&way| shortfall(way) <= enough) {
                turn = way.clamp(-TO_ROOM * dt, TO_ROOM * dt);
            }
        }
        let posture = &mut self.posture;
        if turn != posture.turned {
            (posture.facing, posture.turned) = (wrap_angle(before + turn), turn);
            posture.left_to_turn = 0.0;
        }
    }
}

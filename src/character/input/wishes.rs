//! The input that is in force.

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3};

use crate::base::check::MAX_SECONDS;
use crate::base::math::yaw_of;
use crate::body::{Body, Stance};

pub(crate) const MAX_CORNERS: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Wishes {
    velocity: DVec2,
    /// The yaw of that velocity, worked out once.
    heading: f64,
    pub facing: Option<f64>,
    pub look: Option<DVec3>,
    /// Any but the hang, which is a wish of its own: it goes back to this when it lets go.
    pub stance: Stance,
    pub hang: bool,
    pub vertical: f64,
    pub fly: bool,
    pub time_scale: f64,
    /// Seconds of the world's time for which its own stands still.
    pub hit_stop: f64,
    /// Pressed since the last tick.
    pub jump: bool,
    pub release_jump: bool,
    pub drop: bool,
    /// The X and Z of the next corners of its way, for this tick. It stops at the last.
    pub corners: ArrayVec<DVec2, MAX_CORNERS>,
}

impl Default for Wishes {
    fn default() -> Self {
        Self {
            velocity: DVec2::ZERO,
            heading: 0.0,
            facing: None,
            look: None,
            stance: Stance::Stand,
            hang: false,
            vertical: 0.0,
            fly: false,
            time_scale: 1.0,
            hit_stop: 0.0,
            jump: false,
            release_jump: false,
            drop: false,
            corners: ArrayVec::new(),
        }
    }
}

impl Wishes {
    #[inline]
    pub fn velocity(&self) -> DVec2 {
        self.velocity
    }

    pub fn heading(&self) -> f64 {
        self.heading
    }

    pub fn set_velocity(&mut self, velocity: DVec2) {
        if self.velocity != velocity {
            self.velocity = velocity;
            self.heading = yaw_of(velocity);
        }
    }

    pub fn set_crouch(&mut self, crouch: bool) {
        if crouch {
            self.stance = Stance::Crouch;
        } else if self.stance == Stance::Crouch {
            self.stance = Stance::Stand;
        }
    }

    pub fn set_stance(&mut self, stance: Stance) {
        self.hang = stance == Stance::Hang;
        self.stance = if self.hang { Stance::Stand } else { stance };
    }

    #[inline]
    pub fn stance(&self) -> Stance {
        if self.hang { Stance::Hang } else { self.stance }
    }

    /// Whether it wishes for a lower stance, whose pose must come before its height.
    #[inline]
    pub fn wishes_to_duck(&self, body: &Body) -> bool {
        let height = |stance| body.settings().core(stance).height;
        match (body.stance(), self.stance()) {
            (Stance::Stand, Stance::Crouch) => true,
            (Stance::Hang, _) | (_, Stance::Stand | Stance::Hang) => false,
            (from, to) => height(to) < height(from),
        }
    }

    /// The seconds that pass for it in so many of the world's.
    #[inline]
    pub fn take_time(&mut self, dt: f64) -> f64 {
        let stopped = self.hit_stop.min(dt);
        self.hit_stop -= stopped;
        ((dt - stopped) * self.time_scale).min(MAX_SECONDS)
    }

    /// A press lasts for one tick.
    pub fn consume_presses(&mut self) {
        self.jump = false;
        self.release_jump = false;
        self.drop = false;
        self.corners.clear();
    }
}

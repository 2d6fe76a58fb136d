//! The input that is in force.

use glam::{DVec2, DVec3};

use crate::body::Stance;
use crate::math::yaw_of;

#[derive(Clone, Debug, Default)]
pub(crate) struct HeldInput {
    velocity: DVec2,
    /// The yaw of that velocity, worked out once.
    heading: f64,
    pub facing: Option<f64>,
    pub look: Option<DVec3>,
    pub crouch: bool,
    pub hang: bool,
    /// Pressed since the last tick.
    pub jump: bool,
    pub release_jump: bool,
}

impl HeldInput {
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

    #[inline]
    pub fn stance(&self) -> Stance {
        match *self {
            Self { hang: true, .. } => Stance::Hang,
            Self { crouch: true, .. } => Stance::Crouch,
            _ => Stance::Stand,
        }
    }

    /// A press lasts for one tick.
    pub fn consume_presses(&mut self) {
        self.jump = false;
        self.release_jump = false;
    }
}

//! The parts of a body's velocity.

use glam::{DVec2, DVec3};

use crate::collision::Owner;

/// In m/s, relative to the [`Base`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Velocity {
    /// The X/Z velocity that input steers.
    pub input: DVec2,
    /// X/Z velocity from a launch, a platform left, or ice. Air control does not wear it away.
    pub external: DVec2,
    /// X/Z velocity from a blow, which dies away by itself.
    pub impulse: DVec2,
    /// The X/Z velocity of the last step's [travel](crate::body::BodyInput::travel).
    pub root_motion: DVec2,
    pub vertical: f64,
}

/// What a body stands on or hangs from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Base {
    pub owner: Owner,
    /// In m/s, at the body's position.
    pub velocity: DVec3,
}

impl Velocity {
    pub fn total(&self) -> DVec3 {
        let horizontal = self.input + self.external + self.root_motion + self.impulse;
        DVec3::new(horizontal.x, self.vertical, horizontal.y)
    }

    /// Accelerates toward a wished velocity.
    pub fn steer(&mut self, wish: DVec2, acceleration: f64, dt: f64) {
        if dt > 0.0 {
            self.input = self.input.move_towards(wish, acceleration * dt);
        }
    }

    /// Takes out of each horizontal part what a wall stops.
    pub fn clip(&mut self, clip: impl Fn(DVec2) -> DVec2) {
        for part in [&mut self.input, &mut self.external, &mut self.root_motion, &mut self.impulse]
        {
            *part = clip(*part);
        }
    }

    /// Lets input steer what was external, as feet that grip the ground do.
    pub fn gain_traction(&mut self) {
        self.input += std::mem::take(&mut self.external);
    }

    pub fn land(&mut self) {
        self.gain_traction();
        self.vertical = 0.0;
    }
}

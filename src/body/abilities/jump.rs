//! What a body remembers of its jump.

use crate::snapshot::v3;

/// A new mode or a launch clears it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::body) struct Jump {
    /// Seconds since an unused press, and since it walked off the ground.
    pub since_press: Option<f64>,
    pub since_ground: Option<f64>,
    pub is_released: bool,
    /// A release can still cut the rise short.
    pub is_rising: bool,
    /// The upward speed of the ground that it left. A jump is as high above that as above level ground.
    pub ground_speed: f64,
}

impl Jump {
    pub fn save(&self) -> v3::Jump {
        let Self { since_press, since_ground, is_released, is_rising, ground_speed } = *self;
        v3::Jump { since_press, since_ground, is_released, is_rising, ground_speed }
    }

    pub fn load(saved: &v3::Jump) -> Self {
        let v3::Jump { since_press, since_ground, is_released, is_rising, ground_speed } = *saved;
        Self { since_press, since_ground, is_released, is_rising, ground_speed }
    }
}

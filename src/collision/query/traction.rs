//! What a floor does to feet.

use glam::DVec3;

/// What a floor does to whoever stands on it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Traction {
    /// What a body's acceleration is multiplied by: about 0.05 for ice. Default: 1.
    pub grip: f64,
    /// The velocity at which its surface carries them, in m/s. Default: none.
    pub conveyor: DVec3,
}

impl Default for Traction {
    fn default() -> Self {
        Self { grip: 1.0, conveyor: DVec3::ZERO }
    }
}

//! What a body remembers of its jump.

/// A new mode or a launch clears it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Jump {
    /// Seconds since an unused press, and since it walked off the ground.
    pub since_press: Option<f64>,
    pub since_ground: Option<f64>,
    pub is_released: bool,
    /// A release can still cut the rise short.
    pub is_rising: bool,
    /// The upward speed of the ground that it left. A jump is as high above that as above level ground.
    pub ground_speed: f64,
}

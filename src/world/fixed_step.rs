//! Turns frames of any length into ticks of one length.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::base::check;

/// Seconds. A longer frame is cut to this, or a slow machine would fall ever further behind.
const LONGEST_FRAME: f64 = 0.25;

/// Turns frames of any length into ticks of one length.
///
/// ```
/// let mut clock = surefoot::FixedStep::new(60.0)?;
/// assert_eq!(clock.advance(0.04)?, 2); // tick the world twice by `clock.dt()`
/// assert!((clock.alpha() - 0.4).abs() < 1e-9); // then draw this far between the last two ticks
/// # Ok::<(), surefoot::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FixedStep {
    hz: f64,
    /// The part of a tick that has passed and not been run.
    owed: f64,
}

impl FixedStep {
    /// A clock of `hz` ticks a second.
    ///
    /// # Errors
    /// If the rate is not from 1 to 100,000.
    pub fn new(hz: f64) -> Result<Self> {
        Ok(Self { hz: check::in_range("hz", hz, 1.0..=1e5)?, owed: 0.0 })
    }

    /// Seconds in one tick.
    pub fn dt(&self) -> f64 {
        1.0 / self.hz
    }

    /// Adds a frame, and returns the number of ticks that are due. Time beyond a quarter of a
    /// second in one frame is dropped.
    ///
    /// # Errors
    /// If the frame's length is negative, NaN or infinite.
    pub fn advance(&mut self, frame_seconds: f64) -> Result<u32> {
        let owed = self.owed + check::time_step(frame_seconds)?.min(LONGEST_FRAME) * self.hz;
        // Frames of exactly one tick must not round to none and then two.
        let ticks = (owed + 1e-9) as u32;
        self.owed = owed - f64::from(ticks);
        Ok(ticks)
    }

    /// How far the present is from the last tick to the next, from 0 to 1: the `alpha` of
    /// [`Character::interpolated_transform`](crate::Character::interpolated_transform).
    pub fn alpha(&self) -> f64 {
        self.owed.max(0.0)
    }
}

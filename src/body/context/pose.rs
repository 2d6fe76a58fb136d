//! How a mode would have a character look.

use glam::{DVec2, DVec3};

use crate::base::check::{MAX_COORDINATE, tame};
use crate::base::math::yaw_of;
use crate::body::Name;

/// A hand or a foot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effector {
    /// The left palm.
    LeftHand,
    /// The right palm.
    RightHand,
    /// The ball of the left foot.
    LeftFoot,
    /// The ball of the right foot.
    RightFoot,
}

/// A clip for a [mode](crate::body::Mode) to [show](crate::body::Step::set_pose) in place of
/// locomotion, and where its hands and feet go. An action still outranks it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct ModePose {
    pub(crate) clip: Name,
    pub(crate) share: Option<f64>,
    pub(crate) speed: f64,
    pub(crate) blend: f64,
    pub(crate) facing: Option<f64>,
    /// By [`Effector`]: a point, and a weight.
    pub(crate) holds: [(DVec3, f64); 4],
    pub(crate) sink: f64,
    pub(crate) pitch: f64,
    pub(crate) is_lying: bool,
}

impl ModePose {
    /// Repeats the clip of that [role](crate::character::Role), or else of that name. A character
    /// that has neither goes on with its locomotion.
    pub fn clip(name: &str) -> Self {
        Self {
            clip: Name::new(name),
            share: None,
            speed: 1.0,
            blend: 0.15,
            facing: None,
            holds: Default::default(),
            sink: 0.0,
            pitch: 0.0,
            is_lying: false,
        }
    }

    /// Plays it at a multiple of its own speed.
    pub fn speed(self, speed: f64) -> Self {
        Self { speed: tame(speed, 1e3), ..self }
    }

    /// Takes it to a share of its length, from 0 to 1, by the short way round: so that it keeps time
    /// with the body's travel, and not with the clock.
    pub fn at(self, share: f64) -> Self {
        Self { share: Some(tame(share, 1.0).max(0.0)), ..self }
    }

    /// Seconds in which it blends in. Default: 0.15.
    pub fn blend(self, seconds: f64) -> Self {
        Self { blend: tame(seconds, 60.0).max(0.0), ..self }
    }

    /// Turns the character toward an X/Z direction, at its own turn speed.
    pub fn facing(self, direction: impl Into<DVec2>) -> Self {
        Self { facing: direction.into().try_normalize().map(yaw_of), ..self }
    }

    /// Bends an arm or a leg toward a point of the world, by a `weight` from 0 to 1.
    pub fn hold(mut self, effector: Effector, point: DVec3, weight: f64) -> Self {
        let point = point.map(|metres| tame(metres, MAX_COORDINATE));
        self.holds[effector as usize] = (point, tame(weight, 1.0).max(0.0));
        self
    }

    /// Draws the model so many metres lower, as a [tucked](crate::body::Step::tuck) core may need.
    pub fn sunk(self, metres: f64) -> Self {
        Self { sink: tame(metres, 1e3), ..self }
    }

    /// Tips the model forward about its hips, by radians.
    pub fn pitched(self, radians: f64) -> Self {
        Self { pitch: tame(radians, std::f64::consts::PI), ..self }
    }

    /// The model lies along the ground, and does not plant its feet.
    pub fn lying(self) -> Self {
        Self { is_lying: true, ..self }
    }
}

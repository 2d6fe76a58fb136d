//! Hides the jump when a server corrects a predicted character: what was drawn eases to what is true.
//!
//! It is only in what the game is given to draw. The character's state knows nothing of it, or that
//! could never agree with the server's.

use std::sync::Arc;

use glam::DVec3;

use super::spring::Spring;
use super::transform::DrawTransform;
use crate::animation::blending::mixer::Inertia;
use crate::animation::{Easing, Pose, Skeleton};
use crate::base::math::wrap_angle;

/// Of the springs. They are nearly done in 0.3 s.
const RATE: f64 = 16.0;
/// Seconds in which the pose catches up.
const POSE_TIME: f64 = 0.25;

/// What a character showed, or would have.
#[derive(Clone, Debug)]
pub(crate) struct Shown {
    /// In the tick before, and in the last.
    pub transforms: [DrawTransform; 2],
    pub pose: Pose,
}

#[derive(Clone, Debug)]
pub(crate) struct Correction {
    shift: Spring<DVec3>,
    yaw: Spring<f64>,
    pose: Arc<Inertia>,
    /// Seconds of that.
    left: f64,
    /// Those three in the tick before.
    previous: (DVec3, f64, f64),
}

impl Correction {
    /// From what was drawn to the truth. It keeps the pace of an `earlier` one, so that a run of them does not stall.
    pub fn new(drawn: &Shown, truth: &Shown, earlier: Option<&Self>) -> Self {
        let [before, now] = [0, 1].map(|tick| {
            let (drawn, truth) = (drawn.transforms[tick], truth.transforms[tick]);
            (drawn.translation - truth.translation, wrap_angle(drawn.yaw - truth.yaw))
        });
        let pace = earlier.map_or((DVec3::ZERO, 0.0), |it| (it.shift.velocity, it.yaw.velocity));
        Self {
            shift: Spring { value: now.0, velocity: pace.0 },
            yaw: Spring { value: now.1, velocity: pace.1 },
            pose: Arc::new(Inertia::between(&drawn.pose, &truth.pose, POSE_TIME, Easing::Out)),
            left: POSE_TIME,
            previous: (before.0, now.1 + wrap_angle(before.1 - now.1), POSE_TIME),
        }
    }

    /// Returns false once nothing is left of it.
    pub fn advance(&mut self, dt: f64) -> bool {
        self.previous = (self.shift.value, self.yaw.value, self.left);
        self.shift.follow(DVec3::ZERO, RATE, dt);
        self.yaw.follow(0.0, RATE, dt);
        self.left = (self.left - dt).max(0.0);
        self.previous != Default::default()
    }

    /// `alpha` is from 0 at the tick before to 1 at the last.
    pub fn move_transform(&self, alpha: f64, transform: DrawTransform) -> DrawTransform {
        let (shift, yaw, _) = self.previous;
        DrawTransform {
            translation: transform.translation + shift.lerp(self.shift.value, alpha),
            yaw: wrap_angle(transform.yaw + yaw + (self.yaw.value - yaw) * alpha),
        }
    }

    pub fn bend_pose(&self, alpha: f64, skeleton: &Skeleton, pose: &mut Pose) {
        let left = self.previous.2 + (self.left - self.previous.2) * alpha;
        if left > 0.0 {
            self.pose.apply_to(left, skeleton, pose);
        }
    }
}

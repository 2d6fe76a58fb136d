//! Foot IK: how each foot differs from its clip, and the legs bent to match.

use glam::{DQuat, DVec3, Vec2};

use crate::animation::{MAX_FEET, Pose, Rig};

/// How a foot differs from its clip, to meet the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FootFit {
    /// Metres.
    pub lift: f32,
    /// The X and Z of the sole's normal, in model space.
    pub tilt: Vec2,
}

impl FootFit {
    pub fn lerp(&self, other: &Self, alpha: f32) -> Self {
        let lift = self.lift + (other.lift - self.lift) * alpha;
        Self { lift, tilt: self.tilt.lerp(other.tilt, alpha) }
    }

    pub fn normal(&self) -> DVec3 {
        let tilt = self.tilt.as_dvec2();
        DVec3::new(tilt.x, (1.0 - tilt.length_squared()).max(0.01).sqrt(), tilt.y)
    }

    pub fn turn(&self) -> DQuat {
        DQuat::from_rotation_arc(DVec3::Y, self.normal().normalize())
    }
}

pub(crate) fn bend_legs(fits: &[FootFit; MAX_FEET], rig: &Rig, pose: &mut Pose) {
    if *fits == [FootFit::default(); MAX_FEET] {
        return;
    }
    for (foot, fit) in rig.anatomy().feet.iter().zip(*fits) {
        if let Some(leg) = foot.leg
            && fit != FootFit::default()
        {
            let target = pose.point(foot.ankle) + DVec3::Y * f64::from(fit.lift);
            // A knee points where its toes do.
            let toes = (pose.point(foot.toe) - pose.point(foot.ankle)).with_y(0.0);
            pose.bend(rig.skeleton(), leg, target, toes.normalize_or(DVec3::Z), fit.turn());
        }
    }
    pose.settle(rig.skeleton());
}

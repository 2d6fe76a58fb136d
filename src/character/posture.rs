//! What is done to a character's pose after its clips: a twist at the waist, a look, planted feet.

use glam::{DQuat, DVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::Character;
use crate::animation::{MAX_FEET, Pose, Rig};
use crate::math::{rotation_by, turn_between, yaw_rotation};

/// Seconds in which a twist or a look goes two thirds of the way.
const LAG: f64 = 0.1;
/// Radians: the most that it turns its head, and the angle past which it gives up looking.
const LOOK_LIMITS: [f64; 2] = [1.4, 2.5];
/// Joints that share a look, from the head down; and that undo a twist, from the waist up.
const SHARED_BY: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Posture {
    /// Radians by which the legs are turned from the way that it faces.
    pub twist: f32,
    /// The turn of the head, as a rotation vector in model space.
    look: Vec3,
    pub feet: [FootFit; MAX_FEET],
}

/// How a foot differs from its clip, to meet the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct FootFit {
    /// Metres.
    pub lift: f32,
    /// The X and Z of the sole's normal, in model space.
    pub tilt: Vec2,
}

impl FootFit {
    pub fn normal(&self) -> DVec3 {
        let tilt = self.tilt.as_dvec2();
        DVec3::new(tilt.x, (1.0 - tilt.length_squared()).max(0.01).sqrt(), tilt.y)
    }

    pub fn turn(&self) -> DQuat {
        DQuat::from_rotation_arc(DVec3::Y, self.normal().normalize())
    }
}

/// The share of the way that something with this `lag` goes in `dt`.
pub(super) fn catch_up(lag: f64, dt: f64) -> f64 {
    dt / (lag + dt / 2.0).max(dt)
}

impl Posture {
    pub fn lerp(&self, other: &Self, alpha: f32) -> Self {
        let foot = |index: usize| {
            let (a, b) = (self.feet[index], other.feet[index]);
            FootFit { lift: a.lift + (b.lift - a.lift) * alpha, tilt: a.tilt.lerp(b.tilt, alpha) }
        };
        Self {
            twist: self.twist + (other.twist - self.twist) * alpha,
            look: self.look.lerp(other.look, alpha),
            feet: std::array::from_fn(foot),
        }
    }

    pub fn apply(&self, rig: &Rig, pose: &mut Pose) {
        self.apply_aim(rig, pose);
        self.apply_feet(rig, pose);
    }

    pub fn apply_aim(&self, rig: &Rig, pose: &mut Pose) {
        self.apply_twist(rig, pose);
        self.apply_look(rig, pose);
    }

    fn apply_twist(&self, rig: &Rig, pose: &mut Pose) {
        let Some(hips) = rig.anatomy().hips.filter(|_| self.twist != 0.0) else { return };
        let spine = &rig.anatomy().spine;
        let back = &spine[..spine.len().saturating_sub(2).clamp(1, SHARED_BY).min(spine.len())];
        pose.swing(rig.skeleton(), hips, self.twist.into());
        for &joint in back {
            pose.turn(
                rig.skeleton(),
                joint,
                yaw_rotation(f64::from(-self.twist) / back.len() as f64),
            );
        }
        pose.update(rig.skeleton());
    }

    fn apply_look(&self, rig: &Rig, pose: &mut Pose) {
        if self.look != Vec3::ZERO {
            let neck = rig.anatomy().spine.iter().rev().take(SHARED_BY);
            let share = rotation_by(self.look.as_dvec3() / neck.len() as f64);
            neck.for_each(|&joint| pose.turn(rig.skeleton(), joint, share));
            pose.update(rig.skeleton());
        }
    }

    fn apply_feet(&self, rig: &Rig, pose: &mut Pose) {
        if self.feet == [FootFit::default(); MAX_FEET] {
            return;
        }
        for (foot, fit) in rig.anatomy().feet.iter().zip(self.feet) {
            if let Some(leg) = foot.leg.filter(|_| fit != FootFit::default()) {
                let target = pose.point(foot.ankle) + DVec3::Y * f64::from(fit.lift);
                // A knee points where its toes do.
                let toes = (pose.point(foot.toe) - pose.point(foot.ankle)).with_y(0.0);
                pose.bend(rig.skeleton(), leg, target, toes.normalize_or(DVec3::Z), fit.turn());
            }
        }
        pose.update(rig.skeleton());
    }
}

impl Character {
    pub(super) fn is_aiming(&self) -> bool {
        let (state, posture) = (&self.state, &self.state.posture);
        state.locomotion.twist != 0.0
            || state.wish.look.is_some()
            || posture.twist != 0.0
            || posture.look != Vec3::ZERO
    }

    /// Moves its twist and its look on, and puts them in the pose.
    pub(super) fn aim(&mut self, pose: &mut Pose, dt: f64) {
        if !self.is_aiming() {
            return;
        }
        let (rig, twist, target) =
            (&*self.def.0.rig, self.state.locomotion.twist as f32, self.state.wish.look);
        let (drawn, posture) = (self.transform(), &mut self.state.posture);
        let share = catch_up(LAG, dt) as f32;
        posture.twist += (twist - posture.twist)
            * if (twist - posture.twist).abs() < 1e-4 { 1.0 } else { share };
        posture.apply_twist(rig, pose);

        let turn_to = |(target, &head): (DVec3, _)| {
            let target = yaw_rotation(-drawn.yaw) * (target - drawn.translation);
            turn_between(pose.front_of(rig.skeleton(), head), target - pose.point(head))
        };
        let look = target
            .zip(rig.anatomy().spine.last())
            .map(turn_to)
            .filter(|turn| turn.length() < LOOK_LIMITS[1]);
        let gap =
            look.unwrap_or_default().clamp_length_max(LOOK_LIMITS[0]).as_vec3() - posture.look;
        posture.look += gap * if gap.length() < 1e-4 { 1.0 } else { share };
        posture.apply_look(rig, pose);
    }
}

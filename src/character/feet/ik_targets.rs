//! What a mode or a stance does to the pose: hands and feet on their holds, and a tilt of it all.

use glam::{DQuat, DVec3, Vec2, Vec3};

use super::context::FeetContext;
use crate::animation::{Limb, Pose};
use crate::base::math::{catch_up, rotation_by, turn_between, yaw_rotation};
use crate::character::def::Definition;

/// Seconds in which a limb lets go, and in which a tilt goes two thirds of the way.
const RELEASE: f64 = 0.12;
const TILT_LAG: f64 = 0.08;
/// Radians that the back bends by at most, for arms that are too short for their holds.
const MAX_LEAN: f64 = 0.5;
/// From a palm to its wrist in model space, for a 1.8 m person.
const TO_WRIST: DVec3 = DVec3::new(0.0, 0.04, -0.05);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct IkTargets {
    /// By [`Effector`](crate::body::Effector): a point in model space, and a weight.
    pub limbs: [(Vec3, f32); 4],
    /// Radians about the hips: forward, and left side up.
    pub tilt: Vec2,
}

impl IkTargets {
    pub fn lerp(&self, other: &Self, alpha: f32) -> Self {
        let limb = |index: usize| {
            let ((from, before), (to, after)) = (self.limbs[index], other.limbs[index]);
            let weight = before + (after - before) * alpha;
            (from.lerp(to, if weight > 0.0 { after * alpha / weight } else { 0.0 }), weight)
        };
        Self { limbs: std::array::from_fn(limb), tilt: self.tilt.lerp(other.tilt, alpha) }
    }

    /// Takes this tick's holds from the mode. The model is drawn at `origin`.
    pub(super) fn follow(&mut self, context: &FeetContext, origin: DVec3, slope: Vec2) {
        let FeetContext { body, posture, dt, .. } = *context;
        let pose = if context.animator.action().is_none() { body.mode_pose() } else { None };
        let desired = slope + Vec2::X * pose.map_or(0.0, |pose| pose.pitch as f32);
        self.tilt = self.tilt.lerp(desired, catch_up(TILT_LAG, dt) as f32);
        if self.tilt.distance(desired) < 1e-4 {
            self.tilt = desired;
        }

        let to_model = yaw_rotation(-posture.facing);
        for (limb, (point, weight)) in
            self.limbs.iter_mut().zip(pose.map(|pose| pose.holds).unwrap_or_default())
        {
            let desired = ((to_model * (point - origin)).as_vec3(), weight as f32);
            let fading = limb.1 - (dt / RELEASE) as f32;
            *limb = if desired.1 >= fading {
                if desired.1 > 0.0 { desired } else { Default::default() }
            } else {
                // On its way from one hold to the next.
                let share = if desired.1 > 0.0 { catch_up(RELEASE / 4.0, dt) as f32 } else { 0.0 };
                (limb.0.lerp(desired.0, share), fading)
            };
        }
    }

    pub fn apply(&self, def: &Definition, pose: &mut Pose) {
        let (skeleton, anatomy) = (def.rig.skeleton(), def.rig.anatomy());
        if let Some(hips) = anatomy.hips
            && self.tilt != Vec2::ZERO
        {
            pose.turn(skeleton, hips, rotation_by(Vec3::new(self.tilt.x, 0.0, self.tilt.y).into()));
            pose.settle(skeleton);
        }
        if self.limbs.iter().all(|limb| limb.1 == 0.0) {
            return;
        }
        if let Some(arms) = def.rig.arms() {
            let wrists = [0, 1].map(|side| {
                let (palm, weight) = self.limbs[side];
                let desired = palm.as_dvec3() + TO_WRIST * def.scale;
                (weight > 0.0)
                    .then(|| pose.point(arms[side].joints()[2]).lerp(desired, weight.into()))
            });
            lean_toward(def, arms, wrists, pose);
            for ((arm, wrist), side) in arms.into_iter().zip(wrists).zip([1.0, -1.0]) {
                let elbow = DVec3::new(side, -0.5, -1.0);
                if let Some(wrist) = wrist {
                    pose.bend(skeleton, arm, wrist, elbow, DQuat::IDENTITY);
                }
            }
        }
        for (foot, &(ball, weight)) in anatomy.feet.iter().zip(&self.limbs[2..]) {
            if let Some(leg) = foot.leg
                && weight > 0.0
            {
                let toe = ball.as_dvec3() + DVec3::Y * f64::from(foot.rest_heights[1]);
                let ankle =
                    pose.point(foot.ankle) + (toe - pose.point(foot.toe)) * f64::from(weight);
                pose.bend(skeleton, leg, ankle, DVec3::Z, DQuat::IDENTITY);
            }
        }
        pose.settle(skeleton);
    }
}

/// Bends at the waist by what the arms lack of the way to their `wrists`.
fn lean_toward(def: &Definition, arms: [Limb; 2], wrists: [Option<DVec3>; 2], pose: &mut Pose) {
    let Some(&waist) = def.rig.anatomy().spine.first() else { return };
    let (mut turn, pivot) = (DVec3::ZERO, pose.point(waist));
    for (arm, goal) in arms.into_iter().zip(wrists) {
        let [shoulder, elbow, wrist] = arm.joints().map(|joint| pose.point(joint));
        let (way, distance) =
            goal.map(|goal| goal - shoulder).unwrap_or_default().normalize_and_length();
        let lack = distance - shoulder.distance(elbow) - elbow.distance(wrist);
        if lack > 0.0 {
            turn += turn_between(shoulder - pivot, shoulder + way * lack - pivot) / 2.0;
        }
    }
    if turn != DVec3::ZERO {
        pose.turn(def.rig.skeleton(), waist, rotation_by(turn.clamp_length_max(MAX_LEAN)));
        pose.settle(def.rig.skeleton());
    }
}

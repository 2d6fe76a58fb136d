//! What a mode, a stance or the game does to the pose: hands and feet on their holds, and a tilt of it all.

use glam::{DQuat, DVec2, DVec3, DVec4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::context::DrawContext;
use super::spring::Spring;
use super::transform::DrawTransform;
use crate::animation::{Limb, Pose};
use crate::base::math::{on_grid, rotation_by, turn_between};
use crate::body::Name;
use crate::character::def::Definition;

/// Of the springs, for a 1.8 m person.
const HOLD_RATE: f64 = 18.0;
const TILT_RATE: f64 = 30.0;
/// A weight that changes faster than this, in a second, has jumped.
const SUDDEN: f64 = 12.0;
/// In m/s: a game's target that goes faster than this has jumped.
const SUDDEN_SPEED: f64 = 8.0;
/// Radians that the back bends by at most, for arms that are too short for their holds.
const MAX_LEAN: f64 = 0.5;
/// From a palm to its wrist in model space, for a 1.8 m person.
const TO_WRIST: DVec3 = DVec3::new(0.0, 0.04, -0.05);

#[derive(Clone, Debug, Default)]
pub(crate) struct Holds {
    pub targets: Option<IkTargets>,
    /// That of the mode's pose in the last tick, and the weights that it asked for.
    pub clip: Option<Name>,
    pub weights: [f32; 4],
    /// What is left of each limb's last jump: a point in model space times its weight, and that weight.
    pub jumps: [Spring<DVec4>; 4],
    /// How fast what was shown of those changed.
    pub rates: [Vec4; 4],
    pub tilt: Spring<DVec2>,
}

on_grid!(Holds: jumps, tilt);

impl Holds {
    pub fn showing(targets: Option<IkTargets>) -> Self {
        Self { targets, ..Self::default() }
    }

    /// Takes this tick's holds from the mode. The model is drawn at `origin`, on ground with a `slope`.
    pub fn follow(&mut self, context: &DrawContext, origin: DVec3, slope: Vec2) {
        let DrawContext { def, animator, body, dt, .. } = *context;
        let pose = if animator.action.is_none() { body.mode_pose() } else { None };
        let hands = context.hands.filter(|hands| hands.iter().any(Option::is_some));
        let is_asked = pose.is_some() || hands.is_some();
        if !is_asked && slope == Vec2::ZERO && self.targets.is_none() {
            return;
        }
        let pitch = DVec2::X * pose.map_or(0.0, |pose| pose.pitch);
        self.tilt.follow(slope.as_dvec2() + pitch, TILT_RATE / def.pace, dt);

        let moved = context.facing.undo_3d(context.moved.with_y(0.0));
        let clip = pose.map(|pose| pose.clip);
        let is_new = std::mem::replace(&mut self.clip, clip) != clip;
        let mut targets =
            IkTargets { tilt: self.tilt.value.as_vec2(), ..self.targets.unwrap_or_default() };
        let model = DrawTransform { translation: origin, yaw: context.posture.facing };
        let holds = pose.map(|pose| pose.holds).unwrap_or_default();
        for (index, (point, weight)) in holds.into_iter().enumerate() {
            let hand = hands.and_then(|hands| *hands.get(index)?).filter(|_| weight == 0.0);
            let (point, weight) = match hand {
                Some(target) => (target.seen_from(model).clamp_length_max(2.0 * def.tallest), 1.0),
                None => (context.facing.undo_3d(point - origin), weight),
            };
            let asked = (point * weight).extend(weight);
            let change =
                weight - f64::from(std::mem::replace(&mut self.weights[index], weight as f32));
            let (limb, jump) = (&mut targets.limbs[index], &mut self.jumps[index]);
            let before = (limb.0 * limb.1).extend(limb.1).as_dvec4();
            let has_jumped =
                hand.is_some() && (asked + jump.value).distance(before) > SUDDEN_SPEED * dt + 1e-3;
            if is_new || has_jumped || change.abs() > SUDDEN * dt + 1e-6 {
                *jump = Spring { value: before - asked, velocity: self.rates[index].as_dvec4() };
            }
            // What it lets go of stays behind, as the body closes up to a wall.
            jump.value -= (moved * jump.value.w.max(0.0)).extend(0.0);
            jump.follow(DVec4::ZERO, HOLD_RATE / def.pace, dt);
            let shown = asked + jump.value;
            if dt > 0.0 {
                self.rates[index] = ((shown - before) / dt).as_vec4();
            }
            *limb = if shown.w > 1e-4 {
                ((shown.xyz() / shown.w).as_vec3(), shown.w.min(1.0) as f32)
            } else {
                Default::default()
            };
        }
        self.targets = (is_asked || targets != IkTargets::default()).then_some(targets);
    }
}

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

    /// Tilts the pose and bends its back. Returns where its wrists are to go.
    pub fn apply_to_trunk(&self, def: &Definition, pose: &mut Pose) -> [Option<DVec3>; 2] {
        let skeleton = def.rig.skeleton();
        if let Some(hips) = def.rig.anatomy().hips
            && self.tilt != Vec2::ZERO
        {
            pose.turn(skeleton, hips, rotation_by(Vec3::new(self.tilt.x, 0.0, self.tilt.y).into()));
            pose.settle(skeleton);
        }
        let Some(arms) = def.rig.arms() else { return [None; 2] };
        let wrists = [0, 1].map(|side| {
            let (palm, weight) = self.limbs[side];
            let desired = palm.as_dvec3() + TO_WRIST * def.scale;
            (weight > 0.0).then(|| pose.point(arms[side].joints()[2]).lerp(desired, weight.into()))
        });
        lean_toward(def, arms, wrists, pose);
        wrists
    }

    pub fn apply(&self, def: &Definition, pose: &mut Pose) {
        let (skeleton, anatomy) = (def.rig.skeleton(), def.rig.anatomy());
        let wrists = self.apply_to_trunk(def, pose);
        if self.limbs.iter().all(|limb| limb.1 == 0.0) {
            return;
        }
        if let Some(arms) = def.rig.arms() {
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

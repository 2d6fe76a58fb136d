//! The controls that clips are authored in, and their solution into joint rotations.

use glam::{DQuat, DVec3};

use crate::limbs::{Arm, Chain, Foot, about_x, about_y, about_z};
use crate::skeleton::{
    FOREARM_LENGTH, Joint, Key, Pair, SHIN_LENGTH, Side, THIGH_LENGTH, UPPER_ARM_LENGTH,
};

pub const LEG: Chain =
    Chain { lengths: [THIGH_LENGTH, SHIN_LENGTH], direction: DVec3::NEG_Y, hinge: DVec3::X };
const LEFT_ARM: Chain =
    Chain { lengths: [UPPER_ARM_LENGTH, FOREARM_LENGTH], direction: DVec3::X, hinge: DVec3::NEG_Y };

/// An orientation of the trunk: `lean` forward, `turn` to its left, `tilt` its left side up.
pub fn facing(lean: f64, turn: f64, tilt: f64) -> DQuat {
    about_y(turn) * about_x(lean) * about_z(tilt)
}

/// Everything is in model space, so the chest and the gaze hold still when the pelvis moves.
#[derive(Clone, Copy)]
pub struct Trunk {
    pub hips: DVec3,
    pub pelvis: DQuat,
    pub chest: DQuat,
    pub head: DQuat,
}

impl Trunk {
    pub fn mix(self, other: Self, t: f64) -> Self {
        Self {
            hips: self.hips.lerp(other.hips, t),
            pelvis: self.pelvis.slerp(other.pelvis, t),
            chest: self.chest.slerp(other.chest, t),
            head: self.head.slerp(other.head, t),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Pose {
    pub trunk: Trunk,
    pub feet: Pair<Foot>,
    pub arms: Pair<Arm>,
}

impl Pose {
    pub fn mix(self, other: Self, t: f64) -> Self {
        Self {
            trunk: self.trunk.mix(other.trunk, t),
            feet: Pair::from_fn(|side| self.feet[side].mix(other.feet[side], t)),
            arms: Pair::from_fn(|side| self.arms[side].mix(other.arms[side], t)),
        }
    }

    /// The arm that puts its wrist at `wrist`, with the elbow toward `elbow_direction` and the hand
    /// oriented as `hand`. All are in model space, mirrored as if for the left arm.
    pub fn reaching(&self, side: Side, wrist: DVec3, elbow_direction: DVec3, hand: DQuat) -> Arm {
        let key = self.solve_upper_body();
        let reach = wrist - side.vector(key.position(Joint::UpperArm(side)));
        let (upper, elbow) = LEFT_ARM.solve(reach, elbow_direction.cross(reach));
        Arm {
            collarbone: self.arms[side].collarbone,
            upper: side.rotation(self.trunk.chest).inverse() * upper,
            elbow,
            hand: (upper * LEFT_ARM.bend(elbow)).inverse() * hand,
        }
    }

    pub fn solve(&self) -> Key {
        let mut key = self.solve_upper_body();
        for side in Side::BOTH {
            let foot = self.feet[side];
            let reach = foot.ankle() - key.position(Joint::UpperLeg(side));
            // The knee tracks over the toes.
            let (thigh, knee) = LEG.solve(reach, about_y(foot.yaw) * LEG.hinge);
            let shin = thigh * LEG.bend(knee);
            key.set(Joint::UpperLeg(side), self.trunk.pelvis.inverse() * thigh);
            key.set(Joint::LowerLeg(side), LEG.bend(knee));
            key.set(Joint::Foot(side), shin.inverse() * foot.orientation());
            key.set(Joint::Toes(side), foot.toe_rotation());
        }
        key
    }

    pub fn solve_upper_body(&self) -> Key {
        let Trunk { hips, pelvis, chest, head } = self.trunk;
        let mut key = Key { hips, rotations: [DQuat::IDENTITY; Joint::ALL.len()] };
        let half_bend = |from: DQuat, to| DQuat::IDENTITY.slerp(from.inverse() * to, 0.5);
        key.set(Joint::Hips, pelvis);
        key.set(Joint::Spine, half_bend(pelvis, chest));
        key.set(Joint::Chest, half_bend(pelvis, chest));
        key.set(Joint::Neck, half_bend(chest, head));
        key.set(Joint::Head, half_bend(chest, head));
        for side in Side::BOTH {
            let arm = self.arms[side];
            for (joint, left) in [
                (Joint::Shoulder(side), arm.collarbone),
                (Joint::UpperArm(side), arm.collarbone.inverse() * arm.upper),
                (Joint::LowerArm(side), LEFT_ARM.bend(arm.elbow)),
                (Joint::Hand(side), arm.hand),
            ] {
                key.set(joint, side.rotation(left));
            }
        }
        key
    }
}

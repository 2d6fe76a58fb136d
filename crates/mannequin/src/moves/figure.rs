//! Controls for a body that is not on its feet: knees and feet may point any way.
//!
//! A limb's points and directions are in model space, mirrored as if for the left one.

use glam::{DQuat, DVec3, dvec3};

use crate::limbs::{Arm, Foot, about_x, about_y, about_z};
use crate::pose::{LEG, Pose, Trunk};
use crate::skeleton::{FOREARM_LENGTH, Joint, Key, Pair, Side, UPPER_ARM_LENGTH};

/// From the left wrist to the skin of the palm, at rest.
pub const WRIST_TO_PALM: DVec3 = dvec3(0.07, -0.048, 0.0);

#[derive(Clone, Copy)]
pub struct Leg {
    ankle: DVec3,
    /// The knee's axis.
    hinge: DVec3,
    foot: DQuat,
    toes: DQuat,
}

impl Leg {
    /// The knee tracks over the toes, as in a [`Pose`].
    pub fn over(foot: Foot) -> Self {
        Self {
            ankle: foot.ankle(),
            hinge: about_y(foot.yaw) * LEG.hinge,
            foot: foot.orientation(),
            toes: foot.toe_rotation(),
        }
    }

    pub fn mix(self, other: Self, t: f64) -> Self {
        Self {
            ankle: self.ankle.lerp(other.ankle, t),
            hinge: self.hinge.lerp(other.hinge, t),
            foot: self.foot.slerp(other.foot, t),
            toes: self.toes.slerp(other.toes, t),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Figure {
    pub trunk: Trunk,
    pub legs: Pair<Leg>,
    pub arms: Pair<Arm>,
}

impl From<Pose> for Figure {
    fn from(Pose { trunk, feet, arms }: Pose) -> Self {
        let legs = Pair::from_fn(|side| {
            let foot = feet[side];
            Leg::over(Foot { ball: side.vector(foot.ball), yaw: foot.yaw * side.sign(), ..foot })
        });
        Self { trunk, legs, arms }
    }
}

impl Figure {
    /// Its limbs are yet to be placed.
    pub fn new(trunk: Trunk) -> Self {
        let arms = Pair::from_fn(|_| Arm::swung(0.0, 0.0, 0.0, 0.0));
        Pose { trunk, feet: Pair::from_fn(|_| Foot::default()), arms }.into()
    }

    /// Raises or lowers the trunk until the head joint is at `height`.
    pub fn with_head_at(mut self, height: f64) -> Self {
        self.trunk.hips.y += height - self.position(Side::Left, Joint::Head).y;
        self
    }

    /// Turns a collarbone by degrees. The arm is placed afterward.
    pub fn shrug(&mut self, side: Side, up: f64, forward: f64) {
        self.arms[side].collarbone = about_y(-forward) * about_z(up);
    }

    /// Lays a palm on a point, with the elbow toward `elbow`.
    pub fn press(&mut self, side: Side, palm: DVec3, elbow: DVec3, hand: DQuat) {
        let wrist = palm - hand * WRIST_TO_PALM;
        self.arms[side] = self.upper_body().reaching(side, wrist, elbow, hand);
    }

    /// Places a wrist. The hand is in line with the forearm, and `twist` degrees thumb down.
    pub fn reach(&mut self, side: Side, wrist: DVec3, elbow: DVec3, twist: f64) {
        let arm = self.upper_body().reaching(side, wrist, elbow, DQuat::IDENTITY);
        self.arms[side] = Arm { hand: about_x(twist), ..arm };
    }

    /// Places an ankle, with the knee toward `knee`. The foot follows the shin, and is `pointed` by
    /// degrees.
    pub fn kick(&mut self, side: Side, ankle: DVec3, knee: DVec3, pointed: f64) {
        let reach = ankle - self.position(side, Joint::UpperLeg(side));
        let hinge = knee.cross(reach).normalize();
        let (thigh, bend) = LEG.solve(reach, hinge);
        let foot = thigh * LEG.bend(bend + pointed);
        self.legs[side] = Leg { ankle, hinge, foot, toes: DQuat::IDENTITY };
    }

    /// The direction that puts an elbow out to the side, and as near to `height` as it can be.
    pub fn elbow_at(&self, side: Side, wrist: DVec3, height: f64) -> DVec3 {
        let shoulder = self.position(side, Joint::UpperArm(side));
        splayed(shoulder, wrist, [UPPER_ARM_LENGTH, FOREARM_LENGTH], height)
    }

    /// The same for a knee.
    pub fn knee_at(&self, side: Side, ankle: DVec3, height: f64) -> DVec3 {
        splayed(self.position(side, Joint::UpperLeg(side)), ankle, LEG.lengths, height)
    }

    pub fn mix(self, other: Self, t: f64) -> Self {
        Self {
            trunk: self.trunk.mix(other.trunk, t),
            legs: Pair::from_fn(|side| self.legs[side].mix(other.legs[side], t)),
            arms: Pair::from_fn(|side| self.arms[side].mix(other.arms[side], t)),
        }
    }

    pub fn solve(&self) -> Key {
        let mut key = self.upper_body().solve_upper_body();
        for side in Side::BOTH {
            let leg = self.legs[side];
            let reach = leg.ankle - side.vector(key.position(Joint::UpperLeg(side)));
            let (thigh, knee) = LEG.solve(reach, leg.hinge);
            for (joint, left) in [
                (Joint::UpperLeg(side), side.rotation(self.trunk.pelvis).inverse() * thigh),
                (Joint::LowerLeg(side), LEG.bend(knee)),
                (Joint::Foot(side), (thigh * LEG.bend(knee)).inverse() * leg.foot),
                (Joint::Toes(side), leg.toes),
            ] {
                key.set(joint, side.rotation(left));
            }
        }
        key
    }

    fn upper_body(&self) -> Pose {
        Pose { trunk: self.trunk, feet: Pair::from_fn(|_| Foot::default()), arms: self.arms }
    }

    fn position(&self, side: Side, joint: Joint) -> DVec3 {
        side.vector(self.upper_body().solve_upper_body().position(joint))
    }
}

/// A hand whose fingers are `raised` by degrees from straight ahead: its palm is down at 0, and
/// faces ahead at 90.
pub fn hand(raised: f64) -> DQuat {
    about_x(-raised) * about_y(-90.0)
}

/// A middle joint can go round a circle between `base` and `tip`. This is the direction from its
/// centre to the outer point at `height`.
fn splayed(base: DVec3, tip: DVec3, [upper, lower]: [f64; 2], height: f64) -> DVec3 {
    let (axis, length) = (tip - base).normalize_and_length();
    let along = (length * length + upper * upper - lower * lower) / (2.0 * length);
    let radius = (upper * upper - along * along).max(1e-9).sqrt();
    let up = DVec3::Y.reject_from(axis).normalize();
    let across = up.cross(axis);
    let sine = ((height - base.y - axis.y * along) / (radius * up.y)).clamp(-1.0, 1.0);
    up * sine + across * across.x.signum() * (1.0 - sine * sine).sqrt()
}

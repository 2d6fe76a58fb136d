//! Controls for a foot and an arm, and two-bone inverse kinematics.

use glam::{DMat3, DQuat, DVec3, FloatExt};

use crate::skeleton::{ANKLE_TO_HEEL, Joint, Side};

pub fn about_x(degrees: f64) -> DQuat {
    DQuat::from_rotation_x(degrees.to_radians())
}

pub fn about_y(degrees: f64) -> DQuat {
    DQuat::from_rotation_y(degrees.to_radians())
}

pub fn about_z(degrees: f64) -> DQuat {
    DQuat::from_rotation_z(degrees.to_radians())
}

/// Where a foot is, in model space. Changing only `pitch` rolls it without slipping.
#[derive(Clone, Copy, Default)]
pub struct Foot {
    /// The sole under the toe joint, were the foot flat.
    pub ball: DVec3,
    /// Positive points the toes toward +X.
    pub yaw: f64,
    /// Positive lifts the heel about the toe joint; negative lifts the toes about the heel.
    pub pitch: f64,
    /// At 0 the toes stay level under a lifted heel; at 1 they are in line with the foot.
    pub toe_release: f64,
}

impl Foot {
    pub fn orientation(self) -> DQuat {
        about_y(self.yaw) * about_x(self.pitch)
    }

    pub fn toe_rotation(self) -> DQuat {
        about_x(-self.pitch.max(0.0) * (1.0 - self.toe_release))
    }

    pub fn ankle(self) -> DVec3 {
        let ankle_to_toes = Joint::Toes(Side::Left).offset();
        let ball_to_ankle = -ankle_to_toes.with_y(ANKLE_TO_HEEL.y);
        let pivot = if self.pitch > 0.0 { ankle_to_toes } else { ANKLE_TO_HEEL };
        self.ball + about_y(self.yaw) * (ball_to_ankle + pivot) - self.orientation() * pivot
    }

    /// The same foot, moved so that its ankle is at `ankle`.
    pub fn with_ankle(self, ankle: DVec3) -> Self {
        Self { ball: self.ball + ankle - self.ankle(), ..self }
    }

    pub fn mix(self, other: Self, t: f64) -> Self {
        Self {
            ball: self.ball.lerp(other.ball, t),
            yaw: self.yaw.lerp(other.yaw, t),
            pitch: self.pitch.lerp(other.pitch, t),
            toe_release: self.toe_release.lerp(other.toe_release, t),
        }
    }
}

/// An arm's rotations as if it were the left one, so that one value serves either side.
#[derive(Clone, Copy)]
pub struct Arm {
    pub collarbone: DQuat,
    /// Relative to the chest, so that a shrug does not swing the arm.
    pub upper: DQuat,
    /// Degrees of bend.
    pub elbow: f64,
    pub hand: DQuat,
}

impl Arm {
    /// Angles from hanging straight down, palm inward. `inward` twists the upper arm so that a
    /// bent forearm crosses the body.
    pub fn swung(forward: f64, outward: f64, inward: f64, elbow: f64) -> Self {
        Self {
            // The shoulder follows the arm a little.
            collarbone: about_y(-0.12 * forward) * about_z(0.15 * outward - 4.0),
            upper: about_x(-forward) * about_z(outward - 90.0) * about_x(inward),
            elbow,
            hand: about_x(10.0) * about_z(-6.0),
        }
    }

    pub fn mix(self, other: Self, t: f64) -> Self {
        Self {
            collarbone: self.collarbone.slerp(other.collarbone, t),
            upper: self.upper.slerp(other.upper, t),
            elbow: self.elbow.lerp(other.elbow, t),
            hand: self.hand.slerp(other.hand, t),
        }
    }
}

/// Two bones joined by a hinge.
pub struct Chain {
    pub lengths: [f64; 2],
    /// Where both bones point at rest.
    pub direction: DVec3,
    /// The axis at rest about which a positive angle bends the lower bone.
    pub hinge: DVec3,
}

impl Chain {
    /// The upper bone's orientation and the degrees of bend that put the tip at `reach` from the
    /// base, with the hinge as near to `hinge_hint` as it can be.
    ///
    /// A target out of reach gives a bend of 0, which the tests reject.
    pub fn solve(&self, reach: DVec3, hinge_hint: DVec3) -> (DQuat, f64) {
        let [upper, lower] = self.lengths;
        let cosine =
            (reach.length_squared() - upper * upper - lower * lower) / (2.0 * upper * lower);
        let cosine = cosine.clamp(-1.0, 1.0);
        let bend = libm::acos(cosine);
        let lead = libm::atan2(lower * libm::sin(bend), upper + lower * cosine);
        let aimed = basis(reach, hinge_hint) * basis(self.direction, self.hinge).inverse();
        (aimed * DQuat::from_axis_angle(self.hinge, -lead), bend.to_degrees())
    }

    pub fn bend(&self, degrees: f64) -> DQuat {
        DQuat::from_axis_angle(self.hinge, degrees.to_radians())
    }
}

fn basis(along: DVec3, across: DVec3) -> DQuat {
    let (x, y) = (along.normalize(), across.reject_from(along).normalize());
    DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y)))
}

//! The mannequin's shape: rigid shells on ball joints, with a soft waist, neck and toes.

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, DQuat, DVec3, dvec3};

use crate::mesh::{Loft, Primitive, Section, ball};
use crate::skeleton::{ANKLE_TO_HEEL, Joint, Side};

// The trunk's and the head's sections are in model space.
const PELVIS: &[Section] = &[
    [0.845, 0.0, 0.0, -0.005],
    [0.858, 0.036, 0.054, -0.008],
    [0.895, 0.070, 0.088, -0.012],
    [0.940, 0.120, 0.104, -0.012],
    [0.968, 0.162, 0.108, -0.009],
    [1.005, 0.155, 0.101, -0.005],
    [1.045, 0.134, 0.090, 0.0],
    [1.055, 0.0, 0.0, 0.0],
];
const WAIST: &[Section] = &[
    [0.99, 0.0, 0.0, 0.0],
    [1.02, 0.122, 0.082, 0.0],
    [1.08, 0.114, 0.080, 0.003],
    [1.14, 0.114, 0.081, 0.005],
    [1.21, 0.118, 0.082, 0.005],
    [1.24, 0.0, 0.0, 0.005],
];
const CHEST: &[Section] = &[
    [1.150, 0.0, 0.0, 0.005],
    [1.158, 0.120, 0.087, 0.005],
    [1.200, 0.136, 0.101, 0.007],
    [1.280, 0.152, 0.116, 0.011],
    [1.360, 0.161, 0.119, 0.011],
    [1.425, 0.170, 0.100, 0.002],
    [1.468, 0.148, 0.073, -0.007],
    [1.495, 0.072, 0.052, -0.012],
    [1.500, 0.0, 0.0, -0.012],
];
const NECK: &[Section] = &[
    [1.46, 0.0, 0.0, -0.012],
    [1.48, 0.052, 0.050, -0.012],
    [1.53, 0.042, 0.044, -0.007],
    [1.60, 0.044, 0.046, 0.0],
    [1.62, 0.0, 0.0, 0.0],
];
const HEAD: &[Section] = &[
    [1.540, 0.0, 0.0, 0.048],
    [1.549, 0.034, 0.038, 0.044],
    [1.578, 0.061, 0.069, 0.027],
    [1.622, 0.078, 0.091, 0.014],
    [1.675, 0.086, 0.102, 0.007],
    [1.720, 0.081, 0.097, 0.004],
    [1.748, 0.067, 0.082, 0.002],
    [1.768, 0.046, 0.057, 0.001],
    [1.779, 0.022, 0.028, 0.0],
    [1.782, 0.0, 0.0, 0.0],
];
/// From temple to temple, bent round the face.
const VISOR: &[Section] = &[
    [-0.087, 0.0, 0.0, 0.022],
    [-0.081, 0.018, 0.026, 0.036],
    [-0.063, 0.025, 0.026, 0.064],
    [-0.034, 0.027, 0.024, 0.086],
    [0.0, 0.027, 0.024, 0.094],
    [0.034, 0.027, 0.024, 0.086],
    [0.063, 0.025, 0.026, 0.064],
    [0.081, 0.018, 0.026, 0.036],
    [0.087, 0.0, 0.0, 0.022],
];
const VISOR_HEIGHT: f64 = 1.672;

// A limb's sections run outward from its joint.
const UPPER_ARM: &[Section] = &[
    [0.020, 0.0, 0.0, 0.0],
    [0.032, 0.045, 0.047, 0.0],
    [0.085, 0.049, 0.053, 0.0],
    [0.170, 0.044, 0.049, 0.0],
    [0.262, 0.035, 0.037, 0.0],
    [0.275, 0.0, 0.0, 0.0],
];
const FOREARM: &[Section] = &[
    [0.012, 0.0, 0.0, 0.0],
    [0.024, 0.035, 0.036, 0.0],
    [0.075, 0.041, 0.044, 0.0],
    [0.155, 0.032, 0.036, 0.0],
    [0.236, 0.024, 0.027, 0.0],
    [0.245, 0.0, 0.0, 0.0],
];
/// A loose fist, which serves for walking, punching and gripping. Its z is toward the palm.
const HAND: &[Section] = &[
    [0.006, 0.0, 0.0, 0.0],
    [0.016, 0.029, 0.020, 0.0],
    [0.052, 0.042, 0.024, 0.002],
    [0.078, 0.045, 0.037, 0.014],
    [0.106, 0.043, 0.035, 0.016],
    [0.121, 0.032, 0.021, 0.018],
    [0.124, 0.0, 0.0, 0.018],
];
const THUMB: &[Section] = &[
    [0.0, 0.0, 0.0, 0.0],
    [0.016, 0.017, 0.018, 0.002],
    [0.046, 0.015, 0.016, 0.014],
    [0.068, 0.012, 0.013, 0.028],
    [0.076, 0.0, 0.0, 0.034],
];
const THIGH: &[Section] = &[
    [0.020, 0.0, 0.0, 0.0],
    [0.040, 0.068, 0.073, 0.002],
    [0.110, 0.078, 0.086, 0.006],
    [0.210, 0.072, 0.079, 0.008],
    [0.310, 0.059, 0.064, 0.005],
    [0.385, 0.049, 0.051, 0.0],
    [0.400, 0.0, 0.0, 0.0],
];
const SHIN: &[Section] = &[
    [0.018, 0.0, 0.0, 0.0],
    [0.034, 0.047, 0.048, 0.0],
    [0.115, 0.056, 0.062, -0.010],
    [0.200, 0.049, 0.054, -0.008],
    [0.310, 0.035, 0.038, -0.002],
    [0.395, 0.031, 0.033, 0.0],
    [0.405, 0.0, 0.0, 0.0],
];
/// From heel to toe, with z down from the floor: a centre at minus the half depth is on the sole.
const FOOT: &[Section] = &[
    [-0.068, 0.0, 0.0, -0.032],
    [ANKLE_TO_HEEL.z, 0.029, 0.031, -0.031],
    [-0.015, 0.038, 0.038, -0.038],
    [0.040, 0.041, 0.041, -0.041],
    [0.095, 0.047, 0.030, -0.030],
    [0.135, 0.049, 0.024, -0.024],
    [0.170, 0.045, 0.020, -0.020],
    [0.196, 0.030, 0.014, -0.015],
    [0.205, 0.0, 0.0, -0.014],
];

/// The whole skin in the rest pose, one primitive for each material.
pub fn build() -> Vec<Primitive> {
    let mut body = Body {
        shell: Primitive::new("Shell", [0.8, 0.74, 0.64]),
        joints: Primitive::new("Joints", [0.045, 0.06, 0.085]),
        accent: Primitive::new("Accent", [0.9, 0.2, 0.03]),
    };
    body.add_trunk();
    for side in Side::BOTH {
        body.add_arm(side);
        body.add_leg(side);
    }
    vec![body.shell, body.joints, body.accent]
}

struct Body {
    shell: Primitive,
    joints: Primitive,
    accent: Primitive,
}

impl Body {
    fn add_trunk(&mut self) {
        use Joint::{Chest, Head, Hips, Neck, Spine};
        let upright = DAffine3::IDENTITY;
        let waist = [(Hips, 1.02), (Spine, 1.11), (Chest, 1.21)];
        let neck = [(Chest, 1.48), (Neck, 1.53), (Head, 1.60)];
        self.shell.add(&loft(upright, PELVIS, 16, &[(Hips, 0.0)]));
        self.joints.add(&loft(upright, WAIST, 12, &waist));
        self.shell.add(&Loft { roundness: 0.88, ..loft(upright, CHEST, 16, &[(Chest, 0.0)]) });
        self.joints.add(&loft(upright, NECK, 8, &neck));
        self.shell.add(&loft(upright, HEAD, 16, &[(Head, 0.0)]));
        let across = DAffine3::from_rotation_translation(
            DQuat::from_rotation_z(FRAC_PI_2),
            DVec3::Y * VISOR_HEIGHT,
        );
        self.accent.add(&Loft { roundness: 0.7, ..loft(across, VISOR, 8, &[(Head, 0.0)]) });
    }

    fn add_arm(&mut self, side: Side) {
        let outward = DAffine3::from_rotation_z(-FRAC_PI_2);
        self.add_segment(Joint::UpperArm(side), side, outward, UPPER_ARM, 0.057);
        self.add_segment(Joint::LowerArm(side), side, outward, FOREARM, 0.038);

        let hand = [(Joint::Hand(side), 0.0)];
        let wrist = frame_at(Joint::Hand(side), side) * outward;
        let palm_down = wrist * DAffine3::from_rotation_y(FRAC_PI_2);
        let thumb = palm_down
            * DAffine3::from_rotation_translation(
                DQuat::from_rotation_z(0.35),
                dvec3(-0.024, 0.018, 0.008),
            );
        self.joints.add(&loft(wrist, &ball(0.026, 4), 8, &hand));
        self.shell.add(&Loft { roundness: 0.75, ..loft(palm_down, HAND, 10, &hand) });
        self.shell.add(&loft(thumb, THUMB, 6, &hand));
    }

    fn add_leg(&mut self, side: Side) {
        let downward = DAffine3::from_scale(dvec3(1.0, -1.0, 1.0));
        self.add_segment(Joint::UpperLeg(side), side, downward, THIGH, 0.072);
        self.add_segment(Joint::LowerLeg(side), side, downward, SHIN, 0.052);

        // The toes own the ball of the foot outright, so it cannot creep as the heel lifts.
        let foot = [(Joint::Foot(side), 0.08), (Joint::Toes(side), 0.135)];
        let ankle = frame_at(Joint::Foot(side), side);
        let forward = ankle
            * DAffine3::from_rotation_translation(
                DQuat::from_rotation_x(FRAC_PI_2),
                DVec3::Y * ANKLE_TO_HEEL.y,
            );
        self.joints.add(&loft(ankle, &ball(0.036, 4), 8, &foot));
        self.shell.add(&Loft { roundness: 0.65, ..loft(forward, FOOT, 12, &foot) });
    }

    /// A shell and the ball that it turns on.
    fn add_segment(
        &mut self,
        joint: Joint,
        side: Side,
        direction: DAffine3,
        sections: &[Section],
        ball_radius: f64,
    ) {
        let frame = frame_at(joint, side) * direction;
        let rigid = [(joint, 0.0)];
        self.joints.add(&loft(frame, &ball(ball_radius, 7), 12, &rigid));
        self.shell.add(&loft(frame, sections, 12, &rigid));
    }
}

/// A frame at a joint in which +X points away from the body on either side.
fn frame_at(joint: Joint, side: Side) -> DAffine3 {
    DAffine3::from_translation(joint.rest_position())
        * DAffine3::from_scale(side.vector(DVec3::ONE))
}

fn loft<'a>(
    frame: DAffine3,
    sections: &'a [Section],
    sides: usize,
    joints: &'a [(Joint, f64)],
) -> Loft<'a> {
    Loft { frame, sections, sides, roundness: 1.0, joints }
}

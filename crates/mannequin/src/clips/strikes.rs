//! A right cross and a right front kick, from the standing pose and back to it.

use glam::dvec3;

use super::stances::idle;
use crate::curve::spline;
use crate::limbs::{Arm, Foot, about_y, about_z};
use crate::pose::{Pose, Trunk, facing};
use crate::skeleton::Side::{Left, Right};

/// The fist up in front of the chin.
fn guard() -> Arm {
    Arm::swung(36.0, 12.0, 20.0, 122.0)
}

pub fn punch(seconds: f64) -> Pose {
    let standing = idle(0.0);
    let mut coiled = standing;
    coiled.trunk = Trunk {
        hips: dvec3(-0.01, 0.925, -0.015),
        pelvis: facing(4.0, -14.0, 0.0),
        chest: facing(5.0, -24.0, 0.0),
        head: facing(5.0, -3.0, 0.0),
    };
    coiled.arms[Left] = guard();
    coiled.arms[Right] = Arm::swung(26.0, 18.0, 8.0, 136.0);

    let mut extended = coiled;
    extended.trunk = Trunk {
        hips: dvec3(0.02, 0.93, 0.02),
        pelvis: facing(5.0, 20.0, 0.0),
        chest: facing(6.0, 34.0, -2.0),
        head: facing(7.0, 4.0, 0.0),
    };
    // The back foot pivots on its ball, to let the hip through.
    extended.feet[Right] = Foot { yaw: 2.0, pitch: 22.0, ..standing.feet[Right] };
    extended.arms[Left] = Arm::swung(32.0, 12.0, 20.0, 132.0);
    extended.arms[Right].collarbone = about_y(-8.0) * about_z(4.0);
    extended.arms[Right] =
        extended.reaching(Right, dvec3(0.06, 1.41, 0.718), dvec3(1.0, -0.7, 0.0), about_y(-92.0));

    let ready = spline(seconds, &[(0.0, 0.0), (0.18, 1.0), (0.44, 1.0), (0.7, 0.0)]);
    let at = |strike| standing.mix(coiled.mix(extended, strike), ready);
    // The hips lead and the fist follows.
    let turn = spline(seconds, &[(0.13, 0.0), (0.29, 1.0), (0.37, 1.0), (0.62, 0.2)]);
    let throw = spline(seconds, &[(0.17, 0.0), (0.3, 1.0), (0.36, 1.0), (0.54, 0.1)]);
    Pose { arms: at(throw).arms, ..at(turn) }
}

pub fn kick(seconds: f64) -> Pose {
    let standing = idle(0.0);
    let mut balanced = standing;
    balanced.trunk = Trunk {
        hips: dvec3(0.08, 0.935, 0.02),
        pelvis: facing(-6.0, 3.0, -3.0),
        chest: facing(4.0, -4.0, -2.0),
        head: facing(5.0, 0.0, 0.0),
    };
    balanced.arms[Left] = guard();
    balanced.arms[Right] = Arm::swung(10.0, 22.0, 12.0, 105.0);

    let mut extended = balanced;
    extended.trunk = Trunk {
        hips: dvec3(0.08, 0.935, 0.08),
        pelvis: facing(-24.0, 12.0, -5.0),
        chest: facing(-10.0, -10.0, -2.0),
        head: facing(7.0, 0.0, 0.0),
    };
    extended.arms[Right] = Arm::swung(-32.0, 22.0, 10.0, 55.0);

    let balance = spline(seconds, &[(0.0, 0.0), (0.22, 1.0), (0.62, 1.0), (0.9, 0.0)]);
    let thrust = spline(seconds, &[(0.16, 0.0), (0.39, 1.0), (0.45, 1.0), (0.72, 0.0)]);
    let mut pose = standing.mix(balanced.mix(extended, thrust), balance);

    // The knee comes up, the foot snaps out and back, and then it returns to its footprint.
    let footprint = standing.feet[Right];
    let heel_up = Foot { pitch: 24.0, ..footprint };
    let airborne =
        |ankle, pitch| Foot { yaw: -3.0, pitch, toe_release: 1.0, ..footprint }.with_ankle(ankle);
    let stations = [
        (0.02, footprint),
        (0.1, heel_up),
        (0.27, airborne(dvec3(-0.05, 0.58, 0.25), 24.0)),
        (0.4, airborne(dvec3(-0.02, 0.99, 0.925), -58.0)),
        (0.44, airborne(dvec3(-0.02, 0.99, 0.92), -58.0)),
        (0.58, airborne(dvec3(-0.05, 0.59, 0.31), 16.0)),
        (0.767, heel_up),
        (0.88, footprint),
    ];
    let track =
        |value: fn(Foot) -> f64| spline(seconds, &stations.map(|(at, foot)| (at, value(foot))));
    pose.feet[Right] = Foot {
        ball: dvec3(track(|f| f.ball.x), track(|f| f.ball.y), track(|f| f.ball.z)),
        yaw: track(|f| f.yaw),
        pitch: track(|f| f.pitch),
        toe_release: track(|f| f.toe_release),
    };
    pose
}

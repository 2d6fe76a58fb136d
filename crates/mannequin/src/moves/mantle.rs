//! Up a wall and onto its top. The edge comes down at an even pace, and then passes underneath.
//!
//! A low ledge starts the clip part-way, so the feet stay above the origin until the edge is no
//! higher than a step.

use glam::dvec3;

use super::figure::{Figure, Leg, hand};
use super::wall::palm_on;
use crate::clips::stances::crouch_idle;
use crate::curve::{ease, track};
use crate::limbs::Foot;
use crate::pose::{Trunk, facing};
use crate::skeleton::Side;

/// The edge's height at the start, the share by which that is 0, and the metres forward after it.
const TALLEST: f64 = 2.0;
const LEVEL: f64 = 0.7;
const ONWARD: f64 = 0.5;

/// The hips' y and z, and the lean of the pelvis, the chest and the head.
const TRUNK: &[(f64, [f64; 5])] = &[
    (0.0, [1.0, 0.02, 0.0, 2.0, -28.0]),
    (0.1, [0.92, -0.13, 4.0, 8.0, -18.0]),
    (0.175, [0.87, -0.24, 10.0, 18.0, -8.0]),
    (0.28, [0.89, -0.25, 18.0, 30.0, 8.0]),
    (0.42, [0.92, -0.2, 28.0, 46.0, 20.0]),
    (0.525, [0.8, -0.16, 44.0, 64.0, 30.0]),
    (0.61, [0.62, -0.14, 52.0, 72.0, 36.0]),
    (LEVEL, [0.45, -0.13, 58.0, 78.0, 38.0]),
    (0.77, [0.46, -0.15, 56.0, 77.0, 36.0]),
    (0.9, [0.54, -0.17, 42.0, 64.0, 22.0]),
];
/// The shrug up and forward, the elbow's direction in y and z, and the fingers' rise: hang, pull, press.
const ARMS: &[(f64, [f64; 5])] = &[
    (0.0, [24.0, 6.0, -0.4, 0.0, 22.0]),
    (0.14, [6.0, 0.0, -1.2, -0.4, 18.0]),
    (0.28, [4.0, -6.0, 0.0, -1.3, 0.0]),
    (0.42, [-6.0, 4.0, 0.3, -2.0, 0.0]),
    (LEVEL, [-4.0, 16.0, 0.3, -2.0, 0.0]),
];
/// The ball's x, y and z, and the foot's yaw and pitch. Each foot in turn pushes off a point of the wall,
/// which comes down as fast as the edge does. Then the left one leads over that.
const LEFT_FOOT: &[(f64, [f64; 5])] = &[
    (0.0, [0.13, 0.05, 0.06, 18.0, 30.0]),
    (0.08, [0.17, 0.22, 0.13, 34.0, 8.0]),
    (0.15, [0.18, 0.3, 0.195, 34.0, -10.0]),
    (0.185, [0.18, 0.21, 0.19, 32.0, -5.0]),
    (0.22, [0.18, 0.11, 0.185, 30.0, 5.0]),
    (0.3, [0.17, 0.06, 0.1, 26.0, 22.0]),
    (0.42, [0.14, 0.08, 0.0, 16.0, 36.0]),
    (0.525, [0.1, 0.09, -0.06, 6.0, 42.0]),
    (LEVEL, [0.09, 0.03, 0.05, 2.0, 30.0]),
    (0.8, [0.11, 0.05, 0.24, 3.0, 10.0]),
    (0.9, [0.145, 0.0, 0.275, 8.0, 0.0]),
    (0.95, [0.145, 0.0, 0.182, 10.0, 0.0]),
    (1.0, [0.145, 0.0, 0.145, 10.0, 0.0]),
];
const RIGHT_FOOT: &[(f64, [f64; 5])] = &[
    (0.0, [0.12, 0.04, 0.08, 10.0, 35.0]),
    (0.17, [0.12, 0.035, -0.04, 10.0, 35.0]),
    (0.28, [0.14, 0.2, 0.04, 24.0, 20.0]),
    (0.385, [0.17, 0.33, 0.19, 32.0, -8.0]),
    (0.42, [0.17, 0.26, 0.185, 30.0, -4.0]),
    (0.472, [0.17, 0.13, 0.185, 26.0, 6.0]),
    (0.525, [0.17, 0.055, 0.17, 20.0, 18.0]),
    (0.61, [0.14, -0.06, -0.06, 10.0, 45.0]),
    (LEVEL, [0.11, -0.1, -0.32, 4.0, 70.0]),
    (0.8, [0.12, 0.05, -0.38, 4.0, 80.0]),
    (0.9, [0.15, 0.07, -0.12, 7.0, 50.0]),
    (1.0, [0.145, 0.0, 0.075, 10.0, 22.0]),
];

pub fn mantle(share: f64) -> Figure {
    let crouched = Figure::from(crouch_idle(0.0));
    let [y, z, pelvis, chest, head] = track(share, TRUNK);
    let [pelvis, chest, head] = [pelvis, chest, head].map(|lean| facing(lean, 0.0, 0.0));
    let trunk = Trunk { hips: dvec3(0.0, y, z), pelvis, chest, head };
    let mut figure = Figure::new(trunk.mix(crouched.trunk, ease(share, 0.8, 1.0)));

    let edge = TALLEST * (1.0 - share / LEVEL).max(0.0);
    let held = palm_on(edge) - dvec3(0.0, 0.0, ONWARD * ease(share, LEVEL, 1.0));
    let palm = held.lerp(dvec3(0.26, 0.3, 0.28), ease(share, 0.76, 0.92));
    let [up, forward, elbow_y, elbow_z, raised] = track(share, ARMS);
    for (side, rows) in [(Side::Left, LEFT_FOOT), (Side::Right, RIGHT_FOOT)] {
        figure.shrug(side, up, forward);
        figure.press(side, palm, dvec3(1.0, elbow_y, elbow_z), hand(raised));
        figure.arms[side] = figure.arms[side].mix(crouched.arms[side], ease(share, 0.78, 1.0));

        let [x, y, z, yaw, pitch] = track(share, rows);
        let toe_release = 1.0 - ease(share, 0.75, 0.95);
        figure.legs[side] = Leg::over(Foot { ball: dvec3(x, y, z), yaw, pitch, toe_release });
    }
    figure
}

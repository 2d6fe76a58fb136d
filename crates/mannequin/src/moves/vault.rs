//! Over a thin obstacle on the left hand, with the legs swung out to the right.

use glam::dvec3;

use super::figure::{Figure, hand};
use super::wall::palm_on;
use crate::clips::air::fall;
use crate::curve::{ease, track};
use crate::limbs::Arm;
use crate::pose::{Trunk, facing};
use crate::skeleton::Side::{Left, Right};

/// The edge's height at the start, the share by which that is 0, and the metres forward after it.
const TALLEST: f64 = 1.25;
const LEVEL: f64 = 0.5;
const ONWARD: f64 = 0.75;
/// How far it gets toward the fall. All the way would lift the head as the body starts to drop.
const FALLING: f64 = 0.55;

/// The hips' x, y and z, the lean of the pelvis and the chest, and the tilt of each.
const TRUNK: &[(f64, [f64; 7])] = &[
    (0.0, [0.0, 0.94, -0.08, 6.0, 14.0, 0.0, 0.0]),
    (0.15, [-0.02, 0.95, -0.08, 16.0, 30.0, -8.0, -10.0]),
    (0.3, [-0.08, 0.77, -0.12, 28.0, 46.0, -28.0, -26.0]),
    (0.4, [-0.12, 0.56, -0.09, 28.0, 46.0, -44.0, -34.0]),
    (LEVEL, [-0.14, 0.34, -0.04, 20.0, 42.0, -54.0, -40.0]),
    (0.62, [-0.14, 0.32, 0.0, -5.0, 20.0, -52.0, -42.0]),
    (0.8, [-0.08, 0.45, 0.0, -10.0, 14.0, -28.0, -20.0]),
    (1.0, [-0.03, 0.6, 0.0, 0.0, 16.0, -8.0, -4.0]),
];
/// The ankle's x, y and z, the knee's direction in x and y, and degrees pointed. The right leg's x
/// is mirrored.
const LEFT_LEG: &[(f64, [f64; 6])] = &[
    (0.0, [0.11, 0.125, -0.02, 0.1, 0.0, -12.0]),
    (0.15, [0.04, 0.23, -0.14, 0.0, 0.0, 15.0]),
    (0.3, [-0.22, 0.24, -0.3, -0.2, 0.0, 25.0]),
    (0.4, [-0.45, 0.19, -0.22, -0.2, 0.1, 25.0]),
    (LEVEL, [-0.58, 0.15, 0.0, 0.0, 0.2, 20.0]),
    (0.65, [-0.5, 0.15, 0.34, 0.1, 0.6, 20.0]),
    (0.82, [-0.16, 0.16, 0.38, 0.1, 0.8, 15.0]),
    (1.0, [0.08, 0.18, 0.2, 0.1, 0.4, 10.0]),
];
const RIGHT_LEG: &[(f64, [f64; 6])] = &[
    (0.0, [0.12, 0.17, -0.16, 0.1, 0.0, -8.0]),
    (0.15, [0.22, 0.26, -0.16, 0.3, 0.0, 15.0]),
    (0.3, [0.46, 0.38, -0.24, 0.3, 0.1, 25.0]),
    (0.4, [0.63, 0.38, -0.12, 0.2, 0.2, 25.0]),
    (LEVEL, [0.7, 0.33, 0.14, 0.0, 0.4, 25.0]),
    (0.65, [0.6, 0.3, 0.42, 0.0, 0.8, 25.0]),
    (0.82, [0.38, 0.2, 0.34, 0.1, 0.8, 15.0]),
    (1.0, [0.2, 0.21, 0.08, 0.2, 0.4, 10.0]),
];
/// The free arm's angles, as for [`Arm::swung`]. It goes out for balance.
const RIGHT_ARM: &[(f64, [f64; 4])] = &[
    (0.0, [0.0, 22.0, 10.0, 45.0]),
    (0.3, [15.0, 50.0, 0.0, 50.0]),
    (0.6, [30.0, 62.0, -10.0, 40.0]),
    (1.0, [24.0, 50.0, -12.0, 55.0]),
];

pub fn vault(share: f64) -> Figure {
    let falling = Figure::from(fall(0.0));
    let [x, y, z, pelvis, chest, pelvis_tilt, chest_tilt] = track(share, TRUNK);
    let mut figure = Figure::new(Trunk {
        hips: dvec3(x, y, z),
        pelvis: facing(pelvis, 0.0, pelvis_tilt),
        chest: facing(chest, 0.0, chest_tilt),
        head: facing(0.4 * chest, 0.0, 0.4 * chest_tilt),
    });
    for (side, rows) in [(Left, LEFT_LEG), (Right, RIGHT_LEG)] {
        let [x, y, z, knee_x, knee_y, pointed] = track(share, rows);
        figure.kick(side, dvec3(x, y, z), dvec3(knee_x, knee_y, 1.0), pointed);
    }

    let edge = TALLEST * (1.0 - share / LEVEL).max(0.0);
    let crossed = ((share - LEVEL) / (1.0 - LEVEL)).max(0.0);
    let held = palm_on(edge) - dvec3(0.0, 0.0, ONWARD * crossed);
    let palm = held.lerp(dvec3(0.4, 0.42, -0.05), ease(share, 0.62, 0.9));
    figure.press(Left, palm, dvec3(0.6, -0.2, -1.0), hand(0.0));
    figure.arms[Left] = figure.arms[Left].mix(falling.arms[Left], ease(share, 0.66, 1.0));
    let [forward, outward, inward, elbow] = track(share, RIGHT_ARM);
    figure.arms[Right] = Arm::swung(forward, outward, inward, elbow);
    figure.mix(falling, FALLING * ease(share, 0.7, 1.0))
}

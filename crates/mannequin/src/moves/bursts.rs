//! The slide and the dash: poses that are held at speed, with a little flutter.

use glam::dvec3;

use super::figure::{Figure, Leg, hand};
use crate::curve::wave;
use crate::limbs::{Arm, Foot, about_y};
use crate::pose::{Trunk, facing};
use crate::skeleton::Side::{Left, Right};

/// The right leg is out, the left is folded under it, and the left hand trails on the floor.
pub fn slide(phase: f64) -> Figure {
    let flutter = wave(phase, 0.25);
    let mut figure = Figure::new(Trunk {
        hips: dvec3(0.0, 0.135, -0.23),
        pelvis: facing(-58.0, 0.0, -4.0),
        chest: facing(-36.0 + flutter, 10.0, -6.0),
        head: facing(2.0, 0.0, 0.0),
    });
    figure.kick(Right, dvec3(0.12, 0.095, 0.61), dvec3(0.1, 1.0, 0.0), 15.0);
    let folded = dvec3(0.1, 0.075, 0.2);
    figure.kick(Left, folded, figure.knee_at(Left, folded, 0.1), 25.0);
    let palm = dvec3(0.46, 0.005, -0.5 + 0.01 * flutter);
    figure.press(Left, palm, dvec3(0.2, 0.0, -1.0), about_y(55.0) * hand(0.0));
    figure.arms[Right] = Arm::swung(25.0 + 2.0 * wave(phase, 0.5), 32.0, 20.0, 55.0);
    figure
}

/// The left leg and the right arm lead.
pub fn dash(phase: f64) -> Figure {
    let flutter = wave(phase, 0.25);
    let mut figure = Figure::new(Trunk {
        hips: dvec3(0.0, 0.72 + 0.004 * flutter, -0.04),
        pelvis: facing(36.0, -8.0, 0.0),
        chest: facing(48.0 + flutter, 10.0, 0.0),
        head: facing(12.0, 0.0, 0.0),
    });
    let foot = |z, pitch| Foot { ball: dvec3(0.11, 0.0, z), yaw: 4.0, pitch, toe_release: 0.0 };
    figure.legs[Left] = Leg::over(foot(0.3, 6.0));
    figure.legs[Right] = Leg::over(foot(-0.62, 62.0));
    figure.arms[Left] = Arm::swung(-35.0 + 2.0 * wave(phase, 0.5), 16.0, 5.0, 50.0);
    figure.arms[Right] = Arm::swung(55.0 - 2.0 * wave(phase, 0.5), 12.0, 20.0, 95.0);
    figure
}

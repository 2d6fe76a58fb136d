//! The wall that a body faces: where its edge is held, and sliding down it.

use glam::{DVec3, dvec3};

use super::figure::{Figure, Leg, hand};
use crate::curve::wave;
use crate::limbs::Foot;
use crate::pose::{Trunk, facing};
use crate::skeleton::Side;

/// Metres from the middle to the wall's face.
pub const FACE: f64 = 0.25;

/// The left palm on top of an edge that is so high.
pub fn palm_on(edge: f64) -> DVec3 {
    dvec3(0.24, edge, FACE + 0.06)
}

pub fn slide(phase: f64) -> Figure {
    let judder = wave(2.0 * phase, 0.25);
    let mut figure = Figure::new(Trunk {
        hips: dvec3(0.0, 0.88 + 0.004 * judder, -0.16),
        pelvis: facing(10.0, 0.0, 2.0),
        chest: facing(14.0, 0.0, -3.0 + wave(phase, 0.25)),
        head: facing(10.0, 22.0, 0.0),
    });
    for side in Side::BOTH {
        let drag = 0.012 * wave(side.phase(phase), 0.25);
        let ball = dvec3(0.22, 0.12 + 0.05 * side.sign() + drag, FACE - 0.068);
        figure.legs[side] = Leg::over(Foot { ball, yaw: 32.0, pitch: 5.0, toe_release: 1.0 });
        figure.shrug(side, 8.0 - 5.0 * side.sign(), 5.0);
        let palm = dvec3(0.28, 1.6 - 0.1 * side.sign() - drag, FACE - 0.005);
        figure.press(side, palm, dvec3(0.8, -1.0, -0.3), hand(88.0));
    }
    figure
}

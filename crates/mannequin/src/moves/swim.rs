//! Treading water and the breaststroke. The head holds its height, just out of the water.

use glam::{DVec3, dvec3};

use super::figure::Figure;
use crate::curve::{cycle, wave};
use crate::pose::{Trunk, facing};
use crate::skeleton::Side;

/// The wrist's x, y and z, and degrees thumb down: glide, sweep out, pull, gather, shoot forward.
const STROKE: &[(f64, [f64; 4])] = &[
    (0.0, [0.09, 1.37, 1.02, 15.0]),
    (0.2, [0.46, 1.36, 0.92, 50.0]),
    (0.36, [0.45, 1.22, 0.64, 20.0]),
    (0.52, [0.13, 1.22, 0.6, -10.0]),
    (0.76, [0.08, 1.35, 0.97, 10.0]),
];
/// The ankle's x, y and z, and degrees pointed: glide, draw up, turn out, whip back, close.
const KICK: &[(f64, [f64; 4])] = &[
    (0.0, [0.08, 1.25, -0.868, 60.0]),
    (0.26, [0.08, 1.28, -0.86, 55.0]),
    (0.54, [0.15, 1.43, -0.47, 10.0]),
    (0.65, [0.36, 1.35, -0.53, -15.0]),
    (0.78, [0.34, 1.25, -0.81, 20.0]),
    (0.9, [0.14, 1.23, -0.862, 55.0]),
];

pub fn tread(phase: f64) -> Figure {
    let rock = wave(phase, 0.25);
    let mut figure = Figure::new(Trunk {
        hips: dvec3(0.008 * rock, 0.0, -0.04),
        pelvis: facing(8.0, 4.0 * rock, 2.0 * rock),
        chest: facing(10.0, -2.0 * rock, 0.0),
        head: facing(-6.0, 0.0, 0.0),
    })
    .with_head_at(1.55 + 0.01 * wave(2.0 * phase, 0.3));
    for side in Side::BOTH {
        // The hands scull together, tipped toward where they are going.
        let out = wave(phase, 0.5);
        let wrist = dvec3(0.44 + 0.15 * out, 1.23 + 0.02 * wave(phase, 0.75), 0.3 - 0.1 * out);
        figure.reach(side, wrist, dvec3(1.0, -0.6, -0.6), 30.0 + 30.0 * wave(phase, 0.25));
        // The legs circle in turn.
        let own = side.phase(phase);
        let (high, ahead) = (wave(own, 0.0), wave(own, 0.25));
        let ankle = dvec3(0.2 + 0.06 * ahead, 0.41 + 0.08 * high, -0.1 + 0.13 * ahead);
        figure.kick(side, ankle, dvec3(0.5, 0.0, 1.0), 22.0 - 20.0 * ahead);
    }
    figure
}

pub fn breaststroke(phase: f64) -> Figure {
    // The pull lifts the chest.
    let rear = wave(phase, 0.45);
    let mut figure = Figure::new(Trunk {
        hips: DVec3::ZERO,
        pelvis: facing(84.0 - 2.0 * rear, 0.0, 0.0),
        chest: facing(73.0 - 4.0 * rear, 0.0, 0.0),
        head: facing(22.0 - 3.0 * rear, 0.0, 0.0),
    })
    .with_head_at(1.48);
    for side in Side::BOTH {
        figure.shrug(side, 10.0 - 12.0 * rear, 0.0);
        let [x, y, z, twist] = cycle(phase, STROKE);
        figure.reach(side, dvec3(x, y, z), dvec3(1.0, -0.1, -0.6), twist);
        let [x, y, z, pointed] = cycle(phase, KICK);
        figure.kick(side, dvec3(x, y, z), dvec3(0.9, -1.0, 0.0), pointed);
    }
    figure
}

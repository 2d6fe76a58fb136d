//! Going down: the knees give, it falls forward from them, and lies on its front.

use glam::dvec3;

use super::figure::Figure;
use super::prone::{lay_arm, lay_leg};
use crate::clips::stances::idle;
use crate::curve::{ease, track};
use crate::limbs::{Arm, about_y};
use crate::pose::{Trunk, facing};
use crate::skeleton::Side::{self, Left, Right};

pub const FRAMES: u16 = 36;

/// The hips' y and z; the lean of the pelvis, the chest and the head; and the head's turn to its side.
const TRUNK: &[(f64, [f64; 6])] = &[
    (0.0, [0.95, 0.0, 1.0, 0.0, 1.0, 0.0]),
    (0.12, [0.9, -0.03, -2.0, -8.0, -16.0, 0.0]),
    (0.3, [0.72, -0.02, 8.0, 14.0, 22.0, 5.0]),
    (0.48, [0.49, 0.0, 18.0, 30.0, 42.0, 15.0]),
    (0.66, [0.36, 0.04, 52.0, 62.0, 52.0, 35.0]),
    (0.82, [0.125, 0.06, 87.0, 84.0, 78.0, 60.0]),
    (0.9, [0.135, 0.06, 88.0, 83.0, 80.0, 68.0]),
    (1.0, [0.12, 0.06, 89.0, 86.0, 86.0, 72.0]),
];

fn trunk(share: f64) -> Trunk {
    let [y, z, pelvis, chest, head, turn] = track(share, TRUNK);
    let [pelvis, chest, head] = [pelvis, chest, head].map(|lean| facing(lean, 0.0, 0.0));
    Trunk { hips: dvec3(0.0, y, z), pelvis, chest, head: head * about_y(turn) }
}

pub fn collapse(share: f64) -> Figure {
    let mut standing = Figure::from(idle(0.0));
    standing.trunk = standing.trunk.mix(trunk(share), ease(share, 0.0, 0.12));

    let mut kneeling = Figure::new(trunk(0.48));
    for side in Side::BOTH {
        kneeling.kick(side, dvec3(0.14, 0.13, -0.3), dvec3(0.15, 0.0, 1.0), 10.0);
        kneeling.arms[side] = Arm::swung(22.0, 16.0, 10.0, 30.0);
    }
    let mut lying = Figure::new(trunk(1.0));
    lay_arm(&mut lying, Left, dvec3(0.36, 0.0, 0.82), 0.0);
    lay_arm(&mut lying, Right, dvec3(0.42, 0.0, 0.66), 0.0);
    lay_leg(&mut lying, Left, dvec3(0.24, 0.0, -0.68), 0.0);
    lay_leg(&mut lying, Right, dvec3(0.16, 0.0, -0.74), 0.0);

    let limbs = standing.mix(kneeling, ease(share, 0.18, 0.5)).mix(lying, ease(share, 0.5, 0.84));
    Figure { trunk: standing.trunk, ..limbs }
}

//! Hanging from a ceiling, and travelling along it.

use glam::{DVec3, dvec3};

use super::KEYS_PER_SECOND;
use super::air::dangling;
use crate::curve::{spline, spline_with_slopes, wave};
use crate::limbs::{Arm, Foot, about_y, about_z};
use crate::pose::{Pose, Trunk, facing};
use crate::skeleton::{Pair, Side};

/// The left wrist when it grips directly overhead. It puts the top of the hand at 2.2.
const GRIP: DVec3 = dvec3(0.2, 2.076, -0.005);
/// Metres per second.
const TRAVEL_SPEED: f64 = 0.8;
pub const TRAVEL_FRAMES: u16 = 36;
/// More than half the cycle, so that one hand holds before the other lets go.
const GRIP_FRAMES: f64 = 20.0;

/// `wrists` are mirrored as if for the left arm, and `shrugs` lift the collarbones.
fn suspended(trunk: Trunk, feet: Pair<Foot>, wrists: Pair<DVec3>, shrugs: Pair<f64>) -> Pose {
    let arms = Pair::from_fn(|side| Arm {
        collarbone: about_z(shrugs[side]),
        ..Arm::swung(0.0, 0.0, 0.0, 0.0)
    });
    let mut pose = Pose { trunk, feet, arms };
    let palm_forward = about_y(-90.0) * about_z(90.0);
    let elbow_direction = dvec3(1.0, 0.0, 0.7);
    pose.arms =
        Pair::from_fn(|side| pose.reaching(side, wrists[side], elbow_direction, palm_forward));
    pose
}

pub fn hang(phase: f64) -> Pose {
    let forward = wave(phase, 0.25);
    let leftward = wave(phase, 0.5);
    let trunk = Trunk {
        hips: dvec3(0.008 * leftward, 1.012, 0.022 * forward),
        pelvis: facing(1.0 - 1.5 * forward, 2.0 * leftward, 0.5 * leftward),
        chest: facing(-2.0 - 1.2 * forward, 0.0, 0.5 * leftward),
        head: facing(-3.0, 4.0 * wave(phase, 0.75), 0.0),
    };
    let feet = Pair::from_fn(|side| {
        let trailing = wave(phase, 0.34 + 0.03 * side.sign());
        let ankle = dvec3(
            0.09 + 0.015 * side.sign() * leftward,
            0.165 + 0.004 * side.sign(),
            -0.05 + 0.025 * side.sign() + 0.05 * trailing,
        );
        dangling(side, ankle, 24.0 - 3.0 * trailing)
    });
    suspended(trunk, feet, Pair::from_fn(|_| GRIP), Pair::from_fn(|_| 24.0))
}

/// Phase 0 is the left hand's catch.
pub fn hand_over_hand(phase: f64) -> Pose {
    // The body swings under the hand that holds it, and is lowest as it passes beneath.
    let leftward = wave(phase, 0.3);
    let left_leading = wave(phase, 0.02);
    let height = 1.048 + 0.025 * wave(2.0 * phase, 0.06);
    let trunk = Trunk {
        hips: dvec3(0.055 * leftward, height, 0.015 + 0.015 * wave(2.0 * phase, 0.35)),
        pelvis: facing(-2.0, -6.0 * wave(phase, 0.1), 2.0 * leftward),
        chest: facing(-2.0, -19.0 * left_leading, 3.0 * leftward),
        head: facing(-10.0, -3.0 * left_leading, 0.0),
    };
    let feet = Pair::from_fn(|side| {
        let kick = wave(side.phase(phase), 0.5);
        let ankle = dvec3(
            0.095 + 0.07 * side.sign() * wave(phase, 0.38),
            height - 0.83 + 0.02 * wave(side.phase(phase), 0.4),
            -0.04 + 0.13 * kick,
        );
        dangling(side, ankle, 30.0 - 12.0 * kick)
    });
    let wrists = Pair::from_fn(|side| travelling_wrist(side.phase(phase)));
    let shrugs = Pair::from_fn(|side: Side| 21.0 + 3.0 * wave(side.phase(phase), 0.28));
    suspended(trunk, feet, wrists, shrugs)
}

fn travelling_wrist(phase: f64) -> DVec3 {
    let cycle = f64::from(TRAVEL_FRAMES);
    let frame = phase * cycle;
    let slide = -TRAVEL_SPEED / KEYS_PER_SECOND;
    let gripping = |frame: f64| slide * (frame - GRIP_FRAMES / 2.0);
    if frame <= GRIP_FRAMES {
        return GRIP + DVec3::Z * gripping(frame);
    }
    let reach = [(GRIP_FRAMES, gripping(GRIP_FRAMES)), (cycle, gripping(0.0))];
    let away =
        spline(frame, &[(GRIP_FRAMES, 0.0), (GRIP_FRAMES.midpoint(cycle), 1.0), (cycle, 0.0)]);
    GRIP + dvec3(0.07 * away, -0.15 * away, spline_with_slopes(frame, &reach, [slide, 0.5 * slide]))
}

//! Climbing a ladder. The mode `ladder` holds hands and feet to the same paths.

use glam::{DVec3, dvec3};

use super::figure::{Figure, Leg, hand};
use crate::curve::{ease, wave};
use crate::limbs::Foot;
use crate::pose::{Trunk, facing};
use crate::skeleton::Side;

/// Metres: from the middle to the rungs, up in one cycle, and from a foot up to the other side's hand.
const RUNGS: f64 = 0.36;
const ASCENT: f64 = 0.6;
const HANDS_ABOVE: f64 = 1.2;
/// The height at which a foot takes a rung, and the share of its cycle for which it holds it.
const CATCH: f64 = 0.4;
const HOLD: f64 = 0.6;

/// Phase 0 is where the left foot and the right hand take a rung.
pub fn climb(phase: f64) -> Figure {
    // The weight goes over the foot that pushes.
    let leftward = wave(phase, 0.35);
    let left_high = wave(phase, 0.0);
    let mut figure = Figure::new(Trunk {
        hips: dvec3(0.025 * leftward, 0.885 + 0.01 * wave(2.0 * phase, 0.0), -0.11),
        pelvis: facing(5.0, 0.0, 4.0 * left_high),
        chest: facing(5.0, 4.0 * left_high, -4.0 * left_high),
        head: facing(-14.0, 0.0, 0.0),
    });
    for side in Side::BOTH {
        let own = side.phase(phase);
        let pitch = 10.0 + 8.0 * wave(own, 0.65);
        let foot = Foot { ball: grip(own).with_x(0.11), yaw: 14.0, pitch, toe_release: 0.0 };
        figure.legs[side] = Leg::over(foot);

        let own = (own + 0.5).fract();
        let high = wave(own, 0.0);
        figure.shrug(side, 4.0 + 6.0 * high, 6.0);
        let palm = grip(own) + dvec3(0.17, HANDS_ABOVE, 0.0);
        figure.press(side, palm, dvec3(0.7, -1.0, -0.3), hand(30.0 + 22.0 * high));
    }
    figure
}

fn grip(phase: f64) -> DVec3 {
    let swing = ease(phase, HOLD, 1.0);
    dvec3(0.0, CATCH + ASCENT * (swing - phase), RUNGS - 0.4 * swing * (1.0 - swing))
}

//! Lying on its front, and crawling on elbows and knees.

use glam::{DVec3, dvec3};

use super::figure::Figure;
use crate::clips::KEYS_PER_SECOND;
use crate::curve::{spline, spline_with_slopes, wave};
use crate::pose::{Trunk, facing};
use crate::skeleton::Side;

pub const CRAWL_FRAMES: u16 = 30;
/// Metres per second.
const CRAWL_SPEED: f64 = 0.6;
/// The share of its cycle for which a limb is on the floor.
const PLANTED: f64 = 0.5;
/// Metres above the floor of joints whose skin rests on it.
const HIPS: f64 = 0.118;
const ELBOW: f64 = 0.043;
const WRIST: f64 = 0.052;
const KNEE: f64 = 0.06;
const ANKLE: f64 = 0.075;

/// `lift` is the metres by which the elbow and the wrist are off the floor.
pub fn lay_arm(figure: &mut Figure, side: Side, wrist: DVec3, lift: f64) {
    let wrist = wrist.with_y(WRIST + lift);
    figure.reach(side, wrist, figure.elbow_at(side, wrist, ELBOW + lift), 40.0);
}

pub fn lay_leg(figure: &mut Figure, side: Side, ankle: DVec3, lift: f64) {
    let ankle = ankle.with_y(ANKLE + lift);
    figure.kick(side, ankle, figure.knee_at(side, ankle, KNEE + lift), 35.0);
}

pub fn idle(phase: f64) -> Figure {
    let breath = wave(phase, 0.3);
    let mut figure = Figure::new(Trunk {
        hips: dvec3(0.0, HIPS, 0.0),
        pelvis: facing(88.0, 0.0, 0.0),
        chest: facing(74.0 - breath, 0.0, 0.0),
        head: facing(39.0, 5.0 * wave(phase, 0.75), 0.0),
    });
    for side in Side::BOTH {
        lay_arm(&mut figure, side, dvec3(0.14, 0.0, 0.73 + 0.025 * side.sign()), 0.0);
        lay_leg(&mut figure, side, dvec3(0.2, 0.0, -0.79 - 0.025 * side.sign()), 0.0);
    }
    figure
}

/// Phase 0 is where the left forearm and the right knee take the floor.
pub fn crawl(phase: f64) -> Figure {
    let left_leading = wave(phase, 0.96);
    // Lying down, a turn bends the spine sideways.
    let mut figure = Figure::new(Trunk {
        hips: dvec3(0.015 * left_leading, HIPS + 0.006, 0.0),
        pelvis: facing(88.0, 9.0 * left_leading, 0.0),
        chest: facing(74.5, -9.0 * left_leading, 0.0),
        head: facing(38.0 + 2.0 * wave(2.0 * phase, 0.3), -2.0 * left_leading, 0.0),
    });
    for side in Side::BOTH {
        let own = side.phase(phase);
        figure.shrug(side, 6.0 + 10.0 * wave(own, 0.96), 0.0);
        let (ahead, lift) = stride(own);
        lay_arm(&mut figure, side, dvec3(0.16, 0.0, 0.77 + ahead), 0.04 * lift);
        let (ahead, lift) = stride((own + 0.5).fract());
        lay_leg(&mut figure, side, dvec3(0.22, 0.0, -0.66 + ahead), 0.025 * lift);
    }
    figure
}

/// Metres that a limb is ahead of the middle of its stride, and its lift from 0 to 1.
fn stride(phase: f64) -> (f64, f64) {
    let slide = -CRAWL_SPEED * f64::from(CRAWL_FRAMES) / KEYS_PER_SECOND;
    let planted = |phase: f64| slide * (phase - PLANTED / 2.0);
    if phase <= PLANTED {
        return (planted(phase), 0.0);
    }
    let swing = [(PLANTED, planted(PLANTED)), (1.0, planted(0.0))];
    let lift = spline(phase, &[(PLANTED, 0.0), (PLANTED.midpoint(1.0), 1.0), (1.0, 0.0)]);
    (spline_with_slopes(phase, &swing, [slide; 2]), lift)
}

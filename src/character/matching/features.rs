//! The numbers by which frames are compared. They are small integers, so that a sum of their squares is
//! exact, and the same on every machine.

use glam::{DVec2, DVec3};

pub(super) const DIMENSIONS: usize = 24;
/// No sum of squared differences can overflow an `i32`.
const LIMIT: f64 = 4095.0;

pub(super) type Features = [i16; DIMENSIONS];

/// The frames ahead at which the path is compared.
pub(super) const HORIZONS: [usize; 3] = [6, 13, 24];

/// What each thing counts for: in a metre, a m/s, a second or a radian.
const FOOT: f64 = 1500.0;
const FOOT_LIFT: f64 = 1500.0;
const FOOT_VELOCITY: f64 = 130.0;
const HIPS: f64 = 1000.0;
const TIMING: f64 = 2400.0;
const PATH: [f64; 3] = [1400.0, 800.0, 450.0];
const FACING: [f64; 3] = [400.0, 350.0, 350.0];
const RUNNING: f64 = 500.0;
const ODDNESS: f64 = 2000.0;

/// Seconds: all that is further off is alike.
const SOON: f64 = 0.3;

/// Where the pose's numbers end and the path's begin, and where those end.
const PATH_START: usize = 13;
const PATH_END: usize = 22;

/// In model space. Velocities are over the ground, and the left foot is first.
#[derive(Default)]
pub(super) struct PoseFeatures {
    pub ankles: [DVec3; 2],
    pub ankle_velocities: [DVec2; 2],
    pub hips_height: f64,
    /// Seconds until each foot lands, or leaves the ground.
    pub lasts: [f64; 2],
}

/// At each of the [`HORIZONS`]: where it is, and the radians that it has turned by.
pub(super) type PathFeatures = [(DVec2, f64); 3];

/// `running` is from 0 in a walk to 1 in a run. A search asks for no `oddness`.
pub(super) fn features(
    pose: &PoseFeatures,
    path: &PathFeatures,
    running: f64,
    oddness: f64,
) -> Features {
    let mut features = [0; DIMENSIONS];
    let feet = features[..10].as_chunks_mut::<5>().0;
    for (foot, (ankle, velocity)) in
        feet.iter_mut().zip(pose.ankles.iter().zip(pose.ankle_velocities))
    {
        let velocity = velocity * FOOT_VELOCITY;
        *foot = [ankle.x * FOOT, ankle.y * FOOT_LIFT, ankle.z * FOOT, velocity.x, velocity.y]
            .map(rounded);
    }
    let [left, right] = pose.lasts.map(|seconds| seconds.min(SOON) * TIMING);
    features[10..PATH_START].copy_from_slice(&[pose.hips_height * HIPS, left, right].map(rounded));
    features[PATH_END + 1] = rounded(oddness * ODDNESS);
    set_path(&mut features, path, running);
    features
}

/// The same pose, with another path and no oddness.
pub(super) fn asking_for(mut features: Features, path: &PathFeatures, running: f64) -> Features {
    set_path(&mut features, path, running);
    features[PATH_END + 1] = 0;
    features
}

/// Moves a foot along X and Z.
pub(super) fn shift_foot(features: &mut Features, side: usize, shift: DVec2) {
    for (place, metres) in [(5 * side, shift.x), (5 * side + 2, shift.y)] {
        features[place] = rounded(f64::from(features[place]) + metres * FOOT);
    }
}

fn set_path(features: &mut Features, path: &PathFeatures, running: f64) {
    features[PATH_END] = rounded(running * RUNNING);
    let points = features[PATH_START..PATH_END].as_chunks_mut::<3>().0;
    for (horizon, (point, (at, yaw))) in points.iter_mut().zip(path).enumerate() {
        *point = [at.x * PATH[horizon], at.y * PATH[horizon], yaw * FACING[horizon]].map(rounded);
    }
}

fn rounded(value: f64) -> i16 {
    (value.clamp(-LIMIT, LIMIT) + 0.5f64.copysign(value)) as i16
}

/// The sum of the squares of their differences.
#[inline(always)]
pub(super) fn cost(a: &Features, b: &Features) -> i32 {
    let mut sum = 0i32;
    for (a, b) in a.iter().zip(b) {
        let gap = i32::from(a.wrapping_sub(*b));
        sum = sum.wrapping_add(gap.wrapping_mul(gap));
    }
    sum
}

//! Standing, crouching and the moves between them. The balls of the feet never move.

use glam::dvec3;

use crate::curve::{ease, spline, wave};
use crate::limbs::{Arm, Foot};
use crate::pose::{Pose, Trunk, facing};
use crate::skeleton::{Pair, Side};

/// Slightly staggered, the left in front.
fn planted(side: Side) -> Foot {
    Foot {
        ball: dvec3(0.145 * side.sign(), 0.0, 0.11 + 0.035 * side.sign()),
        yaw: 10.0 * side.sign(),
        ..Foot::default()
    }
}

pub fn idle(phase: f64) -> Pose {
    let leftward = wave(phase, 0.25);
    let breath = wave(phase, 0.4);
    let trailing = wave(phase, 0.35);
    Pose {
        trunk: Trunk {
            hips: dvec3(0.02 * leftward, 0.953 - 0.002 * leftward * leftward, 0.003 * leftward),
            pelvis: facing(1.0, -3.0 + leftward, 1.5 * leftward),
            chest: facing(0.5 - 1.2 * breath, -1.0 - trailing, -0.6 * trailing),
            head: facing(1.5 - 0.8 * wave(phase, 0.5), 2.5 * wave(phase, 0.7), 0.0),
        },
        feet: Pair::from_fn(planted),
        arms: Pair::from_fn(|side| {
            let drift = side.sign() * trailing;
            Arm::swung(-3.0 + drift - breath, 7.5 + 0.8 * drift, 14.0, 16.0 + 2.0 * breath)
        }),
    }
}

pub fn crouch_idle(phase: f64) -> Pose {
    let breath = wave(phase, 0.3);
    let leftward = wave(phase, 0.75);
    Pose {
        trunk: Trunk {
            hips: dvec3(0.008 * leftward, 0.535 + 0.004 * breath, -0.19),
            pelvis: facing(32.0, -4.0, leftward),
            chest: facing(57.0 - breath, 0.0, 0.0),
            head: facing(12.0, 5.0 * wave(phase, 0.25), 0.0),
        },
        feet: Pair::from_fn(|side| Foot { pitch: 11.0 - 11.0 * side.sign(), ..planted(side) }),
        arms: Pair::from_fn(|side| {
            Arm::swung(44.0 + 6.0 * side.sign(), 22.0, 22.0, 92.0 + 2.0 * wave(phase, 0.45))
        }),
    }
}

pub fn duck(seconds: f64) -> Pose {
    let (standing, crouched) = (idle(0.0), crouch_idle(0.0));
    // It drops a little too far, and settles.
    let drop = spline(seconds, &[(0.0, 0.0), (0.27, 1.025), (0.366, 1.0)]);
    let mut pose = standing.mix(crouched, drop);
    // The hands come up early, to clear the knees.
    pose.arms = standing.mix(crouched, ease(seconds, 0.0, 0.25)).arms;
    pose
}

pub fn stand_up(seconds: f64) -> Pose {
    let (crouched, standing) = (crouch_idle(0.0), idle(0.0));
    // The legs push first, and the back and arms follow.
    let mut pose = crouched.mix(standing, spline(seconds, &[(0.0, 0.0), (0.25, 0.88), (0.4, 1.0)]));
    let following = crouched.mix(standing, ease(seconds, 0.02, 0.4));
    pose.trunk.chest = following.trunk.chest;
    pose.arms = following.arms;
    pose
}

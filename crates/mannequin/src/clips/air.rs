//! Leaving the ground, falling and landing. The solver moves the body, so the hips barely do.

use glam::{DVec3, dvec3};

use super::stances::idle;
use crate::curve::{ease, ease_out, spline, wave};
use crate::limbs::{Arm, Foot};
use crate::pose::{Pose, Trunk, facing};
use crate::skeleton::{Pair, Side};

/// A foot off the floor. `ankle` is mirrored as if for the left foot.
pub fn dangling(side: Side, ankle: DVec3, pitch: f64) -> Foot {
    let foot = Foot { ball: DVec3::ZERO, yaw: 7.0 * side.sign(), pitch, toe_release: 1.0 };
    foot.with_ankle(side.vector(ankle))
}

/// The standing pose, up on the balls of the feet.
fn on_tiptoe(pitch: f64, hips_height: f64) -> Pose {
    let mut pose = idle(0.0);
    pose.trunk.hips.y = hips_height;
    pose.feet = Pair::from_fn(|side| Foot { pitch, ..pose.feet[side] });
    pose
}

pub fn jump(seconds: f64) -> Pose {
    let mut push_off = on_tiptoe(24.0, 0.985);
    push_off.trunk.chest = facing(6.0, 0.0, 0.0);
    push_off.arms = Pair::from_fn(|side| Arm::swung(14.0 - 14.0 * side.sign(), 14.0, 10.0, 50.0));
    // The left knee drives up against the right arm.
    let rising = Pose {
        trunk: Trunk {
            hips: dvec3(0.0, 0.975, 0.0),
            pelvis: facing(-2.0, -7.0, 2.0),
            chest: facing(3.0, 8.0, 0.0),
            head: facing(-6.0, 0.0, 0.0),
        },
        feet: Pair::from_fn(|side| match side {
            Side::Left => dangling(side, dvec3(0.11, 0.43, 0.13), 32.0),
            Side::Right => dangling(side, dvec3(0.11, 0.22, -0.17), 66.0),
        }),
        arms: Pair::from_fn(|side| match side {
            Side::Left => Arm::swung(-22.0, 32.0, 5.0, 68.0),
            Side::Right => Arm::swung(62.0, 22.0, 5.0, 76.0),
        }),
    };
    let rise = ease_out(seconds, 0.25);
    push_off.mix(rising, rise).mix(fall(0.0), ease(seconds, 0.15, 0.4))
}

pub fn fall(phase: f64) -> Pose {
    let rock = wave(phase, 0.25);
    Pose {
        trunk: Trunk {
            hips: dvec3(0.0, 0.96, 0.0),
            pelvis: facing(3.0, -3.0 - 2.0 * rock, 0.0),
            chest: facing(8.0, 2.0 + 2.0 * rock, 1.5 * wave(phase, 0.5)),
            head: facing(12.0, 0.0, 0.0),
        },
        feet: Pair::from_fn(|side| {
            let phase = side.phase(phase);
            let ahead = 0.08 * side.sign() + 0.05 * wave(phase, 0.25);
            let height = 0.25 + 0.02 * side.sign() + 0.03 * wave(phase, 0.05);
            dangling(side, dvec3(0.14, height, ahead - 0.02), 36.0 - 100.0 * ahead)
        }),
        arms: Pair::from_fn(|side| {
            let phase = side.phase(phase);
            Arm::swung(
                16.0 - 8.0 * side.sign() + 9.0 * wave(phase, 0.75),
                48.0 + 6.0 * wave(phase, 0.5),
                -12.0,
                62.0 + 7.0 * wave(phase, 0.85),
            )
        }),
    }
}

pub fn land(seconds: f64) -> Pose {
    let standing = idle(0.0);
    let mut touchdown = Pose { arms: fall(0.0).arms, ..on_tiptoe(14.0, 0.95) };
    touchdown.trunk = Trunk { hips: touchdown.trunk.hips, ..fall(0.0).trunk };
    let absorbed = Pose {
        trunk: Trunk {
            hips: dvec3(0.0, 0.8, -0.08),
            pelvis: facing(16.0, -3.0, 0.0),
            chest: facing(26.0, 0.0, 0.0),
            head: facing(16.0, 0.0, 0.0),
        },
        feet: standing.feet,
        arms: Pair::from_fn(|_| Arm::swung(26.0, 24.0, 10.0, 48.0)),
    };
    // The impact is at full speed on the first frame. The arms and head give later than the legs.
    let at = |lowest: f64| {
        let sink = ease_out(seconds, lowest);
        let recover = spline(seconds, &[(lowest, 0.0), (0.3, 0.8), (0.4, 1.0)]);
        touchdown.mix(absorbed, sink).mix(standing, recover)
    };
    let (mut pose, late) = (at(0.11), at(0.16));
    pose.arms = late.arms;
    pose.trunk.head = late.trunk.head;
    pose
}

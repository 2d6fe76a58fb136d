//! Walking, running and sneaking. Phase 0 is the left foot's contact.

use glam::{DVec3, dvec3};

use super::{Clip, KEYS_PER_SECOND};
use crate::curve::{Knot, ease, spline, spline_with_slopes, wave};
use crate::limbs::{Arm, Foot};
use crate::pose::{Pose, Trunk, facing};
use crate::skeleton::{Pair, Side};

/// A value that goes round once a cycle or once a step.
struct Swing {
    mean: f64,
    amplitude: f64,
    /// The phase at which it is greatest.
    peak: f64,
}

const fn swing(mean: f64, amplitude: f64, peak: f64) -> Swing {
    Swing { mean, amplitude, peak }
}

impl Swing {
    fn each_cycle(&self, phase: f64) -> f64 {
        self.mean + self.amplitude * wave(phase, self.peak)
    }

    fn each_step(&self, phase: f64) -> f64 {
        self.mean + self.amplitude * wave(2.0 * phase, 2.0 * self.peak)
    }
}

/// Feet and arms are given for the left side, and the feet's knots are timed in frames.
pub struct Gait {
    /// Metres per second.
    speed: f64,
    frames: u16,
    /// Whole, so that both contact and toe-off fall on a key.
    stance_frames: u16,
    /// Where the ball of the foot is planted at contact.
    footfall: DVec3,
    toe_out: f64,
    foot_pitch: &'static [Knot],
    /// The ankle's height and z between toe-off and the next contact.
    ankle_height: &'static [Knot],
    ankle_reach: &'static [Knot],
    /// The share of the floor's speed that the foot already has as it lands.
    retraction: f64,
    hips_sway: Swing,
    hips_height: Swing,
    hips_z: f64,
    pelvis_lean: f64,
    pelvis_turn: Swing,
    pelvis_tilt: Swing,
    chest_lean: Swing,
    chest_turn: Swing,
    head_lean: Swing,
    arm_forward: Swing,
    arm_outward: Swing,
    arm_inward: Swing,
    elbow: Swing,
}

pub const WALK: Gait = Gait {
    speed: 1.4,
    frames: 30,
    stance_frames: 18,
    footfall: dvec3(0.085, 0.0, 0.445),
    toe_out: 6.0,
    foot_pitch: &[
        (0.0, -19.0),
        (3.0, 0.0),
        (8.0, 0.0),
        (12.0, 7.0),
        (15.0, 24.0),
        (17.0, 49.0),
        (18.0, 66.0),
        (19.5, 74.0),
        (23.0, 29.0),
        (26.0, -1.0),
        (29.0, -20.0),
        (30.0, -19.0),
    ],
    ankle_height: &[(20.3, 0.228), (23.5, 0.175), (26.5, 0.113), (28.5, 0.11)],
    ankle_reach: &[(23.0, -0.115), (26.0, 0.15), (28.8, 0.312)],
    retraction: 0.8,
    hips_sway: swing(0.0, 0.02, 0.29),
    hips_height: swing(0.933, 0.016, 0.26),
    hips_z: 0.0,
    pelvis_lean: 3.0,
    pelvis_turn: swing(0.0, 6.0, 0.5),
    pelvis_tilt: swing(0.0, 2.5, 0.17),
    chest_lean: swing(3.0, 0.7, 0.1),
    chest_turn: swing(0.0, 5.5, 0.0),
    head_lean: swing(2.0, 0.6, 0.2),
    arm_forward: swing(-4.0, 18.0, 0.51),
    arm_outward: swing(7.5, 1.0, 0.0),
    arm_inward: swing(10.0, 3.0, 0.51),
    elbow: swing(23.0, 11.0, 0.57),
};

pub const RUN: Gait = Gait {
    speed: 4.0,
    frames: 22,
    stance_frames: 6,
    footfall: dvec3(0.07, 0.0, 0.415),
    toe_out: 4.0,
    foot_pitch: &[
        (0.0, -8.0),
        (1.0, 0.0),
        (2.0, 0.0),
        (4.0, 22.0),
        (6.0, 64.0),
        (10.0, 108.0),
        (14.0, 70.0),
        (18.0, 10.0),
        (21.0, -9.0),
        (22.0, -8.0),
    ],
    ankle_height: &[(8.0, 0.33), (11.5, 0.5), (15.0, 0.36), (19.0, 0.2)],
    ankle_reach: &[(8.3, -0.54), (12.0, -0.34), (16.0, 0.08), (20.3, 0.32)],
    retraction: 0.4,
    hips_sway: swing(0.0, 0.012, 0.14),
    hips_height: swing(0.9, 0.032, 0.36),
    hips_z: 0.0,
    pelvis_lean: 10.0,
    pelvis_turn: swing(0.0, 8.0, 0.38),
    pelvis_tilt: swing(0.0, 3.0, 0.12),
    chest_lean: swing(11.0, 1.5, 0.16),
    chest_turn: swing(0.0, 13.0, 0.88),
    head_lean: swing(4.0, 1.0, 0.22),
    arm_forward: swing(-12.0, 36.0, 0.4),
    arm_outward: swing(13.0, 4.0, 0.9),
    arm_inward: swing(9.0, 11.0, 0.4),
    elbow: swing(96.0, 12.0, 0.44),
};

pub const CROUCH_WALK: Gait = Gait {
    speed: 1.0,
    frames: 28,
    stance_frames: 17,
    footfall: dvec3(0.125, 0.0, 0.33),
    toe_out: 10.0,
    foot_pitch: &[
        (0.0, -12.0),
        (3.0, 0.0),
        (6.0, 0.0),
        (12.0, 25.0),
        (17.0, 56.0),
        (19.0, 60.0),
        (23.0, 22.0),
        (27.0, -12.0),
        (28.0, -12.0),
    ],
    ankle_height: &[(19.5, 0.225), (24.0, 0.16)],
    ankle_reach: &[(22.5, -0.05), (26.8, 0.2)],
    retraction: 0.8,
    hips_sway: swing(0.0, 0.022, 0.3),
    hips_height: swing(0.57, 0.009, 0.3),
    hips_z: -0.2,
    pelvis_lean: 38.0,
    pelvis_turn: swing(0.0, 7.0, 0.5),
    pelvis_tilt: swing(0.0, 2.0, 0.7),
    chest_lean: swing(61.0, 0.8, 0.3),
    chest_turn: swing(0.0, 3.0, 0.0),
    head_lean: swing(13.0, 0.8, 0.35),
    arm_forward: swing(38.0, 11.0, 0.5),
    arm_outward: swing(24.0, 2.0, 0.0),
    arm_inward: swing(20.0, 0.0, 0.0),
    elbow: swing(102.0, 6.0, 0.6),
};

impl Gait {
    pub fn clip(&self, name: &'static str) -> Clip {
        Clip::looping(name, self.frames, |phase| Pose {
            trunk: self.trunk(phase),
            feet: Pair::from_fn(|side| self.foot(side, side.phase(phase) * f64::from(self.frames))),
            arms: Pair::from_fn(|side| self.arm(side.phase(phase))),
        })
    }

    fn trunk(&self, phase: f64) -> Trunk {
        let tilt = self.pelvis_tilt.each_cycle(phase);
        let turn = self.chest_turn.each_cycle(phase);
        Trunk {
            hips: dvec3(
                self.hips_sway.each_cycle(phase),
                self.hips_height.each_step(phase),
                self.hips_z,
            ),
            pelvis: facing(self.pelvis_lean, self.pelvis_turn.each_cycle(phase), tilt),
            chest: facing(self.chest_lean.each_step(phase), turn, -0.4 * tilt),
            head: facing(self.head_lean.each_step(phase), 0.15 * turn, 0.0),
        }
    }

    fn arm(&self, phase: f64) -> Arm {
        Arm::swung(
            self.arm_forward.each_cycle(phase),
            self.arm_outward.each_cycle(phase),
            self.arm_inward.each_cycle(phase),
            self.elbow.each_cycle(phase),
        )
    }

    fn travel_per_frame(&self) -> f64 {
        self.speed / KEYS_PER_SECOND
    }

    /// The foot as it would be if it never left the floor.
    fn planted(&self, side: Side, frame: f64) -> Foot {
        Foot {
            ball: side.vector(self.footfall) - DVec3::Z * self.travel_per_frame() * frame,
            yaw: self.toe_out * side.sign(),
            pitch: spline(frame, self.foot_pitch),
            toe_release: 0.0,
        }
    }

    fn foot(&self, side: Side, frame: f64) -> Foot {
        let (toe_off, contact) = (f64::from(self.stance_frames), f64::from(self.frames));
        let foot = self.planted(side, frame);
        if frame <= toe_off {
            return foot;
        }
        // The ankle leaves with the velocity that it had on the floor.
        const INSTANT: f64 = 0.01;
        let [before, from, to] =
            [toe_off - INSTANT, toe_off, 0.0].map(|frame| self.planted(side, frame).ankle());
        let leaving = (from - before) / INSTANT;
        let landing = -self.retraction * self.travel_per_frame();
        let path = |from, between: &[Knot], to, slopes| {
            let knots = [&[(toe_off, from)], between, &[(contact, to)]].concat();
            spline_with_slopes(frame, &knots, slopes)
        };
        let ankle = dvec3(
            path(from.x, &[], to.x, [leaving.x, 0.0]),
            path(from.y, self.ankle_height, to.y, [leaving.y, -0.01]),
            path(from.z, self.ankle_reach, to.z, [leaving.z, landing]),
        );
        Foot { toe_release: ease(frame, toe_off, toe_off + 4.0), ..foot }.with_ankle(ankle)
    }
}

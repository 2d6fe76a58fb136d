//! The body that capture was made of, and the joints that tell what it does.

use glam::{DMat4, DVec3, Mat4};

use super::series::quantile;
use crate::animation::{Clip, Humanoid, JointId, LocalPose, Rig, TAKE_RATE};
use crate::base::math::{rotation_by, turn_between};

/// Metres from hip to ankle of a 1.8 m person.
pub(super) const LEG: f64 = 0.84;
/// In m/s: a foot whose ankle and toe are both slower lies flat.
const FLAT: f64 = 0.12;
/// Frames between two looks for such feet.
const STRIDE: usize = 7;

/// The joints that tell what it does, in one frame. Pairs have the left first.
#[derive(Clone, Copy)]
pub(super) struct Landmarks {
    pub hips: [DVec3; 2],
    pub shoulders: [DVec3; 2],
    pub hands: [DVec3; 2],
    pub head: DVec3,
    /// Of each foot: the ankle and the toe, each less its height at rest.
    pub soles: [[DVec3; 2]; 2],
}

impl Landmarks {
    pub fn pelvis(&self) -> DVec3 {
        self.hips[0].midpoint(self.hips[1])
    }

    pub fn chest(&self) -> DVec3 {
        self.shoulders[0].midpoint(self.shoulders[1])
    }

    pub fn sole_height(&self, side: usize) -> f64 {
        self.soles[side][0].y.min(self.soles[side][1].y)
    }

    pub fn lowest(&self) -> f64 {
        self.sole_height(0).min(self.sole_height(1))
    }
}

/// A rig whose clips are takes.
pub(super) struct Performer<'a> {
    pub rig: &'a Rig,
    bones: &'a Humanoid,
    /// With its feet as they lie in its takes.
    pub rest: Vec<Mat4>,
    /// From its own units to metres of a 1.8 m person.
    pub scale: f64,
}

impl<'a> Performer<'a> {
    /// `None` unless it is a humanoid.
    pub fn of(rig: &'a Rig) -> Option<Self> {
        let (bones, rest) = (rig.anatomy().humanoid.as_ref()?, rig.skeleton().rest_matrices());
        let [hip, knee, ankle] = bones.legs[0]
            .limb
            .joints()
            .map(|joint| rest[joint.index()].w_axis.truncate().as_dvec3());
        let scale = LEG / (hip.distance(knee) + knee.distance(ankle));
        let mut performer = scale.is_normal().then_some(Self { rig, bones, rest, scale })?;
        performer.level_feet();
        Some(performer)
    }

    /// A solved foot is seldom flat when the performer's was. Its rest is turned to lie likewise, or
    /// the character would stand on its heels, or on the edges of its soles.
    fn level_feet(&mut self) {
        let feet = self
            .bones
            .legs
            .map(|leg| [leg.limb.joints()[2], leg.toe.unwrap_or(leg.limb.joints()[2])]);
        // For each ankle and toe: which way is up while it is flat, as the joint at rest sees that.
        let mut ups: [[Vec<DVec3>; 2]; 2] = Default::default();
        let (mut pose, mut now, mut next) = (LocalPose::default(), Vec::new(), Vec::new());
        for take in self.rig.clips() {
            for frame in (0..(take.duration() * TAKE_RATE) as usize).step_by(STRIDE) {
                self.pose(take, frame, &mut pose, &mut now);
                self.pose(take, frame + 1, &mut pose, &mut next);
                let is_still = |joint: &JointId| {
                    let moved = (next[joint.index()].w_axis - now[joint.index()].w_axis).truncate();
                    f64::from(moved.length()) * self.scale * TAKE_RATE < FLAT
                };
                for (foot, ups) in feet.iter().zip(&mut ups).filter(|it| it.0.iter().all(is_still))
                {
                    for (joint, ups) in foot.iter().zip(ups) {
                        let back = self.rest[joint.index()].as_dmat4()
                            * now[joint.index()].as_dmat4().inverse();
                        ups.extend(back.transform_vector3(DVec3::Y).try_normalize());
                    }
                }
            }
        }
        for ([ankle, toe], ups) in feet.into_iter().zip(ups) {
            if ups.iter().any(Vec::is_empty) {
                continue;
            }
            let [foot_turn, toe_turn] = ups.map(|ups| {
                let up =
                    [0, 1, 2].map(|axis| quantile(ups.iter().map(|up| up[axis]).collect(), 0.5));
                DMat4::from_quat(rotation_by(turn_between(up.into(), DVec3::Y)))
            });
            let [at_ankle, at_toe] = [ankle, toe].map(|joint| self.rest[joint.index()].as_dmat4());
            let toe_place = at_ankle.w_axis + foot_turn * (at_toe.w_axis - at_ankle.w_axis);
            self.rest[toe.index()] = DMat4 { w_axis: toe_place, ..toe_turn * at_toe }.as_mat4();
            self.rest[ankle.index()] =
                DMat4 { w_axis: at_ankle.w_axis, ..foot_turn * at_ankle }.as_mat4();
        }
    }

    pub fn landmarks(&self, matrices: &[Mat4]) -> Landmarks {
        let Self { bones, rest, scale, .. } = self;
        let at = |joint: JointId| matrices[joint.index()].w_axis.truncate().as_dvec3() * scale;
        let sole =
            |joint: JointId| at(joint) - DVec3::Y * f64::from(rest[joint.index()].w_axis.y) * scale;
        let shoulders = bones.arms.map(|arm| at(arm.limb.joints()[0]));
        Landmarks {
            hips: bones.legs.map(|leg| at(leg.limb.joints()[0])),
            hands: bones.arms.map(|arm| at(arm.limb.joints()[2])),
            head: bones.neck.last().map_or(shoulders[0].midpoint(shoulders[1]), |&head| at(head)),
            shoulders,
            soles: bones.legs.map(|leg| {
                let ankle = leg.limb.joints()[2];
                [sole(ankle), sole(leg.toe.unwrap_or(ankle))]
            }),
        }
    }

    /// Writes its `matrices` in a frame of a take. `pose` is a buffer.
    pub fn pose(&self, take: &Clip, frame: usize, pose: &mut LocalPose, matrices: &mut Vec<Mat4>) {
        take.sample(frame as f64 / TAKE_RATE, pose);
        self.rig.skeleton().local_to_model(pose, matrices);
    }

    /// As it stands at rest, with its soles at a height of 0.
    pub fn standing(&self) -> Landmarks {
        self.landmarks(&self.rest)
    }
}

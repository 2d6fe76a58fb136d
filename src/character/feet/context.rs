//! What the feet read.

use glam::DVec3;

use super::ground::Ground;
use crate::animation::Pose;
use crate::body::Body;
use crate::character::Measured;
use crate::character::animator::Animator;
use crate::character::def::Definition;
use crate::character::figure::Figure;
use crate::collision::Scene;

pub(crate) struct FeetContext<'a> {
    pub def: &'a Definition,
    pub animator: &'a Animator,
    pub figure: &'a Figure,
    pub body: &'a Body,
    /// Where the model's origin was drawn a tick ago.
    pub drawn_before: DVec3,
    pub scenery: &'a Scene<'a>,
    /// The body's own move in this tick, without what a mover carried it by.
    pub moved: DVec3,
    pub dt: f64,
}

/// This tick's pose, as it meets the floor.
pub(crate) struct Footing<'a> {
    pub pose: &'a Pose,
    /// Metres that the feet's policy adds to the model's height.
    pub raise: f64,
    /// All the ground within reach is level with the core's floor.
    pub is_level: bool,
}

impl FeetContext<'_> {
    pub(super) fn ground(&self) -> Ground<'_> {
        Ground { scenery: self.scenery, body: self.body }
    }

    /// Evaluates the pose, if the pose box did without it.
    pub(super) fn complete(&self, measured: Measured, pose: &mut Pose) {
        if !matches!(measured, Measured::Posed) {
            self.figure.evaluate(self.animator, pose);
        }
    }

    pub(super) fn lowest(&self, pose: &Pose) -> f32 {
        let lowest = self.def.bone_bounds.lowest_bone(pose.matrices()).map(|bone| bone.height);
        lowest.filter(|height| height.is_finite()).unwrap_or(0.0)
    }

    /// Metres that its clips are drawn higher by, on the ground or off it.
    #[inline]
    pub(super) fn lift(&self) -> f64 {
        let mut lift = 0.0;
        if self.def.has_lifts {
            self.animator.controller.stack().for_each_share(&self.def.rig, |clip, share| {
                lift += share * self.def.clips[clip.index()].lift;
            });
        }
        lift
    }

    /// Metres to raise the model by, from that and the policies of its clips.
    pub(super) fn raise(&self, lowest: f64) -> f64 {
        let mut raise = self.lift();
        let lowest = lowest + raise;
        self.animator.controller.stack().for_each_share(&self.def.rig, |clip, share| {
            raise += share * self.def.clips[clip.index()].feet.offset(lowest);
        });
        raise
    }
}

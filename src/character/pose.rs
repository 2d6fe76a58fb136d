//! What is drawn. Drawing, interpolation, sockets and hitboxes all go through one pipeline:
//!
//! ```text
//! clips ──> aim ──> turn and lean ──> feet ──> hands ──> Pose, at a DrawTransform
//! ```

use glam::{DAffine3, DVec3};

use super::drawn::correction::{Correction, Shown};
use super::{Character, DrawTransform};
use crate::animation::{JointId, Pose};
use crate::base::math::yaw_rotation;
use crate::collision::{Aabb, Placement, Solid};

impl Character {
    /// Where to draw the model.
    #[inline]
    pub fn transform(&self) -> DrawTransform {
        self.corrected(1.0, self.true_transform())
    }

    /// The same with no [correction](Correction).
    #[inline]
    pub(crate) fn true_transform(&self) -> DrawTransform {
        DrawTransform { translation: self.drawn.origin(&self.body), yaw: self.posture.facing }
    }

    /// Writes its pose, in model space.
    pub fn pose(&self, pose: &mut Pose) {
        self.animator.controller.evaluate(pose);
        self.adjustments().apply(&self.def.0, pose);
        self.correct(1.0, pose);
    }

    /// The transform between the last two ticks: the earlier at `alpha` 0, the later at 1.
    pub fn interpolated_transform(&self, alpha: f64) -> DrawTransform {
        let alpha = unit_range(alpha);
        self.corrected(alpha, self.previous.transform.lerp(&self.true_transform(), alpha))
    }

    /// Writes the pose between the last two ticks: the earlier at `alpha` 0, the later at 1.
    pub fn interpolated_pose(&self, alpha: f64, pose: &mut Pose) {
        let (stack, alpha) = (self.animator.controller.stack(), unit_range(alpha));
        self.previous.pose_toward(stack, &self.adjustments(), alpha as f32, &self.def.0, pose);
        self.correct(alpha, pose);
    }

    #[inline]
    fn corrected(&self, alpha: f64, transform: DrawTransform) -> DrawTransform {
        self.correction.as_ref().map_or(transform, |it| it.move_transform(alpha, transform))
    }

    #[inline]
    fn correct(&self, alpha: f64, pose: &mut Pose) {
        if let Some(correction) = &self.correction {
            correction.bend_pose(alpha, self.def.rig().skeleton(), pose);
        }
    }

    /// Becomes another state of itself, and eases to that from what it shows. From further than it
    /// is twice as tall, it is there at once.
    pub(crate) fn correct_to(&mut self, truth: &Self) {
        let (drawn, earlier) = (self.shown(), self.correction.take());
        self.clone_from(truth);
        self.correction = None;
        let truth = self.shown();
        let error = drawn.transforms[1].translation.distance(truth.transforms[1].translation);
        if error < 2.0 * self.body.settings().stand.height {
            self.correction = Some(Box::new(Correction::new(&drawn, &truth, earlier.as_deref())));
        }
    }

    fn shown(&self) -> Shown {
        let mut pose = Pose::default();
        self.pose(&mut pose);
        Shown { transforms: [0.0, 1.0].map(|alpha| self.interpolated_transform(alpha)), pose }
    }

    /// Where a joint is drawn in the world, for what it holds. `pose` is a buffer to work in; for
    /// several joints, or between ticks, use [`DrawTransform::socket`].
    pub fn socket(&self, joint: JointId, pose: &mut Pose) -> Option<Placement> {
        self.pose(pose);
        self.transform().socket(pose, joint)
    }

    /// Those of its feet that are planted, for decals and dust. One in the air has none.
    pub fn footprints(&self) -> impl Iterator<Item = super::Footprint> {
        self.drawn.feet.footprints(self.position().y, self.def.0.scale)
    }

    /// The hitbox of each joint that moves skin, where it is drawn. `pose` is a buffer to work in.
    pub fn bone_solids<'a>(&'a self, pose: &'a mut Pose) -> impl Iterator<Item = (JointId, Solid)> {
        self.pose(pose);
        self.bone_solids_at(self.transform(), pose)
    }

    /// The same of any pose of it, drawn anywhere.
    pub(crate) fn bone_solids_at<'a>(
        &'a self,
        drawn: DrawTransform,
        pose: &'a Pose,
    ) -> impl Iterator<Item = (JointId, Solid)> {
        let to_world =
            DAffine3::from_rotation_translation(yaw_rotation(drawn.yaw), drawn.translation);
        self.def.flesh().posed(pose.matrices()).map(move |(bone, matrix)| {
            let own = Solid::cuboid(Aabb::around(bone.center.into(), bone.half.into()));
            (bone.joint, own.transformed(&(to_world * DAffine3::from_mat4(matrix.as_dmat4()))))
        })
    }

    /// Holds every bone. The pose box does not: a raised fist is above its fixed Y range, and the
    /// character may have been turned since the last tick.
    pub(crate) fn hitbox_bounds(&self) -> Aabb {
        // Plants, leans and holds come after the outline is taken.
        let spare = self.def.0.body.stand.height / 2.0;
        let radius = self.posture.outline.radius() + spare;
        let height = 1.5 * self.def.0.tallest.max(self.body().core().size().y);
        Aabb::around(self.transform().translation, DVec3::new(radius, height, radius))
    }
}

/// Unlike `clamp`, this lets no NaN through.
fn unit_range(alpha: f64) -> f64 {
    if alpha < 1.0 { alpha.max(0.0) } else { 1.0 }
}

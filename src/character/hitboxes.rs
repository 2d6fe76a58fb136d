//! A character's bones as hitboxes in the world.

use glam::{DAffine3, DVec3};

use super::Character;
use crate::animation::{JointId, Pose};
use crate::collision::{Aabb, Solid};
use crate::math::yaw_rotation;

impl Character {
    /// The hitbox of each joint that moves skin, where it is drawn. `pose` is a buffer to work in.
    pub fn bone_solids<'a>(&'a self, pose: &'a mut Pose) -> impl Iterator<Item = (JointId, Solid)> {
        self.pose(pose);
        let drawn = self.transform();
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
        // Holds and tilts come after the outline is taken.
        let spare = self.feet.holds.map_or(0.0, |_| self.def.0.body.stand.height / 2.0);
        let radius = self.figure.outline.radius() + spare;
        let height = 1.5 * self.def.0.tallest.max(self.body().core().size().y);
        Aabb::around(self.transform().translation, DVec3::new(radius, height, radius))
    }
}

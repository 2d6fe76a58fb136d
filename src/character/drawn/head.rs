//! Keeps the drawn head out of solids where limb push does not: in a mode, lying, or squeezed.

use glam::DVec3;

use super::context::{DrawContext, Support};
use super::ground::Survey;
use crate::animation::Pose;
use crate::body::Stance;
use crate::collision::{Aabb, Geometry};

/// Metres, for a 1.8 m person: half the width of a skull.
const SKULL: f64 = 0.11;
/// Enough to come to rest in a corner.
const SLIDES: usize = 3;

impl DrawContext<'_> {
    /// Whether its head may be in something.
    #[inline]
    pub(super) fn must_mind_head(&self, support: Support, survey: Survey) -> bool {
        // That of one who crouches or falls over is out beyond its core, and a brink or another
        // character may keep limb push from backing it off.
        let is_bent = self.body.stance() != Stance::Stand || self.animator.is_down;
        let leans_at_wall = survey.has_wall && is_bent;
        support != Support::Feet || self.body.is_squeezed() || leans_at_wall
    }

    /// How far the model must be moved from `origin` for the head of a `pose` to be clear.
    pub(super) fn head_room(&self, origin: DVec3, pose: &Pose) -> DVec3 {
        let Some(&joint) = self.def.rig.anatomy().spine.last() else { return DVec3::ZERO };
        let mut bones = self.def.flesh.posed(pose.matrices());
        let skull = match bones.find(|(bone, _)| bone.joint == joint) {
            Some((bone, matrix)) => matrix.as_dmat4().transform_point3(bone.center.into()),
            None => pose.point(joint),
        };
        let goal = origin + self.facing.turn_3d(skull.midpoint(pose.point(joint)));
        if !goal.is_finite() {
            return DVec3::ZERO;
        }

        // It goes there from within the core, which is clear.
        let core = self.body.core();
        let half = (SKULL * self.def.scale).min(core.size().min_element() / 2.0);
        let mut head = core.grown(-half).nearest_point(goal);
        let mut motion = goal - head;
        for _ in 0..SLIDES {
            let shape = Aabb::around(head, DVec3::splat(half));
            let hit = (motion != DVec3::ZERO).then(|| self.scenery.sweep(&shape, motion)).flatten();
            head += motion * hit.map_or(1.0, |hit| hit.fraction);
            let Some(hit) = hit else { break };
            motion = (motion * (1.0 - hit.fraction)).reject_from_normalized(hit.normal);
        }
        head - goal
    }
}

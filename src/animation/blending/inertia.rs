//! What is left of the outgoing pose in an inertial transition.

use glam::{Quat, Vec3};

use crate::animation::pose::rotation::product;
use crate::animation::{ClipId, Easing, JointId, LocalPose, Transform};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Inertia {
    pub seconds: f64,
    pub easing: Easing,
    /// For each joint, how it differed from the new clip, and how fast that was changing.
    pub joints: Vec<[Offset; 2]>,
    /// Each clip's share of the outgoing pose.
    pub shares: Vec<(ClipId, f64)>,
}

/// Translation, rotation and scale. The rotation is its axis times the tangent of a quarter of its
/// angle, which scales almost like an angle and needs no trigonometry.
type Offset = [Vec3; 3];

/// A pose, and the same pose so many seconds later.
pub(crate) struct Moving(pub LocalPose, pub LocalPose, pub f64);

impl Inertia {
    pub fn new(joints: usize, old: &Moving, new: &Moving, seconds: f64, easing: Easing) -> Self {
        let joint = |index: usize| {
            let get =
                |pose: &LocalPose| pose.get(JointId::new(index)).unwrap_or(Transform::IDENTITY);
            let (from, to) = (get(&old.0), get(&new.0));
            let now = offset(&from, &to, Quat::IDENTITY);
            let near = rotation_of(now[1]);
            let (by_old, by_new) =
                (offset(&get(&old.1), &to, near), offset(&from, &get(&new.1), near));
            let rate = |part: usize| {
                (by_old[part] - now[part]) / old.2 as f32
                    + (by_new[part] - now[part]) / new.2 as f32
            };
            [now, [0, 1, 2].map(rate)]
        };
        Self { seconds, easing, joints: (0..joints).map(joint).collect(), shares: Vec::new() }
    }

    /// How much of the difference is left with `left` seconds to go. It starts and ends at rest.
    pub fn weight(&self, left: f64) -> f64 {
        1.0 - Easing::InOut.at(self.easing.at(1.0 - left / self.seconds))
    }

    pub fn apply(&self, left: f64, pose: &mut LocalPose) {
        let share = left / self.seconds;
        let (of_offset, of_rate) =
            (self.weight(left) as f32, ((self.seconds - left) * share * share) as f32);
        for (index, [offset, rate]) in self.joints.iter().enumerate() {
            let Some(mut joint) = pose.get(JointId::new(index)) else { return };
            let [shift, turn, growth] =
                [0, 1, 2].map(|part| offset[part] * of_offset + rate[part] * of_rate);
            joint.translation += shift;
            joint.rotation = product(rotation_of(turn), joint.rotation);
            joint.scale += growth;
            pose.set(JointId::new(index), joint);
        }
    }
}

/// Of the two quaternions for the rotation, it takes the one that is nearer to `near`.
fn offset(from: &Transform, to: &Transform, near: Quat) -> Offset {
    let turn = from.rotation.as_dquat() * to.rotation.as_dquat().conjugate();
    let turn = if turn.dot(near.as_dquat()) < 0.0 { -turn } else { turn };
    let turn = (turn.xyz() / (1.0 + turn.w).max(0.1)).as_vec3();
    [from.translation - to.translation, turn, from.scale - to.scale]
}

fn rotation_of(vector: Vec3) -> Quat {
    let square = vector.length_squared();
    Quat::from_vec4((vector * 2.0).extend(1.0 - square) / (1.0 + square))
}

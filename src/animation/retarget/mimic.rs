//! Poses a humanoid like a performer who moves about: in place, and as in a mirror if need be.

use glam::{DMat4, DQuat, DVec3, Mat4, Vec3Swizzles};

use super::solver::{RestingHumanoid, Retarget, footing};
use crate::animation::clip::take::TakeLayout;
use crate::animation::{ClipId, JointId, LocalPose, Pose, Rig, Travel};
use crate::base::math::{flat, yaw_of, yaw_rotation};

pub(crate) struct Mimic<'a> {
    target: &'a Rig,
    retarget: Retarget<'a>,
    /// Where the performer rests: under its hips, and its yaw.
    home: (DVec3, f64),
    is_mirrored: bool,
    /// The joints that the hands carry.
    fingers: Vec<JointId>,
    performer: Pose,
}

impl<'a> Mimic<'a> {
    /// The source has its joints at `rest` when it stands flat. `None` unless both are humanoids.
    pub fn new(source: &'a Rig, rest: &[Mat4], target: &'a Rig, is_mirrored: bool) -> Option<Self> {
        let mut from = RestingHumanoid::of(source)?;
        from.rest = rest.to_vec();
        let home = (flat(footing(&from).xz()), yaw_of(from.front.xz()));
        if is_mirrored {
            // It is another performer, so its rest need not be the same on both sides.
            from.rest.iter_mut().for_each(mirror);
            from.front.x = -from.front.x;
            from.bones.legs.reverse();
            from.bones.arms.reverse();
        }
        let retarget = Retarget::new(from, RestingHumanoid::of(target)?);
        let (fingers, performer) = (fingers_of(target), Pose::default());
        Some(Self { target, retarget, home, is_mirrored, fingers, performer })
    }

    /// Poses the target like the `performer`, who stands on the floor at `root`, turned to a `yaw`.
    pub fn apply(&mut self, performer: &[Mat4], root: DVec3, yaw: f64, pose: &mut Pose) {
        let turn = yaw_rotation(self.home.1 - yaw);
        let home = DMat4::from_rotation_translation(turn, self.home.0 - turn * root);
        let matrices = &mut self.performer.matrices;
        matrices.clear();
        matrices.extend(performer.iter().map(|matrix| (home * matrix.as_dmat4()).as_mat4()));
        if self.is_mirrored {
            matrices.iter_mut().for_each(mirror);
        }
        pose.local.copy_from(self.target.skeleton().rest_pose());
        self.retarget.follow(&self.performer, pose);
    }

    /// Moves the hips of a pose, and leaves its feet where they are.
    pub fn move_hips(&self, shift: DVec3, pose: &mut Pose) {
        let (skeleton, anatomy) = (self.target.skeleton(), self.target.anatomy());
        let Some(humanoid) = &anatomy.humanoid else { return };
        let ankles = humanoid.legs.map(|leg| pose.point(leg.limb.joints()[2]));
        let frame = pose.frame_of(skeleton, humanoid.base);
        let travel = Travel { translation: shift.xz(), rise: shift.y, yaw: 0.0 };
        travel.move_joint(&mut pose.local, humanoid.base, &frame);
        pose.settle(skeleton);
        for (leg, ankle) in humanoid.legs.iter().zip(ankles) {
            pose.bend(skeleton, leg.limb, ankle, DVec3::Z, DQuat::IDENTITY);
        }
        pose.settle(skeleton);
    }

    /// Adds a pose to a take's `keys`, with the fingers that the layout has.
    pub fn store(&self, layout: &TakeLayout, pose: &mut Pose, keys: &mut Vec<[i16; 8]>) {
        for &joint in &self.fingers {
            pose.local.set(joint, layout.under().get(joint).expect("it is of this rig"));
        }
        layout.store(&mut pose.local, keys);
    }
}

impl Rig {
    /// What its takes store. Capture seldom has fingers, so they are as in its `idle`, and not spread flat.
    pub(crate) fn take_layout(&self, idle: Option<ClipId>) -> Option<TakeLayout> {
        let (skeleton, humanoid) = (self.skeleton(), self.anatomy().humanoid.as_ref()?);
        let (mut under, mut relaxed) = (skeleton.rest_pose().clone(), LocalPose::default());
        if let Some(idle) = idle {
            self[idle].sample(0.0, &mut relaxed);
            for joint in fingers_of(self) {
                under.set(joint, relaxed.get(joint)?);
            }
        }
        let shift =
            Vec::from_iter(skeleton.grafts.iter().map(|graft| graft.joint).chain([humanoid.base]));
        let mut turn = [&shift[..], &[humanoid.pelvis], &humanoid.trunk, &humanoid.neck].concat();
        for (leg, arm) in humanoid.legs.iter().zip(&humanoid.arms) {
            turn.extend(leg.limb.joints().into_iter().chain(leg.toe));
            turn.extend(arm.limb.joints().into_iter().chain(arm.collar));
        }
        Some(TakeLayout::new(self, under, &turn, &shift))
    }
}

fn fingers_of(rig: &Rig) -> Vec<JointId> {
    let skeleton = rig.skeleton();
    let is_grafted = |joint: JointId| skeleton.grafts.iter().any(|graft| graft.joint == joint);
    let hands = rig.arms().into_iter().flatten().map(|arm| arm.joints()[2]);
    hands
        .flat_map(|hand| skeleton.branch(hand).filter(move |&joint| joint != hand))
        .filter(|&joint| !is_grafted(joint))
        .collect()
}

/// Along X, in model space and in the joint's own, so that it stays a rotation.
fn mirror(matrix: &mut Mat4) {
    matrix.x_axis = -matrix.x_axis;
    for column in 0..4 {
        matrix.col_mut(column).x = -matrix.col(column).x;
    }
}

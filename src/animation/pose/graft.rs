//! Pieces of a body that its hierarchy does not hang from it, such as a foot under an IK control.
//!
//! Clips place them. Whatever changes a pose after its clips must take them along.

use glam::{DMat4, DQuat};

use crate::animation::rig::joint::Graft;
use crate::animation::{JointId, LocalPose, Pose, Skeleton, Transform};

impl Graft {
    /// From the frame of the joint's real parent to that of the joint that it is grafted onto.
    pub fn link(self, skeleton: &Skeleton, pose: &LocalPose) -> DMat4 {
        let parent = skeleton.joints()[self.joint.index()].parent();
        let frame = parent.map_or(skeleton.frame(), |parent| skeleton.model_matrix(pose, parent));
        skeleton.model_matrix(pose, self.onto).as_dmat4().inverse() * frame.as_dmat4()
    }

    /// Moves the joint by a `change` in its parent's frame.
    pub fn shift(self, change: &DMat4, pose: &mut LocalPose) {
        if let Some(local) = pose.get(self.joint) {
            pose.set(self.joint, local.moved_by(change));
        }
    }
}

impl Transform {
    /// Its size stays. So does the rest, if the `change` flattens it.
    pub(crate) fn moved_by(self, change: &DMat4) -> Self {
        let [x, y, z] = [0, 1, 2].map(|axis| change.col(axis).truncate().normalize());
        let turn = DQuat::from_rotation_axes(x, y, z * x.cross(y).dot(z).signum());
        let rotation = (turn * self.rotation.as_dquat()).normalize().as_quat();
        let translation = change.transform_point3(self.translation.into()).as_vec3();
        if rotation.is_finite() && translation.is_finite() {
            return Self { translation, rotation, ..self };
        }
        self
    }
}

impl Pose {
    /// [`update`](Self::update), after joints have been turned since the matrices were made.
    pub(crate) fn settle(&mut self, skeleton: &Skeleton) {
        for graft in &skeleton.grafts {
            let before = self.matrices[graft.onto.index()].as_dmat4().inverse()
                * self.frame_of(skeleton, graft.joint).as_dmat4();
            graft.shift(&(graft.link(skeleton, &self.local).inverse() * before), &mut self.local);
        }
        self.update(skeleton);
    }
}

impl Skeleton {
    /// Puts each grafted joint of a pose in the frame of the joint that it moves with.
    pub(crate) fn attach_grafts(&self, pose: &mut LocalPose) {
        for graft in self.grafts.iter().rev() {
            graft.shift(&graft.link(self, pose), pose);
        }
    }

    /// Puts them back in those of their parents.
    pub(crate) fn detach_grafts(&self, pose: &mut LocalPose) {
        for graft in &self.grafts {
            graft.shift(&graft.link(self, pose).inverse(), pose);
        }
    }

    /// A joint and all that move with it.
    pub(crate) fn branch(&self, root: JointId) -> impl Iterator<Item = JointId> {
        let mut carriers: Vec<_> = self.joints().iter().map(|joint| joint.parent()).collect();
        for graft in &self.grafts {
            carriers[graft.joint.index()] = Some(graft.onto);
        }
        let mut inside: Vec<bool> = self.joints().iter().map(|joint| joint.id() == root).collect();
        // A piece may come before the joint that it is grafted onto.
        for _ in 0..=self.grafts.len() {
            for (index, carrier) in carriers.iter().enumerate() {
                inside[index] |= carrier.is_some_and(|at| inside[at.index()]);
            }
        }
        (0..inside.len()).filter(move |&index| inside[index]).map(JointId::new)
    }

    /// A joint, the one that it moves with, and so on up.
    pub(crate) fn carriers(&self, joint: JointId) -> impl Iterator<Item = JointId> {
        let carrier = |&joint: &JointId| {
            let graft = self.grafts.iter().find(|graft| graft.joint == joint);
            graft.map(|graft| graft.onto).or(self.joints()[joint.index()].parent())
        };
        std::iter::successors(Some(joint), carrier).take(self.joints().len())
    }
}

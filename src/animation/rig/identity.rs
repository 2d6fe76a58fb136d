//! Tells rigs apart, so that a snapshot finds its own.

use super::skeleton::Joint;
use crate::animation::{LocalPose, Rig, Vertex};
use crate::snapshot::{Digest, v2};

impl Rig {
    /// Nothing that is measured or compressed goes in, so it outlasts changes to how that is done.
    pub(crate) fn identity(&self) -> v2::RigIdentity {
        let skeleton = self.skeleton();
        let joint = |digest: Digest, joint: &Joint| {
            let rest = skeleton.rest_pose().get(joint.id()).map(|rest| rest.translation);
            digest.value(&(joint.name(), joint.parent(), rest))
        };
        let frame = Digest::default().floats(&skeleton.frame().to_cols_array());
        let clips = self.clips().iter().map(|clip| Digest::of(&(clip.name(), clip.keys_hash)));
        let skin = self.certain_skin().map(|vertex| vertex.position.to_array());
        v2::RigIdentity {
            skeleton: skeleton.joints()[..skeleton.first_joints].iter().fold(frame, joint).finish(),
            clips: clips.fold(Digest::default(), Digest::word).finish(),
            skin: skin.fold(Digest::default(), |digest, point| digest.floats(&point)).finish(),
        }
    }

    /// Which rigid parts are props is a guess, so none counts.
    fn certain_skin(&self) -> impl Iterator<Item = &Vertex> {
        let parts = self.mesh().parts().iter().filter(|part| !part.is_beside_skin);
        parts.flat_map(|part| &part.vertices)
    }

    /// Whether the first release found its head, and so gave it the layer `upper_body`.
    pub(crate) fn had_a_head_at_first(&self) -> bool {
        let joint = |vertex: &Vertex| self.mesh().bindings()[usize::from(vertex.bindings[0])].joint;
        let mut skinned = self.certain_skin().map(joint).peekable();
        self.anatomy().named_head.is_some_and(|head| {
            head.index() < self.skeleton().first_joints
                && (skinned.peek().is_none() || skinned.any(|joint| joint == head))
        })
    }

    /// A pose that the first release saved, with the joints that it lacked at rest.
    pub(crate) fn completed(&self, saved: &LocalPose) -> Option<LocalPose> {
        let skeleton = self.skeleton();
        let mut pose = skeleton.rest_pose().clone();
        for joint in &skeleton.joints()[..skeleton.first_joints] {
            pose.set(joint.id(), saved.get(joint.id())?);
        }
        Some(pose)
    }
}

//! Tells rigs apart, so that a snapshot finds its own.

use super::skeleton::Joint;
use crate::animation::Rig;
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
        // Which rigid parts are props is a guess, so none counts.
        let parts = self.mesh().parts().iter().filter(|part| !part.is_beside_skin);
        let skin = parts.flat_map(|part| &part.vertices).map(|vertex| vertex.position.to_array());
        v2::RigIdentity {
            skeleton: skeleton.joints().iter().fold(frame, joint).finish(),
            clips: clips.fold(Digest::default(), Digest::word).finish(),
            skin: skin.fold(Digest::default(), |digest, point| digest.floats(&point)).finish(),
        }
    }
}

//! What a snapshot needs of animation: which rig it is for, and whether its state is possible.

use serde::{Deserialize, Serialize};

use super::controller::State;
use super::{AnimationEvent, Joint, Rig};
use crate::saving::{Digest, ensure};
use crate::{Result, check};

/// Hashes of what a rig was made from. Nothing that is measured or compressed goes in, so they
/// outlast changes to how that is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RigIdentity {
    pub skeleton: u64,
    pub clips: u64,
    pub skin: u64,
}

impl Rig {
    pub(crate) fn identity(&self) -> RigIdentity {
        let skeleton = self.skeleton();
        let joint = |digest: Digest, joint: &Joint| {
            let rest = skeleton.rest_pose().get(joint.id()).map(|rest| rest.translation);
            digest.value(&(joint.name(), joint.parent(), rest))
        };
        let frame = Digest::default().floats(&skeleton.frame().to_cols_array());
        let clips = self.clips().iter().map(|clip| Digest::of(&(clip.name(), clip.keys_hash)));
        let skin = self.mesh().skin().map(|vertex| vertex.position.to_array());
        RigIdentity {
            skeleton: skeleton.joints().iter().fold(frame, joint).finish(),
            clips: clips.fold(Digest::default(), Digest::word).finish(),
            skin: skin.fold(Digest::default(), |digest, point| digest.floats(&point)).finish(),
        }
    }
}

impl State {
    pub(crate) fn retune(&mut self, rig: &Rig) {
        self.stack.retune(rig);
    }

    /// Refuses one that is not of this rig, or that no update could have left.
    pub(crate) fn check(&self, rig: &Rig) -> Result<()> {
        self.stack.check(rig)?;
        ensure(self.lanes.len() <= rig.layers().len(), "lanes")?;
        ensure(self.plays <= u64::MAX / 2, "plays")?;
        for (index, lane) in std::iter::once(&self.base).chain(&self.lanes).enumerate() {
            check::seconds("fade_out", lane.fade_out.unwrap_or(0.0))?;
            if let Some((_, play, transition)) = lane.queued.as_deref() {
                ensure(play.layer.index() == index, "queued")?;
                rig.check_play(play).and(play.check()).and(transition.check())?;
            }
        }
        self.notices.iter().try_for_each(|event| event.check(rig))
    }
}

impl AnimationEvent {
    /// Its ids must be this rig's, since a game indexes by them.
    pub(crate) fn check(&self, rig: &Rig) -> Result<()> {
        rig.clip(self.clip())?;
        match *self {
            Self::Footstep { foot, .. } => rig.skeleton().joint(foot).map(drop),
            Self::Marker { marker, layer, .. } => {
                ensure(rig.marker_name(marker).is_some(), "marker").and(rig.check_layer(layer))
            }
            Self::Finished { layer, .. }
            | Self::Interrupted { layer, .. }
            | Self::Looped { layer, .. } => rig.check_layer(layer),
        }
    }
}

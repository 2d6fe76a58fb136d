//! What a save knows a rig by.

use crate::animation::{Clip, Rig};
use crate::base::digest::Digest;

impl Clip {
    /// Of the keys that it was first made from, so it outlasts retargeting and compression.
    pub(crate) fn keys_hash(&self) -> u64 {
        self.keys_hash
    }
}

impl Rig {
    /// By [`MarkerId`](crate::animation::MarkerId).
    pub(crate) fn marker_names(&self) -> &[String] {
        &self.extras.marker_names
    }

    /// By [`BlendSpaceId`](crate::animation::BlendSpaceId). Those of locomotion have none.
    pub(crate) fn space_names(&self) -> impl Iterator<Item = Option<&str>> {
        self.extras.spaces.iter().map(|space| space.0.as_deref())
    }

    /// Of the skin's vertices. Which rigid parts are props is a guess, so none counts.
    pub(crate) fn skin_hash(&self) -> u64 {
        let mut digest = Digest::default();
        for part in self.mesh().parts().iter().filter(|part| !part.is_beside_skin) {
            for vertex in &part.vertices {
                digest = digest.floats(&vertex.position.to_array());
            }
        }
        digest.finish()
    }
}

//! A skeleton with its clips and skin.

use std::ops::Index;

use super::{Clip, ClipId, Skeleton, SkinnedMesh};
use crate::{Error, ErrorKind, Result};

/// A skeleton, its clips and its skin. It never changes, so share it in an `Arc`.
///
/// Read one with [`Rig::load`] or [`Rig::from_gltf`].
#[derive(Clone, Debug)]
pub struct Rig {
    skeleton: Skeleton,
    clips: Vec<Clip>,
    pub(crate) mesh: SkinnedMesh,
    pub(crate) warnings: Vec<String>,
}

impl Rig {
    /// A rig with no skin.
    ///
    /// # Errors
    /// If a clip was made for a skeleton of another size.
    pub fn new(skeleton: Skeleton, clips: Vec<Clip>) -> Result<Self> {
        if let Some(clip) = clips.iter().find(|clip| clip.joint_count() != skeleton.joints().len())
        {
            let cause = format!("clip {:?} was made for another skeleton", clip.name());
            return Err(Error::invalid(cause, "make the clips with this skeleton"));
        }
        Ok(Self { skeleton, clips, mesh: SkinnedMesh::default(), warnings: Vec::new() })
    }

    /// Its skeleton.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Its skin.
    pub fn mesh(&self) -> &SkinnedMesh {
        &self.mesh
    }

    /// Its clips, in the file's order.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The ids of its clips, in the same order.
    pub fn clip_ids(&self) -> impl ExactSizeIterator<Item = ClipId> + use<> {
        (0..self.clips.len()).map(ClipId::new)
    }

    /// The clip with that id.
    ///
    /// # Errors
    /// If the id is another rig's, and past the end of this one's clips.
    pub fn clip(&self, id: ClipId) -> Result<&Clip> {
        self.clips.get(id.index()).ok_or_else(|| {
            let cause = format!("the rig has no clip {}", id.index());
            Error::new(ErrorKind::UnknownName, cause, "take clip ids from the rig that plays them")
        })
    }

    /// The first clip of that name.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest name.
    pub fn find_clip(&self, name: &str) -> Result<ClipId> {
        let found = self.clips.iter().position(|clip| clip.name() == name);
        let unknown = || Error::unknown("clip", name, self.clips.iter().map(Clip::name));
        found.map(ClipId::new).ok_or_else(unknown)
    }

    /// What was skipped when its file was read, as sentences for a person.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// Like a slice, this panics on an id from a larger rig; [`Rig::clip`] does not.
impl Index<ClipId> for Rig {
    type Output = Clip;

    fn index(&self, id: ClipId) -> &Clip {
        &self.clips[id.index()]
    }
}

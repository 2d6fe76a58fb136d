//! A skeleton with its clips and skin.

use std::ops::Index;
use std::sync::Arc;

use super::anatomy::Anatomy;
use super::rig_extras::Extras;
use super::root_motion::RootTrack;
use super::{Clip, ClipId, Flesh, Gait, Limb, LocalPose, Skeleton, SkinnedMesh, Travel};
use crate::{Error, ErrorKind, Result};

/// A skeleton, its clips and its skin, with what is measured from them. Share it in an `Arc`.
///
/// Read one with [`Rig::load`] or [`Rig::from_gltf`]. To give it markers, layers or blend spaces,
/// change it before it is shared, or a clone of it, which shares the clips and the skin.
#[derive(Clone, Debug)]
pub struct Rig {
    skeleton: Skeleton,
    clips: Arc<[Clip]>,
    mesh: Arc<SkinnedMesh>,
    anatomy: Anatomy,
    /// By [`ClipId::index`].
    root_tracks: Vec<Option<Arc<RootTrack>>>,
    gaits: Vec<Option<Gait>>,
    pub(super) extras: Extras,
    pub(crate) warnings: Vec<String>,
}

impl Rig {
    /// A rig with no skin.
    ///
    /// # Errors
    /// If a clip was made for a skeleton of another size.
    pub fn new(skeleton: Skeleton, clips: Vec<Clip>) -> Result<Self> {
        Self::with_mesh(skeleton, clips, SkinnedMesh::default())
    }

    pub(crate) fn with_mesh(
        skeleton: Skeleton,
        clips: Vec<Clip>,
        mesh: SkinnedMesh,
    ) -> Result<Self> {
        if let Some(clip) = clips.iter().find(|clip| clip.joint_count() != skeleton.joints().len())
        {
            let cause = format!("clip {:?} was made for another skeleton", clip.name());
            return Err(Error::invalid(cause, "make the clips with this skeleton"));
        }
        let mut rig = Self {
            skeleton,
            extras: Extras::new(clips.len()),
            clips: clips.into(),
            mesh: mesh.into(),
            anatomy: Anatomy::default(),
            root_tracks: Vec::new(),
            gaits: Vec::new(),
            warnings: Vec::new(),
        };
        rig.anatomy = Anatomy::new(&rig.skeleton, &Flesh::new(&rig));
        rig.root_tracks = rig.find_root_tracks();
        rig.gaits = rig.clip_ids().map(|clip| Gait::measure(&rig, clip)).collect();
        Ok(rig)
    }

    /// A rig whose root moves in any clip has said where its travel is. Its hips are then part of
    /// the pose, however far a fall or a seat takes them.
    fn find_root_tracks(&self) -> Vec<Option<Arc<RootTrack>>> {
        let each = |find: &dyn Fn(&Clip) -> Option<RootTrack>| -> Vec<_> {
            self.clips.iter().map(|clip| find(clip).map(Arc::new)).collect()
        };
        Some(each(&|clip| RootTrack::of_root(&self.skeleton, &self.anatomy, clip)))
            .filter(|tracks| tracks.iter().any(Option::is_some))
            .unwrap_or_else(|| {
                each(&|clip| RootTrack::of_hips(&self.skeleton, &self.anatomy, clip, false))
            })
    }

    /// Takes a clip's travel from its hips, if none was found in it.
    pub(super) fn force_root_track(&mut self, clip: ClipId) {
        if self.root_track(clip).is_none() {
            let track = RootTrack::of_hips(&self.skeleton, &self.anatomy, &self[clip], true);
            self.root_tracks[clip.index()] = track.map(Arc::new);
            self.gaits[clip.index()] = Gait::measure(self, clip);
        }
    }

    pub(super) fn root_track(&self, clip: ClipId) -> Option<&RootTrack> {
        self.root_tracks.get(clip.index())?.as_deref()
    }

    /// How far a clip takes the model from its start to its end, if it has root motion.
    pub fn travel(&self, clip: ClipId) -> Option<Travel> {
        self.root_track(clip).map(RootTrack::whole)
    }

    /// A clip's steps, if it is a walk, a run or the like.
    pub fn gait(&self, clip: ClipId) -> Option<&Gait> {
        self.gaits.get(clip.index())?.as_ref()
    }

    /// Its legs, left before right, found from the joints' names or else from its shape.
    pub fn legs(&self) -> impl Iterator<Item = Limb> {
        self.anatomy.feet.iter().filter_map(|foot| foot.leg)
    }

    /// [`Clip::sample`], without the clip's root motion.
    pub(crate) fn sample_in_place(&self, clip: ClipId, time: f64, pose: &mut LocalPose) {
        self[clip].sample(time, pose);
        if let Some(track) = self.root_track(clip) {
            track.strip(time, pose);
        }
    }

    pub(crate) fn anatomy(&self) -> &Anatomy {
        &self.anatomy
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

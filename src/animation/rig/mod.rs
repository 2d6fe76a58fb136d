//! A skeleton with its clips and skin.

pub(crate) mod anatomy;
mod body;
pub(crate) mod flesh;
pub(crate) mod forward;
pub(crate) mod human_bone;
pub(crate) mod joint;
pub(crate) mod measure_bones;
pub(crate) mod setup;
pub(crate) mod skeleton;
pub(crate) mod skin;

use std::ops::Index;
use std::sync::Arc;

use glam::Mat4;

use self::anatomy::Anatomy;
use self::skeleton::Skeleton;
use self::skin::SkinnedMesh;
use super::clip::root_motion::RootTrack;
use super::{BlendSpace, Clip, ClipId, Gait, Layer, LocalPose, MarkerId, Pose, RootMotion, Travel};
use crate::base::words;
use crate::{Error, ErrorKind, Result};

const MAX_CLIPS: usize = 4096;
/// Each clip holds a whole pose, and is measured by sampling whole poses.
const MAX_JOINTS_TIMES_CLIPS: usize = 1 << 21;

/// A skeleton, its clips and its skin, with what is measured from them. Share it in an `Arc`.
///
/// Read one with [`Rig::load`] or [`Rig::from_gltf`]. To give it markers, layers or blend spaces,
/// change it before it is shared, or a clone of it, which shares the clips and the skin.
#[derive(Clone, Debug)]
pub struct Rig {
    skeleton: Skeleton,
    clips: Arc<Vec<Clip>>,
    mesh: Arc<SkinnedMesh>,
    anatomy: Anatomy,
    /// By [`ClipId::index`].
    root_tracks: Vec<Option<Arc<RootTrack>>>,
    gaits: Vec<Option<Gait>>,
    pub(super) extras: Extras,
    /// It has been given its scale, facing and floor, so they are not guessed.
    pub(crate) is_placed: bool,
    pub(crate) warnings: Vec<String>,
}

impl Rig {
    /// A rig with no skin.
    ///
    /// # Errors
    /// If a clip was made for a skeleton of another size, or there are over 4,096.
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
        if let Some(clip) = clips.iter().find(|clip| clip.take().is_some()) {
            let cause = format!("clip {:?} is a take of another character's", clip.name());
            return Err(Error::invalid(
                cause,
                "leave out those for which `CharacterDef::is_take` holds",
            ));
        }
        Self::check_size(&skeleton, clips.len())?;
        let mut rig = Self {
            is_placed: skeleton.frame != Mat4::IDENTITY,
            skeleton,
            extras: Extras::default(),
            clips: clips.into(),
            mesh: mesh.into(),
            anatomy: Anatomy::default(),
            root_tracks: Vec::new(),
            gaits: Vec::new(),
            warnings: Vec::new(),
        };
        rig.extras.make_room(rig.clips.len());
        rig.survey(&|rig| {
            rig.root_tracks = rig.find_root_tracks();
            rig.gaits = rig.clip_ids().map(|clip| Gait::measure(rig, clip)).collect();
        });
        Ok(rig)
    }

    pub(crate) fn check_size(skeleton: &Skeleton, clips: usize) -> Result<()> {
        let joints = skeleton.joints().len();
        let most = MAX_CLIPS.min(MAX_JOINTS_TIMES_CLIPS / joints.max(1));
        if clips > most {
            let cause = format!("{clips} clips are too many: {joints} joints may have {most}");
            return Err(Error::new(ErrorKind::TooLarge, cause, "split the clips among files"));
        }
        Ok(())
    }

    /// Adds a clip of its own skeleton, which is known to have root motion or not.
    pub(super) fn push_clip(&mut self, clip: Clip, travels: bool) -> ClipId {
        let id = ClipId::new(self.clips.len());
        Arc::make_mut(&mut self.clips).push(clip);
        self.extras.make_room(self.clips.len());
        self.root_tracks.push(None);
        self.gaits.push(None);
        self.measure(id, travels);
        id
    }

    /// Adds takes, which come after all its other clips.
    pub(crate) fn push_takes(&mut self, takes: Vec<Clip>) -> Result<()> {
        self.resize_clips(|clips| clips.extend(takes));
        Self::check_size(&self.skeleton, self.clips.len())
    }

    /// A rig that has been a definition's may have that one's takes.
    pub(crate) fn drop_takes(&mut self) {
        if let Some(first) = self.clips.iter().position(|clip| clip.take().is_some()) {
            self.resize_clips(|clips| clips.truncate(first));
        }
    }

    fn resize_clips(&mut self, change: impl FnOnce(&mut Vec<Clip>)) {
        change(Arc::make_mut(&mut self.clips));
        self.extras.make_room(self.clips.len());
        self.root_tracks.resize(self.clips.len(), None);
        self.gaits.resize(self.clips.len(), None);
    }

    pub(crate) fn rename_clip(&mut self, clip: ClipId, name: String) {
        Arc::make_mut(&mut self.clips)[clip.index()].name = name;
    }

    fn measure(&mut self, clip: ClipId, travels: bool) {
        let (skeleton, anatomy) = (&self.skeleton, &self.anatomy);
        let find = || {
            RootTrack::of_root(
                skeleton,
                anatomy,
                &self[clip],
                self.root_motion(clip) == RootMotion::Use3d,
            )
            .or_else(|| RootTrack::of_hips(skeleton, anatomy, &self[clip], true))
        };
        self.root_tracks[clip.index()] = travels.then(find).flatten().map(Arc::new);
        self.gaits[clip.index()] = Gait::measure(self, clip);
    }

    /// A rig whose root moves in any clip has said where its travel is. Its hips are then part of
    /// the pose, however far a fall or a seat takes them.
    fn find_root_tracks(&self) -> Vec<Option<Arc<RootTrack>>> {
        let each = |find: &dyn Fn(&Clip) -> Option<RootTrack>| -> Vec<_> {
            self.clips.iter().map(|clip| find(clip).map(Arc::new)).collect()
        };
        Some(each(&|clip| RootTrack::of_root(&self.skeleton, &self.anatomy, clip, false)))
            .filter(|tracks| tracks.iter().any(Option::is_some))
            .unwrap_or_else(|| {
                each(&|clip| RootTrack::of_hips(&self.skeleton, &self.anatomy, clip, false))
            })
    }

    /// Takes a clip's travel from its hips, if none was found in it.
    pub(super) fn force_root_track(&mut self, clip: ClipId) {
        if self.root_track(clip).is_none() || self.root_motion(clip) == RootMotion::Use3d {
            self.measure(clip, true);
        }
    }

    pub(super) fn root_track(&self, clip: ClipId) -> Option<&RootTrack> {
        self.root_tracks.get(clip.index())?.as_deref()
    }

    /// How far a clip takes the model from its start to its end, if it has root motion.
    pub fn travel(&self, clip: ClipId) -> Option<Travel> {
        self.root_track(clip).map(|track| track.whole().as_used(self.root_motion(clip)))
    }

    /// The same from one of its times to another, with its rise.
    pub(crate) fn travel_between(&self, clip: ClipId, from: f64, to: f64) -> Travel {
        self.root_track(clip).map(|track| track.between(from, to)).unwrap_or_default()
    }

    /// A clip's steps, if it is a walk, a run or the like.
    pub fn gait(&self, clip: ClipId) -> Option<&Gait> {
        self.gaits.get(clip.index())?.as_ref()
    }

    /// [`Clip::sample`], without the clip's root motion unless `how` keeps it.
    pub(crate) fn sample(&self, clip: ClipId, how: RootMotion, time: f64, pose: &mut LocalPose) {
        self.sample_first(self.skeleton.joints().len(), clip, how, time, pose);
    }

    fn sample_first(
        &self,
        joints: usize,
        clip: ClipId,
        how: RootMotion,
        time: f64,
        pose: &mut LocalPose,
    ) {
        self[clip].sample_first(joints, time, pose);
        if let Some(track) = self.root_track(clip)
            && how != RootMotion::Keep
        {
            track.strip(how, time, pose);
        }
    }

    /// The same, as the clip is [set](Self::set_root_motion) to be played.
    pub(crate) fn sample_as_set(&self, clip: ClipId, time: f64, pose: &mut LocalPose) {
        self.sample(clip, self.root_motion(clip), time, pose);
    }

    /// The model matrices of so many first `joints` of that, in `pose`, which is of no use otherwise.
    pub(crate) fn place_first<'a>(
        &self,
        joints: usize,
        clip: ClipId,
        time: f64,
        pose: &'a mut Pose,
    ) -> &'a [Mat4] {
        self.sample_first(joints, clip, self.root_motion(clip), time, &mut pose.local);
        pose.make_room(&self.skeleton);
        self.skeleton.place_first(&pose.local, &mut pose.matrices[..joints]);
        &pose.matrices[..joints]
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

    /// Its clips, in the file's order, then those that were added.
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

    /// What a file calls a clip: its name, with `#` and its index if that alone would not
    /// [find](Self::find_clip) it. Like indexing, this panics on an id from a larger rig.
    pub fn clip_key(&self, clip: ClipId) -> String {
        match self[clip].name() {
            name if !name.is_empty() && self.clip_named(name) == Some(clip) => name.to_owned(),
            name => format!("{name}#{}", clip.index()),
        }
    }

    /// The first clip of that name. One whose name is missing or shared is `name#7`, by its index.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest name.
    pub fn find_clip(&self, name: &str) -> Result<ClipId> {
        let unknown = || Error::unknown("clip", name, self.clips.iter().map(Clip::name));
        self.clip_named(name).ok_or_else(unknown)
    }

    /// The same, without the cost of a suggestion.
    pub(crate) fn clip_named(&self, name: &str) -> Option<ClipId> {
        let found = self.clips.iter().position(|clip| clip.name() == name).or_else(|| {
            let (name, index) = words::numbered(name)?;
            (self.clips.get(index)?.name() == name).then_some(index)
        });
        found.map(ClipId::new)
    }

    /// What was skipped when its file was read or clips were added, as sentences for a person.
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

#[derive(Clone, Debug, Default)]
pub(crate) struct Extras {
    pub marker_names: Vec<String>,
    /// By [`ClipId::index`], and in the order of time.
    pub markers: Vec<Vec<(f64, MarkerId)>>,
    /// In the order of clips.
    pub windows: Vec<WindowSpan>,
    pub root_motions: Vec<RootMotion>,
    pub layers: Vec<Layer>,
    pub spaces: Vec<(Option<String>, BlendSpace)>,
}

/// Times are in seconds after the clip's first key.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(crate) struct WindowSpan {
    pub clip: ClipId,
    pub marker: MarkerId,
    pub from: f64,
    pub to: f64,
}

impl Extras {
    pub fn make_room(&mut self, clips: usize) {
        self.markers.resize(clips, Vec::new());
        self.root_motions.resize(clips, RootMotion::Keep);
    }
}

//! Gives one rig another's clips: by joint name if they have one skeleton, or else by retargeting.

mod bind;
pub(super) mod crouch;
pub(super) mod mimic;
mod solver;

use self::bind::Bind;
use self::solver::{RestingHumanoid, Retarget};
use super::{Channel, Clip, ClipId, Interpolation, LocalPose, Pose, Rig, Skeleton, Track};
use crate::{Error, ErrorKind, Result};

/// Of one clip, for all its joints together.
const MAX_KEYS: usize = 1 << 23;

enum Method<'a> {
    Bind(Bind<'a>),
    Retarget(Box<Retarget<'a>>),
}

impl Rig {
    /// Adds clips of another rig, each under a name of the caller's, and returns their ids.
    ///
    /// If the two have one skeleton, joints are bound by name, whatever their prefixes and units,
    /// and [`warnings`](Self::warnings) lists those that found no partner. Otherwise both must be
    /// humanoids, and the clips are retargeted.
    ///
    /// # Errors
    /// If the rigs fit in neither way, a clip is not the source's, or the rig would be too large.
    pub fn add_clips_from(
        &mut self,
        source: &Self,
        clips: impl IntoIterator<Item = (ClipId, impl Into<String>)>,
    ) -> Result<Vec<ClipId>> {
        let clips: Vec<_> = clips.into_iter().collect();
        let kept = self.clips().iter().filter(|clip| clip.take().is_none()).count();
        Self::check_size(self.skeleton(), kept + clips.len())?;
        let method = Method::choose(source, self)?;
        let mut made = Vec::new();
        for (id, name) in clips {
            let mut clip = method.convert(source.clip(id)?, self)?;
            (clip.name, clip.keys_hash) = (name.into(), source[id].keys_hash);
            clip.is_fitted = true;
            made.push((clip, source.travel(id).is_some()));
        }
        if let Method::Bind(bind) = method {
            let remarks = bind.remarks();
            self.warnings.retain(|warning| !remarks.contains(warning));
            self.warnings.extend(remarks);
        }
        self.drop_takes();
        Ok(made.into_iter().map(|(clip, travels)| self.push_clip(clip, travels)).collect())
    }
}

impl<'a> Method<'a> {
    fn choose(source: &'a Rig, target: &'a Rig) -> Result<Self> {
        let bind = Bind::new(source, target);
        if bind.is_sound() {
            return Ok(Self::Bind(bind));
        }
        let stranger = match (RestingHumanoid::of(source), RestingHumanoid::of(target)) {
            (Some(from), Some(to)) => return Ok(Self::Retarget(Retarget::new(from, to).into())),
            _ if bind.covers_most() => return Ok(Self::Bind(bind)),
            (_, None) => "the model",
            (None, _) => "the clips' rig",
        };
        let cause = format!(
            "the clips are for another skeleton ({}), and {stranger} is no humanoid",
            bind.remarks().join("; ")
        );
        let cure = "retargeting needs two legs with knees and two arms with elbows: if it has \
            them, name them in `[bones]`; if not, export the clips from the model's skeleton";
        Err(Error::new(ErrorKind::Unsupported, cause, cure))
    }

    fn convert(&self, clip: &Clip, target: &Rig) -> Result<Clip> {
        let (mut from, mut to) = (Pose::default(), Pose::default());
        baked(clip, target.skeleton(), |time| {
            clip.sample(time, &mut from.local);
            to.local.copy_from(target.skeleton().rest_pose());
            match self {
                Self::Bind(bind) => bind.apply(&from.local, &mut to.local),
                Self::Retarget(retarget) => retarget.apply(&mut from, &mut to),
            }
            to.local.clone()
        })
    }
}

/// A clip with the name and the times of another, and the poses that `pose_at` gives for those.
fn baked(clip: &Clip, skeleton: &Skeleton, pose_at: impl FnMut(f64) -> LocalPose) -> Result<Clip> {
    let times = clip.linear_times();
    if times.len().saturating_mul(skeleton.joints().len()) > MAX_KEYS {
        let cause = format!("clip {:?} would have over {MAX_KEYS} keys", clip.name());
        return Err(Error::new(ErrorKind::TooLarge, cause, "shorten it, or thin its keys"));
    }
    let poses: Vec<LocalPose> = times.iter().copied().map(pose_at).collect();

    let times: Vec<f32> = times.iter().map(|&time| time as f32).collect();
    let tracks = skeleton.joints().iter().flat_map(|joint| {
        [Channel::Rotation, Channel::Translation, Channel::Scale].map(|channel| {
            let values = poses.iter().map(|pose| pose.channel(joint.id(), channel)).collect();
            Track::new(joint.id(), channel, Interpolation::Linear, times.clone(), values)
        })
    });
    Clip::new(clip.name(), skeleton, tracks)
}

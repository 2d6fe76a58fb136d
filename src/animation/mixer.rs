//! The clips that are showing, each fading in over those before it.

use std::sync::Arc;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::{ClipId, LocalPose, Play, PlayId, Pose, Rig, Transition};

/// Bounds the cost of a pose, however often transitions interrupt each other.
const MAX_VOICES: usize = 4;

/// Seconds. Key times are `f32`, and tick lengths do not add up exactly; without this slack a
/// clip or fade that should end on a tick would end on the next.
pub(crate) const TIME_SLACK: f64 = 1e-6;

/// One clip in the mix.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Voice {
    pub id: PlayId,
    pub clip: ClipId,
    pub looping: bool,
    /// Seconds after the clip's first key.
    pub time: f64,
    pub speed: f64,
    duration: f64,
    fade_seconds: f64,
    fade_left: f64,
    /// The clip stays on its first frame until the fade is over.
    waits_for_fade: bool,
    /// A freeze holds it: neither its time nor its fade moves again.
    frozen: bool,
}

impl Voice {
    fn weight(&self) -> f64 {
        if self.fade_left > 0.0 { 1.0 - self.fade_left / self.fade_seconds } else { 1.0 }
    }

    fn delay(&self) -> f64 {
        if self.waits_for_fade { self.fade_left } else { 0.0 }
    }

    fn end_time(&self) -> f64 {
        if self.speed < 0.0 { 0.0 } else { self.duration }
    }

    /// Seconds until it reaches its end, or a loop the end of its cycle.
    pub fn seconds_to_end(&self) -> f64 {
        let left = (self.end_time() - self.time).abs();
        self.delay() + if left > 0.0 { left / self.speed.abs() } else { 0.0 }
    }

    fn advance(&mut self, dt: f64) {
        if self.frozen {
            return;
        }
        let time = self.time + (dt - self.delay()).max(0.0) * self.speed;
        self.time = match self.looping && self.duration > 0.0 {
            true if !(0.0..=self.duration).contains(&time) => time.rem_euclid(self.duration),
            _ => time.clamp(0.0, self.duration),
        };
        self.fade_left = if dt + TIME_SLACK < self.fade_left { self.fade_left - dt } else { 0.0 };
    }
}

/// What voices that no longer fit were showing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Baked {
    pose: LocalPose,
    /// Each clip's share of it; at most one entry for each clip of the rig.
    shares: Vec<(ClipId, f64)>,
}

/// All that decides a controller's pose. A frozen pose is just voices that stand still, so only
/// an overflow stores joint transforms.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mixer {
    /// Under the voices; with none, the rest pose is.
    baked: Option<Arc<Baked>>,
    voices: ArrayVec<Voice, MAX_VOICES>,
}

impl Mixer {
    pub(super) fn newest(&self) -> Option<&Voice> {
        self.voices.last()
    }

    pub(super) fn newest_mut(&mut self) -> Option<&mut Voice> {
        self.voices.last_mut()
    }

    pub(super) fn is_fading(&self) -> bool {
        self.newest().is_some_and(|voice| voice.fade_left > 0.0)
    }

    pub(super) fn start(&mut self, rig: &Rig, id: PlayId, play: Play, transition: Transition) {
        if transition.seconds == 0.0 {
            *self = Self::default();
        } else if self.voices.is_full() {
            self.bake_oldest(rig);
        }
        for voice in &mut self.voices {
            voice.frozen |= transition.freezes;
        }
        let duration = rig[play.clip].duration();
        let first_frame = if play.speed < 0.0 { duration } else { 0.0 };
        let mut voice = Voice {
            id,
            clip: play.clip,
            looping: play.looping,
            time: play.start.unwrap_or(first_frame),
            speed: play.speed,
            duration,
            fade_seconds: transition.seconds,
            fade_left: transition.seconds,
            waits_for_fade: transition.freezes,
            frozen: false,
        };
        // Brings the start time into the clip.
        voice.advance(0.0);
        self.voices.push(voice);
    }

    fn bake_oldest(&mut self, rig: &Rig) {
        let oldest = Self { baked: self.baked.take(), voices: self.voices.drain(..1).collect() };
        let mut baked = Baked { pose: LocalPose::default(), shares: Vec::new() };
        oldest.sample(rig, &mut baked.pose, &mut LocalPose::default());
        oldest.for_each_share(|clip, share| {
            match baked.shares.iter_mut().find(|entry| entry.0 == clip) {
                Some(entry) => entry.1 += share,
                None => baked.shares.push((clip, share)),
            }
        });
        self.baked = Some(Arc::new(baked));
    }

    pub(super) fn advance(&mut self, dt: f64) {
        for voice in &mut self.voices {
            voice.advance(dt);
        }
        if let Some(opaque) = self.voices.iter().rposition(|voice| voice.fade_left == 0.0) {
            self.baked = None;
            self.voices.drain(..opaque);
        }
    }

    /// Advances to where the newest voice ends, and leaves it exactly on that frame.
    pub(super) fn advance_to_end(&mut self, dt: f64) {
        self.advance(dt);
        if let Some(voice) = self.newest_mut() {
            voice.time = voice.end_time();
        }
    }

    /// Each clip's share of the pose, newest first. A clip may come more than once.
    pub(crate) fn for_each_share(&self, mut visit: impl FnMut(ClipId, f64)) {
        let mut left = 1.0;
        for voice in self.voices.iter().rev() {
            visit(voice.clip, left * voice.weight());
            left *= 1.0 - voice.weight();
        }
        for &(clip, share) in self.baked.iter().flat_map(|baked| &baked.shares) {
            visit(clip, left * share);
        }
    }

    fn sample(&self, rig: &Rig, pose: &mut LocalPose, scratch: &mut LocalPose) {
        if self.voices.first().is_none_or(|voice| voice.fade_left > 0.0) {
            let under = self.baked.as_ref().map_or(rig.skeleton().rest_pose(), |baked| &baked.pose);
            pose.copy_from(under);
        }
        for voice in &self.voices {
            if voice.fade_left == 0.0 {
                rig[voice.clip].sample(voice.time, pose);
            } else {
                rig[voice.clip].sample(voice.time, scratch);
                pose.blend(scratch, voice.weight() as f32);
            }
        }
    }

    pub(crate) fn evaluate(&self, rig: &Rig, pose: &mut Pose) {
        self.sample(rig, &mut pose.local, &mut pose.scratch[0]);
        rig.skeleton().local_to_model(&pose.local, &mut pose.matrices);
    }

    /// The pose a fraction `alpha` of the way from this state to a `later` one.
    pub(crate) fn evaluate_toward(&self, later: &Self, alpha: f32, rig: &Rig, pose: &mut Pose) {
        let [scratch, later_pose] = &mut pose.scratch;
        self.sample(rig, &mut pose.local, scratch);
        later.sample(rig, later_pose, scratch);
        pose.local.blend(later_pose, alpha);
        rig.skeleton().local_to_model(&pose.local, &mut pose.matrices);
    }
}

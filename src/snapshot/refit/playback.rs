//! What plays on each layer.

use std::mem::take;

use glam::Vec3;

use super::{Changes, Refit};
use crate::animation::{BlendSpaceId, ClipId, JointId, LayerId, LocalPose, Play, PlayId, Source};
use crate::character::def::kind::Space;
use crate::snapshot::convert::Convert;
use crate::snapshot::v3::{self, AnimationEvent};

/// All that a controller has for one layer.
pub(super) struct Lane {
    pub mixer: v3::Mixer,
    weight: f64,
    queue: v3::LayerQueue,
}

impl Default for Lane {
    fn default() -> Self {
        Self { mixer: v3::Mixer::default(), weight: 1.0, queue: v3::LayerQueue::default() }
    }
}

/// Takes them out of a stack and its `queues`. The base is first in both.
pub(super) fn take_lanes(stack: &mut v3::Stack, queues: Vec<v3::LayerQueue>) -> Vec<Lane> {
    let mut queues = queues.into_iter();
    let mixers = [(take(&mut stack.base), 1.0)].into_iter().chain(take(&mut stack.layers));
    mixers
        .map(|(mixer, weight)| Lane { mixer, weight, queue: queues.next().unwrap_or_default() })
        .collect()
}

/// Returns their queues.
pub(super) fn put_lanes(stack: &mut v3::Stack, lanes: Vec<Lane>) -> Vec<v3::LayerQueue> {
    let mut queues = Vec::new();
    for Lane { mixer, weight, queue } in lanes {
        if queues.is_empty() {
            stack.base = mixer;
        } else {
            stack.layers.push((mixer, weight));
        }
        queues.push(queue);
    }
    queues
}

impl Refit<'_> {
    /// The last tick's, which is only drawn.
    pub(super) fn drawn_stack(&self, stack: &mut v3::Stack) {
        let lanes = self.lanes(take_lanes(stack, Vec::new()), &mut Changes::default());
        put_lanes(stack, lanes);
    }

    /// Returns them by today's layers.
    pub(super) fn lanes(&self, saved: Vec<Lane>, changes: &mut Changes) -> Vec<Lane> {
        let mut lanes = vec![Lane::default()];
        for (index, mut lane) in saved.into_iter().enumerate() {
            let layer = if index == 0 { Some(LayerId::BASE) } else { self.ids.layer(index) };
            let goes_on = self.mixer(&mut lane.mixer, changes);
            self.queue(&mut lane.queue, layer.unwrap_or(LayerId::BASE), changes);
            let Some(layer) = layer else {
                if lane.mixer.playbacks.last().is_some_and(|it| it.source() != Source::Nothing) {
                    changes.note_gone("layer", self.from.layers.get(index), "its play has stopped");
                }
                self.stop(&mut lane, LayerId::BASE, changes);
                continue;
            };
            if !goes_on {
                self.stop(&mut lane, layer, changes);
            }
            lanes.resize_with(lanes.len().max(layer.index() + 1), Lane::default);
            lanes[layer.index()] = lane;
        }
        lanes
    }

    /// Empties a lane that has been refitted. Its one-shots are interrupted.
    pub(super) fn stop(&self, lane: &mut Lane, layer: LayerId, changes: &mut Changes) {
        let queue = take(&mut lane.queue);
        if let Some(newest) = take(&mut lane.mixer).playbacks.pop() {
            let clip = if let Source::Clip(clip) = newest.source() { Some(clip) } else { None };
            self.end(newest.id, clip, layer, queue.owes_notice, changes);
        }
        if let Some((id, play, _)) = queue.queued {
            let play: Play = play.convert();
            self.end(id, play.clip(), layer, !play.looping, changes);
        }
    }

    fn end(
        &self,
        play: PlayId,
        clip: Option<ClipId>,
        layer: LayerId,
        owes_event: bool,
        changes: &mut Changes,
    ) {
        changes.stopped.push(play);
        if owes_event && let Some(clip) = clip.or(self.stand_in()) {
            changes.ends.push(AnimationEvent::Interrupted { clip, play, layer });
        }
    }

    fn queue(&self, queue: &mut v3::LayerQueue, layer: LayerId, changes: &mut Changes) {
        let Some((id, play, transition)) = queue.queued.take() else { return };
        let play: Play = play.convert();
        let (source, start) = match play.source {
            Source::Clip(old) => {
                let start = play.start.map(|time| self.retimed(old, time));
                (self.played_clip(old, changes).map(Source::Clip), start)
            }
            Source::Space(old) => (self.played_space(old, changes).map(Source::Space), play.start),
            Source::Nothing => (Some(Source::Nothing), play.start),
        };
        match source {
            Some(source) => {
                queue.queued =
                    Some((id, Play { source, start, layer, ..play }.convert(), transition))
            }
            None => self.end(id, None, layer, !play.looping, changes),
        }
    }

    /// Returns false if its newest playback is of something that is gone, and so now of nothing.
    fn mixer(&self, mixer: &mut v3::Mixer, changes: &mut Changes) -> bool {
        let (count, mut goes_on) = (mixer.playbacks.len(), true);
        for (index, mut playback) in take(&mut mixer.playbacks).into_iter().enumerate() {
            goes_on = self.playback(&mut playback, changes);
            if !goes_on && index + 1 < count {
                continue;
            }
            // All that it was fading in over is gone, and the rest pose must not show instead.
            if index > 0 && mixer.playbacks.is_empty() {
                (mixer.baked, mixer.inertia, playback.fade_left) = (None, None, 0.0);
            }
            mixer.playbacks.push(playback);
        }
        if let Some(baked) = &mut mixer.baked {
            self.baked(baked);
        }
        if let Some((inertia, _)) = &mut mixer.inertia {
            self.inertia(inertia);
        }
        goes_on
    }

    fn playback(&self, playback: &mut v3::Playback, changes: &mut Changes) -> bool {
        playback.seams.retain_mut(|seam| {
            seam.clips.iter_mut().all(|clip| {
                let today =
                    self.ids.clip(ClipId::new((*clip).into())).filter(|&it| self.def.is_take(it));
                today.map(|today| *clip = today.index() as u16).is_some()
            })
        });
        let source = match std::mem::replace(&mut playback.source, v3::Source::Nothing) {
            v3::Source::Clip(old) => {
                playback.time = self.retimed(old, playback.time);
                self.played_clip(old, changes).map(v3::Source::Clip)
            }
            v3::Source::Space(old, blend) => {
                self.played_space(old, changes).map(|space| v3::Source::Space(space, blend))
            }
            v3::Source::Nothing => Some(v3::Source::Nothing),
        };
        source.map(|source| playback.source = source).is_some()
    }

    /// A time in a saved clip, at the same share of today's.
    pub(super) fn retimed(&self, old: ClipId, time: f64) -> f64 {
        let Some(clip) = self.ids.clip(old) else { return 0.0 };
        let now = self.to.durations[clip.index()];
        match self.from.durations.get(old.index()) {
            Some(&then) if then != now && then > 0.0 => time / then * now,
            _ => time,
        }
        .min(now)
    }

    fn played_clip(&self, old: ClipId, changes: &mut Changes) -> Option<ClipId> {
        let clip = self.ids.clip(old);
        if clip.is_none() {
            changes.note_gone("clip", self.from.clips.get(old.index()), "its play has stopped");
        }
        clip
    }

    fn played_space(&self, old: BlendSpaceId, changes: &mut Changes) -> Option<BlendSpaceId> {
        let space = self.ids.space(old);
        let name = match self.from.spaces.get(old.0 as usize) {
            Some(Space::Named(name)) => Some(name),
            // Locomotion chooses again, and nothing is lost.
            Some(Space::Gaits(_)) => return space,
            Some(Space::Unused) | None => None,
        };
        if space.is_none() {
            changes.note_gone("blend space", name, "its play has stopped");
        }
        space
    }

    fn baked(&self, baked: &mut v3::Baked) {
        self.shares(&mut baked.shares);
        if self.from.joints != self.to.joints {
            let old_pose: LocalPose = baked.pose.convert();
            let mut pose = self.def.rig().skeleton().rest_pose().clone();
            for old in 0..self.from.joints.len() {
                if let (Some(joint), Some(saved)) =
                    (self.ids.joint(old), old_pose.get(JointId::new(old)))
                {
                    pose.set(joint, saved);
                }
            }
            baked.pose = pose.convert();
        }
    }

    fn inertia(&self, inertia: &mut v3::Inertia) {
        self.shares(&mut inertia.shares);
        let mut joints = vec![[[Vec3::ZERO; 3]; 2]; self.to.joints.len()];
        for (old, &offsets) in inertia.joints.iter().enumerate() {
            if let Some(joint) = self.ids.joint(old) {
                joints[joint.index()] = offsets;
            }
        }
        inertia.joints = joints;
    }

    fn shares(&self, shares: &mut Vec<(ClipId, f64)>) {
        *shares =
            shares.iter().filter_map(|&(old, share)| Some((self.ids.clip(old)?, share))).collect();
    }
}

impl v3::Playback {
    pub(super) fn source(&self) -> Source {
        match self.source {
            v3::Source::Clip(clip) => Source::Clip(clip),
            v3::Source::Space(space, _) => Source::Space(space),
            v3::Source::Nothing => Source::Nothing,
        }
    }
}

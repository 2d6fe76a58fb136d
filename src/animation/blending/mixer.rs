//! The clips that are showing on one layer, each fading in over those before it.

use std::sync::Arc;

use super::inertia::{Inertia, Moving};
use crate::animation::playback::instance::Playback;
use crate::animation::playback::list::Playbacks;
use crate::animation::playback::play::Source;
use crate::animation::{
    ClipId, Easing, LocalPose, Play, PlayId, Rig, Style, TIME_SLACK, Transition, Travel,
};
use crate::base::shared::clone_in_place;

/// Seconds over which a joint's velocity is taken.
const GLANCE: f64 = 1e-3;

/// What playbacks that no longer fit were showing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Baked {
    pub pose: LocalPose,
    /// How far it hides what is under the layer.
    pub cover: f64,
    /// Each clip's share of it; at most one entry for each clip of the rig.
    pub shares: Vec<(ClipId, f64)>,
}

/// A frozen pose is just playbacks that stand still, so only an overflow or an inertial transition
/// stores joint transforms.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Mixer {
    /// Under the playbacks.
    pub baked: Option<Arc<Baked>>,
    /// Added to the oldest playback, with the seconds that it has left.
    pub inertia: Option<(Arc<Inertia>, f64)>,
    pub playbacks: Playbacks,
}

clone_in_place!(Mixer: baked, inertia, playbacks);

impl Mixer {
    /// Whether anything in it has root motion to use.
    pub fn may_travel(&self, rig: &Rig) -> bool {
        self.playbacks.iter().any(|playback| playback.may_travel(rig))
    }

    pub fn retune(&mut self, rig: &Rig) {
        self.playbacks.iter_mut().for_each(|playback| playback.retune(rig));
    }

    pub fn newest(&self) -> Option<&Playback> {
        self.playbacks.newest()
    }

    pub fn newest_mut(&mut self) -> Option<&mut Playback> {
        self.playbacks.newest_mut()
    }

    #[inline]
    pub fn lone_playback(&self) -> Option<&Playback> {
        self.newest().filter(|_| self.playbacks.len() == 1 && !self.is_fading())
    }

    pub fn is_fading(&self) -> bool {
        self.inertia.is_some() || self.newest().is_some_and(|playback| playback.fade_left > 0.0)
    }

    pub fn start(&mut self, rig: &Rig, id: PlayId, mut play: Play, mut transition: Transition) {
        // A fade to nothing that has not begun would only make the new clip's fade dip.
        if self
            .newest()
            .is_some_and(|playback| playback.source == Source::Nothing && playback.weight() == 0.0)
        {
            self.playbacks.pop();
        }
        if let (Source::Space(_), Some(Playback { source: Source::Space(_), time, .. })) =
            (play.source, self.newest())
        {
            play.start = play.start.or(Some(*time));
        }
        if transition.style == Style::Inertial && transition.seconds > 0.0 {
            let new = Self {
                playbacks: [Playback::new(rig, id, play, Transition::CUT)].into_iter().collect(),
                ..Self::default()
            };
            if let Some(inertia) = self.inertia_toward(&new, rig, transition) {
                *self = Self { inertia: Some((Arc::new(inertia), transition.seconds)), ..new };
                return;
            }
            // With no whole pose on one side there is no difference to decay. A blend that starts
            // slowly keeps velocities too.
            transition.easing = Easing::InOut;
        }
        if transition.seconds == 0.0 {
            (self.baked, self.inertia) = (None, None);
            self.playbacks.clear();
        } else if self.playbacks.is_full() {
            self.bake_oldest(rig);
        }
        for playback in self.playbacks.iter_mut() {
            playback.frozen |= transition.style == Style::FreezeAndBlend;
        }
        self.playbacks.push(Playback::new(rig, id, play, transition));
    }

    fn inertia_toward(&self, new: &Self, rig: &Rig, transition: Transition) -> Option<Inertia> {
        let moving = |mixer: &Self, seconds: f64| {
            let (mut later, mut scratch) = (mixer.clone(), Default::default());
            let mut moving = Moving(LocalPose::default(), LocalPose::default(), seconds);
            later.step(seconds);
            later.sample(rig, &mut moving.1, &mut scratch);
            (mixer.sample(rig, &mut moving.0, &mut scratch) == 1.0).then_some(moving)
        };
        let looks_back = self.newest().is_some_and(Playback::has_just_ended);
        let (old, new) =
            (moving(self, if looks_back { -GLANCE } else { GLANCE })?, moving(new, GLANCE)?);
        let joints = rig.skeleton().joints().len();
        let mut inertia = Inertia::new(joints, &old, &new, transition.seconds, transition.easing);
        inertia.shares = self.shares(rig);
        Some(inertia)
    }

    fn bake_oldest(&mut self, rig: &Rig) {
        let playbacks = self.playbacks.take_oldest().into_iter().collect();
        let oldest = Self { baked: self.baked.take(), inertia: self.inertia.take(), playbacks };
        let mut pose = LocalPose::default();
        let cover = oldest.sample(rig, &mut pose, &mut Default::default());
        self.baked = Some(Arc::new(Baked { pose, cover, shares: oldest.shares(rig) }));
    }

    /// Moves the positions of blend spaces.
    pub fn smooth(&mut self, rig: &Rig, dt: f64) {
        for playback in self.playbacks.iter_mut().filter(|playback| !playback.frozen) {
            if let Source::Space(space) = playback.source {
                playback.blend.smooth(rig.space(space), playback.time, dt);
            }
        }
    }

    fn step(&mut self, dt: f64) {
        self.playbacks.iter_mut().for_each(|playback| playback.advance(dt));
        let is_running = |_: &_| self.playbacks.oldest().is_some_and(|playback| !playback.frozen);
        if let Some((_, left)) = self.inertia.as_mut().filter(is_running) {
            *left -= dt;
        }
        self.inertia.take_if(|(_, left)| *left < TIME_SLACK);
    }

    pub fn advance(&mut self, dt: f64) {
        self.step(dt);
        let fading = self.playbacks.iter().rev().position(|playback| playback.fade_left == 0.0);
        if let Some(fading) = fading {
            self.baked = None;
            while self.playbacks.len() > fading + 1 {
                self.inertia = None;
                self.playbacks.take_oldest();
            }
        }
    }

    /// The travel in the next `dt`, and the share of the pose that has any to use.
    ///
    /// A one-shot counts in full while it is the newest, so that a roll goes as far whatever its
    /// fade, and not at all after that. Loops count by their weights.
    pub fn travel(&self, rig: &Rig, dt: f64) -> (Travel, f64) {
        let newest = self.newest().filter(|playback| !playback.looping);
        if let Some(own) = newest.map(|playback| playback.travel(rig, dt)).filter(|own| own.1 > 0.0)
        {
            return own;
        }
        let (mut travel, mut share, mut left) = (Travel::default(), 0.0, 1.0);
        for playback in self.playbacks.iter().rev() {
            let weight = left * playback.weight();
            left -= weight;
            let own = if playback.looping { playback.travel(rig, dt) } else { Default::default() };
            (travel, share) = (travel.plus(own.0, weight), share + own.1 * weight);
        }
        (travel, share)
    }

    /// Each clip's share of the pose, newest first. A clip may come more than once.
    pub fn for_each_share(&self, rig: &Rig, mut visit: impl FnMut(ClipId, f64)) {
        let mut left = 1.0;
        for (index, playback) in (0..self.playbacks.len()).rev().zip(self.playbacks.iter().rev()) {
            let mut own = left * playback.weight();
            left -= own;
            if let Some((inertia, seconds)) = self.inertia.as_ref().filter(|_| index == 0) {
                let old = own * inertia.weight(*seconds);
                inertia.shares.iter().for_each(|&(clip, share)| visit(clip, old * share));
                own -= old;
            }
            playback.for_each_part(rig, |part| visit(part.clip, own * f64::from(part.weight)));
        }
        for &(clip, share) in self.baked.iter().flat_map(|baked| &baked.shares) {
            visit(clip, left * share);
        }
    }

    fn shares(&self, rig: &Rig) -> Vec<(ClipId, f64)> {
        let mut shares: Vec<(ClipId, f64)> = Vec::new();
        self.for_each_share(rig, |clip, share| {
            match shares.iter_mut().find(|entry| entry.0 == clip) {
                Some(entry) => entry.1 += share,
                None => shares.push((clip, share)),
            }
        });
        shares
    }

    /// Returns how far the pose hides what is under the layer. At 0 it has not been written.
    pub fn sample(&self, rig: &Rig, pose: &mut LocalPose, scratch: &mut [LocalPose; 2]) -> f64 {
        let [own, scratch] = scratch;
        let mut cover = self.baked.as_ref().map_or(0.0, |baked| {
            pose.copy_from(&baked.pose);
            baked.cover
        });
        for (index, playback) in self.playbacks.iter().enumerate() {
            let weight = playback.weight();
            let under = cover * (1.0 - weight);
            if playback.source == Source::Nothing || weight == 0.0 {
                cover = under;
                continue;
            }
            let target = if under == 0.0 { &mut *pose } else { &mut *own };
            playback.sample(rig, target, scratch);
            if let Some((inertia, left)) = self.inertia.as_ref().filter(|_| index == 0) {
                inertia.apply(*left, target);
            }
            cover = if cover == 1.0 { 1.0 } else { under + weight };
            if under > 0.0 {
                pose.blend(own, (weight / cover) as f32);
            }
        }
        cover
    }
}

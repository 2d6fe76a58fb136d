//! All that decides a controller's pose: the base layer, and those over it.

use super::layer::LayerId;
use super::mixer::Mixer;
use crate::animation::playback::instance::Playback;
use crate::animation::playback::play::Source;
use crate::animation::{ClipId, LocalPose, Pose, Rig};
use crate::base::shared::clone_in_place;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Stack {
    pub base: Mixer,
    /// Up to the last that was used.
    pub layers: Vec<Upper>,
    /// The share that is taken off the weights of all those, under a roof.
    pub fade: f64,
}

/// A layer over the base.
#[derive(Debug, PartialEq)]
pub(crate) struct Upper {
    pub mixer: Mixer,
    pub weight: f64,
}

clone_in_place!(Stack: base, layers, fade);
clone_in_place!(Upper: mixer, weight);

impl Stack {
    /// Fits one from a snapshot to blend spaces that have been tuned since.
    pub fn retune(&mut self, rig: &Rig) {
        self.for_each_mixer(|mixer| mixer.retune(rig));
    }

    pub(crate) fn base(&self) -> &Mixer {
        &self.base
    }

    pub(crate) fn mixer(&self, layer: LayerId) -> Option<&Mixer> {
        match layer.index().checked_sub(1) {
            None => Some(&self.base),
            Some(index) => self.layers.get(index).map(|layer| &layer.mixer),
        }
    }

    pub(crate) fn mixer_mut(&mut self, layer: LayerId) -> &mut Mixer {
        if layer == LayerId::BASE { &mut self.base } else { &mut self.upper(layer).mixer }
    }

    pub(crate) fn set_weight(&mut self, layer: LayerId, weight: f64) {
        self.upper(layer).weight = weight;
    }

    fn upper(&mut self, layer: LayerId) -> &mut Upper {
        if self.layers.len() < layer.index() {
            self.layers
                .resize_with(layer.index(), || Upper { mixer: Mixer::default(), weight: 1.0 });
        }
        &mut self.layers[layer.index() - 1]
    }

    /// The one playback that shows, if there is only one.
    #[inline]
    pub(crate) fn lone_playback(&self) -> Option<&Playback> {
        if !self.shows_a_layer() { self.base.lone_playback() } else { None }
    }

    /// Whether anything plays over the base.
    #[inline]
    pub(crate) fn shows_a_layer(&self) -> bool {
        let is_hidden = |Upper { mixer, weight }: &Upper| {
            *weight == 0.0
                || mixer.newest().is_none()
                || mixer.lone_playback().is_some_and(|playback| playback.source == Source::Nothing)
        };
        !self.layers.iter().all(is_hidden)
    }

    /// The layers that have been used, from the base up.
    pub(crate) fn ids(&self) -> impl Iterator<Item = LayerId> + use<> {
        (0..self.layers.len() as u8 + 1).map(LayerId)
    }

    pub(crate) fn for_each_mixer(&mut self, mut visit: impl FnMut(&mut Mixer)) {
        visit(&mut self.base);
        for layer in &mut self.layers {
            visit(&mut layer.mixer);
        }
    }

    /// Each clip's share of the base layer. A clip may come more than once.
    pub fn for_each_share(&self, rig: &Rig, visit: impl FnMut(ClipId, f64)) {
        self.base.for_each_share(rig, visit);
    }

    /// Each clip that has any weight, on any layer. A clip may come more than once.
    pub fn for_each_shown_clip(&self, rig: &Rig, mut visit: impl FnMut(ClipId)) {
        let upper = self.layers.iter().filter(|layer| layer.weight > 0.0).map(|layer| &layer.mixer);
        for mixer in upper.chain([&self.base]) {
            mixer.for_each_share(rig, |clip, share| {
                if share > 0.0 {
                    visit(clip);
                }
            });
        }
    }

    fn sample(
        &self,
        rig: &Rig,
        pose: &mut LocalPose,
        own: &mut LocalPose,
        scratch: &mut [LocalPose; 2],
    ) {
        let cover = self.base.sample(rig, pose, scratch);
        if cover < 1.0 {
            pose.blend(rig.skeleton().rest_pose(), (1.0 - cover) as f32);
        }
        for (Upper { mixer, weight }, layer) in self.layers.iter().zip(rig.layers()) {
            if *weight == 0.0 {
                continue;
            }
            let cover = mixer.sample(rig, own, scratch);
            if cover > 0.0 {
                layer.apply(rig.skeleton(), own, (cover * weight * (1.0 - self.fade)) as f32, pose);
            }
        }
    }

    pub fn evaluate(&self, rig: &Rig, pose: &mut Pose) {
        pose.make_room(rig.skeleton());
        self.sample(rig, &mut pose.local, &mut pose.layer, &mut pose.scratch);
        pose.update(rig.skeleton());
    }

    /// The pose a fraction `alpha` of the way from this state to a `later` one.
    pub fn evaluate_toward(&self, later: &Self, alpha: f32, rig: &Rig, pose: &mut Pose) {
        pose.make_room(rig.skeleton());
        // As a rule the same clips play in both, and are sampled once, at the time between.
        if let Some(between) = self.playback_toward(later, alpha) {
            between.sample(rig, &mut pose.local, &mut pose.scratch[0]);
        } else {
            self.sample(rig, &mut pose.local, &mut pose.layer, &mut pose.scratch);
            later.sample(rig, &mut pose.later, &mut pose.layer, &mut pose.scratch);
            pose.local.blend(&pose.later, alpha);
        }
        pose.update(rig.skeleton());
    }

    #[inline]
    fn playback_toward(&self, later: &Self, alpha: f32) -> Option<Playback> {
        let (from, to) = (self.lone_playback()?, later.lone_playback()?);
        if to.source == Source::Nothing || alpha == 0.0 {
            return None;
        }
        to.back_toward(from, f64::from(1.0 - alpha))
    }
}

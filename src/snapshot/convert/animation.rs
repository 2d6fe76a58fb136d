//! An animation controller.

use std::sync::Arc;

use super::{Convert, same_fields};
use crate::Result;
use crate::animation::blending::blend::Blend;
use crate::animation::blending::mixer::{Baked, Inertia, Mixer};
use crate::animation::blending::stack::Upper;
use crate::animation::playback::controller::{ControllerState, LayerQueue};
use crate::animation::playback::instance::{MAX_PLAYBACKS, Playback};
use crate::animation::playback::play::check_speed;
use crate::animation::playback::seam::{MAX_SEAMS, Seam};
use crate::animation::{
    AnimationController, AnimationEvent, BlendSpace, ClipId, LocalPose, Play, PlayId, Rig, Source,
    Stack, Transition, Window,
};
use crate::base::check::{self, ensure};
use crate::snapshot::v3;

same_fields!(Seam, v3::Seam: clips, times, speed, milliseconds, age);

impl AnimationController {
    pub(in crate::snapshot) fn save(&self) -> v3::Controller {
        let ControllerState { stack, base, queues, events, windows, plays, travel, may_travel: _ } =
            &self.state;
        v3::Controller {
            stack: stack.save(),
            base: base.save(),
            queues: queues.iter().map(LayerQueue::save).collect(),
            events: events.iter().map(Convert::convert).collect(),
            windows: windows.convert(),
            plays: *plays,
            travel: travel.convert(),
        }
    }

    /// Refuses one that is not of this rig, or that no update could have left.
    pub(in crate::snapshot) fn load(rig: &Arc<Rig>, saved: &v3::Controller) -> Result<Self> {
        ensure(saved.queues.len() <= rig.layers().len(), "queues")?;
        ensure(saved.plays <= u64::MAX / 2, "plays")?;
        let events: Vec<AnimationEvent> = saved.events.convert();
        events.iter().try_for_each(|event| event.check(rig))?;
        let windows: Vec<Window> = saved.windows.convert();
        windows.iter().try_for_each(|&it| AnimationEvent::WindowOpened(it).check(rig))?;
        let mut controller = Self::new(rig.clone());
        let state = &mut controller.state;
        state.stack = Stack::load(rig, &saved.stack)?;
        state.base = LayerQueue::load(rig, 0, &saved.base)?;
        for (layer, queue) in (1..).zip(&saved.queues) {
            state.queues.push(LayerQueue::load(rig, layer, queue)?);
        }
        state.events.extend(events);
        state.windows = windows;
        state.plays = saved.plays;
        state.travel = saved.travel.convert();
        state.may_travel = state.stack.base().may_travel(rig);
        Ok(controller)
    }

    /// Fits one from a snapshot to blend spaces that have been tuned since.
    pub(in crate::snapshot) fn retune(&mut self) {
        self.state.stack.retune(&self.rig);
    }
}

impl LayerQueue {
    fn save(&self) -> v3::LayerQueue {
        let queued =
            self.queued.as_deref().map(|(id, play, how)| (*id, play.convert(), how.convert()));
        v3::LayerQueue { owes_notice: self.owes_end_event, fade_out: self.fade_out, queued }
    }

    fn load(rig: &Rig, layer: usize, saved: &v3::LayerQueue) -> Result<Self> {
        check::seconds("fade_out", saved.fade_out.unwrap_or(0.0))?;
        let queued: Option<Box<(PlayId, Play, Transition)>> = saved
            .queued
            .as_ref()
            .map(|(id, play, how)| Box::new((*id, play.convert(), how.convert())));
        if let Some((_, play, transition)) = queued.as_deref() {
            ensure(play.layer.index() == layer, "queued")?;
            rig.check_play(play).and(play.check()).and(transition.check())?;
        }
        Ok(Self { owes_end_event: saved.owes_notice, fade_out: saved.fade_out, queued })
    }
}

impl AnimationEvent {
    /// Its ids must be this rig's, since a game indexes by them.
    pub(super) fn check(&self, rig: &Rig) -> Result<()> {
        rig.clip(self.clip())?;
        match *self {
            Self::Footstep { foot, .. } => rig.skeleton().joint(foot).map(drop),
            Self::Marker { marker, layer, .. }
            | Self::WindowOpened(Window { marker, layer, .. })
            | Self::WindowClosed(Window { marker, layer, .. }) => {
                ensure(rig.marker_name(marker).is_some(), "marker").and(rig.check_layer(layer))
            }
            Self::Finished { layer, .. }
            | Self::Interrupted { layer, .. }
            | Self::Looped { layer, .. } => rig.check_layer(layer),
        }
    }
}

impl Playback {
    pub(in crate::snapshot) fn save(&self) -> v3::Playback {
        v3::Playback {
            id: self.id,
            source: match self.source {
                Source::Clip(clip) => v3::Source::Clip(clip),
                Source::Space(space) => v3::Source::Space(space, self.blend.save()),
                Source::Nothing => v3::Source::Nothing,
            },
            looping: self.looping,
            root_motion: self.root_motion.convert(),
            time: self.time,
            speed: self.speed,
            fade_seconds: self.fade_seconds,
            fade_left: self.fade_left,
            easing: self.easing.convert(),
            waits_for_fade: self.waits_for_fade,
            frozen: self.frozen,
            is_fresh: self.is_fresh,
            has_rested: self.has_rested,
            seams: self.seams[..].convert(),
        }
    }

    pub(in crate::snapshot) fn load(rig: &Rig, saved: &v3::Playback) -> Result<Self> {
        let (source, duration, blend) = match &saved.source {
            &v3::Source::Clip(clip) => {
                (Source::Clip(clip), rig.clip(clip)?.duration(), Blend::of_clip())
            }
            v3::Source::Space(space, blend) => {
                ensure(rig.has_space(*space), "source")?;
                (Source::Space(*space), 1.0, Blend::load(rig.space(*space), blend)?)
            }
            v3::Source::Nothing => (Source::Nothing, 1.0, Blend::of_clip()),
        };
        ensure((0.0..=duration).contains(&saved.time), "time")?;
        let fade_seconds = check::seconds("fade_seconds", saved.fade_seconds)?;
        let is_take = |clip: ClipId| rig.clip(clip).is_ok_and(|clip| clip.take().is_some());
        let seams = || saved.seams.iter().map(Convert::convert);
        let is_sound = |seam: Seam| {
            seam.sides().iter().all(|side| is_take(side.0))
                && (0.0..seam.seconds()).contains(&seam.age)
        };
        ensure(saved.seams.len() <= MAX_SEAMS && seams().all(is_sound), "seams")?;
        let is_take = matches!(source, Source::Clip(clip) if is_take(clip));
        Ok(Self {
            id: saved.id,
            source,
            looping: saved.looping,
            root_motion: saved.root_motion.convert(),
            time: saved.time,
            speed: check_speed(saved.speed)?,
            duration,
            blend,
            fade_seconds,
            fade_left: check::in_range("fade_left", saved.fade_left, 0.0..=fade_seconds)?,
            easing: saved.easing.convert(),
            waits_for_fade: saved.waits_for_fade,
            frozen: saved.frozen,
            is_fresh: saved.is_fresh,
            has_rested: saved.has_rested,
            is_take,
            seams: seams().collect(),
        })
    }
}

impl Stack {
    pub(in crate::snapshot) fn save(&self) -> v3::Stack {
        let layers = self.layers.iter().map(|layer| (layer.mixer.save(), layer.weight));
        v3::Stack { base: self.base.save(), layers: layers.collect(), fade: self.fade }
    }

    /// Refuses one that is not of this rig, or that no play could have left.
    pub(in crate::snapshot) fn load(rig: &Rig, saved: &v3::Stack) -> Result<Self> {
        ensure(saved.layers.len() <= rig.layers().len(), "layers")?;
        let mut layers = Vec::new();
        for (mixer, weight) in &saved.layers {
            let weight = check::in_range("weight", *weight, 0.0..=1.0)?;
            layers.push(Upper { mixer: Mixer::load(rig, mixer)?, weight });
        }
        let fade = check::in_range("fade", saved.fade, 0.0..=1.0)?;
        Ok(Self { base: Mixer::load(rig, &saved.base)?, layers, fade })
    }
}

impl Mixer {
    pub(in crate::snapshot) fn save(&self) -> v3::Mixer {
        v3::Mixer {
            baked: self.baked.as_deref().map(Baked::save),
            inertia: self.inertia.as_ref().map(|(inertia, left)| (inertia.save(), *left)),
            playbacks: self.playbacks.iter().map(Playback::save).collect(),
        }
    }

    pub(in crate::snapshot) fn load(rig: &Rig, saved: &v3::Mixer) -> Result<Self> {
        let load_shares = |shares: &[(ClipId, f64)]| {
            shares.iter().try_for_each(|share| rig.clip(share.0).map(drop)).map(|()| shares.into())
        };
        ensure(saved.playbacks.len() <= MAX_PLAYBACKS, "playbacks")?;
        let mut mixer = Self::default();
        for playback in &saved.playbacks {
            mixer.playbacks.push(Playback::load(rig, playback)?);
        }
        if let Some(v3::Baked { pose, cover, shares }) = &saved.baked {
            let pose: LocalPose = pose.convert();
            let is_whole = pose.groups.len() == rig.skeleton().rest_pose().groups.len();
            ensure(*cover == 0.0 || is_whole && (0.0..1.01).contains(cover), "baked")?;
            mixer.baked = Some(Arc::new(Baked {
                pose,
                cover: *cover,
                shares: load_shares(shares)?,
                origin: None,
            }));
        }
        if let Some((saved, left)) = &saved.inertia {
            ensure(0.0 < *left && *left <= saved.seconds, "inertia")?;
            let inertia = Inertia {
                seconds: saved.seconds,
                easing: saved.easing.convert(),
                joints: saved.joints.clone(),
                shares: load_shares(&saved.shares)?,
                origin: None,
            };
            mixer.inertia = Some((Arc::new(inertia), *left));
        }
        Ok(mixer)
    }
}

impl Baked {
    pub(in crate::snapshot) fn save(&self) -> v3::Baked {
        v3::Baked { pose: self.pose.convert(), cover: self.cover, shares: self.shares.clone() }
    }
}

impl Inertia {
    pub(in crate::snapshot) fn save(&self) -> v3::Inertia {
        let Self { seconds, easing, ref joints, ref shares, origin: _ } = *self;
        v3::Inertia {
            seconds,
            easing: easing.convert(),
            joints: joints.clone(),
            shares: shares.clone(),
        }
    }
}

impl Blend {
    pub(in crate::snapshot) fn save(&self) -> v3::Blend {
        let Self { target, position, velocity, clock, lap, footfalls, .. } = *self;
        v3::Blend { target, position, velocity, clock, lap, footfalls }
    }

    pub(in crate::snapshot) fn load(space: &BlendSpace, saved: &v3::Blend) -> Result<Self> {
        let v3::Blend { target, position, velocity, clock, lap, footfalls } = *saved;
        let weights = space.weights(position);
        ensure(weights.iter().all(|&(_, weight)| weight < 1.01), "position")?;
        let pace = space.pace(position, &weights);
        Ok(Self { target, position, velocity, weights, pace, clock, lap, footfalls })
    }
}

//! The animation controller: what its owner can ask of it.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec2;

use super::event::AnimationEvent;
use super::instance::Playback;
use super::play::{Play, PlayId, Source, Transition, check_speed};
use super::windows::Window;
use crate::animation::blending::blend_space::check_position;
use crate::animation::{ClipId, LayerId, Pose, Rig, Stack, Take, Travel};
use crate::base::check;
use crate::base::shared::clone_in_place;
use crate::{Error, Result};

/// Metres: a stride that is shorter does not show.
const FIRST_STEP: f32 = 2e-3;
/// Seconds in which a performer takes two steps, at most.
const TAKE_CYCLE: f64 = 1.2;

/// Plays the clips of one rig, with transitions, and calls its owner back when a one-shot ends.
///
/// ```
/// use surefoot::animation::{AnimationController, AnimationEvent, Play, Transition};
///
/// let rig = surefoot::mannequin();
/// let (punch, idle) = (rig.find_clip("Punch")?, rig.find_clip("Idle")?);
/// let mut controller = AnimationController::new(rig);
/// controller.play(punch, Transition::CUT)?;
///
/// controller.update(2.0, &mut |controller: &mut AnimationController, event| {
///     if let AnimationEvent::Finished { .. } = event {
///         controller.play(Play::looped(idle), Transition::blend(0.2)).unwrap();
///     }
/// })?;
/// assert_eq!(controller.clip(), Some(idle));
/// # Ok::<(), surefoot::Error>(())
/// ```
#[derive(Debug)]
pub struct AnimationController {
    pub(crate) rig: Arc<Rig>,
    pub(crate) state: ControllerState,
}

#[derive(Debug, Default)]
pub(crate) struct ControllerState {
    pub stack: Stack,
    pub base: LayerQueue,
    /// For the layers over the base, up to the last that was played on.
    pub queues: Vec<LayerQueue>,
    pub events: VecDeque<AnimationEvent>,
    pub windows: Vec<Window>,
    pub plays: u64,
    /// Since the last update began.
    pub travel: Travel,
    /// Some play has had root motion to use. Until then none is looked for.
    pub may_travel: bool,
}

clone_in_place!(AnimationController: rig, state);
clone_in_place!(ControllerState: stack, base, queues, events, windows, plays, travel, may_travel);

impl AnimationController {
    /// A controller that shows the rest pose until something is played.
    pub fn new(rig: impl Into<Arc<Rig>>) -> Self {
        // Room up front, so that an ordinary update never allocates.
        let state =
            ControllerState { events: VecDeque::with_capacity(4), ..ControllerState::default() };
        Self { rig: rig.into(), state }
    }

    /// The rig that it plays.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.rig
    }

    /// Starts a clip, even if it is the one that is playing. A one-shot that it replaces is
    /// reported as interrupted in the next update, or in this one if called from a callback.
    ///
    /// # Errors
    /// If an id is not this rig's, or a number is NaN or out of range.
    pub fn play(&mut self, play: impl Into<Play>, transition: Transition) -> Result<PlayId> {
        let play = play.into();
        self.check(play, transition)?;
        Ok(self.play_checked(play, transition))
    }

    /// Fades a layer out. Under the base layer is the rest pose.
    ///
    /// # Errors
    /// If the layer is not this rig's, or the time is NaN or out of range.
    pub fn stop_layer(&mut self, layer: LayerId, transition: Transition) -> Result<()> {
        self.rig.check_layer(layer).and(transition.check())?;
        self.stop_checked(layer, transition);
        Ok(())
    }

    pub(crate) fn stop_checked(&mut self, layer: LayerId, transition: Transition) {
        self.play_checked(Play::of(Source::Nothing, true).on(layer), transition);
    }

    pub(crate) fn check(&self, play: Play, transition: Transition) -> Result<()> {
        self.rig.check_play(&play).and(play.check()).and(transition.check())
    }

    /// Plays the base layer's clip at a multiple of its own speed; 0 pauses it. Fades keep their
    /// own time.
    ///
    /// # Errors
    /// If the speed is NaN or out of range.
    pub fn set_speed(&mut self, speed: f64) -> Result<()> {
        self.set_layer_speed(LayerId::BASE, speed)
    }

    /// [`set_speed`](Self::set_speed), for any layer.
    ///
    /// # Errors
    /// If the layer is not this rig's, or the speed is NaN or out of range.
    pub fn set_layer_speed(&mut self, layer: LayerId, speed: f64) -> Result<()> {
        let speed = self.rig.check_layer(layer).and(check_speed(speed))?;
        self.set_speed_checked(layer, speed);
        Ok(())
    }

    pub(crate) fn set_speed_checked(&mut self, layer: LayerId, speed: f64) {
        // A one-shot that has ended holds its frame.
        if self.is_running_on(layer)
            && let Some(playback) = self.newest_mut(layer)
        {
            playback.speed = speed;
        }
    }

    /// Sends the blend space that is playing on a layer toward a position.
    ///
    /// # Errors
    /// If the layer is not this rig's, or the position is NaN or out of range.
    pub fn set_blend_position(&mut self, layer: LayerId, position: impl Into<Vec2>) -> Result<()> {
        let position = self.rig.check_layer(layer).and(check_position(position.into()))?;
        self.set_blend_position_checked(layer, position);
        Ok(())
    }

    pub(crate) fn set_blend_position_checked(&mut self, layer: LayerId, position: Vec2) {
        if let Some(playback) = self.newest_mut(layer) {
            playback.blend.target = position;
        }
    }

    /// Sets how much of a layer shows, from 0 to 1, at once. It starts at 1.
    ///
    /// # Errors
    /// If the layer is the base or not this rig's, or the weight is out of range.
    pub fn set_layer_weight(&mut self, layer: LayerId, weight: f64) -> Result<()> {
        let weight =
            self.rig.check_layer(layer).and(check::in_range("weight", weight, 0.0..=1.0))?;
        if layer == LayerId::BASE {
            return Err(Error::invalid("the base layer has no weight", "name another layer"));
        }
        self.state.stack.set_weight(layer, weight);
        Ok(())
    }

    /// Takes a share off the weights of all the layers over the base.
    pub(crate) fn fade_layers(&mut self, share: f64) {
        self.state.stack.fade = share;
    }

    /// Writes the current pose.
    pub fn evaluate(&self, pose: &mut Pose) {
        self.state.stack.evaluate(&self.rig, pose);
    }

    /// The root motion that the base layer [used](crate::animation::RootMotion::Use) in the last update.
    pub fn travel(&self) -> Travel {
        self.state.travel
    }

    /// The clip that started last on the base layer; of a blend space, its heaviest.
    pub fn clip(&self) -> Option<ClipId> {
        self.clip_on(LayerId::BASE)
    }

    /// [`clip`](Self::clip), for any layer.
    pub fn clip_on(&self, layer: LayerId) -> Option<ClipId> {
        Some(self.newest(layer)?.heaviest(&self.rig)?.clip)
    }

    /// How far the base layer's clip is, in seconds after its first key.
    pub fn time(&self) -> f64 {
        self.newest(LayerId::BASE)
            .and_then(|playback| playback.heaviest(&self.rig))
            .map_or(0.0, |part| part.time)
    }

    /// Whether a layer's clip is a loop, or a one-shot that has not ended.
    pub fn is_running_on(&self, layer: LayerId) -> bool {
        self.state.queue(layer).is_some_and(|queue| queue.owes_end_event)
            || self
                .newest(layer)
                .is_some_and(|playback| playback.looping && playback.source != Source::Nothing)
    }

    /// Whether a transition is under way on the base layer, or waiting to begin.
    pub fn is_in_transition(&self) -> bool {
        self.state.stack.base().is_fading() || self.state.base.queued.is_some()
    }

    /// A clip's share of the base layer, from 0 to 1.
    pub fn weight(&self, clip: ClipId) -> f64 {
        let mut weight = 0.0;
        self.stack().for_each_share(&self.rig, |other, share| {
            weight += if other == clip { share } else { 0.0 }
        });
        weight
    }

    pub(crate) fn stack(&self) -> &Stack {
        &self.state.stack
    }

    /// A clip and its time, if the whole pose is that clip as the rig is set to play it.
    #[inline]
    pub(crate) fn lone_clip(&self) -> Option<(ClipId, f64)> {
        let part = self.stack().lone_playback()?.lone_part(&self.rig)?;
        Some((part.clip, part.time))
    }

    /// The newest play of a layer, unless that is fading out.
    pub(crate) fn play_on(&self, layer: LayerId) -> Option<PlayId> {
        self.newest(layer)
            .filter(|playback| playback.source != Source::Nothing)
            .map(|playback| playback.id)
    }

    /// The share of the base layer that has root motion to use.
    pub(crate) fn travel_share(&self) -> f64 {
        if self.state.may_travel { self.state.stack.base().travel(&self.rig, 0.0).1 } else { 0.0 }
    }

    /// Seconds in which the base layer's loop repeats.
    pub(crate) fn cycle(&self) -> Option<f64> {
        let playback = self.newest(LayerId::BASE).filter(|playback| playback.looping)?;
        if playback.is_take {
            return Some(TAKE_CYCLE);
        }
        let part = playback.heaviest(&self.rig)?;
        Some(self.rig[part.clip].duration() / (part.rate * playback.speed).abs().max(0.3))
    }

    /// Where the feet of the base layer's blend space lead, in model space; zero if nowhere.
    pub(crate) fn stride(&self) -> Vec2 {
        match self.newest(LayerId::BASE) {
            Some(Playback { source: Source::Space(space), blend, .. }) => {
                self.rig.space(*space).stride(&blend.weights)
            }
            _ => Vec2::ZERO,
        }
    }

    /// How many times its own pace the base layer's blend space asks for, if it has a cycle.
    pub(crate) fn hurry(&self) -> Option<f64> {
        let Playback { source: Source::Space(space), blend, .. } = self.newest(LayerId::BASE)?
        else {
            return None;
        };
        let own = self.rig.space(*space).own_pace(&blend.weights);
        (own > 0.0).then(|| blend.pace.abs() / own)
    }

    /// Where the base layer's blend space has got to.
    pub(crate) fn blend_position(&self) -> Vec2 {
        self.newest(LayerId::BASE).map_or(Vec2::ZERO, |playback| playback.blend.position)
    }

    /// Seconds until the base layer's newest play has faded in.
    pub(crate) fn fade_left(&self) -> f64 {
        self.newest(LayerId::BASE).map_or(0.0, |playback| playback.fade_left)
    }

    /// The speed of the base layer's newest play.
    pub(crate) fn speed(&self) -> f64 {
        self.newest(LayerId::BASE).map_or(1.0, |playback| playback.speed)
    }

    /// If the base layer's blend space shows no gait, puts its cycle where the legs pass each other.
    /// That is the nearest to standing.
    pub(crate) fn ready_first_step(&mut self) {
        if self.stride().length() < FIRST_STEP
            && let Some(playback) = self.newest_mut(LayerId::BASE)
            && playback.blend.target == Vec2::ZERO
        {
            playback.time = 1e-3;
        }
    }

    /// The take that the base layer's newest play is of, if it is one, and how far that is.
    #[inline]
    pub(crate) fn take(&self) -> Option<(&Take, ClipId, f64)> {
        let playback = self.newest(LayerId::BASE)?;
        let Source::Clip(clip) = playback.source else { return None };
        Some((playback.take(&self.rig)?, clip, playback.time))
    }

    /// Whether that could switch to another frame now, and keep its inertia.
    pub(crate) fn can_switch(&self) -> bool {
        self.newest(LayerId::BASE).is_some_and(|playback| !playback.seams.is_full())
    }

    /// Puts the cycle of the base layer's blend space a `share` of a step after a foot comes down.
    pub(crate) fn fall_in_step(&mut self, foot: usize, share: f64) {
        if let Some(playback) = self.newest_mut(LayerId::BASE)
            && let Some(footfall) = playback.blend.footfalls[foot]
        {
            playback.time = (f64::from(footfall) + share / 2.0).rem_euclid(1.0);
        }
    }

    pub(super) fn newest(&self, layer: LayerId) -> Option<&Playback> {
        self.state.stack.mixer(layer)?.newest()
    }

    pub(super) fn newest_mut(&mut self, layer: LayerId) -> Option<&mut Playback> {
        self.state.stack.mixer_mut(layer).newest_mut()
    }
}

/// What a layer owes, and what waits for it.
#[derive(Clone, Debug, Default)]
pub(crate) struct LayerQueue {
    /// The newest playback is a one-shot whose end event has not been queued.
    pub owes_end_event: bool,
    /// Seconds in which that one-shot then fades out, if it does.
    pub fade_out: Option<f64>,
    /// Waits for the newest playback to play out.
    pub queued: Option<Box<(PlayId, Play, Transition)>>,
}

/// The owner of an [`AnimationController`], for the length of one
/// [`update`](AnimationController::update).
///
/// A closure with these arguments is one, and `()` is one that ignores everything.
pub trait AnimationControllerCallback {
    /// Called at the moment of the event: a clip that is started here gets the rest of the
    /// update's time.
    fn on_event(&mut self, controller: &mut AnimationController, event: AnimationEvent);
}

impl<F: FnMut(&mut AnimationController, AnimationEvent)> AnimationControllerCallback for F {
    fn on_event(&mut self, controller: &mut AnimationController, event: AnimationEvent) {
        self(controller, event);
    }
}

impl AnimationControllerCallback for () {
    fn on_event(&mut self, _: &mut AnimationController, _: AnimationEvent) {}
}

impl AnimationController {
    /// Advances by `dt` seconds, and calls `callback` for each event in order.
    ///
    /// # Errors
    /// If `dt` is negative, NaN or infinite. Or if the update has events at over 65,536 moments: it
    /// then stops at the last that it reported.
    pub fn update(
        &mut self,
        dt: f64,
        callback: &mut (impl AnimationControllerCallback + ?Sized),
    ) -> Result<()> {
        let mut update = self.begin_update(check::time_step(dt)?);
        while let Some(event) = self.next_event(&mut update) {
            callback.on_event(self, event);
        }
        update.result()
    }
}

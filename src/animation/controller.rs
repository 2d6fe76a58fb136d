//! The animation controller: playback, transitions and end notices.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::mixer::{Mixer, TIME_SLACK};
use super::play::check_speed;
use super::{
    AnimationControllerCallback, AnimationEvent, ClipId, Play, PlayId, Pose, Rig, Transition,
};
use crate::{Result, check};

/// Calls in one update, beyond those that were owed when it began. A callback that always starts
/// another one-shot would otherwise never return; what is left over comes in the next update.
const MAX_CHAINED_CALLS: usize = 1024;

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
#[derive(Clone, Debug)]
pub struct AnimationController {
    rig: Arc<Rig>,
    state: State,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct State {
    mixer: Mixer,
    /// The newest voice is a one-shot whose end notice has not been queued.
    owes_notice: bool,
    /// Waits for the newest voice to play out.
    queued: Option<(PlayId, Play, Transition)>,
    notices: VecDeque<AnimationEvent>,
    plays: u64,
}

/// What is left of one update, between its events.
pub(crate) struct Update {
    seconds_left: f64,
    calls_left: usize,
    /// Plays from this id on were started by this update's callbacks.
    first_new_play: PlayId,
}

impl AnimationController {
    /// A controller that shows the rest pose until something is played.
    pub fn new(rig: impl Into<Arc<Rig>>) -> Self {
        // Room up front, so that an ordinary update never allocates.
        let state = State { notices: VecDeque::with_capacity(2), ..State::default() };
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
    /// If the clip is not this rig's, or a time or speed is NaN or out of range.
    pub fn play(&mut self, play: impl Into<Play>, transition: Transition) -> Result<PlayId> {
        let play = play.into();
        self.check(play, transition)?;
        Ok(self.play_checked(play, transition))
    }

    pub(crate) fn check(&self, play: Play, transition: Transition) -> Result<()> {
        self.rig.clip(play.clip)?;
        play.check()?;
        transition.check()
    }

    pub(crate) fn play_checked(&mut self, play: Play, transition: Transition) -> PlayId {
        let state = &mut self.state;
        let id = PlayId(state.plays);
        state.plays += 1;
        if let Some((id, Play { clip, looping: false, .. }, _)) = state.queued.take() {
            state.notices.push_back(AnimationEvent::Interrupted { clip, play: id });
        }
        if transition.waits && self.is_running() {
            self.state.queued = Some((id, play, transition));
        } else {
            self.start(id, play, transition);
        }
        id
    }

    fn start(&mut self, id: PlayId, play: Play, transition: Transition) {
        let state = &mut self.state;
        if let Some(voice) = state.mixer.newest().filter(|_| state.owes_notice) {
            let event = AnimationEvent::Interrupted { clip: voice.clip, play: voice.id };
            state.notices.push_back(event);
        }
        state.owes_notice = !play.looping;
        state.mixer.start(&self.rig, id, play, transition);
    }

    /// Changes the speed of the current clip; 0 pauses it. Fades keep their own time.
    ///
    /// # Errors
    /// If the speed is NaN or out of range.
    pub fn set_speed(&mut self, speed: f64) -> Result<()> {
        self.set_speed_checked(check_speed(speed)?);
        Ok(())
    }

    pub(crate) fn set_speed_checked(&mut self, speed: f64) {
        // A one-shot that has ended holds its frame.
        let running = self.is_running();
        if let Some(voice) = self.state.mixer.newest_mut().filter(|_| running) {
            voice.speed = speed;
        }
    }

    /// Advances by `dt` seconds, and calls `callback` for each event in order.
    ///
    /// # Errors
    /// If `dt` is negative, NaN or infinite.
    pub fn update(
        &mut self,
        dt: f64,
        callback: &mut (impl AnimationControllerCallback + ?Sized),
    ) -> Result<()> {
        let mut update = self.begin_update(check::time_step(dt)?);
        while let Some(event) = self.next_event(&mut update) {
            callback.on_event(self, event);
        }
        Ok(())
    }

    pub(crate) fn begin_update(&self, dt: f64) -> Update {
        Update {
            seconds_left: dt,
            calls_left: self.state.notices.len() + MAX_CHAINED_CALLS,
            first_new_play: PlayId(self.state.plays),
        }
    }

    /// Advances to the update's next event, or to its end.
    pub(crate) fn next_event(&mut self, update: &mut Update) -> Option<AnimationEvent> {
        while update.calls_left > 0 {
            if let Some(event) = self.state.notices.pop_front() {
                update.calls_left -= 1;
                return Some(event);
            }
            let Some(seconds) = self.seconds_to_awaited_end(update) else { break };
            update.seconds_left -= seconds;
            self.reach_end(seconds);
        }
        self.state.mixer.advance(std::mem::take(&mut update.seconds_left));
        None
    }

    /// When the current clip ends, if that is within the update and something waits for it.
    fn seconds_to_awaited_end(&self, update: &Update) -> Option<f64> {
        let awaited = self.state.owes_notice || self.state.queued.is_some();
        let voice = self.state.mixer.newest().filter(|_| awaited)?;
        let seconds = voice.seconds_to_end();
        // Clips of no length that restart each other get one turn an update.
        let stalls = seconds == 0.0 && voice.id >= update.first_new_play;
        (seconds <= update.seconds_left + TIME_SLACK && !stalls)
            .then(|| seconds.min(update.seconds_left))
    }

    fn reach_end(&mut self, seconds: f64) {
        let state = &mut self.state;
        state.mixer.advance_to_end(seconds);
        if let Some(voice) = state.mixer.newest_mut().filter(|_| state.owes_notice) {
            state.notices.push_back(AnimationEvent::Finished { clip: voice.clip, play: voice.id });
            state.owes_notice = false;
        }
        if let Some((id, play, transition)) = state.queued.take() {
            self.start(id, play, transition);
        }
    }

    /// Writes the current pose.
    pub fn evaluate(&self, pose: &mut Pose) {
        self.state.mixer.evaluate(&self.rig, pose);
    }

    /// The clip that started last.
    pub fn clip(&self) -> Option<ClipId> {
        self.state.mixer.newest().map(|voice| voice.clip)
    }

    /// How far that clip is, in seconds after its first key.
    pub fn time(&self) -> f64 {
        self.state.mixer.newest().map_or(0.0, |voice| voice.time)
    }

    /// Whether that clip is a loop, or a one-shot that has not ended.
    pub fn is_running(&self) -> bool {
        self.state.owes_notice || self.state.mixer.newest().is_some_and(|voice| voice.looping)
    }

    /// Whether a transition is under way, or waiting to begin.
    pub fn is_in_transition(&self) -> bool {
        self.state.mixer.is_fading() || self.state.queued.is_some()
    }

    /// A clip's share of the pose, from 0 to 1.
    pub fn weight(&self, clip: ClipId) -> f64 {
        let mut weight = 0.0;
        self.mixer()
            .for_each_share(|other, share| weight += if other == clip { share } else { 0.0 });
        weight
    }

    pub(crate) fn mixer(&self) -> &Mixer {
        &self.state.mixer
    }
}

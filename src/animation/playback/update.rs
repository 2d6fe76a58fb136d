//! How a controller starts plays, and steps from one event to the next.

use super::controller::{AnimationController, ControllerState, LayerQueue};
use super::cues::Cue;
use super::event::AnimationEvent;
use super::instance::TIME_SLACK;
use super::play::{Play, PlayId, Source, Style, Transition};
use crate::animation::{ClipId, LayerId};
use crate::{Error, ErrorKind, Result};

/// Plays that callbacks may start at one instant. One that always starts another would otherwise
/// never return; the update ends there, and the events that are left over come in the next.
const MAX_CHAINED_PLAYS: u64 = 1024;
/// Moments with events in one update.
const MAX_MOMENTS: u32 = 1 << 16;

/// What is left of one update, between its events.
#[derive(Clone, Copy)]
pub(crate) struct Update {
    seconds_left: f64,
    moments_left: u32,
    /// Plays from this id on were started by this update's callbacks.
    first_new_play: PlayId,
    /// And from this id on, since time last passed.
    first_chained_play: PlayId,
    /// It stopped at the limit, since to go on would have passed events in silence.
    is_cut_short: bool,
}

impl Update {
    /// Once it has given its last event.
    pub fn result(&self) -> Result<()> {
        if !self.is_cut_short {
            return Ok(());
        }
        let short = self.seconds_left;
        let cause = format!(
            "the animation has events at over {MAX_MOMENTS} moments of one step, and stopped {short:.3} s short"
        );
        Err(Error::new(ErrorKind::TooLarge, cause, "take shorter steps, or play the clip slower"))
    }
}

/// The next thing to happen on a layer.
#[derive(Clone, Copy)]
struct Moment {
    seconds: f64,
    layer: LayerId,
    /// It is the end of a playback that something waits for, and not only a cue.
    is_end: bool,
}

impl ControllerState {
    pub(super) fn queue(&self, layer: LayerId) -> Option<&LayerQueue> {
        layer.index().checked_sub(1).map_or(Some(&self.base), |index| self.queues.get(index))
    }

    fn queue_mut(&mut self, layer: LayerId) -> &mut LayerQueue {
        let Some(index) = layer.index().checked_sub(1) else { return &mut self.base };
        self.queues.resize_with(self.queues.len().max(index + 1), LayerQueue::default);
        &mut self.queues[index]
    }
}

impl AnimationController {
    pub(crate) fn play_checked(&mut self, play: Play, transition: Transition) -> PlayId {
        let (id, layer) = (PlayId(self.state.plays), play.layer);
        self.state.plays += 1;
        if let Some((id, Play { source: Source::Clip(clip), looping: false, .. }, _)) =
            self.state.queue_mut(layer).queued.take().map(|queued| *queued)
        {
            self.state.events.push_back(AnimationEvent::Interrupted { clip, play: id, layer });
        }
        if transition.waits && self.is_running_on(layer) {
            self.state.queue_mut(layer).queued = Some(Box::new((id, play, transition)));
        } else {
            self.start(id, play, transition);
        }
        id
    }

    fn start(&mut self, id: PlayId, play: Play, transition: Transition) {
        let layer = play.layer;
        self.send_end_event(layer, |clip, play| AnimationEvent::Interrupted { clip, play, layer });
        let queue = self.state.queue_mut(layer);
        queue.owes_end_event = !play.looping;
        queue.fade_out =
            (layer != LayerId::BASE && !play.holds && !play.looping).then_some(transition.seconds);
        self.state.may_travel |= self.rig.may_travel(&play);
        self.state.stack.mixer_mut(layer).start(&self.rig, id, play, transition);
    }

    /// Closes a layer's windows, and queues the end event that it owes, if it does.
    pub(super) fn send_end_event(
        &mut self,
        layer: LayerId,
        event: impl Fn(ClipId, PlayId) -> AnimationEvent,
    ) {
        self.close_windows(layer);
        if std::mem::take(&mut self.state.queue_mut(layer).owes_end_event) {
            let ended = self.clip_on(layer).zip(self.newest(layer).map(|playback| playback.id));
            self.state.events.extend(ended.map(|(clip, play)| event(clip, play)));
        }
    }

    /// Blend positions move first and then hold, so that the times of cues can be foreseen.
    pub(crate) fn begin_update(&mut self, dt: f64) -> Update {
        self.state.travel = Default::default();
        self.state.stack.for_each_mixer(|mixer| mixer.smooth(&self.rig, dt));
        let first_new_play = PlayId(self.state.plays);
        Update {
            seconds_left: dt,
            moments_left: MAX_MOMENTS,
            first_new_play,
            first_chained_play: first_new_play,
            is_cut_short: false,
        }
    }

    /// Advances to the update's next event, or to its end.
    pub(crate) fn next_event(&mut self, update: &mut Update) -> Option<AnimationEvent> {
        loop {
            if self.state.plays - update.first_chained_play.0 >= MAX_CHAINED_PLAYS {
                return None;
            }
            if self.rig.has_windows() || !self.state.windows.is_empty() {
                self.sync_windows();
            }
            if let Some(event) = self.state.events.pop_front() {
                return Some(event);
            }
            let moments =
                self.state.stack.ids().filter_map(|layer| self.next_moment(layer, update));
            let Some(first) = moments.min_by(|a, b| a.seconds.total_cmp(&b.seconds)) else { break };
            if update.moments_left == 0 {
                update.is_cut_short = true;
                return None;
            }
            self.reach(first.seconds, update);
        }
        self.advance(std::mem::take(&mut update.seconds_left));
        None
    }

    fn next_moment(&self, layer: LayerId, update: &Update) -> Option<Moment> {
        let (playback, queue) = (self.newest(layer)?, self.state.queue(layer)?);
        let cue = playback.seconds_to_cue(&self.rig);
        let end =
            (queue.owes_end_event || queue.queued.is_some()).then(|| playback.seconds_to_end());
        // Clips of no length that restart each other get one turn an update.
        let end = end.filter(|&seconds| seconds > 0.0 || playback.id < update.first_new_play);
        let moment = match end {
            Some(seconds) if seconds <= cue + 1e-12 => Moment { seconds, layer, is_end: true },
            _ => Moment { seconds: cue, layer, is_end: false },
        };
        (moment.seconds <= update.seconds_left + TIME_SLACK).then_some(moment)
    }

    /// Advances by `seconds`, and queues all that happens then, on any layer.
    fn reach(&mut self, seconds: f64, update: &mut Update) {
        let (mut desired, mut ends, mut starts) = (0u64, 0u64, 0u64);
        for moment in self.state.stack.ids().filter_map(|layer| self.next_moment(layer, update)) {
            let playback =
                if moment.seconds <= seconds + 1e-9 { self.newest(moment.layer) } else { None };
            let bit = u64::from(playback.is_some()) << moment.layer.0;
            desired |= bit;
            ends |= if moment.is_end { bit } else { 0 };
            starts |= if playback.is_some_and(|playback| moment.seconds == playback.delay()) {
                bit
            } else {
                0
            };
        }
        update.seconds_left = (update.seconds_left - seconds).max(0.0);
        update.moments_left -= 1;
        if seconds > 0.0 {
            update.first_chained_play = PlayId(self.state.plays);
        }
        self.advance(seconds);
        for layer in self.state.stack.ids().filter(|layer| desired >> layer.0 & 1 == 1) {
            self.arrive(layer, ends >> layer.0 & 1 == 1, starts >> layer.0 & 1 == 1);
        }
    }

    /// If the playback `has_not_moved`, it has given the cues of this moment unless it is fresh.
    fn arrive(&mut self, layer: LayerId, is_end: bool, has_not_moved: bool) {
        let Self { rig, state: ControllerState { stack, events, .. } } = self;
        let Some(playback) = stack.mixer_mut(layer).newest_mut() else { return };
        if is_end && playback.blend.pace != 0.0 {
            playback.stop_at_end();
        }
        if let Some(part) = playback.heaviest(rig)
            && (playback.is_fresh || !has_not_moved)
        {
            let (clip, play) = (part.clip, playback.id);
            playback.give_cues(rig, has_not_moved, |cue| match cue {
                Cue::Marker(marker) => {
                    events.push_back(AnimationEvent::Marker { clip, play, layer, marker })
                }
                Cue::LoopEnd => events.push_back(AnimationEvent::Looped { clip, play, layer }),
                Cue::Footstep(foot) if layer == LayerId::BASE => {
                    events.push_back(AnimationEvent::Footstep { clip, play, foot });
                }
                Cue::Footstep(_) | Cue::WindowEdge => {}
            });
        }
        if !is_end {
            return;
        }
        let id = playback.id;
        self.send_end_event(layer, |clip, play| AnimationEvent::Finished { clip, play, layer });
        let queue = self.state.queue_mut(layer);
        if let Some((id, play, transition)) = queue.queued.take().map(|queued| *queued) {
            self.start(id, play, transition);
        } else if let Some(seconds) = queue.fade_out {
            self.start(
                id,
                Play::of(Source::Nothing, true).on(layer),
                Transition::new(Style::Blend, seconds),
            );
        }
    }

    fn advance(&mut self, dt: f64) {
        if self.state.may_travel {
            self.state.travel =
                self.state.travel.then(self.state.stack.base().travel(&self.rig, dt).0);
        }
        self.state.stack.for_each_mixer(|mixer| mixer.advance(dt));
    }
}

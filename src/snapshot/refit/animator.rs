//! What a character has chosen to play, and the events that a save holds.

use std::mem::take;

use super::playback::{Lane, put_lanes, take_lanes};
use super::{Changes, Refit};
use crate::animation::{ClipId, JointId, LayerId, PlayId, Source};
use crate::character::Role;
use crate::snapshot::convert::Convert;
use crate::snapshot::v3::{
    self, AnimationEvent, BodyEvent, Event, Gear, Part, Strike, Swing, Window,
};

/// The lane whose newest playback is that play.
fn lane_of(lanes: &mut [Lane], play: PlayId) -> Option<(LayerId, &mut Lane)> {
    let shows = |lane: &Lane| {
        lane.mixer
            .playbacks
            .last()
            .is_some_and(|it| it.id == play && it.source() != Source::Nothing)
    };
    let index = lanes.iter().position(shows)?;
    Some((LayerId(index as u8), &mut lanes[index]))
}

impl Refit<'_> {
    pub(super) fn animator(&self, animator: &mut v3::Animator, changes: &mut Changes) {
        let v3::Animator { controller, locomotion, action, warp, machine, .. } = animator;
        let queues = [take(&mut controller.base)].into_iter().chain(take(&mut controller.queues));
        let mut lanes = self.lanes(take_lanes(&mut controller.stack, queues.collect()), changes);
        self.locomotion(locomotion, &mut lanes, changes);
        self.parameters(&mut machine.parameters, changes);
        self.states(&mut machine.places, &mut lanes, changes);
        controller.queues = put_lanes(&mut controller.stack, lanes);
        controller.base = controller.queues.remove(0);
        controller.events.retain_mut(|event| self.animation_event(event));
        controller.windows.retain_mut(|window| self.window(window));
        // A play that has been stopped closes its windows before it ends.
        let closed = controller.windows.extract_if(.., |it| changes.stopped.contains(&it.play));
        controller.events.extend(closed.map(AnimationEvent::WindowClosed));
        controller.events.append(&mut changes.ends);

        locomotion.playing.take_if(|playing| changes.stopped.contains(&playing.1));
        action.take_if(|action| changes.stopped.contains(&action.id));
        if let Some(action) = action {
            action.clip = action.clip.and_then(|clip| self.ids.clip(clip));
        }
        warp.take_if(|warp| changes.stopped.contains(&warp.play));
        *warp = warp.take().and_then(|warp| {
            let moment = self.retimed(warp.clip, warp.moment);
            let reached = self.retimed(warp.clip, warp.reached);
            Some(v3::Warp { clip: self.ids.clip(warp.clip)?, moment, reached, ..warp })
        });
    }

    /// Stops what it plays, if today's definition has something else for that part.
    fn locomotion(
        &self,
        locomotion: &mut v3::Locomotion,
        lanes: &mut [Lane],
        changes: &mut Changes,
    ) {
        locomotion.duck =
            locomotion.duck.and_then(|(to, left)| Some((self.ids.saved_stance(to)?, left)));
        let Some((part, play)) = &mut locomotion.playing else { return };
        let desired = match part {
            Part::Role(_) => return,
            Part::Mode(name) => self.def.0.clip_named(*name).map(Source::Clip),
            Part::Stance(stance) => self.ids.saved_stance(*stance).and_then(|today| {
                *stance = today;
                self.def.0.gaits(today.convert()).map(|gaits| Source::Space(gaits.space))
            }),
        };
        if let Some((layer, lane)) = lane_of(lanes, *play)
            && lane.mixer.playbacks.last().map(v3::Playback::source) != desired
        {
            self.stop(lane, layer, changes);
        }
    }

    fn parameters(&self, parameters: &mut Vec<f64>, changes: &mut Changes) {
        let saved = std::mem::replace(parameters, self.def.0.graph.first_parameters());
        for (old, value) in saved.into_iter().enumerate() {
            match self.ids.parameters.get(old) {
                Some(index) => parameters[index] = value,
                None => changes.note_gone(
                    "parameter",
                    self.from.parameters.get(old),
                    "its value is dropped",
                ),
            }
        }
    }

    /// A layer whose state is gone is back at its start. A state that has another clip now, or whose
    /// play has been stopped, plays again.
    fn states(&self, places: &mut Vec<v3::ActiveState>, lanes: &mut [Lane], changes: &mut Changes) {
        let graph = &self.def.0.graph;
        let start =
            |&state| v3::ActiveState { state, seconds: 0.0, play: None, has_finished: false };
        let saved = std::mem::replace(places, graph.starts.iter().map(start).collect());
        for mut place in saved {
            let state = self.ids.state(place.state);
            let desired = state.and_then(|state| graph.play_of(state));
            if let Some((layer, lane)) = place.play.and_then(|play| lane_of(lanes, play)) {
                match (lane.mixer.playbacks.last_mut(), desired) {
                    (Some(playback), Some(desired))
                        if playback.source() == desired.source
                            && playback.looping == desired.looping =>
                    {
                        playback.speed = desired.speed;
                    }
                    _ => self.stop(lane, layer, changes),
                }
            }
            let Some(state) = state else {
                // One that rests has no play, and nothing is lost with it.
                if place.play.is_some() {
                    let name = self.from.states.get(place.state.0 as usize).map(|state| &state.0);
                    changes.note_gone("state", name, "its layer is back at its start");
                }
                continue;
            };
            place.state = state;
            if place.play.take_if(|play| changes.stopped.contains(play)).is_some() {
                place.has_finished = false;
            }
            let is_on_its_layer =
                |it: &&mut v3::ActiveState| graph.layer_of(it.state) == graph.layer_of(state);
            if let Some(slot) = places.iter_mut().find(is_on_its_layer) {
                *slot = place;
            }
        }
    }
}

/// Returns false if there is nothing to replace it with.
fn replace<T>(id: &mut T, new: Option<T>) -> bool {
    new.map(|new| *id = new).is_some()
}

impl Refit<'_> {
    /// What the end event of a clip that is gone names instead, since a game indexes by that.
    pub(super) fn stand_in(&self) -> Option<ClipId> {
        self.def.clip_for(Role::Idle).or(self.def.rig().clip_ids().next())
    }

    /// Returns whether to keep it.
    pub(super) fn event(&self, event: &mut Event) -> bool {
        match event {
            Event::Animation(event) => self.animation_event(event),
            Event::ClipRefused(clip) | Event::ClipBlocked(clip) | Event::WarpFellShort(clip) => {
                replace(clip, self.ids.clip(*clip))
            }
            Event::Struck(Strike { window, .. }) => replace(window, self.ids.marker(*window)),
            Event::StateEntered(state) => replace(state, self.ids.state(*state)),
            Event::Body(BodyEvent::StanceChanged(stance) | BodyEvent::StanceBlocked(stance)) => {
                replace(stance, self.ids.saved_stance(*stance))
            }
            Event::Body(_)
            | Event::Arrived
            | Event::NoRoute
            | Event::Crushed(_)
            | Event::TriggerEntered(_)
            | Event::TriggerLeft(_) => true,
        }
    }

    pub(super) fn animation_event(&self, event: &mut AnimationEvent) -> bool {
        let ids = &self.ids;
        match event {
            AnimationEvent::Finished { clip, layer, .. }
            | AnimationEvent::Interrupted { clip, layer, .. } => {
                *layer = ids.layer(layer.index()).unwrap_or(LayerId::BASE);
                replace(clip, ids.clip(*clip).or(self.stand_in()))
            }
            AnimationEvent::Marker { clip, layer, marker, .. } => {
                replace(clip, ids.clip(*clip))
                    && replace(layer, ids.layer(layer.index()))
                    && replace(marker, ids.marker(*marker))
            }
            AnimationEvent::Looped { clip, layer, .. } => {
                replace(clip, ids.clip(*clip)) && replace(layer, ids.layer(layer.index()))
            }
            AnimationEvent::Footstep { clip, foot, .. } => {
                replace(clip, ids.clip(*clip)) && replace(foot, ids.joint(foot.index()))
            }
            AnimationEvent::WindowOpened(window) | AnimationEvent::WindowClosed(window) => {
                self.window(window)
            }
        }
    }

    /// It is kept for as long as its name is known, so that it can close.
    fn window(&self, Window { marker, clip, layer, .. }: &mut Window) -> bool {
        *layer = self.ids.layer(layer.index()).unwrap_or(LayerId::BASE);
        replace(marker, self.ids.marker(*marker))
            && replace(clip, self.ids.clip(*clip).or(self.stand_in()))
    }

    /// What is on a joint or a window that is gone goes with it.
    pub(super) fn gear(&self, gear: &mut Gear) {
        let joint = |joint: &mut JointId| replace(joint, self.ids.joint(joint.index()));
        gear.load.take_if(|load| !load.joint.as_mut().is_none_or(joint));
        gear.swings.retain_mut(|Swing { window, blade, .. }| {
            replace(window, self.ids.marker(*window)) && joint(&mut blade.joint)
        });
    }
}

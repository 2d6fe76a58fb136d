//! The events that a save holds. One about something that is gone is dropped, unless it ends a one-shot.

use super::Refit;
use crate::animation::{AnimationEvent, ClipId, LayerId};
use crate::body::BodyEvent;
use crate::character::{Event, Role};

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
            Event::StateEntered(state) => replace(state, self.ids.state(*state)),
            Event::Body(BodyEvent::StanceChanged(stance) | BodyEvent::StanceBlocked(stance)) => {
                replace(stance, self.ids.stance(*stance))
            }
            Event::Body(_)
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
        }
    }
}

//! A clip that the game plays in place of locomotion.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Character, Event};
use crate::animation::{ClipId, LayerId, Play, PlayId, RootMotion, Transition};
use crate::{Error, ErrorKind, Result};

/// A clip that a character plays in place of locomotion. A [`ClipId`] converts to a one-shot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Action {
    pub(super) play: Play,
    pub(super) transition: Option<Transition>,
    pub(super) locks_movement: Option<bool>,
    pub(super) forced: bool,
}

impl Action {
    /// An action that blends in quickly. It leaves the character free to move, unless it has root
    /// motion or the character file says otherwise.
    pub fn new(play: impl Into<Play>) -> Self {
        Self { play: play.into(), transition: None, locks_movement: None, forced: false }
    }

    /// How it comes in.
    pub fn transition(self, transition: Transition) -> Self {
        Self { transition: Some(transition), ..self }
    }

    /// Whether the character ignores its wished velocity and jumps while this plays on the base
    /// layer.
    pub fn locks_movement(self, locks: bool) -> Self {
        Self { locks_movement: Some(locks), ..self }
    }

    /// Plays it even under a roof that it does not fit.
    pub fn forced(self) -> Self {
        Self { forced: true, ..self }
    }
}

impl From<Play> for Action {
    fn from(play: Play) -> Self {
        Self::new(play)
    }
}

impl From<ClipId> for Action {
    fn from(clip: ClipId) -> Self {
        Self::new(clip)
    }
}

/// What has the base layer in place of locomotion.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct RunningAction {
    pub id: PlayId,
    /// `None` for a blend space.
    pub clip: Option<ClipId>,
    pub locks_movement: bool,
    pub forced: bool,
    pub holds: bool,
    /// It loops, so any root motion in it is the way that the character travels.
    pub is_gait: bool,
}

impl Character {
    /// Plays a clip in place of locomotion, which resumes when a one-shot ends; or over it, if the
    /// [`Play`] names a layer.
    ///
    /// # Errors
    /// If an id is not this rig's, or a number is out of range. If the character is crouched
    /// under a roof that the clip does not fit, the error is [`ErrorKind::NoHeadroom`] and an
    /// [`Event::ClipRefused`] goes out too.
    pub fn play(&mut self, action: impl Into<Action>) -> Result<PlayId> {
        let action = action.into();
        let transition =
            action.transition.unwrap_or(Transition::blend(self.def.0.blend_time / 2.0));
        self.controller.check(action.play, transition)?;
        let is_tested = !action.forced && action.play.layer == LayerId::BASE;
        if let Some(clip) =
            action.play.clip().filter(|&clip| is_tested && !self.has_headroom_for(clip))
        {
            self.state.events.push(Event::ClipRefused(clip));
            let cause =
                format!("clip {:?} is taller than the room above", self.def.rig()[clip].name());
            return Err(Error::new(
                ErrorKind::NoHeadroom,
                cause,
                "play it in the open, or force it",
            ));
        }
        Ok(self.start_action(action, transition))
    }

    pub(super) fn start_action(&mut self, action: Action, transition: Transition) -> PlayId {
        let Action { mut play, locks_movement, forced, .. } = action;
        let facts = play.clip().map(|clip| &self.def.0.clips[clip.index()]);
        if !play.looping {
            play.root_motion = play
                .root_motion
                .or(facts.and_then(|facts| facts.root_motion))
                .or(Some(RootMotion::Use));
        }
        let id = self.controller.play_checked(play, transition);
        if play.layer == LayerId::BASE {
            let is_driven = !play.looping && self.def.rig().may_travel(&play);
            let locks_movement = locks_movement
                .or(facts.and_then(|facts| facts.locks_movement))
                .unwrap_or(is_driven);
            if is_driven && locks_movement {
                // Or the speed that it came in with would add to the clip's own travel.
                self.state.body.halt();
            }
            let (clip, holds, is_gait) = (play.clip(), play.holds, play.looping);
            self.state.action =
                Some(RunningAction { id, clip, locks_movement, forced, holds, is_gait });
            self.state.locomotion.give_way();
        }
        id
    }

    pub(super) fn has_headroom_for(&self, clip: ClipId) -> bool {
        self.state.headroom.is_none_or(|headroom| self.def.0.clips[clip.index()].height <= headroom)
    }

    /// Ends the action, if one is playing, and returns to locomotion or to the machine's state.
    pub fn stop_action(&mut self) {
        self.state.action.take_if(|action| !self.state.machine.owns(action.id));
    }

    /// Fades out what is playing on a layer.
    ///
    /// # Errors
    /// If the layer is not this rig's, or the time is NaN or out of range.
    pub fn stop_layer(&mut self, layer: LayerId, transition: Transition) -> Result<()> {
        self.def.rig().check_layer(layer).and(transition.check())?;
        self.give_back(layer, transition);
        Ok(())
    }

    pub(super) fn give_back(&mut self, layer: LayerId, transition: Transition) {
        if layer != LayerId::BASE {
            self.controller.stop_checked(layer, transition);
        } else if self.state.action.take().is_some() {
            self.state.locomotion.resume_with = Some(transition);
        }
    }

    /// See [`AnimationController::set_layer_weight`](crate::animation::AnimationController::set_layer_weight).
    ///
    /// # Errors
    /// If the layer is the base or not this rig's, or the weight is out of range.
    pub fn set_layer_weight(&mut self, layer: LayerId, weight: f64) -> Result<()> {
        self.controller.set_layer_weight(layer, weight)
    }

    /// Moves a blend space that the game has played. Locomotion and states move their own.
    ///
    /// # Errors
    /// If the layer is not this rig's, or the position is NaN or out of range.
    pub fn set_blend_position(&mut self, layer: LayerId, position: impl Into<Vec2>) -> Result<()> {
        self.controller.set_blend_position(layer, position)
    }

    /// The clip that is playing in place of locomotion.
    pub fn action(&self) -> Option<ClipId> {
        self.state.action.and_then(|action| action.clip)
    }

    /// Whether an action keeps it from moving.
    #[inline]
    pub fn is_movement_locked(&self) -> bool {
        self.state.action.is_some_and(|action| action.locks_movement)
    }
}

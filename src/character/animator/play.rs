//! Starts and stops actions.

use glam::DVec2;

use super::Animator;
use super::action::{Action, RunningAction};
use super::context::AnimatorContext;
use crate::animation::{ClipId, LayerId, PlayId, RootMotion, Transition};
use crate::character::Event;
use crate::character::def::Definition;
use crate::{Error, ErrorKind, Result};

impl Animator {
    pub fn play(&mut self, context: &mut AnimatorContext, action: Action) -> Result<PlayId> {
        let def = context.def;
        let transition = action.transition.unwrap_or(Transition::blend(def.blend_time / 2.0));
        self.controller.check(action.play, transition)?;
        let is_tested = !action.forced && action.play.layer == LayerId::BASE;
        if let Some(clip) = action.play.clip()
            && is_tested
            && !self.has_headroom(def, clip)
        {
            context.events.push(Event::ClipRefused(clip));
            let cause = format!("clip {:?} is taller than the room above", def.rig[clip].name());
            let cure = "play it in the open, or force it";
            return Err(Error::new(ErrorKind::NoHeadroom, cause, cure));
        }
        Ok(self.start_action(context, action, transition))
    }

    pub(super) fn start_action(
        &mut self,
        context: &mut AnimatorContext,
        action: Action,
        transition: Transition,
    ) -> PlayId {
        let Action { mut play, locks_movement, forced, .. } = action;
        let facts = play.clip().map(|clip| &context.def.clips[clip.index()]);
        if !play.looping {
            let as_set = facts.and_then(|facts| facts.root_motion);
            play.root_motion = play.root_motion.or(as_set).or(Some(RootMotion::Use));
        }
        let id = self.controller.play_checked(play, transition);
        if play.layer == LayerId::BASE {
            let has_root_motion = !play.looping && context.def.rig.may_travel(&play);
            let as_set = facts.and_then(|facts| facts.locks_movement);
            let locks_movement = locks_movement.or(as_set).unwrap_or(has_root_motion);
            if has_root_motion && locks_movement {
                // Or the speed that it came in with would add to the clip's own travel.
                context.body.motor.velocity.input = DVec2::ZERO;
            }
            self.action = Some(RunningAction {
                id,
                clip: play.clip(),
                locks_movement,
                forced,
                holds: play.holds,
                is_gait: play.looping,
            });
            self.locomotion.give_way();
        }
        id
    }

    pub(super) fn has_headroom(&self, def: &Definition, clip: ClipId) -> bool {
        self.headroom.is_none_or(|headroom| def.clips[clip.index()].height <= headroom)
    }

    pub fn action(&self) -> Option<ClipId> {
        self.action?.clip
    }

    pub fn stop_action(&mut self) {
        self.action.take_if(|action| !self.machine.owns(action.id));
    }

    /// Fades a layer out or, if it is the base, hands it back to locomotion.
    pub fn stop_layer(&mut self, layer: LayerId, transition: Transition) {
        if layer != LayerId::BASE {
            self.controller.stop_checked(layer, transition);
        } else if self.action.take().is_some() {
            self.locomotion.resume_with = Some(transition);
        }
    }
}

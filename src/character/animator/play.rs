//! Starts and stops actions.

use glam::DVec2;

use super::Animator;
use super::action::{Action, RunningAction};
use super::context::AnimatorContext;
use super::warp::Warping;
use crate::animation::{ClipId, LayerId, PlayId, RootMotion, Transition};
use crate::base::math::wrap_angle;
use crate::character::Event;
use crate::{Error, ErrorKind, Result};

impl Animator {
    pub fn play(&mut self, context: &mut AnimatorContext, action: Action) -> Result<PlayId> {
        let def = context.def;
        let transition = action.transition.unwrap_or(Transition::blend(def.blend_time / 2.0));
        action.check(&def.rig)?;
        let lowers_core =
            |clip: ClipId| action.lowers_core.unwrap_or(def.clips[clip.index()].lowers_core);
        let is_tested = !action.forced && action.play.layer == LayerId::BASE;
        if let Some(clip) = action.play.clip()
            && is_tested
            && !self.has_headroom(
                def,
                clip,
                lowers_core(clip).then(|| action.play.start.unwrap_or(0.0)),
            )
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
        if play.layer == LayerId::BASE {
            self.locomotion.pause_mode_clip(&mut self.controller);
        }
        let id = self.controller.play_checked(play, transition);
        let faces_input = action.faces_input.or(facts.map(|facts| facts.faces_input));
        if faces_input == Some(true) && context.input.velocity() != DVec2::ZERO {
            *context.facing = wrap_angle(context.input.heading());
        }
        if play.layer == LayerId::BASE {
            let rig = &context.def.rig;
            // One that has just finished has the last of its way to go in this tick.
            let warp = action.warp.and_then(|warp| Warping::new(context.def, &warp, &play, id));
            if warp.is_some() || self.warp.is_some_and(|earlier| !earlier.has_finished) {
                self.end_warp(
                    context.def,
                    context.body.position(),
                    *context.facing,
                    context.events,
                );
                self.warp = warp;
            }
            let has_root_motion = !play.looping && rig.may_travel(&play) || warp.is_some();
            let how = play.root_motion.or(play.clip().map(|clip| rig.root_motion(clip)));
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
                rises: how == Some(RootMotion::Use3d) && (rig.may_travel(&play) || warp.is_some()),
                lowers_core: action.lowers_core.or(facts.map(|facts| facts.lowers_core))
                    == Some(true),
                turn_speed: action
                    .turn_speed
                    .or(facts.map(|facts| facts.turn_speed))
                    .unwrap_or(0.0),
            });
            self.locomotion.give_way();
        }
        id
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

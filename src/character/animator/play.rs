//! Starts and stops actions, keeps them under the roof, and takes their root motion.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::action::{Action, RunningAction};
use super::warp::{RootStep, Warping};
use super::{Animator, AnimatorContext};
use crate::animation::{ClipId, LayerId, Play, PlayId, RootMotion, Transition};
use crate::base::check::{MAX_COORDINATE, tame};
use crate::base::math::{flat, wrap_angle, yaw_rotation};
use crate::body::{Body, Stance};
use crate::character::def::Definition;
use crate::character::{Event, EventQueue};
use crate::collision::Scene;
use crate::{Error, ErrorKind, Result};

/// Metres, for a 1.8 m person, in which the core follows a pose.
const HEIGHT_STEP: f64 = 0.05;
/// Seconds ahead that it looks, so that it has risen before the pose does.
const FORESIGHT: f64 = 0.04;

impl Animator {
    pub fn play(&mut self, context: &mut AnimatorContext, action: Action) -> Result<PlayId> {
        let def = context.def;
        let transition = action.transition.unwrap_or(Transition::blend(def.blend_time / 2.0));
        action.check(&def.rig)?;
        if self.is_down {
            if let Some(clip) = action.play.clip() {
                context.events.push(Event::ClipRefused(clip));
            }
            let cause = "the character is knocked down";
            return Err(Error::new(ErrorKind::KnockedDown, cause, "have it get up first"));
        }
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
        self.action.take_if(|action| !self.machine.owns(action.id) && !self.is_down);
    }

    /// Fades a layer out or, if it is the base, hands it back to locomotion.
    pub fn stop_layer(&mut self, layer: LayerId, transition: Transition) {
        if layer != LayerId::BASE {
            self.controller.stop_checked(layer, transition);
        } else if !self.is_down && self.action.take().is_some() {
            self.locomotion.resume_with = Some(transition);
        }
    }
}

impl Animator {
    #[inline]
    pub(super) fn measure_headroom(&mut self, def: &Definition, body: &Body, scenery: &Scene) {
        let is_low =
            !matches!(body.stance(), Stance::Stand | Stance::Hang) || body.motor.is_resized();
        self.headroom = is_low
            .then(|| body.headroom(scenery, def.tallest))
            .filter(|&headroom| headroom < def.tallest);
    }

    /// One that lowers the core is judged by its pose at a time, and any other by its tallest.
    pub(super) fn has_headroom(&self, def: &Definition, clip: ClipId, at: Option<f64>) -> bool {
        self.headroom.is_none_or(|headroom| match at {
            Some(time) => def.height_between(clip, time, time) <= headroom,
            None => def.clips[clip.index()].height <= headroom,
        })
    }

    /// Stops an action that has come under too low a roof, and says so.
    pub(super) fn stop_if_too_tall(&mut self, context: &mut AnimatorContext, dt: f64) {
        let Some(RunningAction { clip: Some(clip), forced: false, lowers_core, is_gait, .. }) =
            self.action
        else {
            return;
        };
        let time = self.controller.time();
        if self.has_headroom(context.def, clip, lowers_core.then_some(time + dt)) {
            return;
        }
        context.events.push(Event::ClipBlocked(clip));
        self.stop_action();
        if !is_gait && self.must_stay_low(context) {
            let still =
                Play::looped(clip).starting_at(time).speed(0.0).root_motion(RootMotion::Strip);
            self.controller.play_checked(still, Transition::CUT);
        }
    }

    /// Whether locomotion must wait to take over from an action: it has no room, and is taller.
    #[inline]
    pub(super) fn must_stay_low(&self, context: &AnimatorContext) -> bool {
        // A mode's own clip fits the core that the mode has.
        if !self.locomotion.has_given_way() || context.body.mode_pose().is_some() {
            return false;
        }
        let Some(headroom) = self.headroom else {
            return false;
        };
        let (def, time) = (context.def, self.controller.time());
        let desired = def.gaits(context.body.stance()).map_or(0.0, |gaits| gaits.height);
        desired > headroom
            && self
                .controller
                .clip()
                .is_some_and(|clip| def.height_between(clip, time, time) < desired)
    }

    /// The height for the core, while an action lowers that.
    #[inline]
    pub(super) fn core_height(&self, def: &Definition, body: &Body, dt: f64) -> Option<f64> {
        let clip = self.action.filter(|action| action.lowers_core)?.clip?;
        let time = self.controller.time();
        let own = def.height_between(clip, time, time + FORESIGHT.max(dt));
        // Until it has blended in, the pose is partly that of the stance.
        let before = body.settings().core(body.stance()).height.max(own);
        let height = before + (own - before) * self.controller.weight(clip);
        let step = HEIGHT_STEP * def.scale;
        // Limbs keep off only what the core could not step onto.
        let least = if self.is_down { body.settings().step_height + step } else { 0.0 };
        let height = height.max(least.min(before));
        Some((height / step).ceil() * step)
    }
}

impl Animator {
    #[inline]
    pub fn root_motion(
        &mut self,
        def: &Definition,
        position: DVec3,
        facing: f64,
        dt: f64,
    ) -> RootStep {
        let travel = self.controller.travel();
        let rises = travel.rise != 0.0 || self.action.is_some_and(|action| action.rises);
        if travel == Default::default() && !rises && self.warp.is_none()
            || self.locomotion.shows_a_mode()
        {
            return RootStep::default();
        }
        let mut step = RootStep {
            translation: (yaw_rotation(facing) * flat(travel.translation)).xz(),
            rise: rises.then_some(travel.rise),
            yaw: travel.yaw,
        };
        if let Some((time, warp)) = self.warped_time().zip(self.warp.as_mut()) {
            step = warp.stretch(def, step, time, position, facing, dt);
        }
        let translation = step.translation.clamp_length_max(MAX_COORDINATE);
        RootStep { translation, rise: step.rise.map(|rise| tame(rise, MAX_COORDINATE)), ..step }
    }

    /// How far the warped clip has played, unless it is yet to start.
    fn warped_time(&self) -> Option<f64> {
        let warp = self.warp.as_ref()?;
        if warp.has_finished {
            return Some(self.controller.rig()[warp.clip].duration());
        }
        (self.controller.play_on(LayerId::BASE) == Some(warp.play)).then(|| self.controller.time())
    }

    /// The body has made this tick's move.
    #[inline]
    pub fn advance_warp(
        &mut self,
        def: &Definition,
        position: DVec3,
        facing: f64,
        events: &mut EventQueue,
    ) {
        let Some((time, warp)) = self.warped_time().zip(self.warp.as_mut()) else { return };
        warp.reached = time;
        if warp.is_over() {
            self.end_warp(def, position, facing, events);
        }
    }

    pub(super) fn end_warp(
        &mut self,
        def: &Definition,
        position: DVec3,
        facing: f64,
        events: &mut EventQueue,
    ) {
        if let Some(warp) = self.warp.take()
            && warp.is_over()
            && warp.has_missed(def, position, facing)
        {
            events.push(Event::WarpFellShort(warp.clip));
        }
    }

    pub fn set_warp_target(&mut self, target: DVec3) {
        if let Some(warp) = &mut self.warp {
            warp.target = target;
        }
    }
}

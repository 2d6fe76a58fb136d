//! Chooses what a character plays: locomotion, the game's actions, and its state machine.

pub(crate) mod action;
mod knock_down;
pub(crate) mod locomotion;
pub(crate) mod machine;
pub(super) mod play;
pub(crate) mod warp;

use glam::{DVec2, Vec3Swizzles};

use self::action::RunningAction;
use self::locomotion::{Locomotion, coming_travel};
use self::machine::graph::Machine;
use self::warp::Warping;
use super::def::Definition;
use super::input::wishes::Wishes;
use super::matching::Matcher;
use super::{Event, EventQueue};
use crate::animation::{AnimationController, AnimationEvent, Update};
use crate::base::math::{flat, yaw_rotation};
use crate::base::shared::clone_in_place;
use crate::body::{Body, BodyEvent, BodyInput, Stance};
use crate::collision::Scene;

#[derive(Debug)]
pub(crate) struct Animator {
    pub controller: AnimationController,
    pub locomotion: Locomotion,
    pub action: Option<RunningAction>,
    pub warp: Option<Warping>,
    pub machine: Machine,
    /// Seconds in one cycle of the loop that it played last.
    pub gait_cycle: f64,
    /// Metres from the position to a roof that matters; `None` when upright or in the open.
    pub headroom: Option<f64>,
    /// It is knocked down.
    pub is_down: bool,
    pub matcher: Matcher,
}

clone_in_place!(
    Animator: controller, locomotion, action, warp, machine, gait_cycle, headroom, is_down, matcher,
);

impl Animator {
    pub fn new(def: &Definition) -> Self {
        Self {
            controller: AnimationController::new(def.rig.clone()),
            locomotion: Locomotion::default(),
            action: None,
            warp: None,
            machine: Machine::new(&def.graph),
            gait_cycle: 0.0,
            headroom: None,
            is_down: false,
            matcher: Matcher::default(),
        }
    }

    /// Chooses what to play in a tick. It `ducks_to` a lower stance that it wishes for, and has room for.
    pub fn begin(&mut self, context: &mut AnimatorContext, ducks_to: Option<Stance>, dt: f64) {
        self.locomotion.time_duck(context.def, context.body.stance(), ducks_to, dt);
        self.stop_if_too_tall(context, dt);
        self.take_open_transitions(context);
        self.resume(context);
        self.locomotion.pace_mode_clip(context.body, &mut self.controller, dt);
    }

    /// Keeps its states and locomotion playing, unless the game has played something else.
    pub fn resume(&mut self, context: &mut AnimatorContext) {
        self.resume_states(context);
        if self.action.is_some() || self.must_stay_low(context) {
            return self.locomotion.give_way();
        }
        let wish = self.wished_velocity(context.input);
        let travel = coming_travel(context.def, context.body, wish);
        // One that turns toward its wish soon faces it, and should not strafe until then.
        let strafes = context.input.facing.is_some()
            || context.def.turn_speed == 0.0
            || context.body.stance() == Stance::Prone;
        let travel = match wish.try_normalize() {
            Some(_) if !strafes && travel == wish => DVec2::Y * wish.length(),
            Some(ahead) if !strafes => DVec2::new(travel.perp_dot(ahead), travel.dot(ahead)),
            _ => context.seen_from_model(travel),
        };
        self.locomotion.steer(context.def, context.body, travel, &mut self.controller);
    }

    /// Advances to the next event, or to the end of the tick.
    pub fn next_event(
        &mut self,
        context: &mut AnimatorContext,
        update: &mut Update,
    ) -> Option<AnimationEvent> {
        let Some(event) = self.controller.next_event(update) else {
            self.gait_cycle = self.controller.cycle().unwrap_or(self.gait_cycle);
            return None;
        };
        context.events.push(Event::Animation(event));
        if let AnimationEvent::Finished { play, .. } = event {
            self.action.take_if(|action| action.id == play && !action.holds);
            self.locomotion.on_finished(play);
            if let Some(warp) = &mut self.warp {
                warp.has_finished |= warp.play == play;
            }
        }
        if let AnimationEvent::Finished { play, .. } | AnimationEvent::Interrupted { play, .. } =
            event
        {
            self.warp.take_if(|warp| warp.play == play && !warp.has_finished);
            self.on_play_ended(context, play);
        }
        Some(event)
    }

    /// What the body is asked to do in this tick, but for its limbs.
    #[inline]
    pub fn body_input(&self, def: &Definition, input: &Wishes, body: &Body, dt: f64) -> BodyInput {
        // With no clip to fall by, it crouches.
        let stance = match body.stance() {
            _ if !self.is_down => input.stance(),
            Stance::Stand | Stance::Hang if self.action.is_none() => Stance::Crouch,
            Stance::Hang => Stance::Stand,
            own => own,
        };
        BodyInput {
            vertical: if self.is_movement_locked() { 0.0 } else { input.vertical },
            height: self.core_height(def, body, dt),
            fly: input.fly && !self.is_down,
            drop: input.drop && !self.is_movement_locked(),
            velocity: self.steering_velocity(input),
            stance,
            jump: input.jump,
            is_locked: self.is_movement_locked(),
            is_limp: self.is_down,
            release_jump: input.release_jump,
            gait_cycle: self.gait_cycle,
            defer_stance: input.wishes_to_duck(body)
                && !self.locomotion.has_ducked()
                && !self.is_down,
            ..BodyInput::default()
        }
    }

    /// The least cap on limb push among the clips that show, in metres.
    #[inline]
    pub fn limb_push_cap(&self, def: &Definition) -> Option<f64> {
        let mut least = None;
        if def.caps_limb_push {
            self.controller.stack().for_each_shown_clip(&def.rig, |clip| {
                least =
                    least.into_iter().chain(def.clips[clip.index()].max_limb_push).reduce(f64::min);
            });
        }
        least
    }

    /// Takes in what the body did.
    pub fn after_step(
        &mut self,
        def: &Definition,
        body: &Body,
        events: &[BodyEvent],
        scenery: &Scene,
        dt: f64,
    ) {
        self.locomotion.after_step(def, body, events, dt);
        if events.iter().any(|event| matches!(event, BodyEvent::ModeEntered(_))) {
            self.locomotion.blend_mode_clip_anew(body, &mut self.controller);
        }
        self.machine.after_step(&def.graph, events, dt);
        self.measure_headroom(def, body, scenery);
    }

    /// How many times as long as in its clips the stride must be, for the pace that they play at.
    pub fn stride_stretch(&self, def: &Definition) -> f64 {
        let speed = self.controller.speed().max(0.1);
        match self.controller.take() {
            _ if !self.locomotion.shows_gaits() => 1.0,
            // A take's is as much longer as it is quicker.
            Some(_) => 1.0 + (speed - 1.0) * def.looks.stride_stretch,
            None => 1.0 / speed,
        }
    }

    /// Radians that the legs should turn from the facing.
    pub fn twist(&self) -> f64 {
        self.locomotion.twist
    }

    #[inline]
    pub fn is_movement_locked(&self) -> bool {
        self.is_down || self.action.is_some_and(|action| action.locks_movement)
    }

    /// Radians a second at which it can turn now.
    #[inline]
    pub fn turn_speed(&self, def: &Definition) -> f64 {
        match self.action {
            _ if self.is_down => 0.0,
            Some(action) if action.locks_movement => action.turn_speed,
            _ => def.turn_speed,
        }
    }

    #[inline]
    pub fn wished_velocity(&self, input: &Wishes) -> DVec2 {
        if self.is_movement_locked() { DVec2::ZERO } else { input.velocity() }
    }

    /// The part of the wish that gaits with root motion leave to the body.
    #[inline]
    pub fn steering_velocity(&self, input: &Wishes) -> DVec2 {
        let is_own_gait =
            self.action.map_or(!self.locomotion.shows_a_mode(), |action| action.is_gait);
        let share = if is_own_gait { 1.0 - self.controller.travel_share() } else { 1.0 };
        self.wished_velocity(input) * share
    }
}

pub(crate) struct AnimatorContext<'a> {
    pub def: &'a Definition,
    pub input: &'a Wishes,
    pub facing: &'a mut f64,
    pub body: &'a mut Body,
    pub events: &'a mut EventQueue,
}

impl AnimatorContext<'_> {
    /// A velocity in the world, with Z ahead of the character.
    pub(super) fn seen_from_model(&self, velocity: DVec2) -> DVec2 {
        (yaw_rotation(-*self.facing) * flat(velocity)).xz()
    }
}

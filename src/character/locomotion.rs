//! Chooses the clip for what the body is doing.

use serde::{Deserialize, Serialize};

use super::Role;
use super::definition::Definition;
use crate::animation::{AnimationController, Play, PlayId, TIME_SLACK, Transition};
use crate::body::{Body, BodyEvent, Stance};

/// Seconds of a duck for a rig that has no clip for it.
const PLAIN_DUCK: f64 = 0.2;
/// Seconds in the air before the fall shows, so that a short drop does not flick it on.
const FALL_DELAY: f64 = 0.12;
/// A landing softer than this, in m/s for a 1.8 m person, is not worth a clip.
const SOFT_LANDING: f64 = 2.0;
/// A wish slower than this, in m/s for a 1.8 m person, is standing still.
pub(super) const STILL: f64 = 0.01;
/// How far from its own speed a gait is played before its feet are let skate.
const RATES: (f64, f64) = (0.3, 2.5);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Locomotion {
    /// The role whose clip it started last. `None` while an action has the controller.
    playing: Option<(Role, PlayId)>,
    /// A one-shot role that is due or under way.
    cue: Option<Role>,
    /// Seconds until the height drops.
    duck_left: Option<f64>,
    seconds_in_air: f64,
    /// Seconds in one cycle of the loop that it started last.
    pub cycle: f64,
}

impl Locomotion {
    /// Lets an action have the controller.
    pub fn give_way(&mut self) {
        (self.playing, self.cue) = (None, None);
    }

    /// `may_duck` is false once crouch is released, or where the crouch has no room.
    pub fn time_duck(&mut self, def: &Definition, may_duck: bool, dt: f64) {
        if !may_duck {
            self.duck_left = None;
            self.cue.take_if(|cue| *cue == Role::Duck);
            return;
        }
        let left = self.duck_left.get_or_insert_with(|| {
            self.cue = Some(Role::Duck);
            def.cast.clip(Role::Duck).map_or(PLAIN_DUCK, |clip| def.rig[clip].duration())
        });
        *left -= dt;
    }

    /// Whether the duck is over, so that the height may drop.
    pub fn has_ducked(&self) -> bool {
        self.duck_left.is_some_and(|left| left <= TIME_SLACK)
    }

    pub fn on_finished(&mut self, play: PlayId) {
        if let Some((role, _)) = self.playing.filter(|playing| playing.1 == play) {
            self.cue.take_if(|cue| *cue == role);
        }
    }

    pub fn after_step(&mut self, def: &Definition, body: &Body, events: &[BodyEvent], dt: f64) {
        self.seconds_in_air = if body.is_grounded() { 0.0 } else { self.seconds_in_air + dt };
        for event in events {
            let upright = !self.is_low(body);
            match *event {
                BodyEvent::StanceChanged(Stance::Stand) if body.is_grounded() => {
                    self.cue = Some(Role::StandUp)
                }
                BodyEvent::StanceChanged(Stance::Hang) => {
                    (self.cue, self.seconds_in_air) = (None, FALL_DELAY);
                }
                BodyEvent::Jumped if upright => {
                    self.cue = Some(Role::Jump);
                    self.seconds_in_air = FALL_DELAY;
                    // A second jump starts the clip again.
                    self.playing.take_if(|playing| playing.0 == Role::Jump);
                }
                BodyEvent::Landed { speed } if upright => {
                    self.cue = (speed > SOFT_LANDING * def.scale.sqrt()).then_some(Role::Land);
                }
                _ => {}
            }
        }
    }

    fn is_low(&self, body: &Body) -> bool {
        body.stance() == Stance::Crouch || self.duck_left.is_some()
    }

    /// Starts the clip that is due, and keeps a gait in step with the wished `speed`.
    pub fn steer(
        &mut self,
        def: &Definition,
        body: &Body,
        speed: f64,
        controller: &mut AnimationController,
    ) {
        let wanted = self.choose(def, body, speed);
        let Some((role, clip)) = def.cast.performer(wanted) else { return };
        let rate = match def.clips[clip.index()]
            .travel_speed
            .filter(|_| role.usual_speed().is_some())
        {
            Some(own) if wanted.usual_speed().is_some() => (speed / own).clamp(RATES.0, RATES.1),
            // A gait that stands in for a still pose holds a frame.
            Some(_) => 0.0,
            None => 1.0,
        };
        let duration = def.rig[clip].duration();
        if role.loops() {
            self.cycle = duration / rate.max(RATES.0);
        }
        if self.playing.is_some_and(|playing| playing.0 == role) {
            return controller.set_speed_checked(rate);
        }

        let play = if role.loops() { Play::looped(clip) } else { Play::once(clip) };
        let start = self.gait_phase(def, controller).filter(|_| role.usual_speed().is_some());
        let seconds = match self.duck_left {
            _ if controller.clip().is_none() => 0.0,
            _ if !role.loops() => def.blend_time / 2.0,
            Some(_) if !self.has_ducked() => PLAIN_DUCK,
            _ => def.blend_time,
        };
        let play = play.speed(rate).starting_at(start.unwrap_or(0.0) * duration);
        self.playing = Some((role, controller.play_checked(play, Transition::blend(seconds))));
    }

    /// How far through its cycle the present gait is, so that the next one keeps its footing.
    fn gait_phase(&self, def: &Definition, controller: &AnimationController) -> Option<f64> {
        self.playing?.0.usual_speed()?;
        let duration = def.rig[controller.clip()?].duration();
        (duration > 0.0).then(|| controller.time() / duration)
    }

    fn choose(&mut self, def: &Definition, body: &Body, speed: f64) -> Role {
        let moving = speed > STILL * def.scale;
        let airborne = self.seconds_in_air >= FALL_DELAY;
        self.cue.take_if(|cue| {
            def.cast.clip(*cue).is_none() || (*cue == Role::Land && (moving || airborne))
        });
        match self.cue {
            Some(cue) => cue,
            None if body.stance() == Stance::Hang && moving => Role::HangMove,
            None if body.stance() == Stance::Hang => Role::Hang,
            None if self.is_low(body) && moving => Role::CrouchWalk,
            None if self.is_low(body) => Role::CrouchIdle,
            None if airborne => Role::Fall,
            None if !moving => Role::Idle,
            None if speed > self.run_threshold(def) => Role::Run,
            None => Role::Walk,
        }
    }

    /// The speed at which both gaits are equally far from their own, with a margin against
    /// flicking between them.
    fn run_threshold(&self, def: &Definition) -> f64 {
        let speed_of =
            |gait| def.cast.clip(gait).and_then(|clip| def.clips[clip.index()].travel_speed);
        let margin =
            if self.playing.is_some_and(|playing| playing.0 == Role::Run) { 0.95 } else { 1.05 };
        speed_of(Role::Walk)
            .zip(speed_of(Role::Run))
            .map_or(0.0, |(walk, run)| (walk * run).sqrt() * margin)
    }
}

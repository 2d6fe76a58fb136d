//! A character's share of each stage of the world's tick.

use glam::{DVec2, Vec2};

use super::locomotion::STILL;
use super::{Character, Event};
use crate::animation::{AnimationEvent, Pose};
use crate::body::{BodyInput, DIRECTIONS, Outline, Stance};
use crate::collision::{Geometry, SKIN};
use crate::math::{wrap_angle, yaw_of};

/// How fast the feet's offset wears off in the air, in m/s for a 1.8 m person.
const FOOT_RELEASE: f64 = 1.0;

impl Character {
    /// Advances the animation, and calls `callback` at each of its events.
    pub(crate) fn animate(
        &mut self,
        geometry: &(impl Geometry + ?Sized),
        dt: f64,
        mut callback: impl FnMut(&mut Self, AnimationEvent),
    ) {
        self.remember_drawn();
        let state = &mut self.state;
        state.events.drain(..std::mem::take(&mut state.reported));

        let wants_to_duck =
            state.wish.stance == Stance::Crouch && state.body.stance() == Stance::Stand;
        let may_duck = wants_to_duck && state.body.fits(geometry, Stance::Crouch);
        state.locomotion.time_duck(&self.def.0, may_duck, dt);
        if self
            .state
            .action
            .is_some_and(|action| !action.forced && !self.has_headroom_for(action.clip))
        {
            self.stop_action();
        }
        self.steer_animation();

        let mut update = self.controller.begin_update(dt);
        while let Some(event) = self.controller.next_event(&mut update) {
            if let AnimationEvent::Finished { play, .. } = event {
                self.state.action.take_if(|action| action.id == play);
                self.state.locomotion.on_finished(play);
            }
            self.state.events.push(Event::Animation(event));
            callback(self, event);
            self.steer_animation();
        }
    }

    /// Turns, takes the pose box from the pose, moves the body and snaps the feet.
    pub(crate) fn move_body(
        &mut self,
        geometry: &(impl Geometry + ?Sized),
        dt: f64,
        scratch: &mut Pose,
    ) {
        self.turn(dt);
        self.measure_pose(scratch);

        let (velocity, locked) = (self.effective_wish(), self.is_movement_locked());
        let (def, state) = (&*self.def.0, &mut self.state);
        let input = BodyInput {
            velocity,
            stance: state.wish.stance,
            jump: std::mem::take(&mut state.wish.jump) && !locked,
            release_jump: std::mem::take(&mut state.wish.release_jump),
            limbs: Some(state.outline),
            gait_cycle: state.locomotion.cycle,
            defer_stance: state.wish.stance == Stance::Crouch && !state.locomotion.has_ducked(),
        };
        let events = state.body.step_checked(geometry, &input, dt);
        state.locomotion.after_step(def, &state.body, &events, dt);
        state.events.extend(events.iter().copied().map(Event::Body));
        state.headroom = (state.body.stance() == Stance::Crouch)
            .then(|| state.body.headroom(geometry, def.tallest))
            .filter(|&headroom| headroom < def.tallest);

        self.snap_feet(scratch, dt);
    }

    /// Lets this tick's events out.
    pub(crate) fn report_events(&mut self) {
        self.state.reported = self.state.events.len();
    }

    pub(super) fn remember_drawn(&mut self) {
        self.state.previous = (self.transform(), self.controller.mixer().clone());
    }

    fn effective_wish(&self) -> DVec2 {
        if self.is_movement_locked() { DVec2::ZERO } else { self.state.wish.velocity }
    }

    pub(super) fn steer_animation(&mut self) {
        let speed = self.effective_wish().length();
        match self.state.action {
            Some(_) => self.state.locomotion.give_way(),
            None => self.state.locomotion.steer(
                &self.def.0,
                &self.state.body,
                speed,
                &mut self.controller,
            ),
        }
    }

    fn turn(&mut self, dt: f64) {
        let wish = self.effective_wish();
        if wish.length() > STILL * self.def.0.scale && dt > 0.0 {
            let (target, most) = (yaw_of(wish), self.def.0.turn_speed * dt);
            let left = wrap_angle(target - self.state.facing);
            self.state.facing = wrap_angle(if left.abs() <= most {
                target
            } else {
                self.state.facing + most.copysign(left)
            });
        }
    }

    pub(super) fn measure_pose(&mut self, pose: &mut Pose) {
        self.controller.evaluate(pose);
        // Turning the directions into model space is cheaper than turning every joint out of it.
        let (sin, cos) = libm::sincos(self.state.facing);
        let directions =
            DIRECTIONS.map(|direction| Vec2::new(cos as f32, sin as f32).rotate(direction));
        self.state.outline =
            Outline::from_reaches(self.def.flesh().reaches(pose.matrices(), &directions));
    }

    fn snap_feet(&mut self, pose: &Pose, dt: f64) {
        let (def, state) = (&*self.def.0, &mut self.state);
        // Crouched, it keeps its pose in the air, and must keep under the core's top as well.
        if !state.body.is_grounded() && state.body.stance() == Stance::Stand {
            let most = FOOT_RELEASE * def.scale * dt;
            state.foot_offset -= state.foot_offset.clamp(-most, most);
            return;
        }
        let lowest = def.flesh.lowest_bone(pose.matrices()).map(|bone| f64::from(bone.height));
        let lowest = lowest.filter(|height| height.is_finite()).unwrap_or(0.0);
        state.foot_offset = -SKIN;
        self.controller.mixer().for_each_share(|clip, share| {
            state.foot_offset += share * def.clips[clip.index()].feet.offset(lowest);
        });
    }
}

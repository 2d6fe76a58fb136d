//! A character's share of each stage of the world's tick.

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};

use super::action::RunningAction;
use super::locomotion::STILL;
use super::{Character, Event};
use crate::animation::{AnimationEvent, Pose, Update};
use crate::body::{Body, BodyEvents, BodyInput, DIRECTIONS, Outline, Stance};
use crate::check::MAX_COORDINATE;
use crate::collision::{Geometry, Scene, TriggerId};
use crate::math::{flat, wrap_angle, yaw_rotation};

/// What is known of this tick's pose.
#[derive(Clone, Copy)]
pub(crate) enum Measured {
    /// It is in the buffer.
    Posed,
    /// Only the height of its lowest bone.
    Lowest(f32),
    Unposed,
}

/// A step of the body.
pub(crate) struct Step {
    events: BodyEvents,
    start: DVec3,
}

impl Character {
    /// Forgets the last tick's events, and remembers what was drawn.
    pub(crate) fn begin_tick(&mut self, dt: f64) {
        self.remember_drawn();
        self.forget_reported_events();
        let state = &mut self.state;
        state.came_from = state.body.position();
        state.pinches.age(dt);
    }

    #[inline]
    pub(super) fn forget_reported_events(&mut self) {
        self.state.events.drain(..std::mem::take(&mut self.state.reported));
    }

    #[inline]
    pub(crate) fn wishes_to_duck(&self) -> bool {
        self.state.wish.stance() == Stance::Crouch && self.stance() == Stance::Stand
    }

    /// Chooses what to play. It `may_duck` if it wishes to, and has the room.
    pub(crate) fn begin_animation(&mut self, may_duck: bool, dt: f64) -> Update {
        self.state.locomotion.time_duck(&self.def.0, may_duck, dt);
        let is_too_tall = |action: &RunningAction| {
            action.clip.is_some_and(|clip| !action.forced && !self.has_headroom_for(clip))
        };
        if self.state.action.as_ref().is_some_and(is_too_tall) {
            self.stop_action();
        }
        self.run_machine();
        self.steer_animation();
        self.controller.begin_update(dt)
    }

    /// Advances the animation to its next event, or to the end of the tick.
    pub(crate) fn next_event(&mut self, update: &mut Update) -> Option<AnimationEvent> {
        let event = self.controller.next_event(update)?;
        self.state.events.push(Event::Animation(event));
        if let AnimationEvent::Finished { play, .. } = event {
            self.state.action.take_if(|action| action.id == play && !action.holds);
            self.state.locomotion.on_finished(play);
        }
        if let AnimationEvent::Finished { play, .. } | AnimationEvent::Interrupted { play, .. } =
            event
        {
            self.on_play_ended(play);
        }
        Some(event)
    }

    /// Chooses what to play, unless the callback has.
    pub(crate) fn after_event(&mut self) {
        self.resume_states();
        self.steer_animation();
    }

    /// Turns, and takes the pose box from the pose.
    pub(crate) fn turn_and_measure(&mut self, pose: &mut Pose, dt: f64) -> Measured {
        self.state.root_travel = self.root_travel();
        self.turn(dt);
        self.state.cycle = self.controller.cycle().unwrap_or(self.state.cycle);
        self.measure_pose(pose, dt)
    }

    /// Changes nothing but the body.
    pub(crate) fn step_body<G: Geometry + ?Sized>(&mut self, scene: &Scene<G>, dt: f64) -> Step {
        let (state, start) = (&self.state, self.position());
        let input = BodyInput {
            velocity: self.steering_wish(),
            travel: state.root_travel,
            stance: state.wish.stance(),
            jump: state.wish.jump && !self.is_movement_locked(),
            release_jump: state.wish.release_jump,
            limbs: Some(state.outline),
            gait_cycle: state.cycle,
            defer_stance: state.wish.stance() == Stance::Crouch && !state.locomotion.has_ducked(),
        };
        Step { events: self.state.body.step_checked(scene, &input, dt), start }
    }

    /// Takes in what the body did, and snaps the feet.
    pub(crate) fn finish_move<G: Geometry + ?Sized>(
        &mut self,
        scene: &Scene<G>,
        Step { events, start }: &Step,
        measured: Measured,
        pose: &mut Pose,
        dt: f64,
    ) {
        let (def, state) = (&*self.def.0, &mut self.state);
        (state.wish.jump, state.wish.release_jump) = (false, false);
        state.locomotion.after_step(def, &state.body, events, dt);
        state.machine.after_step(&def.chart, events, dt);
        events.iter().for_each(|&event| state.events.push(Event::Body(event)));
        state.headroom = (state.body.stance() == Stance::Crouch)
            .then(|| state.body.headroom(&scene.scenery(), def.tallest))
            .filter(|&headroom| headroom < def.tallest);
        self.snap_feet(&scene.scenery(), measured, pose, self.position() - *start, dt);
    }

    /// This tick's root motion, in the world.
    fn root_travel(&self) -> DVec2 {
        match self.controller.travel().translation {
            DVec2::ZERO => DVec2::ZERO,
            travel => (yaw_rotation(self.state.facing) * flat(travel))
                .xz()
                .clamp_length_max(MAX_COORDINATE),
        }
    }

    /// How far it would go in this tick with nothing in its way.
    #[inline]
    pub(crate) fn free_travel(&self, dt: f64) -> DVec3 {
        flat(self.body().free_travel(self.steering_wish(), dt) + self.root_travel())
    }

    #[inline]
    pub(crate) fn body_mut(&mut self) -> &mut Body {
        &mut self.state.body
    }

    /// Leaves what it overlaps, and looks for a floor if it is new here.
    pub(crate) fn come_free(&mut self, scenery: &impl Geometry) {
        let mut events = BodyEvents::default();
        self.state.body.come_free(scenery, &mut events);
        self.state.events.extend(events.iter().copied().map(Event::Body));
    }

    /// Turns with what carries it.
    pub(crate) fn turn_by(&mut self, yaw: f64) {
        self.state.facing = wrap_angle(self.state.facing + yaw);
    }

    /// The straight line from where it began this tick.
    pub(crate) fn displacement(&self) -> DVec3 {
        self.position() - self.state.came_from
    }

    pub(crate) fn enter_trigger(&mut self, id: TriggerId) {
        let triggers = &mut self.state.triggers;
        triggers.insert(triggers.partition_point(|&other| other < id), id);
        self.state.events.push(Event::TriggerEntered(id));
    }

    pub(crate) fn leave_trigger(&mut self, id: TriggerId) {
        self.state.triggers.retain(|&other| other != id);
        self.state.events.push(Event::TriggerLeft(id));
    }

    /// Lets this tick's events out.
    #[inline]
    pub(crate) fn report_events(&mut self) {
        self.state.reported = self.state.events.len();
    }

    pub(super) fn remember_drawn(&mut self) {
        let transform = self.transform();
        let previous = &mut self.state.previous;
        (previous.transform, previous.posture) = (transform, self.state.posture);
        previous.stack.clone_from(self.controller.stack());
    }

    #[inline]
    fn effective_wish(&self) -> DVec2 {
        if self.is_movement_locked() { DVec2::ZERO } else { self.state.wish.velocity }
    }

    /// The part of the wish that gaits with root motion leave to the body.
    #[inline]
    fn steering_wish(&self) -> DVec2 {
        let is_own_gait = self.state.action.is_none_or(|action| action.is_gait);
        self.effective_wish() * if is_own_gait { 1.0 - self.controller.travel_share() } else { 1.0 }
    }

    /// An X/Z vector of the world, with Z ahead of the character.
    pub(super) fn seen_from_model(&self, vector: DVec2) -> DVec2 {
        (yaw_rotation(-self.state.facing) * flat(vector)).xz()
    }

    pub(super) fn steer_animation(&mut self) {
        if self.state.action.is_some() {
            return self.state.locomotion.give_way();
        }
        // One that turns toward its travel soon faces it, and should not strafe until then.
        let wish = match self.state.wish.facing.is_some() || self.def.0.turn_speed == 0.0 {
            true => self.seen_from_model(self.effective_wish()),
            false => DVec2::Y * self.effective_wish().length(),
        };
        self.state.locomotion.steer(&self.def.0, &self.state.body, wish, &mut self.controller);
    }

    fn turn(&mut self, dt: f64) {
        self.turn_by(self.controller.travel().yaw);
        let wish = self.effective_wish();
        let toward_travel =
            || (wish.length() > STILL * self.def.0.scale).then_some(self.state.wish.heading);
        let target = self.state.wish.facing.or_else(toward_travel);
        if let Some(target) = target.filter(|_| dt > 0.0 && !self.is_movement_locked()) {
            let (left, most) = (wrap_angle(target - self.state.facing), self.def.0.turn_speed * dt);
            self.state.facing = wrap_angle(if left.abs() <= most {
                target
            } else {
                self.state.facing + most.copysign(left)
            });
        }
    }

    pub(super) fn measure_pose(&mut self, pose: &mut Pose, dt: f64) -> Measured {
        // Turning the directions into model space is cheaper than turning every joint out of it.
        let directions = directions_at(self.state.facing);
        let (def, alone) =
            (&*self.def.0, self.controller.lone_clip().filter(|_| !self.is_aiming()));
        if let Some((clip, time)) = alone
            && let Some(silhouette) = &def.clips[clip.index()].silhouette
        {
            self.state.outline = Outline::from_reaches(silhouette.at(time, &directions));
            let lowest =
                def.flesh.lowest_bone(def.rig.place_first(silhouette.low_joints, clip, time, pose));
            let lowest = lowest.map(|bone| bone.height).filter(|height| height.is_finite());
            return lowest.map_or(Measured::Unposed, Measured::Lowest);
        }
        self.controller.evaluate(pose);
        self.aim(pose, dt);
        self.state.outline =
            Outline::from_reaches(self.def.flesh().reaches(pose.matrices(), &directions));
        Measured::Posed
    }
}

fn directions_at(facing: f64) -> [Vec2; 8] {
    let (sin, cos) = libm::sincosf(facing as f32);
    DIRECTIONS.map(|direction| Vec2::new(cos, sin).rotate(direction))
}

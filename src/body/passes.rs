//! One step of a body, pass by pass.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::limbs::LimbStep;
use super::survey::Survey;
use super::walk::along_wall;
use super::walker::Walker;
use super::{
    Body, BodyEvent, BodyEvents, BodyInput, BodySettings, Contact, Outline, Stance, escape,
};
use crate::Result;
use crate::check::{self, MAX_SPEED};
use crate::collision::{Aabb, Geometry, Nearby, Owner, SKIN, Scene, Shortlist};
use crate::math::flat;

/// Seconds. Tick lengths do not add up exactly, and a time limit should not hang on that.
const TIME_SLACK: f64 = 1e-9;
/// Seconds in which friction takes most of a slide away.
const SLIDE_TIME: f64 = 1.0;

/// Movers go first, so one can push a body to where it was going anyway: say, off the front of a
/// fast platform. This is what is left of that travel.
fn less_push(travel: DVec3, push: DVec3) -> DVec3 {
    if push == DVec3::ZERO {
        return travel;
    }
    let (way, length) = push.normalize_and_length();
    travel - way * travel.dot(way).clamp(0.0, length)
}

impl Body {
    /// Advances by `dt` seconds.
    ///
    /// # Errors
    /// If `dt` or the input is NaN or out of range.
    pub fn step(
        &mut self,
        geometry: &(impl Geometry + ?Sized),
        input: &BodyInput,
        dt: f64,
    ) -> Result<BodyEvents> {
        input.check()?;
        let travel = self.free_travel(input.velocity, check::time_step(dt)?) + input.travel;
        let (region, mut list) = (self.surroundings(travel.length()), Shortlist::new());
        Ok(self.step_checked(&Scene::of(&Nearby::new(geometry, &region, &mut list)), input, dt))
    }

    /// Where nearly all the queries of a step with so many metres of travel will be.
    #[inline]
    pub(crate) fn surroundings(&self, travel: f64) -> Aabb {
        let (core, step) = (self.core(), self.settings.step_height);
        // Walls are looked for to twice the limbs' overhang, and ground as far down as out.
        let (radius, half) = (f64::from(self.limbs.held_radius), core.size().x / 2.0);
        let reach = 2.0 * (radius - half).max(0.0) + 0.1 * half + 1.5 * travel.min(4.0 * half);
        Aabb::new(
            core.min - DVec3::new(reach, step + radius + half, reach),
            core.max + DVec3::new(reach, step, reach),
        )
    }

    /// The span in X and Z changes with the pose, so those axes go first. The Y range is fixed
    /// but for a change of stance, so the vertical pass never mistakes growth for a fall.
    pub(crate) fn step_checked<G: Geometry + ?Sized>(
        &mut self,
        scene: &Scene<G>,
        input: &BodyInput,
        dt: f64,
    ) -> BodyEvents {
        let mut events = BodyEvents::default();
        (self.wall, self.ceiling, self.driven) = Default::default();
        self.come_free(&scene.scenery(), &mut events);
        if self.stuck {
            // Ducking may be the way out.
            self.change_stance(scene, input, &mut events);
            return events;
        }
        self.bearer = self.present_bearer(scene).or(self.bearer);
        if self.stance == Stance::Hang {
            self.hang_pass(scene, input, dt, &mut events);
        } else {
            let was_grounded = self.is_grounded();
            self.horizontal_pass(scene, input, dt, &mut events);
            self.change_stance(scene, input, &mut events);
            self.start_or_cut_jump(input, was_grounded, dt, &mut events);
            self.vertical_pass(scene, was_grounded, dt, &mut events);
            if input.stance == Stance::Hang {
                self.grab(scene, &mut events);
            }
        }
        self.change_bearer(scene);
        self.pushed = DVec3::ZERO;
        events
    }

    /// Leaves what it overlaps, and looks for a floor if it is new here.
    pub(crate) fn come_free(&mut self, geometry: &impl Geometry, events: &mut BodyEvents) {
        let core = self.core();
        let was_stuck = std::mem::take(&mut self.stuck);
        if geometry.overlaps(&core) {
            // Any further and it would be a teleport, through the rock that it is buried in.
            match escape::way_out(geometry, &core, core.size()) {
                Some(offset) => {
                    self.place.position += offset;
                    self.may_intrude = true;
                }
                None => self.stuck = true,
            }
        }
        if self.stuck {
            (self.steered, self.drift, self.vertical_speed) = (DVec2::ZERO, DVec2::ZERO, 0.0);
            if !was_stuck {
                events.push(BodyEvent::Stuck);
            }
        } else if std::mem::take(&mut self.just_placed) && self.vertical_speed <= 0.0 {
            self.walker(geometry).keep_to_floor(&mut self.place, 2.0 * SKIN);
            if self.is_grounded() {
                self.touch_down();
            }
        }
    }

    fn horizontal_pass<G: Geometry + ?Sized>(
        &mut self,
        scene: &Scene<G>,
        input: &BodyInput,
        dt: f64,
        events: &mut BodyEvents,
    ) {
        match self.place.ground {
            Some(ground) => self.steer_on_ground(ground.normal, input.velocity, dt),
            None => self.steer(input.velocity, self.settings.air_acceleration, dt),
        }
        self.driven = if dt > 0.0 { input.travel / dt } else { DVec2::ZERO };
        let travel = less_push(
            flat((self.steered + self.drift) * dt + input.travel),
            flat(self.pushed.xz()),
        )
        .xz();

        let settings = &self.settings;
        let was_squeezed = self.limbs.squeezed;
        let limbs_act = settings.limb_push && (self.is_grounded() || settings.limb_push_in_air);
        match input.limbs.filter(|_| limbs_act) {
            Some(outline) => self.travel_with_limbs(scene, input, &outline, travel, dt),
            None => self.travel(&self.walker(scene), travel),
        }
        self.limbs.end_step(input.limbs);
        if self.limbs.squeezed && !was_squeezed {
            events.push(BodyEvent::Squeezed);
        }
    }

    pub(super) fn steer(&mut self, wish: DVec2, acceleration: f64, dt: f64) {
        if dt > 0.0 {
            self.steered = self.steered.move_towards(wish, acceleration * dt);
        }
    }

    fn steer_on_ground(&mut self, normal: DVec3, wish: DVec2, dt: f64) {
        // Downhill, and as long as the sine of the slope.
        let fall_line = normal.xz();
        let lost = if self.settings.slopes_slow { wish.dot(fall_line).min(0.0) } else { 0.0 };
        self.steer(wish - fall_line * lost, self.settings.acceleration, dt);
        if self.settings.slopes_slide {
            let pull = fall_line * (self.settings.gravity * normal.y * dt);
            self.drift = (self.drift + pull).clamp_length_max(MAX_SPEED) / (1.0 + dt / SLIDE_TIME);
        } else {
            self.steered += std::mem::take(&mut self.drift);
        }
    }

    /// How far it would go in a step with nothing in its way.
    pub(crate) fn free_travel(&self, wish: DVec2, dt: f64) -> DVec2 {
        let BodySettings { acceleration, air_acceleration, .. } = self.settings;
        let most = if self.support().is_some() { acceleration } else { air_acceleration } * dt;
        if dt > 0.0 {
            (self.steered.move_towards(wish, most) + self.drift) * dt
        } else {
            DVec2::ZERO
        }
    }

    fn travel<G: Geometry + ?Sized>(&mut self, walker: &Walker<G>, travel: DVec2) {
        if let Some(slide) = walker.walk(&mut self.place, travel) {
            self.clip_velocity(|velocity| slide.clip(velocity));
            self.wall = Some(slide.obstacle.contact);
        }
    }

    fn clip_velocity(&mut self, clip: impl Fn(DVec2) -> DVec2) {
        [self.steered, self.drift, self.driven] = [self.steered, self.drift, self.driven].map(clip);
    }

    fn travel_with_limbs<G: Geometry + ?Sized>(
        &mut self,
        scene: &Scene<G>,
        input: &BodyInput,
        outline: &Outline,
        mut travel: DVec2,
        dt: f64,
    ) {
        let held = self.limbs.record(outline, dt / input.gait_cycle.max(TIME_SLACK));
        // Characters are no walls: one would shove another by walking up to it.
        let scenery = scene.scenery();
        let (walker, surveyor) = (&self.walker(scene), self.walker(&scenery));
        let survey = Survey::new(&surveyor, &held);
        if survey.is_open(self.place.position, travel.length()) {
            self.limbs.end_squeeze();
            return self.travel(walker, travel);
        }
        let step = LimbStep {
            walker,
            survey,
            wish: input.velocity + self.driven,
            ease: self.settings.ease_speed * dt,
        };

        let start = self.place;
        let mut walls = step.walls(&mut self.limbs, start, travel.length());
        for wall in step.hold(&mut self.limbs, start, &walls, &mut travel) {
            self.clip_velocity(|velocity| along_wall(velocity, wall.normal));
            self.wall = Some(wall.contact);
        }
        self.travel(walker, travel);

        if self.is_grounded() || self.settings.limb_push_in_air {
            let moved = (self.place.position - start.position).xz();
            if !self.limbs.squeezed && walls.iter().all(|wall| wall.stays_clear(outline, moved)) {
                return;
            }
            if self.place != start {
                walls = step.walls(&mut self.limbs, self.place, 0.0);
            }
            step.push(&mut self.limbs, &mut self.place, &walls, outline);
        }
    }

    fn change_stance(
        &mut self,
        geometry: &(impl Geometry + ?Sized),
        input: &BodyInput,
        events: &mut BodyEvents,
    ) {
        let was_blocked = std::mem::take(&mut self.stance_blocked);
        let wished = if input.stance == Stance::Hang { Stance::Stand } else { input.stance };
        if wished == self.stance {
            return;
        }
        match self.room_for(geometry, wished) {
            Some(_) if input.defer_stance => {}
            Some(nudge) => {
                (self.stance, self.grip) = (wished, None);
                self.place.position += nudge;
                if self.is_grounded() {
                    let walker = self.walker(geometry);
                    walker.keep_to_floor(&mut self.place, walker.snap);
                }
                events.push(BodyEvent::StanceChanged(self.stance));
            }
            None => {
                self.stance_blocked = true;
                if !was_blocked {
                    events.push(BodyEvent::StanceBlocked(wished));
                }
            }
        }
    }

    fn start_or_cut_jump(
        &mut self,
        input: &BodyInput,
        was_grounded: bool,
        dt: f64,
        events: &mut BodyEvents,
    ) {
        let age = |timer: Option<f64>, restart: bool, limit: f64| match restart {
            true => Some(0.0),
            false => {
                timer.map(|seconds| seconds + dt).filter(|&seconds| seconds <= limit + TIME_SLACK)
            }
        };
        let jump = &mut self.jump;
        jump.pressed = age(jump.pressed, input.jump, self.settings.jump_buffer);
        jump.off_floor = age(jump.off_floor, was_grounded, self.settings.coyote_time);
        jump.released = input.release_jump || (jump.released && !input.jump);

        if jump.pressed.is_some() && jump.off_floor.is_some() {
            (jump.pressed, jump.off_floor, jump.rising) = (None, None, true);
            (self.place.ground, self.vertical_speed) = (None, self.settings.jump_speed);
            events.push(BodyEvent::Jumped);
        }
        jump.rising &= self.vertical_speed > 0.0;
        if jump.rising && jump.released {
            jump.rising = false;
            self.vertical_speed *= self.settings.jump_release;
        }
    }

    fn vertical_pass<G: Geometry + ?Sized>(
        &mut self,
        scene: &Scene<G>,
        was_grounded: bool,
        dt: f64,
        events: &mut BodyEvents,
    ) {
        if self.is_grounded() {
            return;
        }
        let walker = self.walker(scene);
        let (before, start) = (self.vertical_speed, self.place.position);
        let rise_of = |floor: Contact| scene.velocity_at(floor.owner, start).y;
        self.vertical_speed = (before - self.settings.gravity * dt).max(-MAX_SPEED);
        // The mean speed makes the path an exact parabola at every tick rate.
        let mut height = less_push(
            DVec3::Y * (before + self.vertical_speed) / 2.0 * dt,
            DVec3::Y * self.pushed.y,
        )
        .y;
        if height > 0.0 && scene.has_movers() && !was_grounded {
            // A lift can overtake a body that is still rising.
            let floor = walker.floor_below(start, SKIN).and_then(|place| place.ground);
            height =
                if floor.is_some_and(|floor| rise_of(floor) > before) { -SKIN } else { height };
        }
        let Some(contact) = walker.rise_or_fall(&mut self.place.position, height) else { return };
        if height > 0.0 {
            self.vertical_speed = self.vertical_speed.min(0.0);
            self.ceiling = Some(contact);
            events.push(BodyEvent::HitCeiling);
        } else {
            self.place.ground = Some(contact);
            self.touch_down();
            let gained = 2.0 * self.settings.gravity * (start.y - self.place.position.y).max(0.0);
            let fall = if before > 0.0 && gained < 1e-6 {
                -before
            } else {
                (before * before + gained).sqrt()
            };
            // To cross a gap within one step is not to have fallen.
            if !was_grounded || events.contains(&BodyEvent::Jumped) {
                events.push(BodyEvent::Landed { speed: (fall + rise_of(contact)).max(0.0) });
            }
        }
    }

    fn touch_down(&mut self) {
        self.steered += std::mem::take(&mut self.drift);
        self.vertical_speed = 0.0;
    }

    fn present_bearer<G: Geometry + ?Sized>(&self, scene: &Scene<G>) -> Option<(Owner, DVec3)> {
        // A mover that is sent somewhere within a tiny tick has a speed without bound.
        let velocity = |owner| scene.velocity_at(owner, self.place.position);
        self.support().map(|owner| (owner, velocity(owner).clamp_length_max(MAX_SPEED)))
    }

    /// Keeps its velocity through the world as it leaves one floor or meets another. That comes
    /// last, since a mover that it leaves has carried it through all of this step.
    fn change_bearer<G: Geometry + ?Sized>(&mut self, scene: &Scene<G>) {
        let now = self.present_bearer(scene);
        match (std::mem::replace(&mut self.bearer, now), now) {
            (Some((_, velocity)), None) => {
                self.drift += velocity.xz();
                self.vertical_speed += velocity.y;
            }
            (Some(before), Some(now)) if before.0 != now.0 => {
                self.steered += (before.1 - now.1).xz()
            }
            (None, Some((_, velocity))) => self.steered -= velocity.xz(),
            _ => {}
        }
    }
}

//! One step of a body.

use std::cell::Cell;

use glam::{DVec2, DVec3};

use super::abilities::jump::Jump;
use super::added::Running;
use super::context::Caller;
use super::limbs::push::{USUAL_OFFSET, push, should_drop_lead};
use super::modes::hang::Hang;
use super::motor::stance::StanceWish;
use super::{Body, BodyEvents, BodyInput, Memory, Mode, Name, Stance, Step, modes};
use crate::collision::{Aabb, CachedLevel, Geometry, Scene, SolidCache};
use crate::math::flat;
use crate::{Result, check};

thread_local! {
    /// A body that steps alone has no world to keep a buffer for it.
    static CACHE: Cell<Option<Box<SolidCache>>> = const { Cell::new(None) };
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
        self.step_alone(&geometry, input, dt)
    }

    fn step_alone(
        &mut self,
        level: &dyn Geometry,
        input: &BodyInput,
        dt: f64,
    ) -> Result<BodyEvents> {
        input.check()?;
        let travel = self.free_travel(input.velocity, check::time_step(dt)?) + input.travel;
        let mut cache = CACHE.take().unwrap_or_default();
        let region = self.surroundings(input, travel.length());
        let filter = self.motor.solid_filter(input.filter.layers, input.drop);
        let scene = Scene::for_body(CachedLevel::gather(level, filter, &region, &mut cache));
        let mut events = BodyEvents::default();
        self.step_in(&scene, input, dt, &mut events);
        CACHE.set(Some(cache));
        Ok(events)
    }

    /// The span in X and Z changes with the pose, so a mode moves along those axes first. The Y range
    /// is fixed but for a change of stance, so its vertical pass never mistakes growth for a fall.
    pub(crate) fn step_in(
        &mut self,
        scene: &Scene,
        input: &BodyInput,
        dt: f64,
        events: &mut BodyEvents,
    ) {
        let Self { motor, limbs, jump, added } = self;
        let (mut added, mut pose) =
            added.as_mut().map(|all| (&mut all.running, &mut all.pose)).unzip();
        pose.iter_mut().for_each(|pose| **pose = None);
        let last_wall = motor.begin_step();
        motor.depenetrate(&scene.scenery(), events);
        if motor.is_stuck() {
            added.iter_mut().for_each(|added| added.leave(motor, events));
            // Ducking may be the way out.
            motor.change_stance(scene, StanceWish::of(input), events);
        } else {
            let traction = motor.sample_base(scene, dt);
            motor.take_orders(scene, input, events);
            let step = &mut Step {
                was_grounded: motor.is_grounded(),
                mode: *modes::basic(motor).0,
                wish: input.velocity,
                has_new_jump: input.jump,
                caller: Caller { pose, ..Caller::default() },
                motor,
                limbs,
                jump,
                scene,
                input,
                events,
                dt,
                last_wall,
                traction,
            };
            added.iter_mut().for_each(|added| added.choose(step));
            move_in_mode(step, added.as_deref_mut());
            motor.change_base(scene, dt);
        }
        added.iter_mut().for_each(|added| added.end_step());
        motor.end_step(dt);
    }

    /// How far it would go in a step with nothing in its way.
    pub(crate) fn free_travel(&self, wish: DVec2, dt: f64) -> DVec2 {
        let (mut velocity, settings) = (self.motor.velocity, self.settings());
        let is_falling = *modes::basic(&self.motor).0 == Name::FALL;
        velocity.steer(
            wish,
            if is_falling { settings.air_acceleration } else { settings.acceleration },
            dt,
        );
        (velocity.input + velocity.external + velocity.impulse) * dt
    }

    /// Where nearly all the queries of a step with so many metres of travel will be.
    #[inline]
    pub(crate) fn surroundings(&self, input: &BodyInput, travel: f64) -> Aabb {
        let core = self.core();
        let (width, step) = (core.size().x, self.settings().step_height);
        let moved = 0.05 * width + 1.1 * travel.min(2.0 * width);
        let margin = DVec3::new(moved, step, moved);
        let own = Aabb::new(core.min - margin - DVec3::Y * (width / 2.0), core.max + margin);
        let Some(now) = input.limbs else { return own };
        let outline = self.limbs.held().union(&input.cycle_reach.unwrap_or(now)).union(&now);
        let (min, max) = outline.span_with_core(width);
        let (out, offset) = (moved + USUAL_OFFSET * width, self.motor.lead_offset());
        // Walls are looked for around the lead, and ground under the body's feet.
        let min = flat(min - out - offset.max(DVec2::ZERO)).with_y(-0.61 * core.size().y - moved);
        let max = flat(max + out - offset.min(DVec2::ZERO));
        own.union(&Aabb::new(min, max).translated(self.position()))
    }
}

/// The mode moves the lead, and limb push takes the body from there to its own place.
fn move_in_mode(step: &mut Step, added: Option<&mut Running>) {
    let basic = modes::basic(step.motor).1;
    let mode = added.as_ref().and_then(|added| added.mode()).map_or(basic, |(_, mode)| mode);
    let outline = step.input.limbs.filter(|_| mode.has_limb_push(step.motor.settings()));
    if outline.is_none() || should_drop_lead(step.motor, step.limbs, step.input) {
        step.motor.drop_lead();
    }
    step.limbs.wish = step.input.velocity;
    let start = step.motor.go_to_lead(step.scene);
    let could_grab =
        step.input.stance == Stance::Hang && [Name::WALK, Name::FALL].contains(&step.mode);

    if !added.is_some_and(|added| added.step_mode(step)) {
        basic.step(&mut Memory::default(), step);
    }
    match outline {
        Some(outline) => push(step, &start, &outline),
        None => step.limbs.rest(step.input.limbs),
    }
    if could_grab && Hang.try_begin(&mut Memory::default(), step) {
        *step.jump = Jump::default();
        step.motor.drop_lead();
    }
}

//! One step of a body.

use std::cell::Cell;

use glam::{DVec2, DVec3};

use super::context::StepContext;
use super::limbs::push::{USUAL_OFFSET, push, should_drop_lead};
use super::{Body, BodyEvents, BodyInput, abilities, modes};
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
        let level =
            CachedLevel::gather(level, &self.surroundings(input, travel.length()), &mut cache);
        let events = self.step_in(&Scene::of(level), input, dt);
        CACHE.set(Some(cache));
        Ok(events)
    }

    /// The span in X and Z changes with the pose, so those axes go first. The Y range is fixed
    /// but for a change of stance, so the vertical pass never mistakes growth for a fall.
    pub(crate) fn step_in(&mut self, scene: &Scene, input: &BodyInput, dt: f64) -> BodyEvents {
        let Self { motor, limbs, memories } = self;
        let mut events = BodyEvents::default();
        let last_wall = motor.begin_step();
        motor.depenetrate(&scene.scenery(), &mut events);
        if motor.is_stuck() {
            // Ducking may be the way out.
            motor.change_stance(scene, input, &mut events);
            motor.end_step();
            return events;
        }
        motor.sample_base(scene, dt);

        let mode = modes::active(motor);
        let was_grounded = motor.is_grounded();
        let outline = input.limbs.filter(|_| mode.allows_limb_push(motor.settings()));
        if outline.is_none() || should_drop_lead(motor, limbs, input) {
            motor.drop_lead();
        }
        limbs.wish = input.velocity;
        let start = motor.go_to_lead(scene);
        let step = &mut StepContext {
            motor,
            limbs,
            scene,
            input,
            events: &mut events,
            dt,
            was_grounded,
            last_wall,
        };
        mode.horizontal_pass(step);
        mode.stance_pass(step);
        if mode.allows_abilities() {
            for (ability, memory) in abilities::ALL.into_iter().zip(memories.iter_mut()) {
                ability.act(memory, step);
            }
        }
        mode.vertical_pass(step);
        match outline {
            Some(outline) => push(step, &start, &outline),
            None => step.limbs.rest(input.limbs),
        }
        if modes::ALL.into_iter().any(|other| other.id() != mode.id() && other.try_begin(step)) {
            *memories = Default::default();
            motor.drop_lead();
        }

        motor.change_base(scene, dt);
        motor.end_step();
        events
    }

    /// How far it would go in a step with nothing in its way.
    pub(crate) fn free_travel(&self, wish: DVec2, dt: f64) -> DVec2 {
        let mut velocity = self.motor.velocity;
        velocity.steer(wish, modes::active(&self.motor).acceleration(self.settings()), dt);
        (velocity.input + velocity.external) * dt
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

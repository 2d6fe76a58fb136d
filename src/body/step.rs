//! One step of a body.

use glam::{DVec2, DVec3};

use super::context::StepContext;
use super::limbs::push::{push, should_drop_lead};
use super::{Body, BodyEvents, BodyInput, abilities, modes};
use crate::collision::{Aabb, CachedLevel, Geometry, Scene, SolidCache};
use crate::math::flat;
use crate::{Result, check};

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
        let mut cache = SolidCache::new();
        let level = CachedLevel::gather(level, &self.surroundings(travel.length()), &mut cache);
        Ok(self.step_in(&Scene::of(level), input, dt))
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
    pub(crate) fn surroundings(&self, travel: f64) -> Aabb {
        let core = self.core();
        let step = self.settings().step_height;
        // Walls are looked for to twice the limbs' overhang, and ground as far down as out.
        let radius = f64::from(self.limbs.held_radius);
        let half = core.size().x / 2.0;
        let reach = 2.0 * (radius - half).max(0.0) + 0.1 * half + 1.5 * travel.min(4.0 * half);
        Aabb::new(
            core.min - DVec3::new(reach, step + radius + half, reach),
            core.max + DVec3::new(reach, step, reach),
        )
        .translated(-flat(self.motor.lead_offset()))
    }
}

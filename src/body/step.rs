//! One step of a body.

use std::cell::Cell;
use std::mem::take;

use glam::{DVec2, DVec3};

use super::added::{MoveState, Running};
use super::context::Caller;
use super::context::memory::Jump;
use super::limbs::push::{LeftBehind, USUAL_OFFSET, place_lead, push};
use super::modes::{self, Hang};
use super::motor::stance::StanceWish;
use super::{
    Body, BodyEvent, BodyEvents, BodyInput, Memory, Mode, ModePose, Motor, Name, Stance, Step,
};
use crate::Result;
use crate::base::check;
use crate::base::math::{OnGrid, flat};
use crate::collision::{Aabb, Geometry, Scene, SpareCaches};

/// In core widths: what a neighbourhood has to spare all round, and at most on the side that the body
/// is heading for.
const SPARE: DVec3 = DVec3::new(0.2, 0.5, 0.2);
const AHEAD: f64 = 1.5;
/// Seconds of its travel that it should last for.
const LASTS: f64 = 0.25;

thread_local! {
    /// A body that steps alone has no world to keep a buffer for it.
    static CACHE: Cell<Option<Box<SpareCaches>>> = const { Cell::new(None) };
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
        let (revision, mut events) = (level.revision(), BodyEvents::default());
        let still = self.still_step(revision, input, check::time_step(dt)?);
        if still.is_some() && still == self.sleep.0 {
            return Ok(events);
        }
        let travel = self.free_travel(input.velocity, dt) + input.travel;
        let (mut spare, mut kept) = (CACHE.take().unwrap_or_default(), take(&mut self.solids));
        let region = self.neighbourhood(&self.surroundings(input, travel.length()));
        let filter = self.motor.solid_filter(input.filter.layers, input.drop);
        let scene = Scene::for_body(kept.gather(level, revision, filter, &region, &mut spare));
        if still.is_some() {
            let before = self.clone();
            self.step_in(&scene, input, dt, &mut events);
            self.sleep.0 = still.filter(|_| *self == before && events.is_empty());
        } else {
            self.step_in(&scene, input, dt, &mut events);
            self.sleep.0 = None;
        }
        CACHE.set(Some(spare));
        self.solids = kept;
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
        let Self { motor, limbs, jump, added, .. } = self;
        let (mut added, mut pose) =
            added.as_mut().map(|all| (&mut all.running, &mut all.pose)).unzip();
        for pose in pose.iter_mut() {
            **pose = None;
        }
        let last_wall = motor.begin_step();
        motor.depenetrate(&scene.scenery(), events);
        if motor.is_stuck() {
            for added in added.iter_mut() {
                added.leave(motor, events);
            }
            // Ducking may be the way out.
            motor.change_stance(scene, StanceWish::of(input), events);
        } else {
            let traction = motor.sample_base(scene, dt);
            motor.take_orders(scene, input, dt, events);
            if input.is_locked {
                jump.since_press = None;
            }
            let step = &mut Step {
                was_grounded: motor.is_grounded(),
                mode: *modes::basic(motor).0,
                wish: input.velocity,
                has_new_jump: input.jump && !input.is_locked,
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
                apart: 0.0,
            };
            for added in added.iter_mut() {
                added.choose(step);
            }
            move_in_mode(step, added.as_deref_mut());
            motor.change_base(scene, dt);
        }
        for added in added.iter_mut() {
            added.end_step(dt);
        }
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

    /// A region that holds the `surroundings` of this step, and is the same for many steps.
    #[inline]
    pub(crate) fn neighbourhood(&mut self, surroundings: &Aabb) -> Aabb {
        let width = self.motor.core.width;
        if let Some(region) = self.motor.neighbourhood
            && region.holds(surroundings)
            && surroundings.grown(2.0 * AHEAD * width).holds(&region)
        {
            return region;
        }
        let ahead = (self.motor.velocity.total() * LASTS).clamp_length_max(AHEAD * width);
        let around = Aabb::new(surroundings.min - SPARE * width, surroundings.max + SPARE * width);
        let mut region = around.swept(ahead);
        region.min.round_to_grid();
        region.max.round_to_grid();
        *self.motor.neighbourhood.insert(region)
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
fn move_in_mode(step: &mut Step, mut added: Option<&mut Running>) {
    let basic = modes::basic(step.motor).1;
    let mode = added.as_ref().and_then(|added| added.mode()).map_or(basic, |(_, mode)| mode);
    let outline = if mode.has_limb_push(step.motor.settings()) { step.input.limbs } else { None };
    let may_grab = step.input.stance == Stance::Hang
        && !step.input.is_locked
        && [Name::WALK, Name::FALL].contains(&step.mode);

    if let Some(outline) = outline {
        place_lead(step);
        let was_squeezed = step.limbs.squeezed;
        let is_apart = step.motor.lead_offset() != DVec2::ZERO;
        let before = is_apart.then(|| Rewind::of(step, added.as_deref()));
        let start = step.motor.go_to_lead(step.scene);
        step.apart = start.offset().length();
        step_mode(step, basic, added.as_deref_mut());
        if let (Err(LeftBehind { catch_up }), Some(before)) = (push(step, &start, &outline), before)
        {
            // What happened to the lead did not happen to the body, which now makes the step itself.
            before.apply(step, added.as_deref_mut());
            step.motor.approach_lead(step.scene, &start, catch_up);
            step_mode(step, basic, added);
            step.motor.let_lead_wait(step.scene, &start);
        }
        if step.limbs.squeezed && !was_squeezed {
            step.events.push(BodyEvent::Squeezed);
        }
    } else {
        step.motor.drop_lead();
        step_mode(step, basic, added);
        step.limbs.rest(step.input.limbs);
    }
    step.limbs.wish = step.input.velocity;

    if may_grab && Hang.try_begin(&mut Memory::default(), step) {
        *step.jump = Jump::default();
        step.motor.drop_lead();
    }
}

fn step_mode(step: &mut Step, basic: &dyn Mode, added: Option<&mut Running>) {
    if !added.is_some_and(|added| added.step_mode(step)) {
        basic.step(&mut Memory::default(), step);
    }
}

/// All that a mode's step can change, as it was before that.
struct Rewind {
    motor: Motor,
    jump: Jump,
    event_count: usize,
    was_grounded: bool,
    wish: DVec2,
    has_new_jump: bool,
    pose: Option<ModePose>,
    mode: Option<(usize, MoveState)>,
}

impl Rewind {
    fn of(step: &Step, added: Option<&Running>) -> Self {
        Self {
            motor: step.motor.clone(),
            jump: *step.jump,
            event_count: step.events.len(),
            was_grounded: step.was_grounded,
            wish: step.wish,
            has_new_jump: step.has_new_jump,
            pose: step.caller.pose.as_deref().copied().flatten(),
            mode: added.and_then(Running::mode_state),
        }
    }

    fn apply(self, step: &mut Step, added: Option<&mut Running>) {
        *step.motor = self.motor;
        *step.jump = self.jump;
        step.events.truncate(self.event_count);
        step.was_grounded = self.was_grounded;
        step.wish = self.wish;
        step.has_new_jump = self.has_new_jump;
        step.caller.has_ended = false;
        if let Some(pose) = &mut step.caller.pose {
            **pose = self.pose;
        }
        if let (Some(added), Some((index, state))) = (added, self.mode) {
            added.restore_mode(index, state);
        }
    }
}

//! The stages of one character's tick, in their order. The [world](crate::world) calls them, and
//! decides who goes when.

use glam::{DVec2, DVec3};

use super::Character;
use super::animator::warp::RootStep;
use super::def::silhouette::Silhouette;
use super::drawn::context::{Captured, DrawContext};
use super::layer_fit::LayerFit;
use super::posture::Measured;
use crate::animation::{AnimationEvent, Pose, Update};
use crate::base::math::Yaw;
use crate::body::{BodyEvent, BodyInput, Stance};
use crate::collision::{Geometry, Scene};

impl Character {
    /// Notes where it is, before anything moves it.
    #[inline]
    pub(crate) fn begin_tick(&mut self, dt: f64) {
        self.previous.transform = self.true_transform();
        self.correction.take_if(|correction| !correction.advance(dt));
        self.triggers.came_from = self.position();
        self.events.forget_published();
        self.crushes.age(dt);
    }

    /// Chooses what to play. It `ducks_to` a lower stance that it wishes for, and has room for. `pose`
    /// is a buffer.
    pub(crate) fn begin_animation<S: Geometry>(
        &mut self,
        ducks_to: Option<Stance>,
        scenery: impl FnOnce(&Self) -> S,
        pose: &mut Pose,
        dt: f64,
    ) -> Update {
        // All else is as it was chosen in the last tick. Only states go by the clock.
        if self.sleep.is_some() && self.animator.machine.active.is_empty() {
            self.previous.stack.clone_from(self.animator.controller.stack());
            return self.animator.controller.begin_update(dt);
        }
        self.keep_pose();
        let (animator, mut context) = self.animator_mut();
        animator.begin(&mut context, ducks_to, dt);
        if self.def.0.capture.is_some() {
            self.match_motion(scenery, pose, dt);
        }
        self.animator.controller.begin_update(dt)
    }

    /// Advances the animation to its next event, or to the end of the tick.
    pub(crate) fn advance_animation(&mut self, update: &mut Update) -> Option<AnimationEvent> {
        let (animator, mut context) = self.animator_mut();
        animator.next_event(&mut context, update)
    }

    /// Turns by its clips' root motion, and then toward its wish. `pose` is a buffer.
    #[inline]
    pub(crate) fn turn<'a>(
        &mut self,
        root_motion: &RootStep,
        scenery: impl FnOnce(&Self) -> Scene<'a>,
        pose: &mut Pose,
        dt: f64,
    ) {
        self.posture.turn_by(root_motion.yaw);
        self.posture.turn(&self.def.0, &self.input, &self.animator, &self.body, dt);
        if self.is_long() {
            self.fit_turn(&scenery(self), pose, dt);
        }
    }

    /// Takes the pose box from the pose, once any layers are fitted under the roof. `pose` is a
    /// buffer, which the feet go on with.
    #[inline]
    pub(crate) fn measure_pose<S: Geometry>(
        &mut self,
        scenery: impl FnOnce(&Self) -> S,
        pose: &mut Pose,
        dt: f64,
    ) -> Measured {
        let origin = self.drawn.origin(&self.body);
        let look = self.input.look.filter(|_| !self.animator.is_down).map(|at| at - origin);
        let measured = self.posture.measure(&self.def.0, &mut self.animator, look, pose, dt);
        if self.animator.controller.stack().shows_a_layer() {
            let (scenery, origin) = (&scenery(self), origin.y - self.position().y);
            let Self { def, animator, posture, body, .. } = self;
            LayerFit { def: &def.0, animator, posture, body, scenery, origin }.fit(pose, dt);
        } else {
            self.posture.ceiling = None;
        }
        if let Some(load) = self.load_carried() {
            if load.joint.is_some() && !matches!(measured, Measured::Posed) {
                self.posture.evaluate(&self.animator, pose);
            }
            let outline = self.load_outline(load, self.posture.facing, pose);
            self.posture.outline = self.posture.outline.union(&outline);
        }
        measured
    }

    /// What its body is asked to do. It may be `resting` in a clip.
    #[inline]
    pub(crate) fn body_input(
        &self,
        root_motion: &RootStep,
        resting: Option<&Silhouette>,
        dt: f64,
    ) -> BodyInput {
        let Self { def, input, animator, posture, body, .. } = self;
        let mut request = posture.body_input(&def.0, input, animator, body, dt);
        (request.travel, request.rise) = (root_motion.translation, root_motion.rise);
        if let Some(silhouette) = resting {
            posture.rest_limbs(&def.0, silhouette, body, &mut request, dt);
        }
        request
    }

    /// Takes in what its body did.
    #[inline]
    pub(crate) fn after_move(&mut self, happened: &[BodyEvent], scenery: &Scene, dt: f64) {
        let Self { def, input, animator, posture, body, events, .. } = self;
        input.consume_presses();
        animator.after_step(&def.0, body, happened, scenery, dt);
        events.push_all(happened);
        animator.advance_warp(&def.0, body.position(), posture.facing, events);
    }

    /// The drawn body follows, and plants its feet. `start` is where its body began its own move.
    #[inline]
    pub(crate) fn plant_feet(
        &mut self,
        start: DVec3,
        measured: Measured,
        is_resting: bool,
        scenery: &Scene,
        pose: &mut Pose,
        dt: f64,
    ) {
        let Self { def, input, animator, posture, body, drawn, gear, previous, .. } = self;
        let moved = body.position() - start - DVec3::Y * body.motor.tucked;
        if let Some(floor) = body.ground() {
            animator.locomotion.feel_grade(&def.0, floor, moved);
        }
        let twisted = f64::from(posture.aim.twist - previous.adjustments.aim.twist);
        let (def, facing) = (&*def.0, Yaw::NONE.and(posture.facing));
        let conveyed = body
            .ground()
            .map_or(DVec2::ZERO, |floor| scenery.conveyed(floor.owner, floor.surface, dt));
        let context = DrawContext {
            def,
            animator,
            posture,
            body,
            scenery,
            moved,
            conveyed,
            wish: animator.wished_velocity(input),
            hands: gear.as_ref().filter(|_| !animator.is_down).map(|gear| &gear.hands),
            twisted,
            captured: Captured::playing(def, animator),
            facing,
            is_resting,
            dt,
        };
        drawn.follow(&context, measured, pose);
    }
}

//! A character's parts, and what a game can read of them.

use glam::DVec3;

use super::animator::{Animator, AnimatorContext};
use super::drawn::DrawnBody;
use super::drawn::adjustments::{Adjustments, PreviousTick};
use super::drawn::correction::Correction;
use super::gear::Gear;
use super::input::wishes::Wishes;
use super::posture::Posture;
use super::remote::Remote;
use super::sleep::Sleep;
use super::{CharacterDef, Crushes, DrawTransform, Event, EventQueue, StateId, TriggerOverlaps};
use crate::Result;
use crate::animation::{AnimationController, ClipId, Pose, Stack};
use crate::base::math::flat;
use crate::base::shared::clone_in_place;
use crate::body::{Body, Name, Stance};
use crate::collision::{Aabb, CollisionFilter, TriggerId};

/// An animated body in a [`World`](crate::world::World).
///
/// Input (velocity, crouch) holds until it is changed, and takes effect in the next tick.
///
/// A clone is a snapshot of it: see [`World::restore_character`](crate::World::restore_character).
#[derive(Debug)]
pub struct Character {
    pub(crate) def: CharacterDef,
    pub(crate) input: Wishes,
    pub(crate) animator: Animator,
    pub(crate) posture: Posture,
    pub(crate) body: Body,
    pub(crate) drawn: DrawnBody,
    /// Most have none.
    pub(crate) gear: Option<Box<Gear>>,
    pub(crate) filter: CollisionFilter,
    pub(crate) crushes: Crushes,
    pub(crate) triggers: TriggerOverlaps,
    pub(crate) events: EventQueue,
    pub(crate) previous: PreviousTick,
    pub(crate) sleep: Option<Sleep>,
    pub(crate) remote: Option<Box<Remote>>,
    pub(crate) correction: Option<Box<Correction>>,
}

clone_in_place!(
    Character: def, input, animator, posture, body, drawn, gear, filter, crushes, triggers, events,
    previous, sleep, remote, correction,
);

impl Character {
    pub(crate) fn new(def: &CharacterDef, position: DVec3, pose: &mut Pose) -> Result<Self> {
        let mut character = Self {
            def: def.clone(),
            input: Wishes::default(),
            animator: Animator::new(&def.0),
            posture: Posture::default(),
            body: Body::new(def.0.body, position)?,
            drawn: DrawnBody::default(),
            gear: None,
            filter: def.0.filter,
            crushes: Crushes::default(),
            triggers: TriggerOverlaps::new(&[], position),
            events: EventQueue::new(&[], &[]),
            previous: PreviousTick {
                transform: DrawTransform { translation: position, yaw: 0.0 },
                stack: Stack::default(),
                adjustments: Adjustments::default(),
            },
            sleep: None,
            remote: None,
            correction: None,
        };
        character.body.set_moves(&def.0.moves);
        character.resume_animation();
        character.start_in_a_take();
        character.posture.measure(&def.0, &mut character.animator, None, pose, 0.0);
        character.keep_pose();
        Ok(character)
    }

    /// Starts whatever should play, now that the game has had its say.
    pub(crate) fn resume_animation(&mut self) {
        let (animator, mut context) = self.animator_mut();
        animator.resume(&mut context);
    }

    #[inline]
    pub(crate) fn adjustments(&self) -> Adjustments {
        self.drawn.adjustments(self.posture.aim)
    }

    /// Makes its present pose the one to interpolate from.
    #[inline]
    pub(crate) fn keep_pose(&mut self) {
        self.previous.stack.clone_from(self.animator.controller.stack());
        self.previous.adjustments = self.adjustments();
    }

    /// After a teleport, so that nothing is drawn or felt on the way.
    pub(super) fn forget_where_it_was(&mut self) {
        self.correction = None;
        self.previous.transform = self.transform();
        self.triggers.came_from = self.position();
        self.crushes = Crushes::default();
        self.drawn.start_again();
    }

    #[inline]
    pub(crate) fn animator_mut(&mut self) -> (&mut Animator, AnimatorContext<'_>) {
        let Self { def, input, animator, posture, body, events, .. } = self;
        (
            animator,
            AnimatorContext { def: &def.0, input, facing: &mut posture.facing, body, events },
        )
    }

    /// Which other characters it collides with.
    #[inline]
    pub fn collision_filter(&self) -> CollisionFilter {
        self.filter
    }

    /// The triggers that its core was in after the last tick.
    #[inline]
    pub fn triggers(&self) -> &[TriggerId] {
        self.triggers.ids()
    }

    /// What kind of character it is.
    pub fn def(&self) -> &CharacterDef {
        &self.def
    }

    /// Its body: velocity, core, ground, wall and ceiling.
    #[inline]
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// Its animation controller, to see what is playing.
    pub fn controller(&self) -> &AnimationController {
        &self.animator.controller
    }

    /// The point on the floor beneath it, in metres.
    #[inline]
    pub fn position(&self) -> DVec3 {
        self.body.position()
    }

    /// The stance whose height is in force.
    #[inline]
    pub fn stance(&self) -> Stance {
        self.body.stance()
    }

    /// The name of the mode that it is in, such as `walk` or `ladder`.
    pub fn mode(&self) -> Name {
        self.body.mode()
    }

    /// Its yaw in radians, within (-π, π].
    pub fn facing(&self) -> f64 {
        self.posture.facing
    }

    /// The box with its stance's Y range, and the X/Z span of its pose in the last tick.
    /// It holds the core.
    pub fn pose_box(&self) -> Aabb {
        let (min, max) = self.posture.outline.span();
        self.body().core().union(&Aabb::new(flat(min), flat(max)).translated(self.position()))
    }

    /// The clip that is playing in place of locomotion.
    pub fn action(&self) -> Option<ClipId> {
        self.animator.action()
    }

    /// Whether an action keeps it from moving.
    #[inline]
    pub fn is_movement_locked(&self) -> bool {
        self.animator.is_movement_locked()
    }

    /// Whether it is [knocked down](Self::knock_down).
    pub fn is_down(&self) -> bool {
        self.animator.is_down
    }

    /// The state that its machine is in on each layer that has states, the base first.
    pub fn states(&self) -> impl Iterator<Item = StateId> {
        self.animator.states()
    }

    /// What happened in the last tick, in order.
    pub fn events(&self) -> &[Event] {
        self.events.published()
    }

    /// How fast time runs for it. It starts at 1.
    pub fn time_scale(&self) -> f64 {
        self.input.time_scale
    }
}

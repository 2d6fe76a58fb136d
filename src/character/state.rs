//! A character's parts, and what a game can read of them.

use glam::DVec3;

use super::aim::Aim;
use super::animator::Animator;
use super::animator::context::AnimatorContext;
use super::feet::Feet;
use super::feet::fit::bend_legs;
use super::figure::Figure;
use super::input::held::HeldInput;
use super::previous::PreviousTick;
use super::{CharacterDef, Crushes, DrawTransform, Event, EventQueue, StateId, TriggerOverlaps};
use crate::Result;
use crate::animation::{AnimationController, ClipId, JointId, Pose, Stack};
use crate::body::{Body, Name, Stance};
use crate::collision::{Aabb, CollisionFilter, Placement, TriggerId};
use crate::math::flat;
use crate::snapshot::clone_in_place;

/// An animated body in a [`World`](crate::world::World).
///
/// Input (velocity, crouch) holds until it is changed, and takes effect in the next tick.
///
/// A clone is a snapshot of it: see [`World::restore_character`](crate::World::restore_character).
#[derive(Debug)]
pub struct Character {
    pub(crate) def: CharacterDef,
    pub(crate) input: HeldInput,
    pub(crate) animator: Animator,
    pub(crate) figure: Figure,
    pub(crate) body: Body,
    pub(crate) feet: Feet,
    pub(crate) filter: CollisionFilter,
    pub(crate) crushes: Crushes,
    pub(crate) triggers: TriggerOverlaps,
    pub(crate) events: EventQueue,
    pub(crate) previous: PreviousTick,
}

clone_in_place!(
    Character: def, input, animator, figure, body, feet, filter, crushes, triggers, events, previous,
);

impl Character {
    pub(crate) fn new(def: &CharacterDef, position: DVec3, pose: &mut Pose) -> Result<Self> {
        let mut character = Self {
            def: def.clone(),
            input: HeldInput::default(),
            animator: Animator::new(&def.0),
            figure: Figure::default(),
            body: Body::new(def.0.body, position)?,
            feet: Feet::default(),
            filter: def.0.filter,
            crushes: Crushes::default(),
            triggers: TriggerOverlaps::new(&[], position),
            events: EventQueue::new(&[], &[]),
            previous: PreviousTick {
                transform: DrawTransform { translation: position, yaw: 0.0 },
                stack: Stack::default(),
                aim: Aim::default(),
                fits: Default::default(),
                holds: None,
            },
        };
        character.body.set_moves(&def.0.moves);
        let (animator, mut context) = character.animator_mut();
        animator.resume(&mut context);
        let Self { animator, figure, feet, previous, .. } = &mut character;
        figure.measure(&def.0, animator, None, pose, 0.0);
        previous.keep_pose(animator.controller.stack(), figure.aim, feet);
        Ok(character)
    }

    #[inline]
    pub(crate) fn animator_mut(&mut self) -> (&mut Animator, AnimatorContext<'_>) {
        let Self { def, input, animator, figure, body, events, .. } = self;
        (animator, AnimatorContext { def: &def.0, input, facing: &mut figure.facing, body, events })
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
        self.figure.facing
    }

    /// The box with its stance's Y range, and the X/Z span of its pose in the last tick.
    /// It holds the core.
    pub fn pose_box(&self) -> Aabb {
        let (min, max) = self.figure.outline.span();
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

    /// The state that its machine is in on each layer that has states, the base first.
    pub fn states(&self) -> impl Iterator<Item = StateId> {
        self.animator.states()
    }

    /// What happened in the last tick, in order.
    pub fn events(&self) -> &[Event] {
        self.events.published()
    }

    /// Where to draw the model.
    #[inline]
    pub fn transform(&self) -> DrawTransform {
        DrawTransform { translation: self.feet.origin(&self.body), yaw: self.figure.facing }
    }

    /// Writes its pose, in model space.
    pub fn pose(&self, pose: &mut Pose) {
        self.animator.controller.evaluate(pose);
        self.figure.aim.apply(self.def.rig(), pose);
        bend_legs(self.feet.fits(), self.def.rig(), pose);
        self.feet.holds.iter().for_each(|holds| holds.apply(&self.def.0, pose));
    }

    /// Where a joint is drawn in the world, for what it holds. `pose` is a buffer to work in; for
    /// several joints, or between ticks, use [`DrawTransform::socket`].
    pub fn socket(&self, joint: JointId, pose: &mut Pose) -> Option<Placement> {
        self.pose(pose);
        self.transform().socket(pose, joint)
    }

    /// The transform between the last two ticks: the earlier at `alpha` 0, the later at 1.
    pub fn interpolated_transform(&self, alpha: f64) -> DrawTransform {
        self.previous.transform.lerp(&self.transform(), unit_range(alpha))
    }

    /// Writes the pose between the last two ticks: the earlier at `alpha` 0, the later at 1.
    pub fn interpolated_pose(&self, alpha: f64, pose: &mut Pose) {
        let earlier = &self.previous;
        let alpha = unit_range(alpha) as f32;
        let rig = self.def.rig();
        earlier.stack.evaluate_toward(self.animator.controller.stack(), alpha, rig, pose);
        earlier.aim.lerp(&self.figure.aim, alpha).apply(rig, pose);
        let fit = |foot: usize| earlier.fits[foot].lerp(&self.feet.fits()[foot], alpha);
        bend_legs(&std::array::from_fn(fit), rig, pose);
        if earlier.holds.is_some() || self.feet.holds.is_some() {
            let [from, to] = [earlier.holds, self.feet.holds].map(Option::unwrap_or_default);
            from.lerp(&to, alpha).apply(&self.def.0, pose);
        }
    }
}

/// Unlike `clamp`, this lets no NaN through.
fn unit_range(alpha: f64) -> f64 {
    if alpha < 1.0 { alpha.max(0.0) } else { 1.0 }
}

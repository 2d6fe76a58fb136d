//! A character, and what a game can ask of it between ticks.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::action::RunningAction;
use super::feet::Feet;
use super::locomotion::Locomotion;
use super::machine::Machine;
use super::pinches::Pinches;
use super::posture::Posture;
use super::{CharacterDef, DrawTransform, Event};
use crate::animation::{AnimationController, JointId, Pose, Stack};
use crate::body::{Body, BodySettings, Outline, Stance};
use crate::collision::{Aabb, CollisionFilter, Placement, TriggerId};
use crate::math::{flat, wrap_angle, yaw_of};
use crate::saving::clone_in_place;
use crate::{Result, check};

/// An animated body in a [`World`](crate::world::World).
///
/// Wishes (velocity, crouch) hold until they are changed, and take effect in the next tick.
///
/// A clone is a snapshot of it: see [`World::restore_character`](crate::World::restore_character).
#[derive(Debug)]
pub struct Character {
    pub(super) def: CharacterDef,
    pub(super) controller: AnimationController,
    pub(super) state: State,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct State {
    pub body: Body,
    pub wish: Wish,
    pub locomotion: Locomotion,
    pub action: Option<RunningAction>,
    pub facing: f64,
    pub outline: Outline,
    /// Seconds in one cycle of the loop that it played last.
    pub cycle: f64,
    /// This tick's root motion, in the world.
    pub root_travel: DVec2,
    pub machine: Machine,
    pub posture: Posture,
    pub feet: Feet,
    pub filter: CollisionFilter,
    pub pinches: Pinches,
    /// The triggers that it is in, in the order of ids.
    pub triggers: Vec<TriggerId>,
    /// Its position at the start of the tick, or after a teleport in it.
    pub came_from: DVec3,
    /// Metres from the position to a roof that matters; `None` when upright or in the open.
    pub headroom: Option<f64>,
    /// What was drawn one tick ago.
    pub previous: Drawn,
    pub events: Vec<Event>,
    /// How many of `events` belong to the last tick. The rest came since, and go out with the next.
    pub reported: usize,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Wish {
    pub velocity: DVec2,
    /// The yaw of that velocity.
    pub heading: f64,
    pub facing: Option<f64>,
    pub look: Option<DVec3>,
    pub crouch: bool,
    pub hang: bool,
    pub jump: bool,
    pub release_jump: bool,
}

impl Wish {
    pub fn stance(&self) -> Stance {
        match *self {
            Self { hang: true, .. } => Stance::Hang,
            Self { crouch: true, .. } => Stance::Crouch,
            _ => Stance::Stand,
        }
    }
}

/// What is drawn.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Drawn {
    pub transform: DrawTransform,
    pub stack: Stack,
    pub posture: Posture,
}

clone_in_place!(Character: def, controller, state);
clone_in_place!(Drawn: transform, stack, posture);
clone_in_place!(
    State: body, wish, locomotion, action, facing, outline, cycle, root_travel, machine, posture,
    feet, filter, pinches, triggers, came_from, headroom, previous, events, reported,
);

impl Character {
    pub(crate) fn new(def: &CharacterDef, position: DVec3, scratch: &mut Pose) -> Result<Self> {
        let state = State {
            body: Body::new(def.0.body, position)?,
            wish: Wish::default(),
            locomotion: Locomotion::default(),
            action: None,
            facing: 0.0,
            outline: Outline::default(),
            cycle: 0.0,
            root_travel: DVec2::ZERO,
            machine: Machine::new(&def.0.chart),
            posture: Posture::default(),
            feet: Feet::default(),
            filter: def.0.filter,
            pinches: Pinches::default(),
            triggers: Vec::with_capacity(2),
            came_from: position,
            headroom: None,
            previous: Drawn {
                transform: DrawTransform { translation: position, yaw: 0.0 },
                stack: Stack::default(),
                posture: Posture::default(),
            },
            // Room up front, so that an ordinary tick never allocates.
            events: Vec::with_capacity(8),
            reported: 0,
        };
        let controller = AnimationController::new(def.rig().clone());
        let mut character = Self { def: def.clone(), controller, state };
        character.resume_states();
        character.steer_animation();
        character.measure_pose(scratch, 0.0);
        character.remember_drawn();
        Ok(character)
    }

    /// Sets the X and Z velocity to travel at, in m/s. Gait and facing follow it.
    ///
    /// # Errors
    /// If it is NaN or out of range.
    pub fn set_wished_velocity(&mut self, velocity: impl Into<DVec2>) -> Result<()> {
        let velocity = velocity.into();
        check::velocity("velocity", &velocity.to_array())?;
        let wish = &mut self.state.wish;
        if wish.velocity != velocity {
            (wish.velocity, wish.heading) = (velocity, yaw_of(velocity));
        }
        Ok(())
    }

    /// Holds or releases crouch. Under a roof it stays down, and stands by itself when it can.
    pub fn set_crouch(&mut self, crouch: bool) {
        self.state.wish.crouch = crouch;
    }

    /// While this is held, it takes hold of any bar or ceiling that comes within reach, and travels
    /// along it. Release it to let go. It outranks crouch.
    pub fn set_hang(&mut self, hang: bool) {
        self.state.wish.hang = hang;
    }

    /// Sets which other characters it collides with.
    pub fn set_collision_filter(&mut self, filter: CollisionFilter) {
        self.state.body.may_intrude |= filter != self.state.filter;
        self.state.filter = filter;
    }

    /// Which other characters it collides with.
    #[inline]
    pub fn collision_filter(&self) -> CollisionFilter {
        self.state.filter
    }

    /// The triggers that its core was in after the last tick.
    #[inline]
    pub fn triggers(&self) -> &[TriggerId] {
        &self.state.triggers
    }

    /// Presses jump.
    pub fn jump(&mut self) {
        (self.state.wish.jump, self.state.wish.release_jump) = (true, false);
    }

    /// Releases jump, which cuts a rising jump short. Never call it, and every jump is full.
    pub fn release_jump(&mut self) {
        self.state.wish.release_jump = true;
    }

    /// Turns it toward a yaw, in radians, whichever way it travels. With `None` it turns toward its
    /// travel again.
    ///
    /// # Errors
    /// If the yaw is NaN or infinite.
    pub fn set_wished_facing(&mut self, yaw: Option<f64>) -> Result<()> {
        self.state.wish.facing =
            yaw.map(|yaw| check::finite("face", yaw).map(wrap_angle)).transpose()?;
        Ok(())
    }

    /// Turns its head toward a point of the world, as far as a neck goes, or ahead again.
    ///
    /// # Errors
    /// If the point is NaN or out of range.
    pub fn set_look_target(&mut self, target: Option<DVec3>) -> Result<()> {
        self.state.wish.look = target.map(|target| check::point("look", target)).transpose()?;
        Ok(())
    }

    /// Puts it somewhere else, at rest, with no streak in the interpolated transform.
    ///
    /// # Errors
    /// If the position is NaN or out of range.
    pub fn teleport(&mut self, position: impl Into<DVec3>) -> Result<()> {
        self.state.body.teleport(position)?;
        (self.state.previous.transform, self.state.came_from) = (self.transform(), self.position());
        (self.state.pinches, self.state.feet.on_floor) = Default::default();
        Ok(())
    }

    /// Throws it, in m/s: see [`Body::launch`]. If it hangs, this releases [hang](Self::set_hang).
    ///
    /// # Errors
    /// If the velocity is NaN or out of range.
    pub fn launch(&mut self, velocity: impl Into<DVec3>) -> Result<()> {
        self.state.body.launch(velocity)?;
        self.state.wish.hang &= self.stance() != Stance::Hang;
        Ok(())
    }

    /// Turns it at once to a yaw, in radians; 0 faces +Z, and π/2 faces +X.
    ///
    /// # Errors
    /// If the yaw is NaN or infinite.
    pub fn set_facing(&mut self, yaw: f64) -> Result<()> {
        self.state.facing = wrap_angle(check::finite("facing", yaw)?);
        self.state.previous.transform.yaw = self.state.facing;
        Ok(())
    }

    /// Replaces its body's settings.
    ///
    /// # Errors
    /// If one is NaN or out of range.
    pub fn set_body_settings(&mut self, settings: BodySettings) -> Result<()> {
        self.state.body.set_settings(settings)
    }

    /// What kind of character it is.
    pub fn def(&self) -> &CharacterDef {
        &self.def
    }

    /// Its body: velocity, core, ground, wall and ceiling.
    #[inline]
    pub fn body(&self) -> &Body {
        &self.state.body
    }

    /// Its animation controller, to see what is playing.
    pub fn controller(&self) -> &AnimationController {
        &self.controller
    }

    /// The point on the floor beneath it, in metres.
    #[inline]
    pub fn position(&self) -> DVec3 {
        self.state.body.position()
    }

    /// The stance whose height is in force.
    #[inline]
    pub fn stance(&self) -> Stance {
        self.state.body.stance()
    }

    /// Its yaw in radians, within (-π, π].
    pub fn facing(&self) -> f64 {
        self.state.facing
    }

    /// The box with its stance's Y range, and the X/Z span of its pose in the last tick.
    /// It holds the core.
    pub fn pose_box(&self) -> Aabb {
        let (min, max) = self.state.outline.span();
        self.body().core().union(&Aabb::new(flat(min), flat(max)).translated(self.position()))
    }

    /// What happened in the last tick, in order.
    pub fn events(&self) -> &[Event] {
        &self.state.events[..self.state.reported]
    }

    /// Where to draw the model.
    #[inline]
    pub fn transform(&self) -> DrawTransform {
        DrawTransform {
            translation: self.position() + DVec3::Y * self.state.feet.offset,
            yaw: self.state.facing,
        }
    }

    /// Writes its pose, in model space.
    pub fn pose(&self, pose: &mut Pose) {
        self.controller.evaluate(pose);
        self.state.posture.apply(self.def.rig(), pose);
    }

    /// Where a joint is drawn in the world, for what it holds. `pose` is a buffer to work in; for
    /// several joints, or between ticks, use [`DrawTransform::socket`].
    pub fn socket(&self, joint: JointId, pose: &mut Pose) -> Option<Placement> {
        self.pose(pose);
        self.transform().socket(pose, joint)
    }

    /// The transform between the last two ticks: the earlier at `alpha` 0, the later at 1.
    pub fn interpolated_transform(&self, alpha: f64) -> DrawTransform {
        self.state.previous.transform.lerp(&self.transform(), unit_range(alpha))
    }

    /// Writes the pose between the last two ticks: the earlier at `alpha` 0, the later at 1.
    pub fn interpolated_pose(&self, alpha: f64, pose: &mut Pose) {
        let (earlier, alpha, rig) =
            (&self.state.previous, unit_range(alpha) as f32, self.def.rig());
        earlier.stack.evaluate_toward(self.controller.stack(), alpha, rig, pose);
        earlier.posture.lerp(&self.state.posture, alpha).apply(rig, pose);
    }
}

/// Unlike `clamp`, this lets no NaN through.
fn unit_range(alpha: f64) -> f64 {
    if alpha < 1.0 { alpha.max(0.0) } else { 1.0 }
}

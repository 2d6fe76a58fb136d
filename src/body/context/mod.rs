//! What modes and abilities work with. This is what they sense and tell; the files beside it move.

pub(crate) mod memory;
mod moving;
pub(super) mod pose;

use glam::{DVec2, DVec3, Vec3Swizzles};

use self::memory::Jump;
use self::pose::ModePose;
use super::limbs::outline::Limbs;
use super::{BodyEvent, BodyEvents, BodyInput, BodySettings, Contact, Motor, Name, Stance};
use crate::base::check::tame_speed;
use crate::base::math::yaw_rotation;
use crate::collision::{Aabb, Geometry, Placement, Scene, Traction};

pub use memory::Memory;

/// The input that a game [gives](super::Body::press) to one mode or ability.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Button {
    /// It has been pressed, and not released.
    pub is_held: bool,
    /// It was pressed since the last step.
    pub is_new: bool,
    /// What came with the last press, such as a point to aim at.
    pub aim: DVec3,
}

/// What a step tells the move that it is calling, and hears from it.
#[derive(Default)]
pub(super) struct Caller<'a> {
    pub button: Button,
    pub has_refused: bool,
    pub has_ended: bool,
    pub pose: Option<&'a mut Option<ModePose>>,
}

/// One step of one body, as a [mode](super::Mode) or an [ability](super::Ability) has it.
///
/// All that moves or resizes the core is swept or tested first. A number that is NaN counts as 0, and
/// one that is out of range is clamped.
pub struct Step<'a> {
    pub(super) motor: &'a mut Motor,
    pub(super) limbs: &'a mut Limbs,
    pub(super) jump: &'a mut Jump,
    pub(super) scene: &'a Scene<'a>,
    pub(super) input: &'a BodyInput,
    pub(super) events: &'a mut BodyEvents,
    pub(super) dt: f64,
    /// As the step began.
    pub(super) was_grounded: bool,
    pub(super) last_wall: Option<Contact>,
    pub(super) traction: Traction,
    /// Metres from the body to its lead, while a mode moves that.
    pub(super) apart: f64,
    pub(super) wish: DVec2,
    pub(super) has_new_jump: bool,
    pub(super) mode: Name,
    pub(super) caller: Caller<'a>,
}

impl<'a> Step<'a> {
    /// Its length in seconds, which may be 0.
    pub fn dt(&self) -> f64 {
        self.dt
    }

    /// What the body is asked to do.
    pub fn input(&self) -> &'a BodyInput {
        self.input
    }

    /// The body's settings.
    pub fn settings(&self) -> &BodySettings {
        self.motor.settings()
    }

    /// The wished X and Z velocity, in m/s.
    pub fn wish(&self) -> DVec2 {
        self.wish
    }

    /// Changes that for the rest of the step.
    pub fn set_wish(&mut self, wish: impl Into<DVec2>) {
        self.wish = wish.into().map(tame_speed);
    }

    /// The unit X/Z vector along the wish or, if there is none, the way that the body faces.
    pub fn heading(&self) -> DVec2 {
        let facing = || (yaw_rotation(self.input.facing) * DVec3::Z).xz();
        self.wish.try_normalize().unwrap_or_else(facing)
    }

    /// The button of the move that is being called.
    pub fn button(&self) -> Button {
        self.caller.button
    }

    /// The mode that has the body.
    pub fn mode(&self) -> Name {
        self.mode
    }

    /// The middle of the core's underside.
    pub fn position(&self) -> DVec3 {
        self.motor.position()
    }

    /// The space that the core takes.
    pub fn core(&self) -> Aabb {
        self.motor.core()
    }

    /// The stance in force.
    pub fn stance(&self) -> Stance {
        self.motor.stance()
    }

    /// In m/s, relative to what the body stands on or holds.
    pub fn velocity(&self) -> DVec3 {
        self.motor.velocity.total()
    }

    /// Downward in m/s², with the body's gravity scale.
    pub fn gravity(&self) -> f64 {
        self.motor.gravity()
    }

    /// What the body stands on.
    pub fn ground(&self) -> Option<Contact> {
        self.motor.ground()
    }

    /// That of what it stood on as the step began.
    pub fn traction(&self) -> Traction {
        self.traction
    }

    /// The wall that stopped or turned it in this step, or else in the last.
    pub fn wall(&self) -> Option<Contact> {
        self.motor.wall.or(self.last_wall)
    }

    /// Metres by which limb push keeps the core short of where it would be. What it reaches for may
    /// be that much further off.
    pub fn limb_push(&self) -> f64 {
        self.motor.lead_offset().length().max(self.apart)
    }

    /// Whether it could stand on a surface with this normal.
    pub fn is_walkable(&self, normal: DVec3) -> bool {
        self.motor.is_walkable(normal)
    }

    /// All that stops the body, to cast against and to find zones in.
    pub fn geometry(&self) -> &'a dyn Geometry {
        self.scene
    }

    /// Where the mover that it [holds](Self::hold) is; the origin if it holds the level. A point that is
    /// remembered in this frame stays on the mover. `None` if it holds nothing, or that has gone.
    pub fn held_frame(&self) -> Option<Placement> {
        self.scene.placement_of(self.motor.anchor?)
    }

    /// Says how a character should look after this step. Without it, locomotion goes on.
    pub fn set_pose(&mut self, pose: ModePose) {
        if let Some(slot) = &mut self.caller.pose {
            **slot = Some(pose);
        }
    }

    /// Sends a [`BodyEvent::Emitted`].
    pub fn emit(&mut self, name: &str) {
        self.events.push(BodyEvent::Emitted(Name::new(name)));
    }

    /// Sends a [`BodyEvent::MoveRefused`], unless the move refused in the last step too.
    pub fn refuse(&mut self) {
        self.caller.has_refused = true;
    }

    /// Ends the mode that has the body, after this step. It then walks or falls.
    pub fn end_mode(&mut self) {
        self.caller.has_ended = true;
    }
}

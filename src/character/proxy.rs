//! A character's stand-in among a physics engine's bodies.

use glam::{DVec3, Vec3Swizzles};

use super::{Character, CharacterDef};
use crate::Result;
use crate::base::check;
use crate::base::math::flat;
use crate::collision::{Aabb, SKIN};

/// For a 1.8 m person: kilograms, and newtons.
const MASS: f64 = 75.0;
const PUSH_FORCE: f64 = 600.0;
/// In m/s, for a 1.8 m person: its feet hold it against a shove that is slower than this.
const FOOTING: f64 = 0.2;
/// Metres that the box is set into its floor, so that rounding does not part the two.
const SINK: f64 = 1e-4;

/// How a character acts on a physics engine's bodies, and they on it.
///
/// The engine gets a dynamic box of this mass, with no gravity, friction or rotation. Before each
/// of its steps the box is given the character's [`bounds`](Self::bounds), [`velocity`](Self::velocity) and
/// [`force`](Self::force), so the engine's own solver shares out each push and blow by mass, through any joints. What the
/// step does to that velocity is the [`knock`](Self::knock).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proxy {
    mass: f64,
    push_force: f64,
}

impl Proxy {
    /// Of so many kilograms, and able to push with so many newtons.
    ///
    /// # Errors
    /// If the mass is not from 0.000001 to a billion, or the force is negative or NaN.
    pub fn new(mass: f64, push_force: f64) -> Result<Self> {
        Ok(Self {
            mass: check::in_range("mass", mass, 1e-6..=1e9)?,
            push_force: check::in_range("push_force", push_force, 0.0..=f64::INFINITY)?,
        })
    }

    /// 75 kg and 600 N for a 1.8 m person, and for other heights by their cube.
    pub fn for_def(def: &CharacterDef) -> Self {
        let bulk = def.0.scale * def.0.scale * def.0.scale;
        Self { mass: MASS * bulk, push_force: PUSH_FORCE * bulk }
    }

    /// In kilograms.
    pub fn mass(&self) -> f64 {
        self.mass
    }

    /// The box, which just touches what the core does.
    pub fn bounds(character: &Character) -> Aabb {
        let core = character.body().core().grown(SKIN);
        Aabb::new(core.min - DVec3::Y * SINK, core.max)
    }

    /// The box's velocity as a step begins: the character's own, up or down its slope. `last` is the one
    /// that it ended the last step with. It keeps what that had gained on a thing that it pushes, as an
    /// engine may feel no contact with a ball that spins until the two close fast enough.
    pub fn velocity(character: &Character, last: DVec3) -> DVec3 {
        let (motor, own) = (&character.body.motor, character.body().velocity());
        let climb = motor.ground().map(|ground| ground.gradient().dot(motor.velocity.total().xz()));
        let (way, lost) = flat(motor.lost.xz()).normalize_and_length();
        let gained =
            if lost > 0.0 { way * (last - own).dot(way).max(0.0).min(lost) } else { DVec3::ZERO };
        own + gained + DVec3::Y * climb.unwrap_or(0.0)
    }

    /// The force on the box through a step of `dt` seconds, in newtons: the character's weight on what
    /// holds it up, and its push on what is in its way.
    pub fn force(&self, character: &Character, dt: f64) -> DVec3 {
        let motor = &character.body.motor;
        let rate = if dt > 0.0 { self.mass / dt } else { 0.0 };
        let push = (flat(motor.lost.xz()) * rate).clamp_length_max(self.push_force);
        push - DVec3::Y * motor.support().map_or(0.0, |_| motor.gravity() * self.mass)
    }

    /// Gives the character what a dynamic body did to its box, which came out of the step at the velocity
    /// `got`, and left alone would have at `desired`. To be stopped is no knock: its own sweeps do that.
    ///
    /// # Errors
    /// If the knock is out of range.
    pub fn knock(character: &mut Character, desired: DVec3, got: DVec3) -> Result<()> {
        let (body, change) = (character.body(), got - desired);
        // What it stands on lifts it by itself.
        let change = if body.motor.support().is_some() { change.with_y(0.0) } else { change };
        let (way, base) = (change.normalize_or_zero(), body.motor.base_velocity());
        let along = |velocity: DVec3| (velocity - base).dot(way).max(0.0);
        let gain = (along(got) - along(body.velocity())).min(change.length());
        if gain > FOOTING * character.def.0.scale.sqrt() {
            character.add_impulse(way * gain)?;
        }
        Ok(())
    }
}

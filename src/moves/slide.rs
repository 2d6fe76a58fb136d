//! A slide out of a run.

use super::measures::{flat, pace, scale};
use crate::body::{BodySettings, Memory, Mode, ModePose, Name, Stance, Step};
use crate::glam::Vec3Swizzles;

/// In m/s: the slide is over at this speed, and creeps on at it where there is no room to get up.
const CREEP: f64 = 1.2;
/// In m/s², sideways.
const STEERING: f64 = 3.0;
/// Seconds in which it is drawn going down. Any quicker, the hips pop.
const LIE_BACK: f64 = 0.22;

/// The mode `slide`: a press of crouch at a run drops it at once, lower than its crouch. It slides
/// until it slows or crouch is released, and longer downhill or on ice.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slide {
    /// The least speed that it begins at, in m/s. Default: 2.5.
    pub min_speed: f64,
    /// What its speed is multiplied by as it begins, up to so many times its wish. Default: 1.15.
    pub boost: f64,
    /// In m/s². Default: 3.5.
    pub friction: f64,
    /// Of its core, in metres. Default: 0.95.
    pub height: f64,
}

impl Default for Slide {
    fn default() -> Self {
        Self { min_speed: 2.5, boost: 1.15, friction: 3.5, height: 0.95 }
    }
}

impl Mode for Slide {
    fn name(&self) -> &str {
        "slide"
    }

    fn try_begin(&self, memory: &mut Memory, step: &mut Step) -> bool {
        // A press in the air waits for the landing.
        let [is_armed] = memory.numbers();
        if step.input().stance != Stance::Crouch {
            *is_armed = 1.0;
            return false;
        }
        let is_pressed = step.mode() == Name::WALK && std::mem::take(is_armed) == 1.0;
        let velocity = step.velocity().with_y(0.0);
        let begins = is_pressed
            && !step.input().is_locked
            && velocity.length() >= self.min_speed * pace(step)
            && step.set_stance(Stance::Crouch);
        if begins {
            // Only the speed that it runs at is boosted, or taps of crouch would compound.
            let speed = velocity.length();
            let most = (step.wish().length() * self.boost).max(speed);
            step.set_velocity((velocity * self.boost).clamp_length_max(most));
        }
        begins
    }

    fn step(&self, _: &mut Memory, step: &mut Step) {
        let (dt, creep) = (step.dt(), CREEP * pace(step));
        step.set_height((self.height * scale(step)).min(step.settings().crouch.height));
        let mut velocity = step.velocity().xz();
        let is_spent = velocity.length() <= creep + 1e-6;
        match step.ground() {
            Some(_) if is_spent => step.set_velocity(flat(step.wish().clamp_length_max(creep))),
            Some(ground) => {
                velocity += ground.normal.xz() * (step.gravity() * ground.normal.y * dt);
                let speed = velocity.length() - self.friction * step.traction().grip * dt;
                let steered = velocity + step.wish().normalize_or_zero() * (STEERING * dt);
                step.set_velocity(flat(steered.normalize_or_zero() * speed.max(0.0)));
            }
            None => {}
        }
        step.coast();
        step.jump_if_pressed();
        step.fall();

        let pose = ModePose::clip("slide").blend(LIE_BACK).lying();
        step.set_pose(pose.facing(step.velocity().xz()));
        let is_over = is_spent || step.input().stance != Stance::Crouch || step.ground().is_none();
        if is_over && step.set_stance(Stance::Crouch) {
            step.end_mode();
        }
    }

    fn has_limb_push(&self, settings: &BodySettings) -> bool {
        settings.limb_push
    }
}

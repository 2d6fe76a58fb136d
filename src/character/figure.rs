//! Which way a character faces, and how far its pose reaches.

use glam::{DVec3, Vec2};

use super::aim::Aim;
use super::animator::Animator;
use super::animator::locomotion::STILL;
use super::def::Definition;
use super::held_input::HeldInput;
use crate::animation::Pose;
use crate::body::{DIRECTIONS, Outline};
use crate::math::{wrap_angle, yaw_rotation};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Figure {
    /// Radians about +Y.
    pub facing: f64,
    pub aim: Aim,
    /// In the world's axes.
    pub outline: Outline,
}

/// What is known of this tick's pose.
#[derive(Clone, Copy)]
pub(crate) enum Measured {
    /// It is in the buffer.
    Posed,
    /// Only the height of its lowest bone.
    Lowest(f32),
    Unposed,
}

impl Figure {
    pub fn turn_by(&mut self, yaw: f64) {
        self.facing = wrap_angle(self.facing + yaw);
    }

    /// Turns by its root motion, and toward its wished facing or else its travel.
    pub fn turn(&mut self, def: &Definition, input: &HeldInput, animator: &Animator, dt: f64) {
        self.turn_by(animator.controller.travel().yaw);
        if dt == 0.0 || animator.is_movement_locked() {
            return;
        }
        let is_moving = || input.velocity().length() > STILL * def.scale;
        let toward_travel = || is_moving().then_some(input.heading());
        if let Some(target) = input.facing.or_else(toward_travel) {
            let left = wrap_angle(target - self.facing);
            let most = def.turn_speed * dt;
            let facing =
                if left.abs() <= most { target } else { self.facing + most.copysign(left) };
            self.facing = wrap_angle(facing);
        }
    }

    /// Takes the outline from this tick's pose. `look` is from the model's origin, in the world's
    /// axes.
    pub fn measure(
        &mut self,
        def: &Definition,
        animator: &Animator,
        look: Option<DVec3>,
        pose: &mut Pose,
        dt: f64,
    ) -> Measured {
        // Turning the directions into model space is cheaper than turning every joint out of it.
        let directions = directions_at(self.facing);
        let twist = animator.twist();
        let is_aiming = twist != 0.0 || look.is_some() || self.aim != Aim::default();
        if !is_aiming
            && let Some((clip, time)) = animator.controller.lone_clip()
            && let Some(silhouette) = &def.clips[clip.index()].silhouette
        {
            self.outline = Outline::from_reaches(silhouette.at(time, &directions));
            let legs = def.rig.place_first(silhouette.low_joints, clip, time, pose);
            let lowest = def.bone_bounds.lowest_bone(legs).map(|bone| bone.height);
            let lowest = lowest.filter(|height| height.is_finite());
            return lowest.map_or(Measured::Unposed, Measured::Lowest);
        }
        animator.controller.evaluate(pose);
        if is_aiming {
            let target = look.map(|look| yaw_rotation(-self.facing) * look);
            self.aim.advance(&def.rig, twist as f32, target, pose, dt);
        }
        self.outline = Outline::from_reaches(def.bone_bounds.reaches(pose.matrices(), &directions));
        Measured::Posed
    }
}

fn directions_at(facing: f64) -> [Vec2; 8] {
    let (sin, cos) = libm::sincosf(facing as f32);
    DIRECTIONS.map(|direction| Vec2::new(cos, sin).rotate(direction))
}

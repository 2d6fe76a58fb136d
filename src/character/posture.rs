//! Which way a character faces and aims, and how far its pose reaches.

use glam::{DVec2, DVec3, Vec2};

use super::aim::Aim;
use super::animator::Animator;
use super::animator::locomotion::STILL;
use super::def::Definition;
use super::def::foot_tracks::LegsPose;
use super::def::silhouette::Silhouette;
use super::input::wishes::Wishes;
use crate::animation::{ClipId, Pose};
use crate::base::math::{wrap_angle, yaw_rotation};
use crate::body::{Body, BodyInput, DIRECTIONS, Outline, Stance};

/// Seconds for which earlier poses count toward the held reach, once the whole cycle of the present
/// one is known.
const FORGET: f64 = 0.2;
/// The share of its standing height under which a core is that of one who lies.
const LOW: f64 = 0.45;
/// In m/s, for a 1.8 m person: how fast one at rest takes the room that its whole clip needs.
const SETTLE_SPEED: f64 = 0.1;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Posture {
    /// Radians about +Y.
    pub facing: f64,
    /// Radians that it has steered that by in this tick, and has still to.
    pub turned: f64,
    pub left_to_turn: f64,
    pub aim: Aim,
    /// In the world's axes.
    pub outline: Outline,
    /// Metres above the position that its upper layers keep under, while a roof is near.
    pub ceiling: Option<f64>,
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

impl Posture {
    pub fn turn_by(&mut self, yaw: f64) {
        self.facing = wrap_angle(self.facing + yaw);
    }

    /// Turns toward what its mode faces, or else its wished facing, or else its travel.
    pub fn turn(
        &mut self,
        def: &Definition,
        input: &Wishes,
        animator: &Animator,
        body: &Body,
        dt: f64,
    ) {
        let speed = animator.turn_speed(def);
        (self.turned, self.left_to_turn) = (0.0, 0.0);
        if dt == 0.0 || speed == 0.0 {
            return;
        }
        let is_moving = || input.velocity().length() > STILL * def.scale;
        let toward_travel = || is_moving().then_some(input.heading());
        if let Some(target) =
            body.mode_pose().and_then(|pose| pose.facing).or(input.facing).or_else(toward_travel)
        {
            let left = wrap_angle(target - self.facing);
            let most = speed * dt;
            let facing =
                if left.abs() <= most { target } else { self.facing + most.copysign(left) };
            self.turned = left.clamp(-most, most);
            self.left_to_turn = left - self.turned;
            self.facing = wrap_angle(facing);
        }
    }

    /// Takes the outline from this tick's pose. `look` is from the model's origin, in the world's
    /// axes.
    pub fn measure(
        &mut self,
        def: &Definition,
        animator: &mut Animator,
        look: Option<DVec3>,
        pose: &mut Pose,
        dt: f64,
    ) -> Measured {
        // Layers are fitted under a roof anew in each tick.
        self.aim.stoop = 0.0;
        animator.controller.fade_layers(0.0);
        if let Some((clip, time, silhouette)) = self.lone_clip(def, animator, look.is_some()) {
            self.look_up_outline(silhouette, time);
            if def.plants_feet {
                return Measured::Unposed;
            }
            let legs = def.rig.place_first(silhouette.low_joints, clip, time, pose);
            let lowest = def.flesh.lowest_bone(legs).map(|bone| bone.height);
            let lowest = lowest.filter(|height| height.is_finite());
            return lowest.map_or(Measured::Unposed, Measured::Lowest);
        }
        animator.controller.evaluate(pose);
        if self.is_aiming(animator, look.is_some()) {
            let target = look.map(|look| yaw_rotation(-self.facing) * look);
            self.aim.advance(&def.rig, animator.twist() as f32, target, pose, dt);
        }
        self.take_outline(def, pose);
        Measured::Posed
    }

    /// The pose as far as it is known before the body has moved: its clips, and its aim.
    pub fn evaluate(&self, animator: &Animator, pose: &mut Pose) {
        animator.controller.evaluate(pose);
        self.aim.apply(animator.controller.rig(), pose);
    }

    #[inline]
    pub fn look_up_outline(&mut self, silhouette: &Silhouette, time: f64) {
        self.outline = Outline::from_reaches(silhouette.at(time, &directions_at(self.facing)));
    }

    pub fn take_outline(&mut self, def: &Definition, pose: &Pose) {
        self.outline = outline_at(def, self.facing, pose);
    }

    /// What the body is asked to do in this tick.
    #[inline]
    pub fn body_input(
        &self,
        def: &Definition,
        input: &Wishes,
        animator: &Animator,
        body: &Body,
        dt: f64,
    ) -> BodyInput {
        let mut request = animator.body_input(def, input, body, dt);
        request.facing = self.facing;
        request.limbs = Some(self.outline);
        request.limb_cap = animator.limb_push_cap(def);
        // It closes up to a wall only while it is steered.
        if input.velocity() != DVec2::ZERO
            && let Some((.., silhouette)) = self.lone_clip(def, animator, input.look.is_some())
        {
            request.cycle_reach = Some(Outline::from_reaches(silhouette.whole(self.facing)));
            request.gait_cycle = request.gait_cycle.min(FORGET);
        }
        request
    }

    /// Has the limbs of one who rests in a clip count as those of its whole cycle, so that its body
    /// is asked the same in every tick.
    pub fn rest_limbs(
        &self,
        def: &Definition,
        silhouette: &Silhouette,
        body: &Body,
        request: &mut BodyInput,
        dt: f64,
    ) {
        let whole = Outline::from_reaches(silhouette.whole(self.facing));
        let so_far = body.limbs.last.map_or(self.outline, |last| last.union(&self.outline));
        let limbs = so_far.grown_within((SETTLE_SPEED * def.scale * dt) as f32, &whole);
        (request.limbs, request.cycle_reach) = (Some(limbs), Some(limbs));
        request.gait_cycle = request.gait_cycle.min(FORGET);
    }

    /// Its legs, if they can be looked up.
    #[inline]
    pub fn tracked_legs(&self, def: &Definition, animator: &Animator) -> Option<LegsPose> {
        let (_, time, silhouette) = self.lone_clip(def, animator, false)?;
        Some(silhouette.legs_at(time, def.rig.anatomy().feet.len()))
    }

    fn is_aiming(&self, animator: &Animator, looks: bool) -> bool {
        looks || animator.twist() != 0.0 || self.aim != Aim::default()
    }

    /// A clip with its time, if the pose is just that and its silhouette is known.
    #[inline]
    pub fn lone_clip<'a>(
        &self,
        def: &'a Definition,
        animator: &Animator,
        looks: bool,
    ) -> Option<(ClipId, f64, &'a Silhouette)> {
        let (clip, time) =
            animator.controller.lone_clip().filter(|_| !self.is_aiming(animator, looks))?;
        Some((clip, time, def.clips[clip.index()].silhouette.as_ref()?))
    }
}

/// That of a pose that faces that way.
pub(super) fn outline_at(def: &Definition, facing: f64, pose: &Pose) -> Outline {
    Outline::from_reaches(def.flesh.reaches(pose.matrices(), &directions_at(facing)))
}

/// Whether it lies along the ground, or would if it were on that.
#[inline]
pub(super) fn is_lying(animator: &Animator, body: &Body) -> bool {
    let (stance, settings) = (body.stance(), body.settings());
    let is_low = |height: f64| height < LOW * settings.stand.height;
    stance == Stance::Prone
        || stance.custom_index().is_some() && is_low(settings.core(stance).height)
        || animator.is_down && is_low(body.core().size().y)
        || body.mode_pose().is_some_and(|pose| pose.is_lying)
}

/// Turning the directions into model space is cheaper than turning every joint out of it.
fn directions_at(facing: f64) -> [Vec2; 8] {
    let (sin, cos) = libm::sincosf(facing as f32);
    DIRECTIONS.map(|direction| Vec2::new(cos, sin).rotate(direction))
}
